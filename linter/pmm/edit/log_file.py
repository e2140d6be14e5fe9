"""Edits to session-log.md, and what follows any change to it or to the threads."""

from datetime import date

from pmm.edit.archiving import archive_note, archive_texts
from pmm.edit.editor import Editor, append, editable_core, foreign_format
from pmm.edit.thread_rows import apply_closed_window
from pmm.memory.budgets import log_window_of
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
    column_names,
    fold,
    quick_reference,
    read_threads,
)
from pmm.memory.history import archived_documents
from pmm.memory.series import all_threads, thread_documents
from pmm.text.document import Document, Splice
from pmm.text.erasure import REMOVED
from pmm.text.tables import format_header


def log_file(project: Editor) -> Document:
    """The log, if it is in a form that we can add to."""
    log = editable_core(project, FileKind.LOG)
    days = [entry.day for entry in log.read_as(read_entries) if entry.day]
    if project.layout.log is GROWING_LOG:
        if days and days[0] > days[-1] and days == sorted(days, reverse=True):
            raise foreign_format(log, "runs newest first, and this layout adds to the end")
    elif not history_section(log):
        raise foreign_format(log, "has no `## Session History` heading")
    return log


def add_entry(project: Editor, text: str, day: date | None = None) -> None:
    """Puts an entry in its place by date. Even today's may not be first: clocks differ."""
    log, day = log_file(project), day or date.today()
    newest_first = project.layout.log is ROLLING_LOG
    entries, history = log.read_as(read_entries), history_section(log)
    following = (e for e in entries if (not e.day or e.day <= day) == newest_first)
    if entry := next(following, None):
        project.splice(log, log.paragraph_after(log.last_filled_line(0, entry.line - 1), text))
    elif newest_first and history:
        append(project, log, text, after=entries[-1].end if entries else history.end)
    else:
        append(project, log, text)


def apply_log_window(project: Editor) -> int:
    """Archives the oldest entries, and returns how many."""
    log = log_file(project)
    entries = in_order(log.read_as(read_entries), newest_first=True)
    leaving = entries[window:] if (window := log_window_of(project, log)) else []
    archive_texts(
        project, FileKind.OLD_LOG, ((entry.day, entry.text) for entry in reversed(leaving))
    )
    starts = [log.last_filled_line(0, entry.line - 1) + 1 for entry in leaving]
    project.splice(log, *(Splice(s, e.end - s + 1) for s, e in zip(starts, leaving, strict=True)))
    return len(leaving)


def order_log(project: Editor) -> None:
    log = editable_core(project, FileKind.LOG)
    entries = log.read_as(read_entries)
    newest_first = project.layout.log is ROLLING_LOG
    days = [entry.day for entry in entries if entry.day]
    # In a log that runs wholly the wrong way, entries of one day do too.
    backwards = len(set(days)) > 1 and days == sorted(days, reverse=not newest_first)
    ordered = in_order(entries[::-1] if backwards else entries, newest_first)
    moves = ((slot, entry) for slot, entry in zip(entries, ordered, strict=True) if slot != entry)
    project.splice(log, *(Splice(s.line, s.end - s.line + 1, [e.text]) for s, e in moves))


def refresh_quick_ref(project: Editor) -> None:
    log = editable_core(project, FileKind.LOG)
    threads, section = project.core_document(FileKind.THREADS), quick_ref_section(log)
    if not threads or not section:
        return
    everything = threads.read_as(read_threads)
    found = quick_ref_table(log)
    columns = found.columns if found else column_names(QUICK_REF_COLUMNS)
    rows = [thread.row(columns) for thread in quick_reference(everything)]
    if not found:
        if rows:
            append(project, log, "\n".join([format_header(QUICK_REF_COLUMNS), *rows]), section.end)
    elif found.table.header and rows != [log.line(row.line) for row in found.table.rows]:
        keep_quick_ref_wording(project, log)
        first = found.table.line + 2
        project.splice(log, Splice(first, found.table.end - first + 1, rows))


def keep_quick_ref_wording(project: Editor, log: Document) -> None:
    """Words that someone typed into the quick reference alone must outlive the refresh."""
    found = quick_ref_table(log)
    if not found:
        return
    homes = [*thread_documents(project), *archived_documents(project, FileKind.OLD_WORDING)]
    known = "".join(document.text for document in homes).replace("\\|", "|")
    erased = {
        t.number for t in project.derive(all_threads) if REMOVED in " ".join(t.cells.values())
    }
    for row in found.threads:
        said = (text for column, text in row.cells.items() if column not in ("id", "priority"))
        if row.number not in erased and any(text not in known for text in said):
            archive_note(project, f"- Quick reference: {fold(row.cells.values())}", log.path)


def stamp(project: Editor, kind: FileKind, day: date) -> None:
    """Moves a file's `Last updated` line forward to `day`."""
    document = project.core_document(kind)
    line, found = (last_updated(document) if document else None) or (0, None)
    if document and found and (found.day is None or found.day < day):
        text = document.line(line)
        project.splice(
            document, Splice(line, 1, [f"{text[: found.start]}{day}{text[found.end :]}"])
        )


def stamp_with_newest_day(project: Editor, kind: FileKind) -> None:
    if day := newest_day(editable_core(project, kind), kind):
        stamp(project, kind, day)


def tidy_threads(project: Editor, window: bool = True) -> int:
    """Returns how many closed threads went to the archive."""
    archived = apply_closed_window(project) if window else 0
    refresh_quick_ref(project)
    stamp_changed_files(project)
    return archived


def tidy_log(project: Editor) -> int:
    """Returns how many entries went to the archive."""
    archived = apply_log_window(project)
    stamp_changed_files(project)
    return archived


def stamp_changed_files(project: Editor) -> None:
    for kind in (FileKind.THREADS, FileKind.LOG):
        if project.core.get(kind) in project.tree.changes:
            stamp(project, kind, date.today())
