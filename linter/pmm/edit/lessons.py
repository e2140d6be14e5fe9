"""Adds lessons, and makes room in a full MEMORY.md."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from pmm.analysis.budgets import budget_for
from pmm.claude.imports import imports_in
from pmm.claude.lengths import client_length
from pmm.edit.editable import append, carry_over, editable, editable_core, free_text, holds
from pmm.formats.items import Item, read_bullets, read_paragraphs, read_statements
from pmm.formats.layout import OLDER_LESSONS, TOPICS, Role
from pmm.formats.lessons import Lesson, format_lesson, lesson_key, read_lesson
from pmm.markdown.document import Document, Heading, Splice
from pmm.markdown.references import find_links, link_path, seen_from
from pmm.project.project import Project
from pmm.scaffold.workspace import workspace_starter
from pmm.secrets import mask
from pmm.wording import count, shorten, some_of

_PINNED = (
    r"(?i)\b(?:never|always|pinned|permanent|standing|important|critical|golden|don.?t forget)\b|📌"
)


def add_lesson(project: Project, path: str, text: str, place: int | None = None) -> str:
    """Returns what it did. `place` is the line that a replaced lesson has just left."""
    document = editable(project, project.tree.respelled(path), workspace_starter("lessons.md"))
    item = free_text(project, document.path).block(format_lesson(Lesson(text, date.today())))
    is_main = document.path == project.core[Role.LESSONS]
    older = project.document(project.tree.respelled(OLDER_LESSONS)) if is_main else None
    for home in filter(None, (document, older)):
        if _has(home, item):
            return f"{home.path} has that lesson already"
    section = document.section(r"^\W*(?:other )?lessons\b")
    if place and any(h.level > 1 and h.line < place for h in document.headings):
        project.splice(document, Splice(place, 0, [item]))  # its heading holds for the new one too
    elif (section and section.level > 1) or all(h.level == 1 for h in document.headings):
        append(project, document, item, _end_of_own_text(document, section))
    else:  # under whichever heading is last, it would say something else
        append(project, document, f"## Lessons\n\n{item}")
    return f"Added a lesson to {document.path}"


def _end_of_own_text(document: Document, section: Heading | None) -> int | None:
    """The last line of a section before any subsection."""
    if not section:
        return None
    return next((h.line - 1 for h in document.headings if h.line > section.line), None)


def _has(document: Document, item: str) -> bool:
    key, text = lesson_key(item), document.text.casefold()
    if not all(word in text for word in key.split()):  # which spares reading a long file's items
        return False
    return any(lesson_key(other.text) == key for other in document.read_as(read_statements))


def _pinned_lines(memory: Document) -> set[int]:
    pinned = (h for h in memory.headings if h.level > 1 and re.search(_PINNED, h.title))
    return {number for heading in pinned for number in range(heading.line, heading.end + 1)}


def make_room(project: Project) -> list[Item]:
    """Moves lessons to a linked topic file until MEMORY.md fits, and returns them."""
    memory = editable_core(project, Role.LESSONS)
    budget = budget_for(project.config, memory.path, Role.LESSONS)
    assert budget and budget.characters
    if budget.fits(memory):
        return []
    path = project.tree.respelled(OLDER_LESSONS)
    pointer = f"- [Older lessons]({path}): moved there when this file filled up"
    added = [] if path in memory.text else [pointer, ""]
    lines = len(memory.loaded) + len(added) - (budget.lines - 1)
    characters = (
        client_length(memory.loaded_text) + client_length("\n\n".join(added)) - budget.characters
    )
    loaded, leaving = dict(memory.loaded), []
    for item in _in_order_of_leaving(project, memory):
        if lines <= 0 and characters <= 0:
            break
        leaving.append(item)
        counted = [loaded[number] for number in item.lines if number in loaded]
        lines, characters = (
            lines - len(counted),
            characters - sum(client_length(c) + 1 for c in counted),
        )
    if not leaving:
        return []
    carry_over(project, memory.path, path)
    _add_older(project, editable(project, path, "# Older lessons\n"), leaving)
    project.splice(memory, *(Splice(item.line, len(item.lines)) for item in leaving))
    if added:
        append(project, editable_core(project, Role.LESSONS), pointer)
    return leaving


def room_made(project: Project) -> Iterator[str]:
    """Makes room, and says what that moved."""
    if moved := make_room(project):
        names = some_of([f"'{shorten(read_lesson(item.title).text, 60)}'" for item in moved])
        yield f"Made room by moving {count(len(moved), 'lesson')} to {OLDER_LESSONS}: {names}"


def _add_older(project: Project, older: Document, items: list[Item]) -> None:
    texts = (text for item in items if not holds(older, text := mask(_relinked(item))))
    if moved := "".join(f"\n{text}" if text.startswith("- ") else f"\n\n{text}" for text in texts):
        append(project, older, moved.lstrip("\n"))


def _in_order_of_leaving(project: Project, memory: Document) -> list[Item]:
    """Imports never leave: they only work here."""
    importing = {memory.line_at(found.start) for found in memory.read_as(imports_in)}
    movable = [
        item
        for item in memory.read_as(read_bullets) + read_paragraphs(memory)
        if OLDER_LESSONS not in item.text.lower()
        and not item.text.startswith("<!--")
        and importing.isdisjoint(item.lines)
    ]
    pinned, saved = _pinned_lines(memory), set(project.saved_text(memory.path).split("\n"))

    def staying_power(item: Item) -> tuple[bool, bool, date, bool]:
        is_new, leads_to_a_topic = memory.line(item.line) not in saved, f"({TOPICS}/" in item.text
        return item.line in pinned, is_new, read_lesson(item.text).day or date.max, leads_to_a_topic

    return sorted(movable, key=staying_power)


def _relinked(item: Item) -> str:
    """The item's text, with its links leading to the same files from the topics folder."""
    document, to_root = Document("", item.text), seen_from(OLDER_LESSONS, ".")
    starts = sorted(
        item.text.index(link.target.strip("<>"), link.start)
        for link in find_links(document)
        if link_path(link.target)[:1] not in ("", "/") and document.is_plain(link.start)
    )
    return f"{to_root}/".join(item.text[a:b] for a, b in pairwise([0, *starts, len(item.text)]))
