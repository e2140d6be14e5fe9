"""Merges threads row by row."""

import re

from pmm.edit import thread_rows
from pmm.edit.editor import Editor
from pmm.edit.merge.numbering import Numbering, threads_in
from pmm.edit.merge.sides import Clash, Files, Sides
from pmm.edit.merge.wording import merge_sentences
from pmm.memory.formats.layout import ARCHIVE, PRIORITIES, FileKind
from pmm.memory.formats.threads import Thread, join_cells, joined_parts, labelled, thread_tables
from pmm.memory.series import all_threads
from pmm.text.document import Document

_BOOKKEEPING = ("id", "opened", "closed", "priority")


def thread_lines(document: Document) -> list[int]:
    return [row.line for found in document.cached(thread_tables) for row in found.table.rows]


def merge_threads(
    editor: Editor, files: Sides[Files], numbering: Numbering, clashes: list[Clash]
) -> None:
    """Brings their rows into ours, which the project holds. `files` use the final IDs."""
    live = editor.layout_files[FileKind.THREADS]
    rows = files.map(lambda side: {(t.path, t.line): t for t in threads_in(side, live)})
    for group, number in zip(numbering.groups, numbering.final, strict=True):
        # The groups were made before the renumbering, which left every row on its line.
        base, ours, theirs = (
            old and side[old.path, old.line] for old, side in zip(group, rows, strict=True)
        )
        merged = ours or theirs
        if ours and theirs:
            merged = _merge_row(base, ours, theirs, clashes)
        assert merged
        if number and merged.number != number:
            merged = merged.numbered(number)
        if not ours:
            thread_rows.insert(editor, merged)
        elif merged.cells != ours.cells:
            _replace(editor, ours, merged)
    highest = max(editor.cached(all_threads), key=lambda thread: thread.number or 0, default=None)
    if highest and highest.path.startswith(ARCHIVE):  # the highest ID is never archived
        thread_rows.remove(editor, highest)
        thread_rows.insert(editor, highest)


def _replace(editor: Editor, ours: Thread, merged: Thread) -> None:
    current = next((t for t in editor.cached(all_threads) if t.cells == ours.cells), None)
    if current and current.is_open == merged.is_open:
        cells = {column: merged.cell(column) for column in current.cells}
        thread_rows.rewrite(editor, current.changed(cells))
        return
    if current:
        thread_rows.remove(editor, current)
    thread_rows.insert(editor, merged)


def _merge_row(base: Thread | None, ours: Thread, theirs: Thread, clashes: list[Clash]) -> Thread:
    if base and theirs.cells == base.cells:
        return ours
    if base and ours.cells == base.cells:
        return theirs
    if ours.is_open and theirs.is_open:
        if base and base.is_open:
            return _merge_cells(base, ours, theirs, clashes)
        # Both opened or reopened it. One deadline can't be added to another, as text can.
        merged = _absorb(ours, theirs.changed({"due": ""}), base)
        return _merge_cells(merged.changed({"due": ""}), merged, _due_as(theirs, merged), clashes)
    if ours.is_open:  # closed wins
        winner, other = theirs, ours
    else:
        winner, other = ours, theirs
    if base and winner.title == base.title:
        winner = winner.changed({"thread": other.title})
    return _absorb(winner, other, base)


def _due_as(source: Thread, thread: Thread) -> Thread:
    return thread.changed({"due": source.cell("due")})


def _merge_cells(base: Thread, ours: Thread, theirs: Thread, clashes: list[Clash]) -> Thread:
    cells, disputed = {}, {}
    for column in ours.cells:
        merged = _merge_cell(column, base, ours, theirs)
        if merged is None:
            cells[column] = ours.cell(column)
        else:
            cells[column] = merged
        if merged is None:
            disputed[column] = theirs.cell(column)
    row = ours.changed(cells)
    if disputed:
        clashes.append(Clash(row.row(list(cells)), row.changed(disputed).row(list(cells))))
    return row


def _merge_cell(column: str, base: Thread, ours: Thread, theirs: Thread) -> str | None:
    """None where a person must choose."""
    old, mine, other = (thread.cell(column) for thread in (base, ours, theirs))
    merged = merge_sentences(old, mine, other)
    if merged is not None:
        return merged
    if column == "priority":
        return min(ours.priority, theirs.priority, key=PRIORITIES.index)
    if column == "due":
        if ours.due and ours.due == theirs.due:
            return mine
        return None
    if column in _BOOKKEEPING or not _unsaid(other, mine):
        return mine
    if not _unsaid(mine, other):
        return other
    if old:
        return None
    return join_cells([mine, other])


def _unsaid(text: str, known: str) -> list[str]:
    """The parts of a cell that `known` doesn't have, as whole words: 100 is not in 1000."""
    parts = filter(None, joined_parts(text))
    return [part for part in parts if not re.search(rf"(?<!\w){re.escape(part)}(?!\w)", known)]


def _absorb(winner: Thread, other: Thread, base: Thread | None) -> Thread:
    """The winning row, with whatever only the other one says added to its longest-lived cell."""
    known = join_cells([*winner.cells.values(), *(base.cells.values() if base else ())])
    home = "resolution"
    if winner.is_open:
        home = "context"
    parts = (
        part if column == home or ": " in part else labelled(column, part)
        for column, text in other.cells.items()
        if column not in _BOOKKEEPING
        for part in _unsaid(text, known)
    )
    return winner.changed({home: join_cells([winner.cell(home), *parts])})
