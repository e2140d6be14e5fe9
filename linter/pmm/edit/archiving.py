"""Puts things in the archive, each only once, and never with a secret in it."""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby

from pmm.edit.branch_notes import left_in_note
from pmm.edit.editor import Editor, append, editable, keep_as_private
from pmm.memory.formats.archive import (
    FILE_SIZE,
    ArchivedHandoff,
    file_name,
    file_title,
    folder_for,
    format_handoff,
)
from pmm.memory.formats.branch_notes import THE_ARCHIVE
from pmm.memory.formats.decisions import Ending, format_retired
from pmm.memory.formats.free_text import FOR_HISTORY
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import CLOSED_COLUMNS, Thread, column_names, thread_tables
from pmm.memory.history import archived_documents, recent_handoffs
from pmm.memory.items import Item
from pmm.text.document import Document, Splice
from pmm.text.secrets.scan import mask
from pmm.text.tables import format_header

# Where each kind of text comes from, unless the caller knows better.
_SOURCES = {
    FileKind.OLD_LOG: FileKind.LOG,
    FileKind.OLD_HANDOFFS: FileKind.HANDOFF,
    FileKind.OLD_THREADS: FileKind.THREADS,
    FileKind.OLD_WORDING: FileKind.THREADS,
    FileKind.RETIRED: FileKind.LESSONS,
}


def _file_with_room(editor: Editor, kind: FileKind, day: date, source: str = "") -> Document:
    """The month's latest file, or the next one when that is full."""
    source = (
        source
        or editor.layout_files.get(_SOURCES[kind])
        or editor.layout_files[FileKind.INSTRUCTIONS]
    )
    is_shared = editor.config.private and not editor.is_private(source)
    folder, paths = folder_for(kind, is_shared), list[str]()
    while not paths or editor.tree.exists(paths[-1]):
        paths.append(editor.tree.in_disk_case(f"{folder}/{file_name(kind, day, len(paths) + 1)}"))
    *existing, path = paths
    # What git ignores and what it commits never share a file.
    if not editor.is_shared(source) or editor.tree.existing_path(f"{folder}/.gitignore"):
        shared = editor.is_shared(source) and editor.is_shared(path)
        existing = [each for each in existing if editor.is_shared(each) == shared]
    latest = None
    if existing:
        latest = editor.document(existing[-1])
    if latest and len(latest.text) <= FILE_SIZE:
        path = latest.path
    keep_as_private(editor, source, path)
    return editable(editor, path, file_title(kind, day))


def _batches(
    editor: Editor, kind: FileKind, dated: Iterable[tuple[date | None, str]], source: str = ""
) -> Iterator[tuple[Document, list[str]]]:
    """The texts in as few batches as fit, each with the file of its month that has room."""
    today = editor.today
    for month, group in groupby(dated, key=lambda pair: (pair[0] or today).replace(day=1)):
        waiting = deque(text for _, text in group)
        while waiting:
            document, batch = _file_with_room(editor, kind, month, source), []
            size = len(document.text)
            while waiting and size <= FILE_SIZE:
                batch.append(waiting.popleft())
                size += len(batch[-1]) + 1
            yield document, batch


def archive_texts(
    editor: Editor, kind: FileKind, dated: Iterable[tuple[date | None, str]], source: str = ""
) -> None:
    masked = [(day, mask(text)) for day, text in dated]
    documents = []
    if masked:
        documents = archived_documents(editor, kind)
    there = "".join(f"\n{document.text}\n" for document in documents)
    new = [(day, text) for day, text in masked if f"\n{text}\n" not in there]
    for document, batch in _batches(editor, kind, new, source):
        append(editor, document, "\n\n".join(batch))


def archive_note(editor: Editor, text: str, source: str = "") -> None:
    archive_texts(editor, FileKind.OLD_WORDING, [(None, text)], source)


def archive_retired(editor: Editor, item: Item, text: str, successor: str = "") -> None:
    """`text` is what leaves of the item. What it stood under goes with it."""
    as_text = FOR_HISTORY.inline
    ending = Ending(editor.today, as_text(successor))
    record = format_retired(item.file.home, as_text(" › ".join(item.context)), text, ending)
    if not editor.is_shared(item.path) or not left_in_note(editor, THE_ARCHIVE, mask(record)):
        archive_texts(editor, FileKind.RETIRED, [(editor.today, record)], item.path)


def archive_handoff(editor: Editor, text: str, parallel: bool) -> str:
    """Returns the file that now holds it."""
    handoff = ArchivedHandoff(str(editor.today), parallel, mask(text).strip("\n"))
    latest = recent_handoffs(editor)
    document = _file_with_room(editor, FileKind.OLD_HANDOFFS, editor.today)
    if not latest or latest[-1].text != handoff.text or parallel > latest[-1].parallel:
        append(editor, document, format_handoff(handoff))
    return document.path


def archive_threads(editor: Editor, threads: Iterable[Thread]) -> None:
    archived = {
        line for each in archived_documents(editor, FileKind.OLD_THREADS) for line in each.lines
    }
    for columns, group in groupby(map(_masked, threads), key=lambda thread: list(thread.cells)):
        ours = columns == column_names(CLOSED_COLUMNS)
        header = format_header(CLOSED_COLUMNS if ours else map(str.title, columns))
        rows = [(t.closed, row) for t in group if (row := t.row(columns)) not in archived]
        for document, batch in _batches(editor, FileKind.OLD_THREADS, rows):
            last = next(reversed(document.cached(thread_tables)), None)
            if last and last.columns == columns:
                editor.splice(document, Splice(last.table.end + 1, 0, batch))
            else:
                append(editor, document, "\n".join([header, *batch]))


def _masked(thread: Thread) -> Thread:
    return thread.changed({column: mask(text) for column, text in thread.cells.items()})
