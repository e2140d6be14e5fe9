"""What one side did to a sequence of texts: which it reworded, deleted and added."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise
from typing import NamedTuple

Pairs = list[tuple[int, int]]  # the indexes that one text has in the base and in the side

_LIKENESS = 0.5  # how much of a text stays when it is reworded
_REACH = 50  # how many texts further down its new wording is looked for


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
