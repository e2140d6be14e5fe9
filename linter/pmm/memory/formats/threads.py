"""open-threads.md and the thread tables in the archive."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from pmm.memory.formats.ids import leading_id, read_thread_id, thread_id
from pmm.memory.formats.layout import PRIORITIES
from pmm.text.blocks import BlockKind, read_blocks, without_bullet
from pmm.text.dates import find_dates, read_date
from pmm.text.document import Document, Heading
from pmm.text.tables import Row, Table, format_row, read_tables

ACTIVE_COLUMNS = ("ID", "Thread", "Context", "Opened", "Priority", "Next Action")
CLOSED_COLUMNS = ("ID", "Thread", "Opened", "Closed", "Resolution")
QUICK_REF_COLUMNS = ("ID", "Thread", "Priority", "Next Action")
TIME_COLUMNS = ("due", "every", "wait")  # the active table gains each when it is first needed
NO_DEADLINE = r"(?i)[\W_]*(?:none|no|n/?a|tb[acd]|removed)?[\W_]*"

_ACTIVE_TITLE = r"^\W*(?:active|open)\b(?!.*quick)"
_CLOSED_TITLE = r"^\W*(?:recently )?(?:closed|resolved|done|completed|archived)\b"
_JOINT = " · "
_OTHER_NAMES = {
    "title": "thread",
    "topic": "thread",
    "#": "id",
    "next step": "next action",
    "due date": "due",
    "due by": "due",
    "due on": "due",
    "deadline": "due",
    "repeats": "every",
    "wait until": "wait",
}


def join_cells(parts: Iterable[str | None]) -> str:
    """One cell that holds several texts, such as `Booked · Context: for twelve`."""
    return _JOINT.join(filter(None, parts))


def joined_parts(cell: str) -> list[str]:
    return cell.split(_JOINT)


def labelled(column: str, text: str) -> str:
    """A cell's text, for folding into a cell of another column."""
    return f"{column.capitalize()}: {text}"


def split_cell(cell: str, columns: Iterable[str]) -> tuple[str, dict[str, str]]:
    """Takes what is labelled with one of `columns` out of a cell. Returns the rest, and those."""
    labels = "|".join(re.escape(column.capitalize()) for column in columns)
    if not labels:
        return cell, {}
    rest, *parts = re.split(f"{_JOINT}({labels}): ", cell)
    taken: dict[str, str] = {}
    for label, text in zip(parts[::2], parts[1::2], strict=True):
        if label.lower() in taken:
            rest = join_cells([rest, labelled(label, text)])
        else:
            taken[label.lower()] = text
    return rest, taken


class Thread(NamedTuple):
    number: int | None
    cells: dict[str, str]  # by lower-case column name, so that a user's own columns survive
    is_open: bool = True
    path: str = ""
    line: int = 0

    def cell(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def id(self) -> str:
        if self.number is not None:
            return thread_id(self.number)
        return self.cell("id")

    @property
    def title(self) -> str:
        return self.cell("thread")

    @property
    def priority(self) -> str:
        return next((p for p in PRIORITIES if p in self.cell("priority").lower()), "medium")

    @property
    def opened(self) -> date | None:
        return read_date(self.cell("opened"))

    @property
    def closed(self) -> date | None:
        return read_date(self.cell("closed"))

    @property
    def due(self) -> date | None:
        return next(iter(self.due_days), None)

    @property
    def due_days(self) -> list[date]:
        """Earliest first. A cell may give two, as in `2027-06-30, notice by 2027-03-31`."""
        moved_from = r"~~.*?~~|^.*(?:→|->)"  # a deadline that was put off, beside the new one
        found = find_dates(re.sub(moved_from, "", self.cell("due")))
        return sorted(each.day for each in found if each.day)

    @property
    def wait(self) -> date | None:
        return read_date(self.cell("wait"))

    @property
    def reopened(self) -> date | None:
        notes = re.findall(r"(?i)re-?opened\b(.{0,30})", self.cell("context"))
        return max(filter(None, map(read_date, notes)), default=None)

    def changed(self, cells: dict[str, str]) -> "Thread":
        return self._replace(cells=self.cells | cells)

    def numbered(self, number: int) -> "Thread":
        return self._replace(number=number).changed({"id": thread_id(number)})

    def row(self, columns: list[str]) -> str:
        return format_row(self.cell(column) for column in columns)


class ThreadTable(NamedTuple):
    table: Table
    columns: list[str]
    is_open: bool
    threads: list[Thread]


def active_section(document: Document) -> Heading | None:
    section = document.section(_ACTIVE_TITLE)
    if section and section.level > 1:
        return section
    return None


def closed_section(document: Document) -> Heading | None:
    return document.section(_CLOSED_TITLE)


def column_names(columns: tuple[str, ...]) -> list[str]:
    return [column.lower() for column in columns]


def thread_tables(document: Document) -> list[ThreadTable]:
    found = []
    closed = closed_section(document)
    for table in document.cached(read_tables):
        columns = [_OTHER_NAMES.get(name, name) for name in table.columns]
        if table.rows:
            first = table.rows[0].cells
        else:
            first = [""]
        if "id" not in columns and "thread" not in columns and read_thread_id(first[0]) is None:
            continue
        in_closed = closed is not None and closed.line < table.line <= closed.end
        is_open = not in_closed and "closed" not in columns and "/archive/" not in document.path
        columns = columns or column_names(ACTIVE_COLUMNS if is_open else CLOSED_COLUMNS)
        threads = [_thread(document.path, row, columns, is_open) for row in table.rows]
        found.append(ThreadTable(table, columns, is_open, list(filter(_says_something, threads))))
    return found


def _thread(path: str, row: Row, columns: list[str], is_open: bool) -> Thread:
    cells = dict(zip(columns, row.fitted(len(columns)), strict=False))
    return Thread(read_thread_id(cells.get("id", row.cells[0])), cells, is_open, path, row.line)


def _says_something(thread: Thread) -> bool:
    """False for a row that only stands in for an empty table, such as `| — | none yet |`."""
    if thread.number is not None:
        return True
    words = " ".join(re.findall(r"[^\W_]+", " ".join(thread.cells.values()))).lower()
    return not re.fullmatch(r"(?:none|n a|empty|no \w+(?: threads)?|nothing)?(?: yet)?", words)


def read_threads(document: Document) -> list[Thread]:
    return [thread for table in document.cached(thread_tables) for thread in table.threads]


def quick_reference(threads: list[Thread]) -> list[Thread]:
    """The threads that the log's quick reference should list."""
    urgent = (t for t in threads if t.is_open and t.priority == "high" and t.number is not None)
    return sorted(urgent, key=lambda thread: thread.number or 0)


def listed_threads(document: Document) -> list[Thread]:
    """The open threads of a file that keeps them as headings or bullets. We only read these."""
    lines = [(h.line, h.title) for h in document.headings if read_thread_id(h.title) is not None]
    lines = lines or [
        (block.lines.start, " ".join(without_bullet(block.text).split()))
        for block in read_blocks(document)
        if block.kind is BlockKind.BULLET and not block.depth
    ]
    closed, found = closed_section(document), []
    for line, text in lines:
        if re.match(r"(?i)\[x\]|~~", text) or (closed and closed.line < line <= closed.end):
            continue
        text = text.removeprefix("[ ] ")
        name = leading_id(text)
        if name:
            title = text[name.end :].lstrip("*_`]:—–-. ")
        else:
            title = text
        found.append(Thread(read_thread_id(text), {"thread": title}, True, document.path, line))
    return found


def threads_in_any_form(document: Document) -> list[Thread]:
    if document.cached(thread_tables):
        return document.cached(read_threads)
    return listed_threads(document)
