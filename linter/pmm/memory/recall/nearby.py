"""Reads little: a file's text without keeping it, and of a long file only what is near a line."""

import re
from functools import lru_cache
from typing import NamedTuple

from pmm.memory.items import File, Item
from pmm.memory.memory import Memory
from pmm.system.tree import UnreadableError
from pmm.text.blocks import headings_above
from pmm.text.document import Document

_LONG_FILE, _STRETCH, _MARGIN = 1_500, 20, 60  # lines
_GOES_ON = re.compile(r"\s|[-*+|<]|\d+[.)] |$")  # a line of a list or a table


class Found(NamedTuple):
    item: Item
    lines: range  # in the whole file; the item's own may be those of an extract


def text_of(memory: Memory, path: str) -> str:
    """Of a file that `memory` lists. Nothing if it can't be read."""
    try:
        return Document(path, memory.tree.read(path)).text
    except UnreadableError as error:
        memory.unreadable[path] = error
        return ""


def item_near(file: File, line: int) -> Found:
    if len(file.document.lines) <= _LONG_FILE:
        item = file.item_at(line)
        return Found(item, item.lines)
    extract, numbers = _extract(file, line - line % _STRETCH)
    item = extract.item_at(numbers.index(line) + 1)
    return Found(item, range(numbers[item.line - 1], numbers[item.lines[-1] - 1] + 1))


@lru_cache(maxsize=64)
def _extract(file: File, start: int) -> tuple[File, list[int]]:
    """A stretch below its headings and the opening of its list or table, and its line numbers."""
    document = file.document
    first, last = max(1, start - _MARGIN), min(len(document.lines), start + _STRETCH + _MARGIN)
    while first > 1 and not document.prose_lines[first - 1].strip():  # never inside code
        first -= 1
    opening = first
    while opening > 1 and _GOES_ON.match(document.lines[opening - 1]):
        opening -= 1
    headings = (heading.line for heading in headings_above(document, first))
    numbers = sorted({*headings, *range(opening, min(first, opening + 4)), *range(first, last + 1)})
    text = "".join(f"{document.line(number)}\n" for number in numbers)
    return File(Document(file.path, text), file.kind, file.is_private, file.is_state), numbers
