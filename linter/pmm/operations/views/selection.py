"""Which sessions `log` and `reflect` were asked for: the last few, or those of a period."""

import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple, TypeVar

from pmm.errors import CannotRunError
from pmm.text.dates import find_date
from pmm.text.periods import Period, read_period

Dated = TypeVar("Dated")

_DEFAULT_NUMBER = 10


class Selection(NamedTuple):
    period: Period | None = None
    last: int = _DEFAULT_NUMBER  # counts only without a period

    def among(self, oldest_first: list[Dated], day: Callable[[Dated], date | None]) -> list[Dated]:
        if self.period is None:
            return oldest_first[-self.last :]
        return [item for item in oldest_first if self.period.holds(day(item))]


def read_selection(text: str, today: date) -> Selection:
    text = " ".join(text.split())
    if not text:
        return Selection()
    if period := read_period(text, today):
        return Selection(period)
    if number := re.fullmatch(r"(?i)(?:last )?([1-9][0-9]{0,8})", text):
        return Selection(last=int(number[1]))
    faults = [found.fault for found in map(find_date, text.split(" to ")) if found and found.fault]
    if faults:
        cause = faults[0]
    else:
        cause = f"'{text}' is not a period"
    raise CannotRunError(
        f"{cause}; write `last 5`, `February`, `2026-03`, or `from 2026-03-01 to 2026-03-31`"
    )
