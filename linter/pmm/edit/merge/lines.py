"""A three-way merge for notes. Unlike git's, it only objects to one thing changed two ways.

What the two sides added is joined, so that each addition stays whole and stands only once.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from pmm.edit.merge.outline import Part, PartKind, parent_at, parents, read_outline
from pmm.edit.merge.sides import Clash
from pmm.edit.merge.wording import find_changes, merge_part, merge_row
from pmm.memory.formats.decisions import Ending, read_supersession
from pmm.text.compare import key_of
from pmm.text.dates import read_date
from pmm.text.document import Document
from pmm.text.tables import split_row

_CONTEXT = 50  # lines kept above a clash, to find it again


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
    if not found:
        return ""
    return key_of(found.successor)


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
    if row:
        return Piece(ours._replace(text=row))
    return Piece(ours, theirs.text)


class _Side(NamedTuple):
    """What a side made of the base. Both are by the index of a part in the base."""

    kept: dict[int, Part]
    added_before: defaultdict[int, list[Part]]


def merge_lines(
    base: list[str], ours: list[str], theirs: list[str], clashes: list[Clash], facts: bool = False
) -> list[str]:
    """Among `facts`, two new rows that start alike are about one thing, such as one contact."""
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    old = _outline(base)
    owners = parents(old)
    outlines = _outline(ours), _outline(theirs)
    mine, other = (_compare(old, outline) for outline in outlines)
    for side, opposite in ((mine, other), (other, mine)):
        _keep_rewordings(old, side, opposite)
        _keep_owners(old, owners, side, opposite)
    named_rows = facts and all(map(_has_named_rows, outlines))
    additions = _joined_additions(old, owners, mine, other, named_rows)
    pieces: list[Piece] = []
    for index in range(len(old) + 1):
        pieces += pieces_of(additions[index])
        if index in mine.kept and index in other.kept:
            pieces.append(_merged(old[index], mine.kept[index], other.kept[index]))
    return _as_lines(pieces, clashes)


def _outline(lines: list[str]) -> list[Part]:
    return read_outline(Document("", "".join(f"{line}\n" for line in lines)))


def _has_named_rows(parts: list[Part]) -> bool:
    """Whether no table has two rows that start alike, as a list of calls or payments would."""
    owned = zip(parents(parts), parts, strict=True)
    names = [(table, row_name(part)) for table, part in owned if part.kind is PartKind.ROW]
    return len(names) == len(set(names))


def _compare(old: list[Part], new: list[Part]) -> _Side:
    changes = find_changes([part.text for part in old], [part.text for part in new])
    added = {index: [new[n] for n in places] for index, places in changes.added_before.items()}
    return _Side({index: new[n] for index, n in changes.became.items()}, defaultdict(list, added))


def _keep_rewordings(old: list[Part], side: _Side, opposite: _Side) -> None:
    """A rewording outlives the opposite side's deletion, as an addition."""
    for index in side.kept.keys() - opposite.kept.keys():
        if side.kept[index].text != old[index].text:
            side.added_before[index + 1].insert(0, side.kept.pop(index))


def _keep_owners(old: list[Part], owners: list[int | None], side: _Side, opposite: _Side) -> None:
    """A line added to a section or table that the opposite side deleted keeps what heads it."""
    emptied = {owner for owner in owners if owner is not None}
    for index in opposite.kept:
        emptied.difference_update([index, *_chain(owners, owners[index])])
    for index, added in side.added_before.items():
        if added:
            owner = parent_at(old, owners, index, added[0].depth)
            for needed in emptied.intersection(_chain(owners, owner), side.kept):
                opposite.kept[needed] = old[needed]


def _chain(owners: list[int | None], index: int | None) -> Iterator[int]:
    """A part, its owner, the owner of that, and so on."""
    while index is not None:
        yield index
        index = owners[index]


def _joined_additions(
    old: list[Part], owners: list[int | None], mine: _Side, other: _Side, named_rows: bool
) -> defaultdict[int, list[Branch]]:
    """What both added under one owner is there once, even if they put it at different lines."""
    joined: defaultdict[int, list[Branch]] = defaultdict(list)
    ours: defaultdict[int | None, list[Branch]] = defaultdict(list)  # by owner
    theirs: defaultdict[int | None, list[Branch]] = defaultdict(list)
    for side, by_owner in ((mine, ours), (other, theirs)):
        for index in sorted(side.added_before):
            for branch in as_branches(side.added_before[index]):
                joined[index].append(branch)
                by_owner[parent_at(old, owners, index, branch.part.depth)].append(branch)
    folded: set[Branch] = set()
    for owner, branches in theirs.items():
        folded |= set(branches).difference(fold_into(ours[owner], branches, named_rows))
    for branches in joined.values():
        branches[:] = [branch for branch in branches if branch not in folded]
    return joined


def _merged(base: Part, ours: Part, theirs: Part) -> Piece:
    text = merge_part(base, ours, theirs)
    if text is None:
        return Piece(ours, theirs.text)
    # What stands around it may have changed on one side only.
    return Piece((theirs if ours == base else ours)._replace(text=text))


def _as_lines(pieces: list[Piece], clashes: list[Clash]) -> list[str]:
    lines: list[str] = []
    above = None
    for part, rival in pieces:
        lines += _gap(above, part)
        if rival:
            clashes.append(Clash(part.text, rival, "\n".join(lines[-_CONTEXT:])))
        lines += part.text.split("\n")
        above = part.kind
    return lines


def _gap(above: PartKind | None, part: Part) -> list[str]:
    """The blank lines above a part, which the merge may have given a new neighbour."""
    if above is part.follows or part.kind is PartKind.HANGING:
        return part.gap
    joins_list = part.kind is PartKind.ITEM and above in (PartKind.ITEM, PartKind.HANGING)
    if above is None or part.kind is PartKind.ROW or joins_list:
        return []
    return part.gap or [""]
