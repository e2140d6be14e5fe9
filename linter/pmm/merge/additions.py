"""Joins what the two sides added, so that each addition stays whole and stands only once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from pmm.formats.decisions import Supersession, read_supersession
from pmm.formats.items import Item
from pmm.formats.lessons import wording_key
from pmm.markdown.dates import read_date
from pmm.markdown.outline import Kind, Part
from pmm.markdown.tables import split_row
from pmm.merge.wording import merge_row


class Piece(NamedTuple):
    """A part of the merged text. With a rival, the sides disagree about it."""

    part: Part
    rival: str | None = None


class Block:
    """A part with everything that belongs to it: a section, an item, a table."""

    def __init__(self, part: Part) -> None:
        self.piece = Piece(part)
        self.children: list[Block] = []

    @property
    def part(self) -> Part:
        return self.piece.part

    @property
    def is_prose(self) -> bool:
        """Whether it takes its meaning from the text around it, as "Then run:" does."""
        return self.part.kind not in (Kind.HEADING, Kind.ITEM, Kind.ROW)


def as_blocks(parts: list[Part]) -> list[Block]:
    blocks: list[Block] = []
    for part in parts:
        siblings = blocks
        while siblings and siblings[-1].part.depth < part.depth:
            siblings = siblings[-1].children
        siblings.append(Block(part))
    return blocks


def pieces_of(blocks: list[Block]) -> Iterator[Piece]:
    """The deepest come first: a line added to a section must not land in a new section below it."""
    for block in sorted(blocks, key=lambda block: -block.part.depth):
        yield block.piece
        yield from pieces_of(block.children)


def fold_into(ours: list[Block], theirs: list[Block], named_rows: bool) -> list[Block]:
    """Folds each of their blocks into ours on the same subject. Returns those that have none.

    With `named_rows`, a table's row is known by its first cell.
    """
    waiting: defaultdict[Hashable, list[Block]] = defaultdict(list)
    for block in ours:
        waiting[_subject(block.part, named_rows)].append(block)
    our_prose = [block for block in ours if block.is_prose]
    new = []
    in_own_prose = False
    for block in theirs:
        namesakes = waiting[_subject(block.part, named_rows)]
        twin = next((each for each in namesakes if not _are_two_entries(each, block)), None)
        # Two passages that begin differently are two passages, even where they go on alike.
        if not twin or (twin.is_prose and in_own_prose and twin is not our_prose[0]):
            new.append(block)
            in_own_prose |= block.is_prose
            continue
        namesakes.remove(twin)
        if twin.is_prose:
            our_prose.remove(twin)
        twin.piece = _one_piece(twin.part, block.part)
        twin.children += fold_into(twin.children, block.children, named_rows)
    return new


def _subject(part: Part, named_rows: bool) -> Hashable:
    """What two additions share when they are about the same thing."""
    if part.kind is Kind.ROW and named_rows:
        name = row_name(part)
        if any(map(str.isalpha, name)) and not read_date(name):
            return Kind.ROW, name
    if part.kind in (Kind.PARAGRAPH, Kind.HANGING) and _successor(part):
        return Supersession
    return part.text


def row_name(row: Part) -> str:
    return split_row(row.text)[0].casefold()


def _successor(part: Part) -> str:
    """What replaced the decision above, if this line says so."""
    found = read_supersession(Item(1, 1, "", part.text))
    return wording_key(found.successor) if found else ""


def _are_two_entries(ours: Block, theirs: Block) -> bool:
    """A day may have several entries with one heading, so those go by what stands below it."""
    if ours.part.kind is not Kind.HEADING or not read_date(ours.part.text):
        return False
    pairs = zip(pieces_of(ours.children), pieces_of(theirs.children), strict=False)
    return any(mine.part.text != other.part.text for mine, other in pairs)


def _one_piece(ours: Part, theirs: Part) -> Piece:
    if ours.text == theirs.text:
        return Piece(ours)
    if ours.kind is not Kind.ROW:
        return Piece(ours, None if _successor(ours) == _successor(theirs) else theirs.text)
    row = merge_row("", ours.text, theirs.text)
    return Piece(ours._replace(text=row)) if row else Piece(ours, theirs.text)
