"""Edits to session-log.md, and what follows any change to it or to the threads."""

import re
from datetime import date

from pmm.edit.archiving import archive_note, archive_texts
from pmm.edit.editor import Editor, append, editable_layout_file, foreign_format
from pmm.edit.thread_rows import apply_closed_window
from pmm.memory.budgets import log_window_of
from pmm.memory.formats.ids import ASIDE
from pmm.memory.formats.layout import GROWING_LOG, ROLLING_LOG, FileKind
from pmm.memory.formats.log import (
    history_section,
    in_order,
    last_updated,
    newest_day,
    quick_ref_section,
    quick_ref_table,
    read_entries,
)
from pmm.memory.formats.threads import (
    QUICK_REF_COLUMNS,
    Thread,
    column_names,
    join_cells,
    quick_reference,
    read_threads,
)
from pmm.memory.history import archived_documents, log_may_quote
from pmm.memory.memory import Memory
from pmm.memory.series import all_threads, thread_documents
from pmm.text.document import Document, Splice
from pmm.text.erasure import REMOVED
from pmm.text.tables import format_header
from pmm.wording import shorten


def log_file(editor: Editor) -> Document:
    """The log, if it is in a form that we can add to."""
    log = editable_layout_file(editor, FileKind.LOG)
    days = [entry.day for entry in log.cached(read_entries) if entry.day]
    if editor.layout.log is GROWING_LOG:
        if days and days[0] > days[-1] and days == sorted(days, reverse=True):
            raise foreign_format(log, "runs newest first, and this layout adds to the end")
    elif not history_section(log):
        raise foreign_format(log, "has no `## Session History` heading")
    return log


def add_entry(editor: Editor, text: str, day: date | None = None) -> None:
    """Puts an entry in its place by date. Even today's may not be first: clocks differ."""
    log, day = log_file(editor), day or editor.today
    newest_first = editor.layout.log is ROLLING_LOG
    entries, history = log.cached(read_entries), history_section(log)
    following = (e for e in entries if (not e.day or e.day <= day) == newest_first)
    if entry := next(following, None):
        editor.splice(log, log.paragraph_after(log.last_filled_line(0, entry.line - 1), text))
    elif newest_first and history:
        append(editor, log, text, after=entries[-1].end if entries else history.end)
    else:
        append(editor, log, text)


def for_the_log(memory: Memory, threads: list[Thread]) -> str:
    if threads and not log_may_quote(memory, memory.layout_files[FileKind.THREADS]):
        return ", ".join(dict.fromkeys(thread.id for thread in threads))
    return ", ".join(dict.fromkeys(map(_with_title, threads)))


def _with_title(thread: Thread) -> str:
    """The title is only a reminder. It is left out if it would run on, and never respelled."""
    aside = f"({shorten(thread.title, 60)})"
    if thread.title and re.fullmatch(ASIDE, aside) and not aside.count("`") % 2:
        return f"{thread.id} {aside}"
    return thread.id


def apply_log_window(editor: Editor) -> int:
    """Archives the oldest entries, and returns how many."""
    log = log_file(editor)
    entries = in_order(log.cached(read_entries), newest_first=True)
    leaving = []
    if window := log_window_of(editor, log):
        leaving = entries[window:]
    archive_texts(
        editor, FileKind.OLD_LOG, ((entry.day, entry.text) for entry in reversed(leaving))
    )
    starts = [log.last_filled_line(0, entry.line - 1) + 1 for entry in leaving]
    editor.splice(log, *(Splice(s, e.end - s + 1) for s, e in zip(starts, leaving, strict=True)))
    return len(leaving)


def order_log(editor: Editor) -> None:
    log = editable_layout_file(editor, FileKind.LOG)
    entries = log.cached(read_entries)
    newest_first = editor.layout.log is ROLLING_LOG
    days = [entry.day for entry in entries if entry.day]
    # In a log that runs wholly the wrong way, entries of one day do too.
    backwards = len(set(days)) > 1 and days == sorted(days, reverse=not newest_first)
    ordered = in_order(entries[::-1] if backwards else entries, newest_first)
    moves = ((slot, entry) for slot, entry in zip(entries, ordered, strict=True) if slot != entry)
    editor.splice(log, *(Splice(s.line, s.end - s.line + 1, [e.text]) for s, e in moves))


def refresh_quick_ref(editor: Editor) -> None:
    log = editable_layout_file(editor, FileKind.LOG)
    threads, section = editor.layout_document(FileKind.THREADS), quick_ref_section(log)
    if not threads or not section or not log_may_quote(editor, threads.path):
        return
    everything = threads.cached(read_threads)
    found = quick_ref_table(log)
    if found:
        columns = found.columns
    else:
        columns = column_names(QUICK_REF_COLUMNS)
    rows = [thread.row(columns) for thread in quick_reference(everything)]
    if not found:
        if rows:
            append(editor, log, "\n".join([format_header(QUICK_REF_COLUMNS), *rows]), section.end)
    elif found.table.header and rows != [log.line(row.line) for row in found.table.rows]:
        keep_quick_ref_wording(editor, log)
        first = found.table.line + 2
        editor.splice(log, Splice(first, found.table.end - first + 1, rows))


def keep_quick_ref_wording(editor: Editor, log: Document) -> None:
    """Words that someone typed into the quick reference alone must outlive the refresh."""
    found = quick_ref_table(log)
    if not found:
        return
    homes = [*thread_documents(editor), *archived_documents(editor, FileKind.OLD_WORDING)]
    known = "".join(document.text for document in homes).replace("\\|", "|")
    erased = {t.number for t in editor.cached(all_threads) if REMOVED in " ".join(t.cells.values())}
    for row in found.threads:
        said = (text for column, text in row.cells.items() if column not in ("id", "priority"))
        if row.number not in erased and any(text not in known for text in said):
            archive_note(editor, f"- Quick reference: {join_cells(row.cells.values())}", log.path)


def stamp(editor: Editor, kind: FileKind, day: date) -> None:
    """Moves a file's `Last updated` line forward to `day`."""
    document = editor.layout_document(kind)
    line, found = (last_updated(document) if document else None) or (0, None)
    if document and found and (found.day is None or found.day < day):
        text = document.line(line)
        editor.splice(document, Splice(line, 1, [f"{text[: found.start]}{day}{text[found.end :]}"]))


def stamp_with_newest_day(editor: Editor, kind: FileKind) -> None:
    if day := newest_day(editable_layout_file(editor, kind), kind):
        stamp(editor, kind, day)


def tidy_threads(editor: Editor, window: bool = True) -> int:
    """Returns how many closed threads went to the archive."""
    archived = 0
    if window:
        archived = apply_closed_window(editor)
    refresh_quick_ref(editor)
    stamp_changed_files(editor)
    return archived


def tidy_log(editor: Editor) -> int:
    """Returns how many entries went to the archive."""
    archived = apply_log_window(editor)
    stamp_changed_files(editor)
    return archived


def stamp_changed_files(editor: Editor) -> None:
    for kind in (FileKind.THREADS, FileKind.LOG):
        if editor.layout_files.get(kind) in editor.tree.changes:
            stamp(editor, kind, editor.today)
