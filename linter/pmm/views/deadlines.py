"""Open threads that have a deadline, and how near it is."""

from datetime import date
from typing import NamedTuple

from pmm.formats.threads import Thread
from pmm.wording import count

_SOON = 7  # days


class Deadline(NamedTuple):
    thread: Thread
    days_left: int | None  # None where the cell holds no clear date, such as `end of March`

    @property
    def is_past(self) -> bool:
        return self.days_left is not None and self.days_left < 0

    @property
    def is_near(self) -> bool:
        """Also true of one that is past."""
        return self.days_left is not None and self.days_left <= _SOON

    def __str__(self) -> str:
        if self.days_left is None:
            return f"due {self.thread.cell('due')}"
        named = {-1: "was due yesterday", 0: "due today", 1: "due tomorrow"}
        if self.days_left in named:
            return named[self.days_left]
        days = count(abs(self.days_left), "day")
        return f"was due {days} ago" if self.is_past else f"due in {days}"


def deadline_of(thread: Thread) -> Deadline | None:
    if thread.due:
        return Deadline(thread, (thread.due - date.today()).days)
    says_something = any(character.isalnum() for character in thread.cell("due"))
    if says_something and thread.cell("due").lower() not in ("none", "n/a"):
        return Deadline(thread, None)
    return None


def deadlines(threads: list[Thread]) -> list[Deadline]:
    """Soonest first."""
    return sorted(filter(None, map(deadline_of, threads)), key=lambda d: d.thread.due or date.max)
