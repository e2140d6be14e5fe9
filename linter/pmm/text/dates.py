"""Reads dates as people spell them."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR_FIRST = re.compile(r"(?<!\d)(?P<y>\d{4})[-/.年‑–](?P<m>\d\d?)[-/.月‑–](?P<d>\d\d?)(?!\d)日?")
_GAP = r"[^\S\n]{1,3}"  # pasted dates have no-break and doubled spaces
_TO_DAY = r"(?P<last>[-–]\d\d?(?:st|nd|rd|th)?)?"  # of a range, such as 3-5 March
_OTHER_SPELLINGS = (
    rf"(?i)\b{_MONTH}{_GAP}{_DAY}{_TO_DAY},?{_GAP}(?P<y>\d{{4}})\b",
    rf"(?i)\b{_DAY}\.?{_TO_DAY}(?:{_GAP}|-)(?:of{_GAP})?{_MONTH},?(?:{_GAP}|-)(?P<y>\d{{4}})\b",
    r"(?<![\d.])(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})\b",
)
_EITHER_ORDER = r"\b(\d\d?)[/-](\d\d?)[/-](\d{4})\b"
_FORMS = (
    *("{0:%Y-%m-%d}", "{0:%Y/%m/%d}", "{0:%Y.%m.%d}", "{0:%d.%m.%Y}", "{0.day}.{0.month}.{0.year}"),
    *("{0:%B} {0.day}, {0.year}", "{0:%b} {0.day}, {0.year}", "{0.day} {0:%B %Y}"),
    *("{0.day} {0:%b %Y}", "{0.year}年{0.month}月{0.day}日"),
)


class FoundDate(NamedTuple):
    """What is written as a date, whether or not it names one day."""

    day: date | None
    start: int
    end: int
    fault: str = ""  # why there is no day
    is_ambiguous: bool = False  # it could be day first or month first
    is_range: bool = False  # and the day is its first


def find_date(text: str) -> FoundDate | None:
    """The first date near the start of `text`. ISO dates come before other spellings."""
    text = text[:500]
    if match := _YEAR_FIRST.search(text):
        return _checked(match, int(match["y"]), int(match["m"]), int(match["d"]))
    if not re.search(r"\d{4}", text):
        return None
    for spelling in _OTHER_SPELLINGS:
        if match := re.search(spelling, text):
            return _checked(match, int(match["y"]), _month_number(match["m"]), int(match["d"]))
    if not (match := re.search(_EITHER_ORDER, text)):
        return None
    month, day = sorted((int(match[1]), int(match[2])))
    if month < day <= 12:
        fault = f"{match[0]} could be day first or month first"
        return FoundDate(None, *match.span(), fault, is_ambiguous=True)
    return _checked(match, int(match[3]), month, day)


def _month_number(written: str) -> int:
    if written.isdigit():
        return int(written)
    return _MONTHS.index(written[:3].casefold()) + 1


def _checked(match: re.Match[str], year: int, month: int, day: int) -> FoundDate:
    try:
        is_range = bool(match.groupdict().get("last"))
        return FoundDate(date(year, month, day), *match.span(), is_range=is_range)
    except ValueError:
        return FoundDate(None, *match.span(), f"{match[0]} is not a day in the calendar")


def read_date(text: str) -> date | None:
    found = find_date(text)
    if not found:
        return None
    return found.day


def spelled_like(model: str, day: date) -> str:
    """`day`, in the spelling that the date `model` has. For any other, ISO."""
    theirs = read_date(model) or day
    alike = (form for form in _FORMS if form.format(theirs) == model)
    return next(alike, _FORMS[0]).format(day)


def find_dates(text: str) -> Iterator[FoundDate]:
    """All of them, ISO dates first."""
    while found := find_date(text):
        yield found
        text = text[: found.start] + "_" * (found.end - found.start) + text[found.end :]


def looks_like_a_day(text: str) -> bool:
    """Whether a day may be meant, as by `Thu 7 Jan`, `7/1`, `end of March` or `7 März 2027`."""
    in_any_language = r"\b\d\d?(?:\.|er)? (?:de )?[^\W\d]+\.? (?:de )?20\d\d\b|20\d\d ?[年년]"
    return bool(re.search(rf"(?i)\b{_MONTH}(?!\w)|\d[-/.]\d|{in_any_language}", text))
