"""Reads of a long file only what is near a line."""

import re
from functools import lru_cache

from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.sections import lines_under
from pmm.memory.items import File, Item, ItemKind, items_from
from pmm.text.blocks import BlockKind, grouped, headings_above, lines_of, read_blocks
from pmm.text.document import Document, Heading

_LONG = 200  # lines; far more than any section that is one lesson or fact
_OUR_DECISION = r"## \d{4}-\d\d-\d\d \| \w"
_ENDS_A_LIST = re.compile(r"\n(?!- [^\s-]|  |\n|<!-- when:[^<>\n]*-->\n)")


def item_near(file: File, line: int) -> Item:
    """What `File.item_at` gives. The two forms that wrap-ups pile up are read by themselves."""
    document = file.document
    if len(document.lines) <= _LONG or len(file.pieces) > 1:
        return file.item_at(line)
    heading = (Heading(0, "", 0, len(document.lines)), *headings_above(document, line))[-1]
    lines = None
    if file.holds is ItemKind.DECISION:
        lines = _decision_at(document, heading)
    elif file.kind in (FileKind.LESSONS, FileKind.NOTE):
        lines = _bullet_at(document, heading, line)
    if not lines or file.is_state:
        return file.item_at(line)
    return _item_of(file, lines)


@lru_cache(maxsize=256)
def _item_of(file: File, lines: range) -> Item:
    if file.holds is ItemKind.DECISION:
        return Item(file, file.holds, lines)
    return items_from(file, read_blocks(file.document, lines))[0]


def _decision_at(document: Document, heading: Heading) -> range | None:
    """None unless it has our heading, and only plain paragraphs below that."""
    lines = lines_under(document, heading)
    if not re.match(_OUR_DECISION, document.line(heading.line)):
        return None
    plain = (BlockKind.PARAGRAPH, BlockKind.COMMENT)
    return lines if all(b.kind in plain for b in read_blocks(document, lines)[1:]) else None


def _bullet_at(document: Document, heading: Heading, line: int) -> range | None:
    """None unless a long, plain list starts right below its heading, and so has no lead-in."""
    prose = document.prose_lines
    opening = next((n for n in range(heading.line + 1, line + 1) if prose[n - 1].strip()), 0)
    if heading.end - heading.line < _LONG or not document.line(opening).startswith("- "):
        return None
    first = next((n for n in range(line, opening, -1) if prose[n - 1].startswith("- ")), opening)
    following = (n for n in range(line + 1, heading.end + 1) if prose[n - 1].startswith("- "))
    stop = next(following, heading.end + 1)
    if _ENDS_A_LIST.search(f"\n{document.between(opening, stop - 1)}\n  "):
        return None
    groups = grouped(read_blocks(document, range(first, stop)))
    return lines_of(groups[0]) if len(groups) == 1 else None
