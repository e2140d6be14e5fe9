"""The log and the thread file must tell the same story."""

from collections.abc import Iterator

from pmm.commands import in_short
from pmm.lint.rule import ERROR, WARNING, Problem, rule
from pmm.memory.formats.log import latest_first, quick_ref_section, quick_ref_table
from pmm.memory.formats.threads import quick_reference, read_threads
from pmm.memory.history import log_may_quote
from pmm.memory.memory import Memory
from pmm.memory.series import logs_with_threads
from pmm.text.document import Document


@rule(ERROR)
def thread_state(memory: Memory) -> Iterator[Problem]:
    """The log last closed a thread that is still Active.

    The next session would pick up finished work.

    Example: an entry says `Threads closed: OT-002`, and OT-002 is under Active Threads.

    Instead: close it. If it really is open again, add `Reopened DATE` to its Context.
    """
    for log, threads in logs_with_threads(memory):
        yield from _closed_yet_active(log, threads)


def _closed_yet_active(log: Document, threads: Document) -> Iterator[Problem]:
    active = {t.number: t for t in threads.cached(read_threads) if t.is_open}
    for entry in latest_first(log):
        for number in entry.thread_numbers("Threads closed"):
            thread = active.pop(number, None)
            if thread and not (thread.reopened and entry.day and thread.reopened >= entry.day):
                message = f"{thread.id} is Active, but the log closed it on {entry.day}"
                how = "move it to Closed Threads, or add `Reopened YYYY-MM-DD` to its Context"
                yield Problem(thread.path, thread.line, message, how)
        for number in entry.thread_numbers("Open threads created"):
            active.pop(number, None)


@rule(WARNING)
def stale_quick_ref(memory: Memory) -> Iterator[Problem]:
    """The log's quick reference doesn't match the high-priority threads.

    It is the first thing read at start, so it shouldn't point at finished work.

    Example: it lists OT-003, which was closed yesterday.

    Instead: run `lint --fix`, or copy the rows from Active Threads.
    """
    for log, threads in logs_with_threads(memory):
        problems = list(_quick_ref_problems(log, threads))
        if problems and log_may_quote(memory, threads.path):
            yield from problems


def _quick_ref_problems(log: Document, threads: Document) -> Iterator[Problem]:
    if not (section := quick_ref_section(log)):
        return
    table = quick_ref_table(log)
    wanted = {thread.number: thread for thread in quick_reference(threads.cached(read_threads))}
    how = f"run `{in_short('lint --fix')}` to refresh it"
    for row in table.threads if table else ():
        thread = wanted.pop(row.number, None)
        if thread is None:
            message = f"{row.id or 'this'} is not an active high-priority thread"
            yield Problem(log.path, row.line, message, how)
        elif any(
            row.cell(name) != thread.cell(name)
            for name in ("thread", "next action")
            if name in row.cells
        ):
            yield Problem(log.path, row.line, f"{row.id} reads differently in {threads.path}", how)
    for thread in wanted.values():
        yield Problem(
            log.path, section.line, f"{thread.id} has high priority and isn't listed", how
        )
