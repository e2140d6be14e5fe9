"""The days that a user types, and those of a repeating thread's next occurrence."""

import re
from datetime import date

from pmm.commands import in_short
from pmm.errors import RefusedError
from pmm.memory.formats.free_text import one_line
from pmm.memory.formats.repeats import Repeat, next_cell, read_repeat
from pmm.memory.formats.threads import Thread
from pmm.text.dates import FoundDate, find_dates, read_date
from pmm.wording import count

_FAR_OFF = 3_653  # days


def _dates_in(key: str, typed: str) -> list[FoundDate]:
    found = list(find_dates(typed))
    faults = [each.fault for each in found if each.fault]
    runs_on = any(
        re.search(r"\d[-/.]$", typed[: each.start])
        or re.match(r"[-/.]\d{1,3}\b", typed[each.end :])
        for each in found
    )
    if not found or runs_on:
        faults.append(f"'{typed}' is not a date")
    if faults:
        raise RefusedError(f"{key}: {faults[0]}; write it like {date.today()}. Nothing was written")
    return sorted(found, key=lambda each: each.start)


def typed_day(key: str, typed: str) -> date | None:
    if not typed.strip():
        return None
    first, *others = _dates_in(key, typed)
    if others or first.is_range:
        raise RefusedError(f"{key}: '{typed}' is more than one day. Nothing was written")
    return first.day


def time_cell(column: str, typed: str) -> str:
    """A time of day, or any other words beside a date, stay with it."""
    typed = one_line(typed)
    if typed.lower() in ("", "none"):
        return ""
    if column == "every":
        _repeat(typed)
        return re.sub("(?i)^every ", "", typed)
    for found in reversed(_dates_in(column, typed)):
        if not found.is_range:
            typed = f"{typed[: found.start]}{found.day}{typed[found.end :]}"
    return typed


def _repeat(cell: str) -> Repeat:
    if not (repeat := read_repeat(cell)):
        raise RefusedError(
            f"every: '{cell}' is not a period; write week, month, year, '3 months' or none. "
            "Nothing was written"
        )
    return repeat


def doubts(thread: Thread, today: date) -> list[str]:
    """A wrong year is the commonest slip."""
    if not thread.due:
        return []
    ahead = (thread.due_days[-1] - today).days
    mend = f"If that is a slip: `{in_short('thread edit', id=thread.id, due='DATE')}`"
    if ahead < 0:
        return [f"{thread.id} was due {count(-ahead, 'day')} ago; today is {today}. {mend}"]
    if ahead > _FAR_OFF:
        return [f"{thread.id} is due in {ahead // 365} years; today is {today}. {mend}"]
    return []


def next_occurrence(thread: Thread, today: date) -> dict[str, str]:
    """Its cells, or none if it doesn't repeat. They follow its own days, however late it closes."""
    every = thread.cell("every")
    if re.fullmatch(r"(?i)\W*(?:none|no|never|once|n/a)?\W*", every):
        return {}
    repeat = _repeat(every)
    if not (day := thread.due or thread.wait):
        return thread.cells | {"wait": str(repeat.after(today))}
    try:
        cells = {"every": next_cell(every, repeat, max(thread.due_days, default=day))}
        for column in ("due", "wait"):
            if read_date(thread.cell(column)):
                cells[column] = _moved_on(thread.cell(column), repeat)
    except (OverflowError, ValueError):
        raise RefusedError(f"the calendar ends before {thread.id} comes round again") from None
    return thread.cells | cells


def _moved_on(cell: str, repeat: Repeat) -> str:
    for found in sorted(find_dates(cell), key=lambda found: -found.start):
        if found.day:
            cell = f"{cell[: found.start]}{repeat.after(found.day)}{cell[found.end :]}"
    return cell
