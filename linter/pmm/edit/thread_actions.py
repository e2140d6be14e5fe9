"""Opening, closing, editing, reopening and renumbering threads."""

from collections.abc import Iterator
from datetime import date

from pmm import COMMAND
from pmm.analysis.series import all_threads, thread_series
from pmm.edit import thread_rows
from pmm.edit.archiving import archive_note
from pmm.edit.editable import free_text
from pmm.errors import RefusedError
from pmm.formats.archive import format_rewording
from pmm.formats.free_text import one_line
from pmm.formats.ids import find_mentions, thread_id
from pmm.formats.items import gist
from pmm.formats.layout import Role
from pmm.formats.threads import Thread, fold, labelled, unfold
from pmm.project.project import Project


def _as_cells(project: Project, texts: dict[str, str]) -> dict[str, str]:
    prepared = free_text(project, project.core[Role.THREADS])
    return {column: prepared.inline(text) for column, text in texts.items()}


def _says(cell: str, text: str) -> bool:
    """Whether a cell holds `text`, with or without the code spans that we may have added."""
    bare = str.maketrans("", "", "` ")
    return one_line(text).translate(bare) in cell.translate(bare)


def open_thread(project: Project, texts: dict[str, str], repeated: bool = False) -> Thread:
    """`texts` are by column. A thread that is open already, word for word, is not opened twice."""
    thread_rows.threads_file(project)
    title = texts["thread"]
    if not title.strip():
        raise RefusedError("a thread needs a title")
    for thread in project.derive(all_threads):
        if (
            (thread.is_open or repeated)
            and _says(thread.title, title)
            and _says(title, thread.title)
        ):
            row = " ".join(thread.cells.values())
            if all(_says(row, text) for text in texts.values() if text != "medium"):
                return thread
    number = thread_rows.next_number(project)
    given = {"id": thread_id(number), "opened": str(date.today()), "priority": "medium"}
    thread = Thread(number, given | _as_cells(project, texts))
    thread_rows.insert(project, thread)
    return thread


def close_thread(project: Project, typed_id: str | int, resolution: str) -> Thread:
    thread = thread_rows.only_one(thread_rows.with_id(project, typed_id))
    if not thread.is_open:
        if _says(thread.cell("resolution"), resolution):
            return thread
        raise RefusedError(
            f"{thread.id} is closed already; leave it out, or run `{COMMAND} thread reopen "
            f"{thread.id}` first. Nothing was written"
        )
    thread_rows.remove(project, thread)
    columns = thread_rows.table_for(project, is_open=False).columns
    cells = {"closed": str(date.today()), "resolution": one_line(resolution)}
    closed = thread_rows.moved(thread, columns, cells, catch_all="resolution")
    thread_rows.insert(project, closed)
    return _settled(project, closed)


def reopen_thread(project: Project, typed_id: str) -> Thread:
    rows = thread_rows.with_id(project, typed_id)
    active = next((row for row in rows if row.is_open), None)
    if active and any(row.title != active.title for row in rows):
        thread_rows.only_one(rows)
    closed = [row for row in rows if not row.is_open]
    # Beside an active row, a closed copy is what an interrupted reopening left behind.
    if active and not active.reopened:
        raise RefusedError(f"{active.id} is open already")
    for row in reversed(closed):
        thread_rows.remove(project, row)
    if active:
        return active
    columns = thread_rows.table_for(project, is_open=True).columns
    thread = _unfolded(thread_rows.only_one(closed), columns)
    thread = thread_rows.moved(thread, columns, {"context": f"Reopened {date.today()}"}, "context")
    thread_rows.insert(project, thread)
    return _settled(project, thread)


def _unfolded(thread: Thread, columns: list[str]) -> Thread:
    """What closing folded into the resolution goes back to its own column, context aside."""
    wanted = [column for column in columns if column not in thread.cells]
    resolution, cells = unfold(thread.cell("resolution"), wanted)
    if context := cells.pop("context", ""):
        resolution = fold([resolution, labelled("context", context)])
    return thread.changed({"priority": thread.priority, **cells, "resolution": resolution})


def _settled(project: Project, thread: Thread) -> Thread:
    """Text that was harmless may be misread once cells have been joined or split."""
    row = thread_rows.with_id(project, thread.id)[0]
    row = row.changed(_as_cells(project, row.cells))
    thread_rows.rewrite(project, row)
    return row


def edit_thread(project: Project, typed_id: str, texts: dict[str, str]) -> Thread:
    """The wording that an edit replaces goes to the archive."""
    thread = thread_rows.only_one(thread_rows.with_id(project, typed_id))
    cells = _as_cells(project, texts)
    if absent := [column for column in cells if column not in thread.cells]:
        state = "open" if thread.is_open else "closed"
        raise RefusedError(f"{thread.id} is {state}, so it has no {absent[0]}. Nothing was written")
    if not cells.get("thread", "kept"):
        raise RefusedError("a thread needs a title")
    if "context" in cells and thread.reopened and not thread.changed(cells).reopened:
        cells["context"] = fold([f"Reopened {thread.reopened}", cells["context"]])
    replaced = [
        format_rewording(date.today(), thread.id, column, thread.cell(column))
        for column, text in cells.items()
        if column != "priority" and thread.cell(column) not in text
    ]
    thread_rows.rewrite(project, thread.changed(cells))
    for line in replaced:
        archive_note(project, line)
    return thread.changed(cells)


def renumber_thread(project: Project, typed_id: str, title: str | None) -> tuple[Thread, Thread]:
    """Gives the next free ID to the row with this title, or else to the one opened last.

    Returns the row before and after.
    """
    rows = thread_rows.with_id(project, typed_id)
    if len(rows) < 2:
        raise RefusedError(f"only one thread has {rows[0].id}, so there is nothing to renumber")
    named = [row for row in rows if gist(title or "") in gist(row.title)]
    if not named:
        raise RefusedError(f"no thread with {rows[0].id} has '{title}' in its title")
    live = project.core[Role.THREADS]
    chosen = max(named, key=lambda row: (row.path == live, row.opened or date.min, row.line))
    renumbered = chosen.numbered(thread_rows.next_number(project))
    if chosen.path == live:
        thread_rows.rewrite(project, renumbered)
    else:  # the highest ID is never in the archive
        thread_rows.remove(project, chosen)
        thread_rows.insert(project, renumbered)
    return chosen, renumbered


def mentions_of(project: Project, number: int | None) -> Iterator[str]:
    defined = {
        (d.path, d.line) for d in project.derive(thread_series).definitions if d.number == number
    }
    for document in project.documents_in(project.files):
        found = (m for m in find_mentions(document.text) if m.number == number)
        for line in dict.fromkeys(document.line_at(mention.start) for mention in found):
            if (document.path, line) not in defined:
                yield f"{document.path}:{line}: {document.line(line).strip()}"
