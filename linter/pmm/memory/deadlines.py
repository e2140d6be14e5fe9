"""The deadlines that stand in tables, such as a supplier's under Renews."""

import re
from collections.abc import Iterator
from datetime import date

from pmm.memory.excerpts import masked
from pmm.memory.formats.cues import without_cues
from pmm.memory.formats.holding import without_holding
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import Thread
from pmm.memory.items import File, Item
from pmm.memory.memory import Memory
from pmm.text.dates import find_date, looks_like_a_day
from pmm.text.tables import read_tables

_NAMES = "due|deadline|renews|renewal|expires|expiry"
_NAME = re.compile(_NAMES)
_COLUMN = rf"(?i)\W*(?:next )?(?:{_NAMES})(?: (?:date|on|by))?\W*"
_RULE = re.compile(r"-[ :]*\|.*")  # the dashes below a table's header
_FINISHED = (
    r"(?i)\W*(?:done|paid|closed|completed?|finished|cancell?ed|submitted|filed)\b.{0,20}"
    r"|\s*(?:\[x\]|[✓✔✅☑]).*"
)
_LIVE = (FileKind.NOTE, FileKind.LESSONS, FileKind.INDEX, FileKind.PLAN, FileKind.HANDOFF)


def rows_with_deadlines(memory: Memory) -> Iterator[Thread]:
    """Each as a thread without an ID, so that whatever shows deadlines shows these too."""
    for path in memory.paths(*_LIVE):
        if _may_have_one(memory.text_of(path)) and (file := memory.file(path)):
            yield from _in_file(file)


def _may_have_one(text: str) -> bool:
    """Every start scans every note, so only the line above the dashes is looked at."""
    if "|" not in text:
        return False
    for rule in _RULE.finditer(text, text.index("|"), text.rindex("|") + 1):
        end = text.rfind("\n", 0, rule.start())
        if _NAME.search(text[text.rfind("\n", 0, end) + 1 : end].lower()):
            return True
    return False


def _in_file(file: File) -> Iterator[Thread]:
    for table in file.document.cached(read_tables):
        if any(re.fullmatch(_COLUMN, column) for column in table.columns):
            seen = set()  # a row that takes over from another usually has the same deadline
            for row in table.rows:
                item = file.item_at(row.line)
                while item.line != row.line and (part := item.part_at(row.line)) is not item:
                    item = part
                if item.line == row.line and not item.ending:
                    for column, deadline in _in_row(masked(item)):
                        key = without_holding(row.cells[0]), column, deadline.cell("due")
                        if key not in seen or not item.holding.start:
                            yield deadline
                        seen.add(key)


def _in_row(row: Item) -> Iterator[tuple[str, Thread]]:
    """Each with its column."""
    cells = [(name, without_cues(text).strip()) for name, text in row.blocks[0].cells]
    if any(re.fullmatch(_FINISHED, text) for _, text in cells[1:]):
        return
    others = [text for name, text in cells if text and not re.fullmatch(_COLUMN, name)]
    title = ", ".join(others[:2])
    if row.holding.covers(date.today()):
        title = without_holding(title)
    for name, text in cells:
        is_dated = find_date(text) or looks_like_a_day(text)
        if is_dated and re.fullmatch(_COLUMN, name) and not re.fullmatch("~~[^~]*~~", text):
            said = {
                "thread": title,
                "context": f"{name.strip('*_ ')}, in {row.path}:{row.line}",
            }
            yield name, Thread(None, said | {"due": text}, True, row.path, row.line)
