"""Threads as lines and as JSON."""

from datetime import date

from pmm.analysis.series import thread_files
from pmm.formats.layout import PRIORITIES
from pmm.formats.threads import Thread
from pmm.project.project import Project
from pmm.views.deadlines import deadline_of
from pmm.wording import count, shorten


def open_threads(project: Project) -> list[Thread]:
    """By priority, then soonest due, then oldest."""
    threads = [
        thread
        for file in filter(None, map(project.file, thread_files(project)))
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
    return max(0, (date.today() - since).days) if since else None


def thread_line(thread: Thread, width: int = 10_000) -> str:
    if not thread.is_open:
        state, detail = f"closed {thread.cell('closed')}".strip(), thread.cell("resolution")
    else:
        age = age_in_days(thread)
        state = f"{thread.priority}, {count(age, 'day')} old" if age else thread.priority
        if deadline := deadline_of(thread):
            day = f" ({thread.due})" if thread.due else ""
            state = f"{thread.priority}, {deadline}{day}"
        detail = (
            f"next: {thread.cell('next action')}"
            if thread.cell("next action")
            else thread.cell("context")
        )
    line = f"{thread.id} [{state}] {shorten(thread.title, width // 2)}".lstrip()
    return shorten(f"{line} — {detail}" if detail else line, width)


def thread_data(thread: Thread) -> dict[str, object]:
    cells = {column.replace(" ", "_"): text for column, text in thread.cells.items()}
    place = {"path": thread.path, "line": thread.line}
    if not thread.is_open:
        return {**cells, "id": thread.id, "state": "closed", "due": None, **place}
    due = str(thread.due) if thread.due else thread.cell("due") or None
    facts = {"due": due, "priority": thread.priority, "age_days": age_in_days(thread)}
    return {**cells, "id": thread.id, "state": "open", **facts, **place}
