"""A document as the line merge sees it: a row of parts, each so deep below the others."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from pmm.text.blocks import Block, BlockKind, read_blocks
from pmm.text.document import Document


class PartKind(Enum):
    HEADING = "heading"
    PARAGRAPH = "first line of a paragraph"
    ITEM = "first line of a list item"
    TABLE = "header of a table, with its rule"
    ROW = "row of a table"
    VERBATIM = "code block, comment or front matter"
    HANGING = "line that continues what is above it"


_KINDS = {
    BlockKind.HEADING: PartKind.HEADING,
    BlockKind.PARAGRAPH: PartKind.PARAGRAPH,
    BlockKind.RULE: PartKind.PARAGRAPH,
    BlockKind.BULLET: PartKind.ITEM,
    BlockKind.TABLE_HEAD: PartKind.TABLE,
    BlockKind.ROW: PartKind.ROW,
}
# Headings take 1 to 6. A paragraph introduces the lists, tables and code that follow it.
_DEPTHS = {PartKind.PARAGRAPH: 7, PartKind.ITEM: 8, PartKind.TABLE: 8, PartKind.VERBATIM: 8}
_DEEPEST = 9


class Part(NamedTuple):
    """One line, or several that mean nothing apart. The deeper parts after it belong to it."""

    text: str
    kind: PartKind
    depth: int
    gap: list[str]  # the blank lines above it
    follows: PartKind | None  # the kind of the part above it


def read_outline(document: Document) -> list[Part]:
    """Every line is in one part or its gap, but for blank lines at the very end."""
    levels = {heading.line: heading.level for heading in document.headings}
    parts: list[Part] = []
    above, done = None, 0
    for block in read_blocks(document):
        gap = document.lines[done : block.lines.start - 1]
        for kind, text in _pieces(block):
            depth = levels.get(block.lines.start) or _DEPTHS.get(kind, _DEEPEST)
            if text[0] in " \t" and kind is PartKind.VERBATIM:  # code inside a list item
                depth = _DEEPEST
            parts.append(Part(text, kind, depth, gap, above))
            above, gap = kind, []
        done = block.lines[-1]
    return parts


def _pieces(block: Block) -> Iterator[tuple[PartKind, str]]:
    """Text is merged line by line, and anything else as a whole."""
    kind = _KINDS.get(block.kind, PartKind.VERBATIM)
    if kind not in (PartKind.PARAGRAPH, PartKind.ITEM):
        yield kind, block.text
        return
    for line in block.text.split("\n"):
        if line[0] in " \t":
            kind = PartKind.HANGING
        yield kind, line
        kind = PartKind.HANGING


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
