"""The next thread ID, which is never one that a row now deleted once had."""

from collections.abc import Iterator

from pmm.analysis.erased import cleaned
from pmm.analysis.history import live_entries
from pmm.analysis.series import all_threads, thread_series
from pmm.edit.editable import Editor
from pmm.edit.thread_rows import restore
from pmm.formats.ids import find_mentions, thread_id
from pmm.formats.layout import FileKind
from pmm.formats.threads import Thread, read_threads
from pmm.markdown.compare import same_words
from pmm.markdown.document import Document
from pmm.project.project import Project

_COMMITS = 50  # a row deleted before these was brought back when the next thread was opened


def next_number(project: Editor, title: str = "") -> int:
    """Deleted rows come back first, closed, so that their IDs stay taken and leave no gap."""
    free = project.derive(thread_series).next_number
    lost: dict[int | None, Thread] = {}
    for thread in _earlier_threads(project, free):
        lost.setdefault(thread.number, thread)
    while (gone := lost.get(free)) and not _lives_on(project, gone, title):
        gone = gone.changed({column: cleaned(project, text) for column, text in gone.cells.items()})
        restore(project, gone)
        project.remarks.append(
            f"{gone.id} ({gone.title}) had gone missing. It is back, as closed; "
            f"`thread reopen {gone.id}` makes it active."
        )
        free += 1
    return free


def _lives_on(project: Project, gone: Thread, new_title: str) -> bool:
    """Under another ID, or as the very thread that is being opened."""
    titles = [new_title, *(thread.title for thread in project.derive(all_threads))]
    return bool(gone.title) and any(same_words(gone.title, title) for title in titles)


def _earlier_threads(project: Project, free: int) -> Iterator[Thread]:
    """What git and the log remember, the fullest record first."""
    path = project.core[FileKind.THREADS]
    versions = [] if project.is_private(path) else project.git.versions_of(path, _COMMITS)
    for text in (data.decode(errors="replace") for data in versions):
        if any(mention.number >= free for mention in find_mentions(text)):
            yield from read_threads(Document(path, text))
    for entry in live_entries(project):
        for number, title in entry.listed_threads("Open threads created"):
            yield Thread(
                number, {"id": thread_id(number), "thread": title, "opened": str(entry.day)}
            )
