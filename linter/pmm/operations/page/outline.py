"""A file's items as cards: one for each section that says something."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from pmm.formats.reading import is_ours, without_comments
from pmm.markdown.blocks import BlockKind, headings_above
from pmm.markdown.document import Document, Heading
from pmm.operations.page import markup
from pmm.operations.page.parts import Card, untrue_notes
from pmm.project.items import KNOWLEDGE, Item, ItemKind
from pmm.recall.replaced import Replaced
from pmm.scaffold.workspace import workspace_starter


def section_cards(items: Iterable[Item], replaced: Replaced, name: str = "") -> Iterator[Card]:
    """Each is titled `name`, then its headings. Comments are left out, as they are for Claude."""
    for (headings, has_ended), group in groupby(_opened(items), key=_place):
        members = list(group)
        said = [item for item in members if _is_text(item)]
        first = members[0]
        if not any(not item.is_form for item in said) and not _is_a_bare_heading(first):
            continue
        title = " › ".join(filter(None, [name, *(heading.title for heading in headings)]))
        untrue = [old for item in said if not has_ended and (old := replaced.why_untrue(item))]
        body = markup.block(_text_of(said)) + untrue_notes(untrue)
        line = (
            first.line
            if first.form is BlockKind.HEADING and headings
            else (said or members)[0].line
        )
        yield Card(first.path, line, title, body, retired=has_ended)


def _opened(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if (
            item.kind in (ItemKind.HANDOFF, ItemKind.DIARY)
            and item.parts
            and not item.file.is_state
        ):
            yield from item.parts
        else:
            yield item


def _place(item: Item) -> tuple[tuple[Heading, ...], bool]:
    document = item.file.document
    above = headings_above(document, item.line)
    return tuple(h for h in above if h is not _title_heading(document)), item.ending is not None


def _is_text(item: Item) -> bool:
    if item.kind is ItemKind.OTHER and item.form is BlockKind.HEADING:
        return False
    return item.form is not BlockKind.COMMENT and not is_ours(item.file.document, item.line)


def _text_of(items: list[Item]) -> str:
    pieces, end = [], 0
    for item in items:
        text = item.written
        if item.form is BlockKind.HEADING:  # which is the card's title
            text = item.body
        elif item.form is BlockKind.FRONT_MATTER:
            text = f"{item.title}\n\n{item.body}"
        pieces += ["\n" if item.line == end else "\n\n", without_comments(text)]
        end = item.lines.stop
    return "".join(pieces).strip("\n")


def _is_a_bare_heading(item: Item) -> bool:
    """One that somebody typed, and that has nothing below it."""
    if item.form is not BlockKind.HEADING or item.is_form or item.file.holds not in KNOWLEDGE:
        return False
    document = item.file.document
    heading = headings_above(document, item.line)[-1]
    if heading.level == 1 or document.between(item.lines.stop, heading.end).strip():
        return False
    return item.written not in workspace_starter(item.path.rpartition("/")[2]).split("\n")


def _title_heading(document: Document) -> Heading | None:
    headings = document.headings
    return headings[0] if headings and headings[0].level == 1 else None


def title_of(document: Document) -> str:
    """The heading at the top, or else the file's name."""
    heading = _title_heading(document)
    return heading.title if heading else document.path.rpartition("/")[2]
