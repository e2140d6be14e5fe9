"""Puts things in the archive, each only once."""

from collections.abc import Iterable
from datetime import date

from pmm.books.editable import append, editable, holds
from pmm.documents.document import Document, Splice
from pmm.documents.tables import format_header
from pmm.memory.archive import (
    ArchivedHandoff,
    Shelf,
    file_with_room,
    format_handoff,
    read_handoffs,
    shelf_documents,
)
from pmm.memory.project import Project
from pmm.memory.threads import CLOSED_COLUMNS, Thread, column_names, read_threads, thread_tables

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


def archive_text(project: Project, shelf: Shelf, day: date | None, text: str) -> None:
    if not any(holds(document, text) for document in shelf_documents(project, shelf)):
        append(project, _open_shelf(project, shelf, day or date.today()), text)


def archive_handoff(project: Project, text: str, parallel: bool) -> str:
    """Returns the file that now holds it."""
    handoff = ArchivedHandoff(str(date.today()), parallel, text.strip("\n"))
    shelf = _open_shelf(project, "handoffs", date.today())
    latest = [h for d in shelf_documents(project, "handoffs")[-2:] for h in read_handoffs(d)]
    if not latest or latest[-1].text != handoff.text or parallel > latest[-1].parallel:
        append(project, shelf, format_handoff(handoff))
    return shelf.path


def archive_threads(project: Project, threads: Iterable[Thread]) -> None:
    for thread in threads:
        shelves = (d for d in shelf_documents(project, "threads") if thread("id") in d.text)
        if any(thread.cells == other.cells for d in shelves for other in d.read_as(read_threads)):
            continue
        shelf = _open_shelf(project, "threads", thread.closed or date.today())
        columns = list(thread.cells)
        last = next(reversed(shelf.read_as(thread_tables)), None)
        if last and last.columns == columns:
            project.splice(shelf, Splice(last.table.end + 1, 0, [thread.row(columns)]))
        else:
            ours = columns == column_names(CLOSED_COLUMNS)
            header = format_header(CLOSED_COLUMNS if ours else map(str.title, columns))
            append(project, shelf, f"{header}\n{thread.row(columns)}")
