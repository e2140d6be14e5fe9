"""The page's two drawings. They are SVG, since its policy forbids styles on elements."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from pmm.operations.page.parts import spell
from pmm.text.periods import month_name
from pmm.wording import count

_FEWEST_BARS = 24
_MOST_BARS = 60
_HEIGHT = 100
_STEP = 10


class _Scale(NamedTuple):
    unit: str
    longest: int  # the days that one bar covers, at most
    start: Callable[[date], date]  # the first day of the bar that holds a day
    label: Callable[[date], str]


_SCALES = (
    _Scale("day", 1, lambda day: day, spell),
    _Scale("week", 7, lambda day: day - timedelta(day.weekday()), spell),
    _Scale("month", 31, lambda day: day.replace(day=1), month_name),
)


def activity(days: Sequence[date], today: date) -> str:
    """Sessions up to today, by the finest unit that gives few enough bars."""
    past = [day for day in days if day <= today]
    if len(past) < 2:
        return ""
    age = (today - min(past)).days
    scale = next((s for s in _SCALES if age < s.longest * (_MOST_BARS - 1)), _SCALES[-1])
    starts = _bar_starts(scale, min(past), today)
    sessions = Counter(map(scale.start, past))
    most = max(1, *(sessions[start] for start in starts))
    bars = "".join(
        _bar(index, sessions[start], most, scale.label(start))
        for index, start in enumerate(starts)
        if sessions[start]
    )
    caption = f"Sessions per {scale.unit}, at most {most:,}"
    return (
        f'<figure><svg viewBox="0 0 {len(starts) * _STEP} {_HEIGHT}" preserveAspectRatio="none" '
        f'role="img" aria-label="{caption}">{bars}</svg>\n'
        f"<figcaption><span>{scale.label(starts[0])}</span> <span>{caption}</span> "
        "<span>Today</span></figcaption></figure>\n"
    )


def _bar_starts(scale: _Scale, first: date, today: date) -> list[date]:
    starts = [scale.start(today)]
    while len(starts) < _MOST_BARS and (starts[-1] > first or len(starts) < _FEWEST_BARS):
        starts.append(scale.start(starts[-1] - timedelta(1)))
    return starts[::-1]


def _bar(index: int, sessions: int, most: int, label: str) -> str:
    height = max(3, _HEIGHT * sessions // most)
    place = f'x="{index * _STEP + 1}" y="{_HEIGHT - height}" width="{_STEP - 2}" height="{height}"'
    return f"<rect {place}><title>{label}: {count(sessions, 'session')}</title></rect>"


def gauge(share: float) -> str:
    """A bar that is full at 1."""
    kind = "gauge late" if share > 1 else "gauge"
    bar = f'<rect width="{min(share, 1):.0%}" height="100%"/>'
    return f'<svg class="{kind}" aria-hidden="true">{bar}</svg>\n'
