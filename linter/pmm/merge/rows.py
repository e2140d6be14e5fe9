"""Merges threads row by row."""

from pmm.analysis.series import all_threads
from pmm.edit import thread_rows
from pmm.formats.layout import ARCHIVE, Role
from pmm.formats.threads import PRIORITIES, Thread, fold, folded_parts, labelled, thread_tables
from pmm.markdown.document import Document, Splice
from pmm.markdown.tables import format_header
from pmm.merge.identity import Versions, threads_in
from pmm.merge.stop import Files, Sides
from pmm.merge.text import Clash, merge_sentences
from pmm.project.project import Project

_BOOKKEEPING = ("id", "opened", "closed", "priority")


def thread_lines(document: Document) -> list[int]:
    return [row.line for found in document.read_as(thread_tables) for row in found.table.rows]


def align_columns(files: Sides[Files], path: str) -> None:
    """Gives every side the columns that any side has added. All rows stay on their lines."""
    tables = [
        (side, t) for side in files if path in side for t in side[path].read_as(thread_tables)
    ]
    names: dict[bool, dict[str, str]] = {True: {}, False: {}}
    for _, found in sorted(tables, key=lambda pair: -len(pair[1].columns)):
        titles = found.table.header.cells if found.table.header else ()
        for column, title in zip(found.columns, titles, strict=False):
            names[found.is_open].setdefault(column, title)
    for side, found in tables:
        wanted = names[found.is_open]
        if found.table.header and found.columns != list(wanted):
            header = Splice(found.table.line, 2, [format_header(wanted.values())])
            rows = (Splice(t.line, 1, [t.row(list(wanted))]) for t in found.threads)
            side[path] = Document(path, side[path].spliced([header, *rows]))


def merge_threads(
    project: Project,
    files: Sides[Files],
    groups: list[Versions],
    final: list[int | None],
    clashes: list[Clash],
) -> None:
    """The project holds our rows. `files` use the final IDs; `groups` point into them by line."""
    live = project.core[Role.THREADS]
    rows = [{(t.path, t.line): t for t in threads_in(side, live)} for side in files]
    for group, number in zip(groups, final, strict=True):
        base, ours, theirs = (
            t and side[t.path, t.line] for t, side in zip(group, rows, strict=True)
        )
        merged = _merge_row(base, ours, theirs, clashes) if ours and theirs else ours or theirs
        assert merged
        if number and merged.number != number:
            merged = merged.numbered(number)
        if ours and merged.cells == ours.cells:
            continue
        current = next(
            (t for t in project.derive(all_threads) if ours and t.cells == ours.cells), None
        )
        if current and current.is_open == merged.is_open:
            thread_rows.rewrite(
                project, current.changed({c: merged.cell(c) for c in current.cells})
            )
            continue
        if current:
            thread_rows.remove(project, current)
        thread_rows.insert(project, merged)
    highest = max(project.derive(all_threads), key=lambda thread: thread.number or 0, default=None)
    if highest and highest.path.startswith(ARCHIVE):  # the highest ID is never archived
        thread_rows.remove(project, highest)
        thread_rows.insert(project, highest)


def _merge_row(base: Thread | None, ours: Thread, theirs: Thread, clashes: list[Clash]) -> Thread:
    if theirs.cells == ours.cells or (base and theirs.cells == base.cells):
        return ours
    if base and ours.cells == base.cells:
        return theirs
    if base and base.is_open and ours.is_open and theirs.is_open:
        return _merge_cells(base, ours, theirs, clashes)
    winner, other = (theirs, ours) if ours.is_open and not theirs.is_open else (ours, theirs)
    if base and winner.title == base.title:
        winner = winner.changed({"thread": other.title})
    return _absorb(winner, other, base)


def _merge_cells(base: Thread, ours: Thread, theirs: Thread, clashes: list[Clash]) -> Thread:
    cells, disputed = {}, {}
    for column in ours.cells:
        merged = merge_sentences(base.cell(column), ours.cell(column), theirs.cell(column))
        cells[column] = ours.cell(column) if merged is None else merged
        if merged is None and column == "priority":
            cells[column] = min(ours.priority, theirs.priority, key=PRIORITIES.index)
        elif (
            merged is None
            and column not in _BOOKKEEPING
            and _unsaid(theirs.cell(column), ours.cell(column))
        ):
            disputed[column] = theirs.cell(column)
    row = ours.changed(cells)
    if disputed:
        clashes.append(Clash(row.row(list(cells)), row.changed(disputed).row(list(cells))))
    return row


def _unsaid(text: str, known: str) -> list[str]:
    return [part for part in folded_parts(text) if part not in known]


def _absorb(winner: Thread, other: Thread, base: Thread | None) -> Thread:
    """The winning row, with whatever only the other one says added to its longest-lived cell."""
    known = " ".join([*winner.cells.values(), *(base.cells.values() if base else ())])
    spill = "context" if winner.is_open else "resolution"
    parts = (
        part if column == spill or ": " in part else labelled(column, part)
        for column, text in other.cells.items()
        if column not in _BOOKKEEPING
        for part in _unsaid(text, known)
    )
    return winner.changed({spill: fold([winner.cell(spill), *parts])})
