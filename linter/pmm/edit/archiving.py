"""Puts things in the archive, each only once."""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby

from pmm.analysis.history import (
    FILE_SIZE,
    ArchivedHandoff,
    Shelf,
    file_with_room,
    format_handoff,
    recent_handoffs,
    shelf_documents,
)
from pmm.edit.editable import append, editable
from pmm.formats.threads import CLOSED_COLUMNS, Thread, column_names, thread_tables
from pmm.markdown.document import Document, Splice
from pmm.markdown.tables import format_header
from pmm.project.project import Project

_TITLES = {
    "log": "Earlier sessions",
    "threads": "Closed Threads",
    "handoffs": "Earlier handoffs",
    "notes": "Earlier wording",
}


def _open_shelf(project: Project, shelf: Shelf, day: date) -> Document:
    return editable(
        project, file_with_room(project, shelf, day), f"# {_TITLES[shelf]}, {day:%Y-%m}\n"
    )


def _loads(
    project: Project, shelf: Shelf, dated: Iterable[tuple[date | None, str]]
) -> Iterator[tuple[Document, list[str]]]:
    """The texts in as few batches as fit, each with the file of its month that has room."""
    today = date.today()
    for month, group in groupby(dated, key=lambda pair: (pair[0] or today).replace(day=1)):
        waiting = deque(text for _, text in group)
        while waiting:
            document, batch = _open_shelf(project, shelf, month), []
            size = len(document.text)
            while waiting and size <= FILE_SIZE:
                batch.append(waiting.popleft())
                size += len(batch[-1]) + 1
            yield document, batch


def archive_texts(project: Project, shelf: Shelf, dated: Iterable[tuple[date | None, str]]) -> None:
    there = "".join(f"\n{document.text}\n" for document in shelf_documents(project, shelf))
    new = [(day, text) for day, text in dated if f"\n{text}\n" not in there]
    for document, batch in _loads(project, shelf, new):
        append(project, document, "\n\n".join(batch))


def archive_note(project: Project, text: str) -> None:
    archive_texts(project, "notes", [(None, text)])


def archive_handoff(project: Project, text: str, parallel: bool) -> str:
    """Returns the file that now holds it."""
    handoff = ArchivedHandoff(str(date.today()), parallel, text.strip("\n"))
    shelf = _open_shelf(project, "handoffs", date.today())
    latest = recent_handoffs(project)
    if not latest or latest[-1].text != handoff.text or parallel > latest[-1].parallel:
        append(project, shelf, format_handoff(handoff))
    return shelf.path


def archive_threads(project: Project, threads: Iterable[Thread]) -> None:
    archived = {line for shelf in shelf_documents(project, "threads") for line in shelf.lines}
    for columns, group in groupby(threads, key=lambda thread: list(thread.cells)):
        ours = columns == column_names(CLOSED_COLUMNS)
        header = format_header(CLOSED_COLUMNS if ours else map(str.title, columns))
        rows = [(t.closed, row) for t in group if (row := t.row(columns)) not in archived]
        for shelf, batch in _loads(project, "threads", rows):
            last = next(reversed(shelf.read_as(thread_tables)), None)
            if last and last.columns == columns:
                project.splice(shelf, Splice(last.table.end + 1, 0, batch))
            else:
                append(project, shelf, "\n".join([header, *batch]))
