"""Row-level edits to open-threads.md: what every thread command is made of."""

from datetime import date

from pmm.commands import how_to
from pmm.edit.archiving import archive_threads
from pmm.edit.editor import Editor, editable, editable_layout_file, foreign_format
from pmm.errors import RefusedError
from pmm.lint.rules.structure import table_problems
from pmm.memory.budgets import closed_window_of
from pmm.memory.formats.ids import read_typed_id, thread_id
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import (
    ACTIVE_COLUMNS,
    CLOSED_COLUMNS,
    Thread,
    ThreadTable,
    active_section,
    closed_section,
    column_names,
    join_cells,
    labelled,
    read_threads,
    thread_tables,
)
from pmm.memory.series import all_threads, thread_series
from pmm.text.document import Document, Splice
from pmm.text.tables import format_header, split_row


def threads_file(editor: Editor) -> Document:
    """open-threads.md, once it is certain that no thread in it or its archive is misread."""
    document = editable_layout_file(editor, FileKind.THREADS)
    for path in editor.paths(FileKind.OLD_THREADS):
        editable(editor, path)
    tables = document.cached(thread_tables)
    for problem in (p for found in tables for p in table_problems(document.path, found.table)):
        raise RefusedError(
            f"{problem.path}:{problem.line}: {problem.message}; {problem.help}. Nothing was written"
        )
    if not active_section(document) or not closed_section(document):
        raise foreign_format(document, "needs the headings Active Threads and Closed Threads")
    rows = {thread.line for thread in document.cached(read_threads)}
    if any(
        d.path == document.path and d.line not in rows
        for d in editor.cached(thread_series).definitions
    ):
        raise foreign_format(document, "keeps its threads outside a table")
    return document


def table_for(editor: Editor, is_open: bool, may_add: bool = True) -> ThreadTable:
    """The table that takes new rows. A section without one gets it."""
    document = threads_file(editor)
    section = (active_section if is_open else closed_section)(document)
    assert section
    wanted = ACTIVE_COLUMNS if is_open else CLOSED_COLUMNS
    for found in document.cached(thread_tables):
        if section.line < found.table.line <= section.end:
            if absent := [name for name in wanted if name.lower() not in found.columns]:
                raise foreign_format(
                    document, f"has no {absent[0]} column on line {found.table.line}"
                )
            return found
    if not may_add:
        raise foreign_format(document, f"has no table that can be read under {section.title}")
    end = document.last_filled_line(section.line, section.end)
    editor.splice(document, document.paragraph_after(end, format_header(wanted)))
    return table_for(editor, is_open, may_add=False)


def insert(editor: Editor, thread: Thread, *more: Thread) -> None:
    """Active rows go to the end of their table, and closed ones to the top. `more` follow it."""
    found = table_for(editor, thread.is_open)
    if thread.is_open:
        line = found.table.end + 1
    else:
        line = found.table.line + 2
    real_rows = {other.line for other in found.threads}
    stand_ins = [Splice(row.line, 1) for row in found.table.rows if row.line not in real_rows]
    rows = [each.row(found.columns) for each in (thread, *more)]
    editor.splice(threads_file(editor), Splice(line, 0, rows), *stand_ins)


def _home(editor: Editor, thread: Thread) -> Document:
    document = editable(editor, thread.path)
    if len(split_row(document.prose_lines[thread.line - 1])) != len(thread.cells):
        raise RefusedError(
            f"{thread.path}:{thread.line}: this row's cells don't match its header. "
            "Nothing was written"
        )
    return document


def rewrite(editor: Editor, thread: Thread) -> None:
    row = thread.row(list(thread.cells))
    editor.splice(_home(editor, thread), Splice(thread.line, 1, [row]))


def remove(editor: Editor, thread: Thread) -> None:
    editor.splice(_home(editor, thread), Splice(thread.line, 1))


def with_id(editor: Editor, typed: str | int) -> list[Thread]:
    """The rows for an ID typed as `OT-007`, `ot-7` or `7`."""
    threads_file(editor)
    text, number = str(typed).strip(), read_typed_id(str(typed))
    found = [t for t in editor.cached(all_threads) if number is not None and t.number == number]
    if not found:
        if number is None:
            name = f"'{text}'"
        else:
            name = thread_id(number)
        raise RefusedError(
            f"there is no thread {name}; `{how_to('thread list')}` shows them. Nothing was written"
        )
    return found


def only_one(rows: list[Thread]) -> Thread:
    if len({tuple(row.cells.items()) for row in rows}) > 1:
        raise RefusedError(
            f"two threads share {rows[0].id}; "
            f"run `{how_to('thread renumber', id=str(rows[0].id))}` first. Nothing was written"
        )
    return rows[0]


def moved(thread: Thread, columns: list[str], cells: dict[str, str], catch_all: str) -> Thread:
    """The thread as a row of the other table. Cells with no column there join `catch_all`."""
    ordinary = []
    if thread.priority == "medium":
        ordinary = column_names(("Priority",))
    homeless = [
        labelled(name, text)
        for name, text in thread.cells.items()
        if text and (name not in columns or name in cells) and name not in ordinary
    ]
    joined = join_cells([cells.get(catch_all), *homeless])
    return thread._replace(is_open=not thread.is_open).changed(cells | {catch_all: joined})


def apply_closed_window(editor: Editor) -> int:
    """Archives the oldest closed threads, and returns how many."""
    document = threads_file(editor)
    closed = [thread for thread in document.cached(read_threads) if not thread.is_open]
    excess = len(closed) - (closed_window_of(editor, document) or len(closed))
    if excess <= 0:
        return 0
    # The highest ID stays, so that the next one can be read off this file.
    highest = editor.cached(thread_series).next_number - 1
    movable = (thread for thread in closed if thread.number not in (None, highest))
    leaving = sorted(movable, key=lambda t: (t.closed or date.min, -t.line))[:excess]
    archive_threads(editor, leaving)
    editor.splice(document, *(Splice(thread.line, 1) for thread in leaving))
    return len(leaving)


def restore(editor: Editor, thread: Thread) -> None:
    """Brings back a thread that went missing, as a closed one."""
    if thread.is_open:
        columns = column_names(CLOSED_COLUMNS)
        cells = {"closed": str(editor.today), "resolution": "Restored after it went missing"}
        thread = moved(thread, columns, cells, catch_all="resolution")
        thread = thread._replace(cells={name: thread.cell(name) for name in columns})
    if (thread.number or 0) >= editor.cached(thread_series).next_number:
        insert(editor, thread)  # the highest ID is never archived
    else:
        archive_threads(editor, [thread])


def add_column(editor: Editor, name: str) -> None:
    """At the end of the active table, unless it is there."""
    found = table_for(editor, is_open=True)
    document = threads_file(editor)
    if name in found.columns:
        return
    added = {found.table.line: f" {name.title()} |", found.table.line + 1: "---|"}
    widened = []
    for number in found.table.lines:
        line = document.line(number).rstrip()
        if line.endswith("|") and not line.endswith("\\|"):
            closed = line
        else:
            closed = f"{line} |"
        widened.append(Splice(number, 1, [closed + added.get(number, "  |")]))
    editor.splice(document, *widened)
