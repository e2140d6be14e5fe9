"""Merges two new wordings of one line, row or code block. None means that they disagree."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise
from typing import NamedTuple

from pmm.edit.merge.outline import Part, PartKind
from pmm.text.tables import format_row, split_row

Pairs = list[tuple[int, int]]  # the indexes that one text has in the base and in the side

_LIKENESS = 0.5  # how much of a text stays when it is reworded
_REACH = 50  # how many texts further down its new wording is looked for

_SENTENCE_END = re.compile(r"(?<=[.!?。])(?= )")


class Changes(NamedTuple):
    """Both are by index in the base, and hold indexes in the side."""

    became: dict[int, int]  # a text that is absent here was deleted
    added_before: defaultdict[int, list[int]]


def find_changes(base: Sequence[str], side: Sequence[str]) -> Changes:
    pairs = _unchanged(base, side)
    for removed, added in _between(pairs, base, side):
        pairs += _alike(base, side, removed, added)
    changes = Changes(dict(pairs), defaultdict(list))
    for removed, added in _between(pairs, base, side):
        if len(removed) == len(added):  # rewritten in place
            changes.became.update(zip(removed, added, strict=True))
        else:
            changes.added_before[removed.stop] += added
    return changes


def _unchanged(base: Sequence[str], side: Sequence[str]) -> Pairs:
    pairs = []
    next_old = next_new = 0
    for block in SequenceMatcher(None, base, side).get_matching_blocks():
        for offset in range(block.size):
            old, new = block.a + offset, block.b + offset
            # A new section may end with the same line as the one above it. The line that was
            # there before is the first of the two.
            if (old == next_old or new == next_new) and base[next_old] == side[next_new]:
                old, new = next_old, next_new
            pairs.append((old, new))
            next_old, next_new = old + 1, new + 1
    return pairs


def _alike(base: Sequence[str], side: Sequence[str], removed: range, added: range) -> Pairs:
    pairs = []
    for old in removed:
        near = [side[new] for new in added[:_REACH]]
        if wordings := get_close_matches(base[old], near, 1, _LIKENESS):
            position = near.index(wordings[0])
            pairs.append((old, added[position]))
            added = added[position + 1 :]
    return pairs


def _between(pairs: Pairs, base: Sequence[str], side: Sequence[str]) -> list[tuple[range, range]]:
    """The stretches of the base and of the side that lie between the pairs."""
    bounds = [(-1, -1), *sorted(pairs), (len(base), len(side))]
    return [
        (range(old + 1, next_old), range(new + 1, next_new))
        for (old, new), (next_old, next_new) in pairwise(bounds)
    ]


def merge_part(base: Part, ours: Part, theirs: Part) -> str | None:
    texts = base.text, ours.text, theirs.text
    if theirs.text in (base.text, ours.text):
        return ours.text
    if ours.text == base.text:
        return theirs.text
    kinds = {base.kind, ours.kind, theirs.kind}
    if kinds == {PartKind.ROW}:
        return merge_row(*texts)
    if kinds == {PartKind.VERBATIM}:
        lines = _merge_pieces(*(text.split("\n") for text in texts))
        if lines is None:
            return None
        return "\n".join(lines)
    if any("\n" in text for text in texts):
        return None
    return merge_sentences(*texts)


def merge_row(base: str, ours: str, theirs: str) -> str | None:
    """Cell by cell. With an empty `base`, both sides added the row."""
    our_cells, their_cells = split_row(ours), split_row(theirs)
    if base:
        old_cells = split_row(base)
    else:
        old_cells = [""] * len(our_cells)
    if not len(old_cells) == len(our_cells) == len(their_cells):
        return None
    cells = []
    for versions in zip(old_cells, our_cells, their_cells, strict=True):
        cell = merge_sentences(*versions)
        if cell is None:
            return None
        cells.append(cell)
    return format_row(cells)


def merge_sentences(base: str, ours: str, theirs: str) -> str | None:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if not ours or not theirs:  # a rewording outlives a deletion
        return ours or theirs
    sentences = _merge_pieces(*map(_SENTENCE_END.split, (base, ours, theirs)))
    if sentences is None:
        return None
    return "".join(sentences)


def _merge_pieces(base: list[str], ours: list[str], theirs: list[str]) -> list[str] | None:
    """What both added at one place is kept, ours first. One piece changed two ways is None."""
    sides = [(side, find_changes(base, side)) for side in (ours, theirs)]

    def added_before(index: int) -> list[str]:
        return _both(*([side[n] for n in changes.added_before[index]] for side, changes in sides))

    merged = []
    for index in range(len(base)):
        merged += added_before(index)
        wordings = {side[c.became[index]] if index in c.became else None for side, c in sides}
        changed = wordings - {base[index]}
        if len(changed) > 1:
            return None
        if changed:
            piece = changed.pop()
        else:
            piece = base[index]
        if piece is not None:
            merged.append(piece)
    return merged + added_before(len(base))


def _both(mine: list[str], other: list[str]) -> list[str]:
    shorter, longer = sorted((mine, other), key=len)
    if longer[: len(shorter)] == shorter:
        return longer
    return mine + other
