"""A document as a row of parts, each of which knows how deep it stands below the others."""

import re
from enum import Enum
from typing import NamedTuple

from pmm.markdown.document import Document
from pmm.markdown.tables import read_tables

_ITEM = re.compile(r"(?:[-*+]|\d+[.)])(?:[ \t]|$)")
_OPENING_FENCE = re.compile(r"([\s>*+\d.)-]*)(`{3,}|~{3,})")


class Kind(Enum):
    HEADING = "heading"
    PARAGRAPH = "first line of a paragraph"
    ITEM = "first line of a list item"
    TABLE = "header of a table, with its rule"
    ROW = "row of a table"
    VERBATIM = "code block, comment or front matter"
    HANGING = "line that continues what is above it"


# Headings take 1 to 6. A paragraph introduces the lists, tables and code that follow it.
_DEPTHS = {Kind.PARAGRAPH: 7, Kind.ITEM: 8, Kind.TABLE: 8, Kind.VERBATIM: 8}
_DEEPEST = 9


class Part(NamedTuple):
    """One line, or several that mean nothing apart. The deeper parts after it belong to it."""

    text: str
    kind: Kind
    depth: int
    gap: list[str]  # the blank lines above it
    follows: Kind | None  # the kind of the part above it


def read_outline(document: Document) -> list[Part]:
    """Every line is in one part or its gap, but for blank lines at the very end."""
    levels = {heading.line: heading.level for heading in document.headings}
    known = _known_parts(document)
    parts: list[Part] = []
    gap: list[str] = []
    last = 0
    for number, line in enumerate(document.lines, 1):
        if number <= last:
            continue
        if not line.strip():
            gap.append(line)
            continue
        above = parts[-1].kind if parts else None
        kind, last = known.get(number) or (_kind_of_text(line, None if gap else above), number)
        depth = levels.get(number) or _DEPTHS.get(kind, _DEEPEST)
        if line[0] in " \t" and kind is Kind.VERBATIM:  # code inside a list item
            depth = _DEEPEST
        parts.append(Part(document.between(number, last), kind, depth, gap, above))
        gap = []
    return parts


def _kind_of_text(line: str, touching: Kind | None) -> Kind:
    """`touching` is the kind of the line directly above, unless that is blank."""
    if _ITEM.match(line):
        return Kind.ITEM
    if line[0] in " \t" or touching in (Kind.PARAGRAPH, Kind.ITEM, Kind.HANGING):
        return Kind.HANGING
    return Kind.PARAGRAPH


def _known_parts(document: Document) -> dict[int, tuple[Kind, int]]:
    """What the document's other readers find: by first line, the kind and the last line."""
    known = {}
    for heading in document.headings:
        is_underlined = not document.line(heading.line).lstrip().startswith("#")
        known[heading.line] = Kind.HEADING, heading.line + is_underlined
    for table in document.read_as(read_tables):
        known |= {row.line: (Kind.ROW, row.line) for row in table.rows}
        if table.header:
            known[table.line] = Kind.TABLE, table.line + 1
    for first, last in _verbatim_lines(document):
        known[first] = Kind.VERBATIM, last
    return known


def _verbatim_lines(document: Document) -> list[tuple[int, int]]:
    """The first and last lines of the front matter, each comment, and each fenced block."""
    found = [(1, document.body_lines.start - 1)] if document.front_matter_end else []
    for comment in document.comments:
        first, last = document.line_at(comment.start), document.line_at(comment.end - 1)
        if not document.prose_lines[first - 1].strip():
            found.append((first, document.last_filled_line(first, last)))
    last = 0
    outside_code = document.without_code_blocks.split("\n")
    for number in document.body_lines:
        fence = _OPENING_FENCE.match(document.line(number))
        if fence and number > last and not outside_code[number - 1].strip():
            last = _end_of_fence(document, number, fence)
            found.append((number, last))
    return found


def _end_of_fence(document: Document, first: int, fence: re.Match[str]) -> int:
    """The line of the closing fence. Without one, the last line before prose starts again."""
    indent, marks = fence.groups()
    closing = re.compile(rf"[\s>]{{0,{len(indent) + 3}}}{marks}{marks[0]}*\s*")
    for number in range(first + 1, len(document.lines) + 1):
        if closing.fullmatch(document.line(number)):
            return number
        if re.search(r"[^\W\d_]", document.prose_lines[number - 1]):
            return document.last_filled_line(first, number - 1)
    return document.last_filled_line(first, len(document.lines))


def parents(parts: list[Part]) -> list[int | None]:
    """For each part, the index of the one that it belongs to."""
    found: list[int | None] = []
    for index, part in enumerate(parts):
        found.append(parent_at(parts, found, index, part.depth))
    return found


def parent_at(parts: list[Part], known: list[int | None], index: int, depth: int) -> int | None:
    """The part that would own one of this depth, put before `index`. `known` is `parents`."""
    above = index - 1 if index else None
    while above is not None and parts[above].depth >= depth:
        above = known[above]
    return above
