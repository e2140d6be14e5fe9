"""Open threads and their deadlines, as lines and as JSON."""

from datetime import date
from typing import NamedTuple

from pmm.memory.excerpts import masked
from pmm.memory.formats.layout import PRIORITIES
from pmm.memory.formats.threads import Thread
from pmm.memory.memory import Memory
from pmm.memory.series import thread_files
from pmm.wording import count, shorten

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
        if self.is_past:
            return f"was due {days} ago"
        return f"due in {days}"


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
            day = f" ({thread.due})" if thread.due else ""
            state = f"{thread.priority}, {deadline}{day}"
        if thread.cell("next action"):
            detail = f"next: {thread.cell('next action')}"
        else:
            detail = thread.cell("context")
    line = f"{thread.id} [{state}] {shorten(thread.title, width // 2)}".lstrip()
    return shorten(f"{line} — {detail}" if detail else line, width)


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
