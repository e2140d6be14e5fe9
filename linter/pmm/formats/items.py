"""The items of a note: top-level bullets, paragraphs and table rows."""

import re
from itertools import groupby
from typing import NamedTuple

from pmm.markdown.document import Document
from pmm.markdown.tables import read_tables

BULLET = re.compile(r"(?:[-*+]|\d+[.)])[ \t\xa0]+(?=\S)")
_ONLY_A_LINK = re.compile(r"(?:[-*+] )?(?:\[[^\]]*\]\([^()]*\.md\)(?::|$| [-—–])|@\S+$)")
REMOVED = "[removed]"  # what stands where text was erased on purpose


class Item(NamedTuple):
    line: int
    end: int
    title: str  # the first line, without its bullet
    text: str  # every line, word for word

    @property
    def lines(self) -> range:
        return range(self.line, self.end + 1)

    @property
    def is_row(self) -> bool:
        return self.text.lstrip().startswith("|")


def read_bullets(document: Document) -> list[Item]:
    """Top-level bullets, each with the lines that hang from it."""
    spans: list[list[int]] = []
    for number, line in enumerate(document.lines, 1):
        if BULLET.match(document.prose_lines[number - 1]):
            spans.append([number, number])
        elif spans and line.strip() and _hangs(document, number, spans[-1][1]):
            spans[-1][1] = number
    return [
        Item(first, last, BULLET.sub("", document.line(first), 1), document.between(first, last))
        for first, last in spans
    ]


def _hangs(document: Document, number: int, last: int) -> bool:
    """Whether a line carries on the item that has reached line `last`."""
    start = document.line(number)[0]
    if start in " \t":
        return document.last_filled_line(last, number - 1) == last
    return number == last + 1 and start.isalnum()


def read_paragraphs(document: Document) -> list[Item]:
    """What stands between the headings and the bullets: paragraphs, tables, code and comments."""
    taken = {number for item in document.read_as(read_bullets) for number in item.lines}
    taken.update(heading.line for heading in document.headings)
    runs = groupby(document.body_lines, key=lambda n: n not in taken and not _is_gap(document, n))
    spans = [list(numbers) for is_text, numbers in runs if is_text]
    return [Item(s[0], s[-1], document.line(s[0]), document.between(s[0], s[-1])) for s in spans]


def _is_gap(document: Document, number: int) -> bool:
    """A blank line between paragraphs, as opposed to one inside a code block or a comment."""
    if document.line(number).strip():
        return False
    above = document.line(number - 1).rstrip()
    in_prose = not above or document.prose_lines[number - 2].strip()
    return bool(in_prose) or above.endswith(("```", "~~~", "-->"))


def read_rows(document: Document) -> list[Item]:
    rows = (row for table in document.read_as(read_tables) for row in table.rows)
    return [Item(r.line, r.line, " | ".join(r.cells), document.line(r.line)) for r in rows]


def read_items(document: Document) -> list[Item]:
    """All that a note says, in file order: bullets, table rows, and each other line of prose."""
    items = document.read_as(read_bullets) + read_rows(document)
    taken = {number for item in items for number in item.lines}
    taken.update(heading.line for heading in document.headings)
    taken.update(number for table in document.read_as(read_tables) for number in table.lines)
    for number, line in enumerate(document.prose_lines, 1):
        if number in taken or not re.search(r"[^\W_]", line):
            continue
        is_wrapped = items and items[-1].end == number - 1 and number - 1 not in taken
        if is_wrapped and line[0].islower() and not re.match(r"\S+:", line):
            items[-1] = items[-1]._replace(
                end=number, text=f"{items[-1].text}\n{document.line(number)}"
            )
        else:
            items.append(Item(number, number, document.line(number), document.line(number)))
    return sorted(items)


def read_statements(document: Document) -> list[Item]:
    """The items that say something themselves, and don't just point to another file."""
    return [item for item in document.read_as(read_items) if not _ONLY_A_LINK.match(item.text)]


def gist(text: str) -> str:
    """The words alone, so that case, punctuation and spacing make no difference."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold())) or text.strip()
