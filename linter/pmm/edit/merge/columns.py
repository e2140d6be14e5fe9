"""Gives every side the columns that one side has added to a table, so that rows can be compared."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from pmm.edit.merge.sides import Files, Sides
from pmm.memory.formats.threads import thread_tables
from pmm.text.document import Document, Splice
from pmm.text.tables import Row, Table, format_header, format_row, read_tables


class NamedTable(NamedTuple):
    name: Hashable  # the same on every side
    header: Row
    columns: list[str]
    rows: list[Row]


def tables_of_threads(document: Document) -> Iterator[NamedTable]:
    for found in document.cached(thread_tables):
        yield from _named(found.is_open, found.table, found.columns)


def tables_of_facts(document: Document) -> Iterator[NamedTable]:
    """Each is known by the heading above it and by its first column."""
    for table in document.cached(read_tables):
        above = [heading.title for heading in document.headings if heading.line < table.line]
        yield from _named((*above[-1:], *table.columns[:1]), table, table.columns)


def _named(name: Hashable, table: Table, columns: list[str]) -> Iterator[NamedTable]:
    # Where two columns have one name, nothing says which cell is which.
    if table.header and len(set(columns)) == len(columns):
        yield NamedTable(name, table.header, columns, table.rows)


def align_thread_columns(files: Sides[Files], path: str) -> None:
    _align(files, path, tables_of_threads, lambda tables: True)


def align_fact_columns(files: Sides[Files], path: str) -> None:
    """Only where columns were added: one that was renamed or dropped is an edit like any other."""

    def only_grew(tables: Sides[list[NamedTable]]) -> bool:
        if any(len(namesakes) != 1 for namesakes in tables):
            return False
        base, ours, theirs = (set(table.columns) for (table,) in tables)
        return base <= ours & theirs

    _align(files, path, tables_of_facts, only_grew)


def _align(
    files: Sides[Files],
    path: str,
    read: Callable[[Document], Iterator[NamedTable]],
    is_wanted: Callable[[Sides[list[NamedTable]]], bool],
) -> None:
    """All rows stay on their lines."""
    by_name: defaultdict[Hashable, Sides[list[NamedTable]]] = defaultdict(lambda: Sides([], [], []))
    for index, side in enumerate(files):
        for table in read(side.get(path) or Document(path, "")):
            list(by_name[table.name])[index].append(table)
    for tables in filter(is_wanted, by_name.values()):
        titles = _all_titles([table for namesakes in tables for table in namesakes])
        for side, namesakes in zip(files, tables, strict=True):
            if splices := [splice for table in namesakes for splice in _widened(table, titles)]:
                side[path] = Document(path, side[path].spliced(splices))


def _all_titles(tables: list[NamedTable]) -> dict[str, str]:
    """Each column's title, in the order of the widest table."""
    titles: dict[str, str] = {}
    for table in sorted(tables, key=lambda table: -len(table.columns)):
        for column, title in zip(table.columns, table.header.cells, strict=True):
            titles.setdefault(column, title)
    return titles


def _widened(table: NamedTable, titles: dict[str, str]) -> Iterator[Splice]:
    if table.columns == list(titles):
        return
    yield Splice(table.header.line, 2, [format_header(titles.values())])
    for row in table.rows:
        cells = dict(zip(table.columns, row.fitted(len(table.columns)), strict=False))
        yield Splice(row.line, 1, [format_row(cells.get(column, "") for column in titles)])
