"""Open threads and their deadlines, as lines and as JSON."""

import re
from datetime import date
from typing import NamedTuple

from pmm.memory.deadlines import rows_with_deadlines
from pmm.memory.excerpts import masked
from pmm.memory.formats.layout import PRIORITIES
from pmm.memory.formats.repeats import in_words
from pmm.memory.formats.threads import NO_DEADLINE, Thread
from pmm.memory.memory import Memory
from pmm.memory.series import thread_files
from pmm.wording import count, shorten

_SOON, QUIET_DAYS = 7, 30  # days


class Deadline(NamedTuple):
    thread: Thread
    day: date | None  # None where the cell holds no clear date, such as `end of March`

    @property
    def days_left(self) -> int | None:
        if not self.day:
            return None
        return (self.day - date.today()).days

    @property
    def is_past(self) -> bool:
        return self.days_left is not None and self.days_left < 0

    @property
    def is_near(self) -> bool:
        """Also true of one that is past."""
        return self.days_left is not None and self.days_left <= _SOON

    @property
    def urgency(self) -> tuple[int, int]:
        """This week and what was only just missed; what can't be read; what is long overdue."""
        if self.days_left is None:
            return 2, 0
        if self.days_left < -_SOON:
            return 3, -self.days_left
        return 1, abs(self.days_left)

    @property
    def in_full(self) -> str:
        """With the cell's time and words."""
        if not self.day:
            return f"{self} (no date can be read in that)"
        return f"{self} ({shorten(self.thread.cell('due'), 80)})"

    def __str__(self) -> str:
        if self.days_left is None:
            return f"due {self.thread.cell('due')}"
        named = {-1: "was due yesterday", 0: "due today", 1: "due tomorrow"}
        if self.days_left in named:
            return named[self.days_left]
        days = count(abs(self.days_left), "day")
        if self.is_past:
            return f"was due {days} ago"
        return f"due in {days}"


def deadline_of(thread: Thread) -> Deadline | None:
    """Of several days in one cell, the first that isn't long past."""
    if days := thread.due_days:
        recent = (day for day in days if (date.today() - day).days <= _SOON)
        return Deadline(thread, next(recent, days[-1]))
    if re.fullmatch(NO_DEADLINE, thread.cell("due")):
        return None
    return Deadline(thread, None)


def deadlines(memory: Memory) -> list[Deadline]:
    """Those of threads and those in tables, soonest first."""
    found = map(deadline_of, [*open_threads(memory), *rows_with_deadlines(memory)])
    return sorted(filter(None, found), key=lambda deadline: deadline.day or date.max)


def is_waiting(thread: Thread) -> bool:
    return thread.wait is not None and thread.wait > date.today()


def open_threads(memory: Memory) -> list[Thread]:
    """By priority, then soonest due, then oldest."""
    threads = [
        thread
        for file in filter(None, map(memory.file, thread_files(memory)))
        for thread in file.threads.values()
        if thread.is_open
    ]
    return sorted(
        threads,
        key=lambda t: (
            PRIORITIES.index(t.priority),
            t.due or date.max,
            t.opened or date.max,
            t.number or 0,
        ),
    )


def age_in_days(thread: Thread) -> int | None:
    since = thread.reopened or thread.opened
    if not since:
        return None
    return max(0, (date.today() - since).days)


def thread_line(thread: Thread, width: int = 10_000) -> str:
    if not thread.is_open:
        state, detail = f"closed {thread.cell('closed')}".strip(), thread.cell("resolution")
    else:
        age = age_in_days(thread)
        if age:
            state = f"{thread.priority}, {count(age, 'day')} old"
        else:
            state = thread.priority
        if deadline := deadline_of(thread):
            state = f"{thread.priority}, {deadline.in_full}"
            if not thread.id and "priority" not in thread.cells:
                state = deadline.in_full
        if is_waiting(thread):
            state += f", waits until {thread.cell('wait')}"
        elif thread.wait:
            state += f", its wait ended {thread.wait}"
        if thread.cell("every"):
            state += f", {in_words(thread.cell('every'))}"
        if thread.cell("next action"):
            detail = f"next: {thread.cell('next action')}"
        else:
            detail = thread.cell("context")
    line = f"{thread.id} [{state}] {shorten(thread.title, width // 2)}".lstrip()
    return shorten(f"{line} — {detail}" if detail else line, max(width, len(line)))


def thread_data(memory: Memory, thread: Thread) -> dict[str, object]:
    if file := memory.file(thread.path):  # only its column may show that a cell is a secret
        thread = masked(file.item_at(thread.line)).thread or thread
    cells = {column.replace(" ", "_"): text for column, text in thread.cells.items()}
    place = {"path": thread.path, "line": thread.line}
    if not thread.is_open:
        return {**cells, "id": thread.id, "state": "closed", "due": None, **place}
    due = str(thread.due or thread.cell("due")) or None
    facts = {"due": due, "priority": thread.priority, "age_days": age_in_days(thread)}
    return {**cells, "id": thread.id, "state": "open", **facts, **place}
