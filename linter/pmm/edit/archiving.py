"""Puts things in the archive, each only once."""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby

from pmm.analysis.history import archived_documents, recent_handoffs
from pmm.edit.editable import append, editable
from pmm.formats.archive import (
    FILE_SIZE,
    ArchivedHandoff,
    Kind,
    file_name,
    file_title,
    folder_for,
    format_handoff,
)
from pmm.formats.threads import CLOSED_COLUMNS, Thread, column_names, thread_tables
from pmm.markdown.document import Document, Splice
from pmm.markdown.tables import format_header
from pmm.project.project import Project


def _file_with_room(project: Project, kind: Kind, day: date) -> Document:
    """The month's latest file, or the next one when that is full."""
    folder, part = folder_for(kind, project.config.private), 1
    while project.tree.exists(f"{folder}/{file_name(kind, day, part + 1)}"):
        part += 1
    latest = project.document(f"{folder}/{file_name(kind, day, part)}")
    if latest and len(latest.text) > FILE_SIZE:
        part += 1
    return editable(project, f"{folder}/{file_name(kind, day, part)}", file_title(kind, day))


def _loads(
    project: Project, kind: Kind, dated: Iterable[tuple[date | None, str]]
) -> Iterator[tuple[Document, list[str]]]:
    """The texts in as few batches as fit, each with the file of its month that has room."""
    today = date.today()
    for month, group in groupby(dated, key=lambda pair: (pair[0] or today).replace(day=1)):
        waiting = deque(text for _, text in group)
        while waiting:
            document, batch = _file_with_room(project, kind, month), []
            size = len(document.text)
            while waiting and size <= FILE_SIZE:
                batch.append(waiting.popleft())
                size += len(batch[-1]) + 1
            yield document, batch


def archive_texts(project: Project, kind: Kind, dated: Iterable[tuple[date | None, str]]) -> None:
    there = "".join(f"\n{document.text}\n" for document in archived_documents(project, kind))
    new = [(day, text) for day, text in dated if f"\n{text}\n" not in there]
    for document, batch in _loads(project, kind, new):
        append(project, document, "\n\n".join(batch))


def archive_note(project: Project, text: str) -> None:
    archive_texts(project, Kind.NOTES, [(None, text)])


def archive_handoff(project: Project, text: str, parallel: bool) -> str:
    """Returns the file that now holds it."""
    handoff = ArchivedHandoff(str(date.today()), parallel, text.strip("\n"))
    document = _file_with_room(project, Kind.HANDOFFS, date.today())
    latest = recent_handoffs(project)
    if not latest or latest[-1].text != handoff.text or parallel > latest[-1].parallel:
        append(project, document, format_handoff(handoff))
    return document.path


def archive_threads(project: Project, threads: Iterable[Thread]) -> None:
    archived = {
        line for document in archived_documents(project, Kind.THREADS) for line in document.lines
    }
    for columns, group in groupby(threads, key=lambda thread: list(thread.cells)):
        ours = columns == column_names(CLOSED_COLUMNS)
        header = format_header(CLOSED_COLUMNS if ours else map(str.title, columns))
        rows = [(t.closed, row) for t in group if (row := t.row(columns)) not in archived]
        for document, batch in _loads(project, Kind.THREADS, rows):
            last = next(reversed(document.read_as(thread_tables)), None)
            if last and last.columns == columns:
                project.splice(document, Splice(last.table.end + 1, 0, batch))
            else:
                append(project, document, "\n".join([header, *batch]))
