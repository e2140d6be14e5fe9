"""Opening, closing, editing, reopening and renumbering threads. No ID is given out twice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from pmm.commands import how_to, in_short
from pmm.edit import thread_rows
from pmm.edit.archiving import archive_note
from pmm.edit.editor import Editor, free_text
from pmm.edit.schedule import doubts, next_occurrence, time_cell
from pmm.edit.thread_rows import restore
from pmm.errors import RefusedError
from pmm.memory.erased import cleaned
from pmm.memory.formats.archive import format_rewording
from pmm.memory.formats.free_text import one_line
from pmm.memory.formats.ids import find_mentions, thread_id
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import (
    TIME_COLUMNS,
    Thread,
    join_cells,
    labelled,
    read_threads,
    split_cell,
)
from pmm.memory.history import live_entries
from pmm.memory.memory import Memory
from pmm.memory.series import all_threads, thread_series
from pmm.text.compare import key_of, same_words, words_of
from pmm.text.document import Document
from pmm.text.erasure import REMOVED

_COMMITS = 50  # a row deleted before these was brought back when the next thread was opened


def next_number(editor: Editor, title: str = "") -> int:
    """Deleted rows come back first, closed, so that their IDs stay taken and leave no gap."""
    free, lost = editor.cached(thread_series).next_number, editor.cached(_lost_threads)
    while (gone := lost.get(free)) and not _lives_on(editor, gone, title):
        gone = gone.changed({column: cleaned(editor, text) for column, text in gone.cells.items()})
        restore(editor, gone)
        editor.remarks.append(
            f"{gone.id} ({gone.title}) had gone missing. It is back, as closed; "
            f"`{in_short('thread reopen', id=str(gone.id))}` makes it active."
        )
        free += 1
    return free


def _lives_on(memory: Memory, gone: Thread, new_title: str) -> bool:
    """Under another ID, or as the very thread that is being opened."""
    titles = [new_title, *(thread.title for thread in memory.cached(all_threads))]
    return bool(gone.title) and any(same_words(gone.title, title) for title in titles)


def _lost_threads(memory: Memory) -> dict[int | None, Thread]:
    lost: dict[int | None, Thread] = {}
    for thread in _earlier_threads(memory, memory.cached(thread_series).next_number):
        lost.setdefault(thread.number, thread)
    return lost


def _earlier_threads(memory: Memory, free: int) -> Iterator[Thread]:
    """What git and the log remember, the fullest record first."""
    path = memory.layout_files[FileKind.THREADS]
    versions = []
    if not memory.is_private(path):
        versions = memory.git.versions_of(path, _COMMITS)
    for text in (data.decode(errors="replace") for data in versions):
        if any(mention.number >= free for mention in find_mentions(text)):
            yield from read_threads(Document(path, text))
    for entry in live_entries(memory):
        for number, title in entry.listed_threads("Open threads created"):
            yield Thread(
                number, {"id": thread_id(number), "thread": title, "opened": str(entry.day)}
            )


def _as_cells(editor: Editor, texts: dict[str, str]) -> dict[str, str]:
    prepared = free_text(editor, editor.layout_files[FileKind.THREADS])
    return {column: prepared.inline(text) for column, text in texts.items()}


def _by_column(editor: Editor, keys: dict[str, str]) -> dict[str, str]:
    """The keys of a wrap-up or a command as cells, in a table that has a column for each."""
    cells = _as_cells(editor, {key.replace("_", " "): text for key, text in keys.items()})
    for column in TIME_COLUMNS:
        if column in cells:
            cells |= _as_cells(editor, {column: time_cell(column, keys[column])})
        if cells.get(column):
            thread_rows.add_column(editor, column)
    return cells


def _is_the_same(thread: Thread, cells: dict[str, str]) -> bool:
    """Whether the thread has this title and all these details, word for word."""
    if thread.title != cells["thread"]:
        return False
    details = {column: text for column, text in cells.items() if text and column != "thread"}
    return all(thread.cell(column) == text for column, text in details.items())


def _holds(cell: str, text: str) -> bool:
    """Whether `text` is one of the parts that were folded into a cell."""

    def bare(text: str) -> str:
        """Without the code spans that we may have added, and with a joint at each end."""
        return join_cells(["<", " ".join(text.replace("`", "").split()), ">"])[1:-1]

    return bare(text) in bare(cell)


def open_threads(
    editor: Editor, wanted: Iterable[dict[str, str]], repeated: bool = False
) -> list[Thread]:
    """A thread that is open already, word for word, is not opened twice."""
    thread_rows.threads_file(editor)
    threads, by_title = [], _by_title(editor, closed_too=repeated)
    rows: list[Thread] = []  # they go in together, since each edit has the table read again
    for keys in wanted:
        if rows and _needs_them_in_place(editor, rows, keys):
            thread_rows.insert(editor, *rows)
            rows = []
        cells = _by_column(editor, keys)
        if not cells["thread"]:
            raise RefusedError("a thread needs a title")
        namesakes = by_title[key_of(cells["thread"])]
        if not (thread := _opened_before(namesakes, cells, repeated)):
            number = _after(rows) if rows else next_number(editor, cells["thread"])
            thread = _new_thread(editor, number, cells)
            editor.remarks += [*doubts(thread, editor.today), *_same_titles(thread, namesakes)]
            namesakes.append(thread)
            rows.append(thread)
        threads.append(thread)
    if rows:
        thread_rows.insert(editor, *rows)
    return threads


def _after(rows: list[Thread]) -> int:
    return (rows[-1].number or 0) + 1


def _needs_them_in_place(editor: Editor, rows: list[Thread], keys: dict[str, str]) -> bool:
    """Whether the next thread may mention one of them, or a deleted row had the next ID."""
    mentions_any = any(find_mentions(" ".join(keys.values())))
    return mentions_any or _after(rows) in editor.cached(_lost_threads)


def _by_title(memory: Memory, closed_too: bool) -> defaultdict[str, list[Thread]]:
    found = defaultdict(list)
    for thread in memory.cached(all_threads):
        if thread.is_open or closed_too:
            found[key_of(thread.title)].append(thread)
    return found


def _opened_before(namesakes: list[Thread], cells: dict[str, str], repeated: bool) -> Thread | None:
    for thread in namesakes:
        if thread.is_open and _is_the_same(thread, cells):
            return thread
    # What a repeated wrap-up opened the first time may have been edited or closed since.
    if repeated and namesakes:
        return max(namesakes, key=lambda thread: thread.number or 0)
    return None


def _same_titles(thread: Thread, namesakes: list[Thread]) -> Iterator[str]:
    for other in namesakes:
        if other.is_open:
            yield (
                f"{other.id} is open under the same title as {thread.id}. If they are one thread, "
                f"close {thread.id} and update {other.id}."
            )


def _new_thread(editor: Editor, number: int, cells: dict[str, str]) -> Thread:
    thread = Thread(number, {"priority": "medium"} | cells).numbered(number)
    return thread.changed({"opened": str(editor.today)})


def _open_next(editor: Editor, closed: Thread) -> None:
    """One that was reopened and is closed again has its next occurrence already."""
    if not (cells := next_occurrence(closed, editor.today)):
        return
    later = (t for t in editor.cached(all_threads) if (t.number or 0) > (closed.number or 0))
    if closed.reopened and any(same_words(t.title, closed.title) for t in later):
        return
    if cells.get("wait"):
        thread_rows.add_column(editor, "wait")
    thread = _new_thread(editor, next_number(editor, cells["thread"]), cells)
    thread_rows.insert(editor, thread)
    when = f"waits until {thread.wait}"
    if thread.due:
        when = f"is due {thread.cell('due')}"
    stop = in_short("thread edit", id=thread.id, every="none")
    editor.remarks.append(f"It repeats: {thread.id} {when}. `{stop}` makes that the last.")


def close_thread(editor: Editor, typed_id: str | int, resolution: str) -> Thread:
    thread = thread_rows.only_one(thread_rows.with_id(editor, typed_id))
    if not thread.is_open:
        if _holds(thread.cell("resolution"), one_line(resolution)):
            return thread
        raise RefusedError(
            f"{thread.id} is closed already; leave it out, or run "
            f"`{how_to('thread reopen', id=str(thread.id))}` first. Nothing was written"
        )
    thread_rows.remove(editor, thread)
    columns = thread_rows.table_for(editor, is_open=False).columns
    cells = {"closed": str(editor.today), "resolution": one_line(resolution)}
    closed = thread_rows.moved(thread, columns, cells, catch_all="resolution")
    thread_rows.insert(editor, closed)
    _open_next(editor, thread)
    return _settled(editor, closed)


def reopen_thread(editor: Editor, typed_id: str) -> Thread:
    rows = thread_rows.with_id(editor, typed_id)
    active = next((row for row in rows if row.is_open), None)
    if active and any(row.title != active.title for row in rows):
        thread_rows.only_one(rows)
    closed = [row for row in rows if not row.is_open]
    # Beside an active row, a closed copy is what an interrupted reopening left behind.
    if active and not active.reopened:
        raise RefusedError(f"{active.id} is open already")
    for row in reversed(closed):
        thread_rows.remove(editor, row)
    if active:
        return active
    columns = thread_rows.table_for(editor, is_open=True).columns
    thread = _unfolded(thread_rows.only_one(closed), columns)
    thread = thread_rows.moved(thread, columns, {"context": f"Reopened {editor.today}"}, "context")
    thread_rows.insert(editor, thread)
    return _settled(editor, thread)


def _unfolded(thread: Thread, columns: list[str]) -> Thread:
    """What closing folded into the resolution goes back to its own column, context aside."""
    wanted = [column for column in columns if column not in thread.cells]
    resolution, cells = split_cell(thread.cell("resolution"), wanted)
    if context := cells.pop("context", ""):
        resolution = join_cells([resolution, labelled("context", context)])
    return thread.changed({"priority": thread.priority, **cells, "resolution": resolution})


def _settled(editor: Editor, thread: Thread) -> Thread:
    """Text that was harmless may be misread once cells have been joined or split."""
    row = thread_rows.with_id(editor, thread.id)[0]
    row = row.changed(_as_cells(editor, row.cells))
    thread_rows.rewrite(editor, row)
    return row


def edit_thread(editor: Editor, typed_id: str | int, keys: dict[str, str]) -> Thread:
    """The wording that an edit replaces goes to the archive, unless it is being erased."""
    thread_rows.threads_file(editor)
    cells = _by_column(editor, keys)
    thread = thread_rows.only_one(thread_rows.with_id(editor, typed_id))
    for column in TIME_COLUMNS:
        if cells.get(column) == "" and column not in thread.cells:
            del cells[column]
    if "due" in cells:
        editor.remarks += doubts(thread.changed(cells), editor.today)
    if absent := [column for column in cells if column not in thread.cells]:
        state = "open" if thread.is_open else "closed"
        raise RefusedError(f"{thread.id} is {state}, so it has no {absent[0]}. Nothing was written")
    if not cells.get("thread", "kept"):
        raise RefusedError("a thread needs a title")
    if "context" in cells and thread.reopened and not thread.changed(cells).reopened:
        cells["context"] = join_cells([f"Reopened {thread.reopened}", cells["context"]])
    replaced = [
        format_rewording(editor.today, thread.id, column, thread.cell(column))
        for column, text in cells.items()
        if column != "priority" and REMOVED not in text and not _keeps(text, thread.cell(column))
    ]
    thread_rows.rewrite(editor, thread.changed(cells))
    for line in replaced:
        archive_note(editor, line)
    return thread.changed(cells)


def _keeps(new: str, old: str) -> bool:
    return not old or f" {old} " in f" {new} "


def renumber_thread(editor: Editor, typed_id: str, title: str | None) -> tuple[Thread, Thread]:
    """Gives the next free ID to the row with this title, or else to the one opened last.

    Returns the row before and after.
    """
    rows = thread_rows.with_id(editor, typed_id)
    if len(rows) < 2:
        raise RefusedError(f"only one thread has {rows[0].id}, so there is nothing to renumber")
    named = [row for row in rows if words_of(title or "") in words_of(row.title)]
    if not named:
        raise RefusedError(f"no thread with {rows[0].id} has '{title}' in its title")
    live = editor.layout_files[FileKind.THREADS]
    chosen = max(named, key=lambda row: (row.path == live, row.opened or date.min, row.line))
    renumbered = chosen.numbered(next_number(editor))
    if chosen.path == live:
        thread_rows.rewrite(editor, renumbered)
    else:  # the highest ID is never in the archive
        thread_rows.remove(editor, chosen)
        thread_rows.insert(editor, renumbered)
    return chosen, renumbered


def mentions_of(memory: Memory, number: int | None) -> Iterator[str]:
    defined = {
        (d.path, d.line) for d in memory.cached(thread_series).definitions if d.number == number
    }
    for document in memory.documents_in(memory.kinds):
        found = (m for m in find_mentions(document.text) if m.number == number)
        for line in dict.fromkeys(document.line_at(mention.start) for mention in found):
            if (document.path, line) not in defined:
                yield f"{document.path}:{line}: {document.line(line).strip()}"
