"""Merges two new wordings of one line, row or code block. None means that they disagree."""

import re

from pmm.markdown.tables import format_row, split_row
from pmm.merge.changes import find_changes
from pmm.merge.outline import Part, PartKind

_SENTENCE_END = re.compile(r"(?<=[.!?。])(?= )")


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
        return None if lines is None else "\n".join(lines)
    if any("\n" in text for text in texts):
        return None
    return merge_sentences(*texts)


def merge_row(base: str, ours: str, theirs: str) -> str | None:
    """Cell by cell. With an empty `base`, both sides added the row."""
    our_cells, their_cells = split_row(ours), split_row(theirs)
    old_cells = split_row(base) if base else [""] * len(our_cells)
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
    return None if sentences is None else "".join(sentences)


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
        piece = changed.pop() if changed else base[index]
        if piece is not None:
            merged.append(piece)
    return merged + added_before(len(base))


def _both(mine: list[str], other: list[str]) -> list[str]:
    shorter, longer = sorted((mine, other), key=len)
    return longer if longer[: len(shorter)] == shorter else mine + other
