"""How often a thread repeats, as its Every cell says: `week`, `3 months`, `month (day 31)`."""

import re
from datetime import date, timedelta
from typing import NamedTuple

_PERIOD = r"""(?ix) \W* (?: every\ )? (?P<times> [1-9]\d{0,2} )? \s*
    (?P<unit> da[iy] | week | fortnight | month | quarter | year | annual ) (?: s | ly )?
    (?: \s* \( day\ (?P<day> 29 | 30 | 31 ) \) )? \W*"""
_DAYS = {"day": 1, "dai": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "annual": 12}


class Repeat(NamedTuple):
    days: int
    months: int
    day: int  # of the month, where this month is too short for it

    def meant_day(self, day: date) -> int:
        if (day + timedelta(1)).day == 1:
            return max(day.day, self.day)
        return day.day

    def after(self, day: date) -> date:
        if not self.months:
            return day + timedelta(self.days)
        years, month = divmod(day.month + self.months, 12)
        last = date(day.year + years, month + 1, 1) - timedelta(1)
        return last.replace(day=min(last.day, self.meant_day(day)))


def read_repeat(cell: str) -> Repeat | None:
    if not (found := re.fullmatch(_PERIOD, cell)):
        return None
    times, unit = int(found["times"] or 1), found["unit"].lower()
    return Repeat(times * _DAYS.get(unit, 0), times * _MONTHS.get(unit, 0), int(found["day"] or 0))


def in_words(cell: str) -> str:
    """`every month` for `month`. A cell such as `monthly` needs no more."""
    return re.sub(r"(?i)^(?!every |\w+ly\b)", "every ", cell)


def next_cell(cell: str, repeat: Repeat, day: date) -> str:
    """After 31 January comes 28 February, and the cell then has to remember the 31."""
    period = re.sub(r"(?i)\s*\(day \d+\)", "", cell)
    if repeat.months and repeat.after(day).day < repeat.meant_day(day):
        return f"{period} (day {repeat.meant_day(day)})"
    return period
