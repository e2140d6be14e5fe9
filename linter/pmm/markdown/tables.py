"""Reads and writes pipe tables row by row.

mistune drops a whole table when one row is ragged, and a broken thread table must not look empty.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pmm.markdown.document import Document

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE_CHARACTERS = " \t|:-"
# Lines that start with a pipe (the first may be a rule without outer pipes), and the next line.
_PIPE_LINES = re.compile(r"(\n[ \t:-]*\|.*(?:\n[ \t]*\|.*)*)(?=\n?(.*))")


class Row(NamedTuple):
    line: int
    cells: list[str]
    stranded: bool = False  # a blank line cuts it off from its table

    def fitted(self, width: int) -> list[str]:
        """At most `width` cells, with no text dropped. A pipe in backticks is the likely extra."""
        if len(self.cells) <= width:
            return self.cells
        groups: list[list[str]] = []
        in_code = False
        for cell in self.cells:
            if in_code or len(groups) == width:
                groups[-1].append(cell)
            else:
                groups.append([cell])
            in_code ^= cell.count("`") % 2 == 1
        return ["|".join(group) for group in groups]


class Table(NamedTuple):
    header: Row | None
    rows: list[Row]
    end: int
    rule_width: int = 0

    @property
    def line(self) -> int:
        return (self.header or self.rows[0]).line

    @property
    def lines(self) -> range:
        return range(self.line, self.end + 1)

    @property
    def is_sound(self) -> bool:
        width = len(self.header.cells) if self.header else -1
        whole = all(len(row.cells) == width and not row.stranded for row in self.rows)
        return whole and self.rule_width == width

    @property
    def columns(self) -> list[str]:
        """Header names in lower case, without decoration."""
        cells = self.header.cells if self.header else []
        return [" ".join(re.findall(r"[^\W_]+|#", cell.lower())) for cell in cells]


def split_row(line: str) -> list[str]:
    line = line.strip()
    cells = _CELL_BORDER.split(line) if "\\|" in line else line.split("|")
    cells = cells[line.startswith("|") : -1 if len(cells) > 1 and not cells[-1] else None]
    return [cell.strip().replace("\\|", "|") for cell in cells]


def format_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def format_header(columns: Iterable[str]) -> str:
    names = list(columns)
    return f"{format_row(names)}\n|{'---|' * len(names)}"


def _is_rule(line: str) -> bool:
    """The `|---|---|` line under a header."""
    return "|" in line and "-" in line and not line.strip(_RULE_CHARACTERS)


def read_tables(document: Document) -> list[Table]:
    return list(_tables(document.prose_lines, document.lines)) if "|" in document.text else []


def _tables(prose: list[str], source: list[str]) -> Iterator[Table]:
    header: Row | None = None
    rows: list[Row] = []
    end = rule_width = 0
    stranded = False
    for number, line in enumerate([*prose, "end"], 1):
        if number <= end:
            continue
        stripped = line.strip()
        if not stripped:
            stranded = bool(end)
            continue
        is_header = "|" in line and number < len(prose) and _is_rule(prose[number])
        is_header = is_header and (stranded or not header) and not _is_rule(line)
        # Outer pipes are optional, but only directly under a header's rows.
        is_row = stripped[0] == "|" and stripped.count("|") > 1
        is_row |= bool(header) and not stranded and "|" in line and stripped[0] not in "#>"
        if end and (is_header or not is_row):
            if header or rows:
                yield Table(header, rows, end, rule_width)
            header, rows, end, stranded = None, [], 0, False
        if is_header:
            header, end = Row(number, split_row(line)), number + 1
            rule_width = len(split_row(prose[number]))
        elif is_row:
            end = number
            # A comment stays in its cell, so that rewriting the row keeps it.
            whole = source[number - 1]
            keeps_comment = whole.rstrip().endswith("|") and whole.count("|") == line.count("|")
            if line.strip(_RULE_CHARACTERS):
                rows.append(Row(number, split_row(whole if keeps_comment else line), stranded))


def may_have_broken_table(document: Document) -> bool:
    """A cheap test that clears most files without parsing them."""
    if "|" not in document.text:
        return False
    text = "\n" + document.text.replace("\\|", "")
    for block, following in _PIPE_LINES.findall(text):
        lines = block[1:].split("\n")
        width = lines[0].count("|")
        if len(lines) < 2 or not _is_rule(lines[1]) or "|" in following:
            return True
        for line in lines:
            if line.count("|") != width or line[0] != "|" or line[-1] != "|":
                return True
    return False
