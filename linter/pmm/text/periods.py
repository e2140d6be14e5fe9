"""Reads spans of days as people say them: "February", "last week", "from DATE to DATE"."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from pmm.text.dates import find_date

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_MONTH_NUMBERS = {
    spelling.lower(): number
    for number, name in enumerate(MONTHS, 1)
    for spelling in (name, name[:3])
} | {"sept": 9}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_PREPOSITION = r"(?:in|during|on) "
_MOST_WORDS = 10  # in "from the 1st of March 2027 to 31st of March 2027"


class Period(NamedTuple):
    first: date
    last: date

    def holds(self, day: date | None) -> bool:
        return day is not None and self.first <= day <= self.last


class FoundPeriod(NamedTuple):
    first: date
    last: date
    start: int
    end: int


def month_name(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.year}"


def read_period(text: str, today: date) -> Period | None:
    """The period that the whole of `text` names. A month with no year is the latest such month."""
    text = re.sub(f"^{_PREPOSITION}", "", " ".join(text.lower().split()))
    if text.startswith("since "):
        start = _single_period(text.removeprefix("since "), today)
        if not start:
            return None
        return Period(start.first, today)
    opening, to, closing = text.removeprefix("from ").partition(" to ")
    if not to:
        return _single_period(text, today)
    end = _single_period(closing, today)
    # In "from November to February", November is the one before that February.
    has_own_meaning = opening not in _MONTH_NUMBERS
    start = _single_period(opening, today if has_own_meaning or not end else end.last)
    if start and end and start.first <= end.last:
        return Period(start.first, end.last)
    return None


def find_period(text: str, today: date) -> FoundPeriod | None:
    """The first period in running text. A lone month or year needs a word such as "in"."""
    words = list(re.finditer(r"\w(?:[\w./-]*\w)?", text[:500]))
    for index, first in enumerate(words):
        for last in reversed(words[index : index + _MOST_WORDS]):
            phrase = text[first.start() : last.end()]
            if phrase.lower() in _MONTH_NUMBERS or phrase.isdigit():
                continue
            if period := read_period(phrase, today):
                return FoundPeriod(*period, first.start(), last.end())
    return None


def _single_period(text: str, today: date) -> Period | None:
    if text in _DAYS_AGO:
        return _day(today - timedelta(_DAYS_AGO[text]))
    which, _, unit = text.partition(" ")
    if which in ("this", "last") and unit in _UNITS:
        current = _UNITS[unit](today)
        if which == "this":
            return current
        return _UNITS[unit](current.first - timedelta(1))
    if re.fullmatch(r"(?:19|20)[0-9]{2}", text):
        return _year(date(int(text), 1, 1))
    if month := _named_month(text, today):
        return month_around(month)
    found = find_date(text)
    if found and found.day and found.end - found.start == len(text):
        return _day(found.day)
    return None


def _named_month(text: str, today: date) -> date | None:
    if match := re.fullmatch(r"(?P<year>[12][0-9]{3})[-/.](?P<month>0?[1-9]|1[0-2])", text):
        return date(int(match["year"]), int(match["month"]), 1)
    match = re.fullmatch(r"(?P<name>[a-z]+)\.?(?:,? (?P<year>[12][0-9]{3}))?", text)
    if not match or match["name"] not in _MONTH_NUMBERS:
        return None
    month = _MONTH_NUMBERS[match["name"]]
    if month <= today.month:
        latest_year = today.year
    else:
        latest_year = today.year - 1
    return date(int(match["year"] or max(1, latest_year)), month, 1)


def _day(day: date) -> Period:
    return Period(day, day)


def week_around(day: date) -> Period:
    monday = day - timedelta(day.weekday())
    return Period(monday, monday + timedelta(6))


def month_around(day: date) -> Period:
    first = day.replace(day=1)
    return Period(first, (first + timedelta(31)).replace(day=1) - timedelta(1))


def _year(day: date) -> Period:
    return Period(date(day.year, 1, 1), date(day.year, 12, 31))


_UNITS: dict[str, Callable[[date], Period]] = {
    "week": week_around,
    "month": month_around,
    "year": _year,
}
