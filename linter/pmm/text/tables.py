"""Reads and writes pipe tables row by row.

mistune drops a whole table when one row is ragged, and a broken thread table must not look empty.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pmm.text.document import Document

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE_CHARACTERS = " \t|:-"
# Lines that start with a pipe (the first may be a rule without outer pipes), and the next line.
_PIPE_LINES = re.compile(r"\n((?:[^\S\n]|[:-])*\|.*(?:\n[ \t]*\|.*)*)(?=\n?(.*))")


class Row(NamedTuple):
    """One line of a table, with its pipes unescaped."""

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
    """A table as its writer meant it, even if it is ragged, split or without a header."""

    header: Row | None
    rows: list[Row]
    end: int  # its last line
    rule_width: int = 0  # the number of cells in the `|---|` line

    @property
    def line(self) -> int:
        return (self.header or self.rows[0]).line

    @property
    def lines(self) -> range:
        return range(self.line, self.end + 1)

    @property
    def is_sound(self) -> bool:
        """Whether every renderer would show it whole."""
        if not self.header:
            return False
        width = len(self.header.cells)
        whole = all(len(row.cells) == width and not row.stranded for row in self.rows)
        return whole and self.rule_width == width

    @property
    def columns(self) -> list[str]:
        """Header names in lower case, without decoration."""
        cells = self.header.cells if self.header else []
        return [" ".join(re.findall(r"[^\W_]+|#", cell.lower())) for cell in cells]


def split_row(line: str) -> list[str]:
    line = line.strip()
    if "\\|" in line:
        cells = [cell.replace("\\|", "|") for cell in _CELL_BORDER.split(line)]
    else:
        cells = line.split("|")
    if len(cells) > 1 and not cells[-1]:
        del cells[-1]
    if line.startswith("|"):
        del cells[0]
    return list(map(str.strip, cells))


def format_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def format_header(columns: Iterable[str]) -> str:
    names = list(columns)
    return f"{format_row(names)}\n|{'---|' * len(names)}"


def _is_rule(line: str) -> bool:
    """Whether this is the `|---|---|` line under a header."""
    return "|" in line and "-" in line and not line.strip(_RULE_CHARACTERS)


def read_tables(document: Document) -> list[Table]:
    tables: list[Table] = []
    if "|" not in document.text:
        return tables
    end = 0
    for number, line in enumerate(document.prose_lines, 1):
        if number <= end or "|" not in line:
            continue
        if _is_header(document, number) or _is_piped_row(line):
            table = _table_at(document, number)
            end = table.end
            if table.header or table.rows:
                tables.append(table)
    return tables


def _table_at(document: Document, first: int) -> Table:
    """The table that starts on this line, with the rows that blank lines have cut off from it."""
    prose = document.prose_lines
    header, rule_width, end = None, 0, first - 1
    if _is_header(document, first):
        header, end = Row(first, split_row(prose[first - 1])), first + 1
        rule_width = len(split_row(prose[first]))
    rows: list[Row] = []
    stranded = False
    for number in range(end + 1, len(prose) + 1):
        line = prose[number - 1].strip()
        if not line:
            stranded = True
            continue
        is_attached = bool(header) and not stranded
        if not is_attached and _is_header(document, number):
            break
        # Outer pipes are optional, but only directly under a header's rows.
        is_bare_row = is_attached and "|" in line and line[0] not in "#>"
        if not is_bare_row and not _is_piped_row(line):
            break
        end = number
        if line.strip(_RULE_CHARACTERS):
            rows.append(Row(number, _cells(document, number), stranded))
    return Table(header, rows, end, rule_width)


def _is_header(document: Document, number: int) -> bool:
    prose = document.prose_lines
    line = prose[number - 1]
    return "|" in line and number < len(prose) and _is_rule(prose[number]) and not _is_rule(line)


def _is_piped_row(line: str) -> bool:
    return line.lstrip().startswith("|") and line.count("|") > 1


def _cells(document: Document, number: int) -> list[str]:
    """A row's cells. A comment stays in its cell, so that rewriting the row keeps it."""
    written, prose = document.line(number), document.prose_lines[number - 1]
    if written.rstrip().endswith("|") and written.count("|") == prose.count("|"):
        return split_row(written)
    return split_row(prose)


def may_have_broken_table(document: Document) -> bool:
    """A cheap test that clears most files without parsing them."""
    text = document.text
    first_pipe = text.find("|")
    if first_pipe < 0:
        return False
    if document.holds("<!--"):
        return True  # a comment may hide a pipe, or stand in front of one
    start = text.rfind("\n", 0, first_pipe) + 1
    return not all(
        _is_plainly_sound(block.split("\n")) and "|" not in following
        for block, following in _PIPE_LINES.findall(f"\n{text[start:]}")
    )


def _is_plainly_sound(lines: list[str]) -> bool:
    if len(lines) < 2 or _is_rule(lines[0]) or not _is_rule(lines[1]):
        return False
    width = lines[0].count("|")
    for line in lines:
        if line.count("|") != width or line[0] != "|" or line[-1] != "|" or "\\|" in line:
            return False
    return True
