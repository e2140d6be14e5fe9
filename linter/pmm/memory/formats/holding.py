"""The words that say when a fact holds: `(holds from 2027-02-01 until 2027-02-28)`."""

import re
from datetime import date
from typing import NamedTuple

from pmm.text.dates import read_date

_MARK = r"(?i) ?\(holds\s+(?:again )?(?=from|until)(?:from\s+([^()]+?))?\s*(?:until\s+([^()]+))?\)"


class Holding(NamedTuple):
    """Both days count."""

    start: date | None = None
    until: date | None = None
    again: bool = False  # it held before, and only makes way for the line above it

    def covers(self, day: date) -> bool:
        return (self.start or day) <= day <= (self.until or day)


def read_holding(text: str) -> Holding:
    if not (mark := re.search(_MARK, text)):
        return Holding()
    return Holding(read_date(mark[1] or ""), read_date(mark[2] or ""), "again" in mark[0].lower())


def without_holding(text: str) -> str:
    return re.sub(_MARK, "", text)


def with_holding(text: str, holding: Holding) -> str:
    """At the end of the first line, in place of any such words that it has."""
    words = ("again from" if holding.again else "from", "until")
    days = [f"{word} {day}" for word, day in zip(words, holding[:2], strict=True) if day]
    if not days:
        return text
    first, line_break, rest = without_holding(text).partition("\n")
    return f"{first} (holds {' '.join(days)}){line_break}{rest}"
