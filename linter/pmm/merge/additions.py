"""Joins what the two sides added, so that each addition stays whole and stands only once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from pmm.formats.decisions import Ending, read_supersession
from pmm.markdown.compare import key_of
from pmm.markdown.dates import read_date
from pmm.markdown.tables import split_row
from pmm.merge.outline import Part, PartKind
from pmm.merge.wording import merge_row


class Piece(NamedTuple):
    """A part of the merged text. With a rival, the sides disagree about it."""

    part: Part
    rival: str | None = None


class Branch:
    """A part with everything that belongs to it: a section, an item, a table."""

    def __init__(self, part: Part) -> None:
        self.piece = Piece(part)
        self.children: list[Branch] = []

    @property
    def part(self) -> Part:
        return self.piece.part

    @property
    def is_prose(self) -> bool:
        """Whether it takes its meaning from the text around it, as "Then run:" does."""
        return self.part.kind not in (PartKind.HEADING, PartKind.ITEM, PartKind.ROW)


def as_branches(parts: list[Part]) -> list[Branch]:
    branches: list[Branch] = []
    for part in parts:
        siblings = branches
        while siblings and siblings[-1].part.depth < part.depth:
            siblings = siblings[-1].children
        siblings.append(Branch(part))
    return branches


def pieces_of(branches: list[Branch]) -> Iterator[Piece]:
    """The deepest come first: a line added to a section must not land in a new section below it."""
    for branch in sorted(branches, key=lambda branch: -branch.part.depth):
        yield branch.piece
        yield from pieces_of(branch.children)


def fold_into(ours: list[Branch], theirs: list[Branch], named_rows: bool) -> list[Branch]:
    """Folds each of their branches into ours on the same subject. Returns those that have none.

    With `named_rows`, a table's row is known by its first cell.
    """
    waiting: defaultdict[Hashable, list[Branch]] = defaultdict(list)
    for branch in ours:
        waiting[_subject(branch.part, named_rows)].append(branch)
    our_prose = [branch for branch in ours if branch.is_prose]
    new = []
    in_own_prose = False
    for branch in theirs:
        namesakes = waiting[_subject(branch.part, named_rows)]
        twin = next((each for each in namesakes if not _are_two_entries(each, branch)), None)
        # Two passages that begin differently are two passages, even where they go on alike.
        if not twin or (twin.is_prose and in_own_prose and twin is not our_prose[0]):
            new.append(branch)
            in_own_prose |= branch.is_prose
            continue
        namesakes.remove(twin)
        if twin.is_prose:
            our_prose.remove(twin)
        twin.piece = _one_piece(twin.part, branch.part)
        twin.children += fold_into(twin.children, branch.children, named_rows)
    return new


def _subject(part: Part, named_rows: bool) -> Hashable:
    """What two additions share when they are about the same thing."""
    if part.kind is PartKind.ROW and named_rows:
        name = row_name(part)
        if any(map(str.isalpha, name)) and not read_date(name):
            return PartKind.ROW, name
    if part.kind in (PartKind.PARAGRAPH, PartKind.HANGING) and _successor(part):
        return Ending
    return part.text


def row_name(row: Part) -> str:
    return split_row(row.text)[0].casefold()


def _successor(part: Part) -> str:
    """What replaced the decision above, if this line says so."""
    found = read_supersession(part.text)
    return key_of(found.successor) if found else ""


def _are_two_entries(ours: Branch, theirs: Branch) -> bool:
    """A day may have several entries with one heading, so those go by what stands below it."""
    if ours.part.kind is not PartKind.HEADING or not read_date(ours.part.text):
        return False
    pairs = zip(pieces_of(ours.children), pieces_of(theirs.children), strict=False)
    return any(mine.part.text != other.part.text for mine, other in pairs)


def _one_piece(ours: Part, theirs: Part) -> Piece:
    if ours.text == theirs.text:
        return Piece(ours)
    if ours.kind is not PartKind.ROW:
        return Piece(ours, None if _successor(ours) == _successor(theirs) else theirs.text)
    row = merge_row("", ours.text, theirs.text)
    return Piece(ours._replace(text=row)) if row else Piece(ours, theirs.text)
