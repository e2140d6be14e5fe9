"""An item on one line, as search and recall show it: whole if it fits, and never with a secret."""

from collections.abc import Iterable

from pmm.memory.items import KNOWLEDGE, File, Item
from pmm.text.blocks import BlockKind
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten

_BETWEEN_CELLS = " · "


def masked(item: Item) -> Item:
    """The whole file is masked, since a secret may be known only by its column or its header."""
    document = item.file.document.cached(_masked)
    if document is item.file.document:
        return item
    found = File(document, item.file.kind, item.is_private, item.file.is_state).item_at(item.line)
    while found.lines != item.lines and (part := found.part_at(item.line)) is not found:
        found = part
    return found


def _masked(document: Document) -> Document:
    text = mask(document.text)
    if text == document.text:
        return document
    return Document(document.path, text)


def shown_whole(item: Item) -> str:
    """A table's row means little without the names of its columns."""
    if item.form is not BlockKind.ROW or item.kind not in KNOWLEDGE:
        return item.in_one_line
    cells = (f"{name}: {text}".removeprefix(": ") for name, text in item.blocks[0].cells if text)
    return _BETWEEN_CELLS.join(cells)


def excerpt(item: Item, starts: Iterable[str], width: int) -> str:
    """Of one that is too long, the opening and a place with the first of `starts` that it has.

    The opening always stays, since a "Never" there holds for all that follows.
    """
    text = shown_whole(masked(item))
    if len(text) <= width:
        return text
    places = (text.lower().find(start) for start in starts)
    found = next((place for place in places if place >= 0), 0)
    if found < width * 2 // 3:
        return shorten(text, width)
    opening = shorten(text, width // 3)
    room = width - len(opening) - 1
    start = min(found - room // 3, len(text) - room)
    return f"{opening} {shorten(text[start:].lstrip(), room)}"
