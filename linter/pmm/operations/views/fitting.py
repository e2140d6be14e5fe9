"""Fits the parts of a briefing into a fixed number of characters, and says what didn't fit."""

from collections.abc import Sequence
from typing import NamedTuple

from pmm.wording import shorten

GAP = "(…)"  # half a list must not seem the whole
_FOR_THE_LAST_LINE = 40
_WORTH_SHOWING = 80


class BriefingPart(NamedTuple):
    title: str
    lines: list[str]
    rest: str  # how to see what was left out
    # Indexes of lines that stay or go together, those to keep first. By default, from the top.
    picks: Sequence[Sequence[int]] = ()

    @property
    def whole(self) -> str:
        return "\n".join(filter(None, [self.title, *self.lines]))

    def least(self) -> str:
        return self._cut([])

    def _cut(self, kept: list[str], whole_lines: int = 0) -> str:
        left_out = f"({len(self.lines) - whole_lines:,} more left out: {self.rest})"
        return "\n".join(filter(None, [self.title, *kept, left_out]))

    def within(self, room: int) -> str:
        if len(self.whole) <= max(room, len(self.least())):
            return self.whole
        room -= len(self.title) + len(self.rest) + _FOR_THE_LAST_LINE
        picks = self.picks or [[index] for index in range(len(self.lines))]
        kept: set[int] = set()
        for pick in picks:
            size = sum(len(self.lines[index]) + 1 for index in pick if index not in kept)
            if self.picks and pick[-1] - 1 not in kept:
                size += len(GAP) + 1
            if size > room:
                break
            kept.update(pick)
            room -= size
        if not kept and room > _WORTH_SHOWING:
            return self._cut([shorten("\n".join(self.lines[index] for index in picks[0]), room)])
        shown: list[str] = []
        for index in sorted(kept):
            if shown and index - 1 not in kept and not shown[-1].endswith(GAP):
                shown.append(GAP)
            shown.append(self.lines[index])
        return self._cut(shown, len(kept))


def fitted(parts: list[BriefingPart], limit: int) -> str:
    """Short parts stay whole, and the long ones share the room that is left."""
    parts = [part for part in parts if part.lines]
    room, texts = limit - 2 * len(parts), {}
    by_length = sorted(range(len(parts)), key=lambda index: len(parts[index].whole))
    for done, index in enumerate(by_length):
        texts[index] = parts[index].within(room // (len(parts) - done))
        room -= len(texts[index])
    return "\n\n".join(texts[index] for index in range(len(parts)))
