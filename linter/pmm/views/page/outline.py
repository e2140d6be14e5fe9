"""A Markdown file as items: one for each section that says something."""

from collections.abc import Iterator

from pmm.formats.items import read_items
from pmm.markdown.document import Document, Heading
from pmm.views.page import markup
from pmm.views.page.parts import Item


def section_items(document: Document, name: str = "") -> Iterator[Item]:
    """Each is titled `name`, then its headings. Comments are left out, as they are for Claude."""
    loaded = dict(document.loaded)
    said = {item.line for item in document.read_as(read_items)}
    trails = heading_trails(document)
    ends = [*list(trails)[1:], len(document.lines) + 1]
    for (start, trail), end in zip(trails.items(), ends, strict=True):
        lines = [number for number in range(start + 1, end) if number in loaded]
        if not said.intersection(lines) and not _has_code(document, lines):
            continue
        text = "\n".join(loaded[number] for number in lines).strip("\n")
        first = start if trail else next(n for n in lines if loaded[n].strip())
        title = " › ".join(filter(None, [name, *trail]))
        yield Item(document.path, first, title, markup.block(text))


def heading_trails(document: Document) -> dict[int, list[str]]:
    """By the line at which each section starts, its heading and those above it, less the title."""
    trails: dict[int, list[str]] = {0: []}
    above: list[Heading] = []
    for heading in document.headings:
        above = [*(parent for parent in above if parent.level < heading.level), heading]
        trails[heading.line] = [h.title for h in above if h is not _title_heading(document)]
    return trails


def _has_code(document: Document, lines: list[int]) -> bool:
    return any(document.line(n).strip() and not document.prose_lines[n - 1].strip() for n in lines)


def _title_heading(document: Document) -> Heading | None:
    headings = document.headings
    return headings[0] if headings and headings[0].level == 1 else None


def title_of(document: Document) -> str:
    """The heading at the top, or else the file's name."""
    heading = _title_heading(document)
    return heading.title if heading else document.path.rpartition("/")[2]
