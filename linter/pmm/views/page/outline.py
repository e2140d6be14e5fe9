"""A Markdown file as items: one for each section that says something."""

from collections.abc import Iterator

from pmm.formats.items import read_items
from pmm.markdown.document import Document
from pmm.views.page import markup
from pmm.views.page.parts import Item


def section_items(document: Document, name: str = "") -> Iterator[Item]:
    """Each is titled `name`, then its heading. Comments are left out, as they are for Claude."""
    loaded = dict(document.loaded)
    said = {item.line for item in document.read_as(read_items)}
    starts = [(0, "")] + [
        (heading.line, heading.title if index or heading.level > 1 else "")
        for index, heading in enumerate(document.headings)
    ]
    ends = [line for line, _ in starts[1:]] + [len(document.lines) + 1]
    for (start, heading), end in zip(starts, ends, strict=True):
        lines = [number for number in range(start + 1, end) if number in loaded]
        text = "\n".join(loaded[number] for number in lines).strip("\n")
        if said.intersection(lines) or _has_code(document, lines):
            title = " › ".join(filter(None, [name, heading]))
            first = start if heading else next(n for n in lines if loaded[n].strip())
            yield Item(document.path, first, title, markup.block(text))


def _has_code(document: Document, lines: list[int]) -> bool:
    return any(document.line(n).strip() and not document.prose_lines[n - 1].strip() for n in lines)


def title_of(document: Document) -> str:
    """The heading at the top, or else the file's name."""
    first = document.headings[0] if document.headings else None
    return first.title if first and first.level == 1 else document.path.rpartition("/")[2]
