"""Adds lessons and decisions, and makes room in a full MEMORY.md."""

from datetime import date
from itertools import pairwise

from pmm.analysis.budgets import budget_for
from pmm.claude.imports import imports_in
from pmm.edit.editable import append, editable, editable_core, free_text, holds
from pmm.formats.decisions import format_decision
from pmm.formats.items import Item, read_bullets, read_paragraphs
from pmm.formats.layout import OLDER_LESSONS, TOPICS, Role
from pmm.formats.lessons import Lesson, format_lesson, with_reason
from pmm.markdown.document import Document, Splice
from pmm.markdown.references import find_links, link_path, seen_from
from pmm.project.project import Project
from pmm.scaffold.workspace import workspace_starter

_POINTER = f"- [Older lessons]({OLDER_LESSONS}): moved there when this file filled up"


def add_lesson(project: Project, text: str, why: str) -> bool:
    """Returns whether MEMORY.md didn't have it yet."""
    return _add(
        project, editable_core(project, Role.LESSONS), format_lesson(Lesson(with_reason(text, why)))
    )


def add_workspace_lesson(project: Project, workspace: str, text: str, why: str) -> str:
    document = _workspace_file(project, workspace, "lessons.md")
    _add(project, document, format_lesson(Lesson(with_reason(text, why))))
    return document.path


def add_decision(project: Project, workspace: str, text: str, why: str) -> str:
    document = _workspace_file(project, workspace, "decisions.md")
    _add(project, document, format_decision(date.today(), text, why))
    return document.path


def _workspace_file(project: Project, workspace: str, name: str) -> Document:
    path = f"memory/{workspace}/{name}"
    return editable(project, project.tree.spelling(path) or path, workspace_starter(name))


def _add(project: Project, document: Document, written: str) -> bool:
    block = free_text(project, document.path).block(written)
    if holds(document, block):
        return False
    section = document.section(r"^\W*lessons\b") if block.startswith("- ") else None
    append(project, document, block, section.end if section else None)
    return True


def make_room(project: Project) -> int:
    """Moves the oldest lessons to a linked topic file until MEMORY.md fits. Returns how many."""
    memory = editable_core(project, Role.LESSONS)
    budget = budget_for(project.config, memory.path, Role.LESSONS)
    assert budget and budget.characters
    if budget.fits(memory):
        return 0
    pointer = [] if OLDER_LESSONS in memory.text else [_POINTER, ""]
    lines = len(memory.loaded) + len(pointer) - (budget.lines - 1)
    characters = len(memory.loaded_text) + len("\n\n".join(pointer)) - budget.characters
    loaded, leaving = dict(memory.loaded), []
    for item in _oldest_first(project, memory):
        if lines <= 0 and characters <= 0:
            break
        leaving.append(item)
        counted = [loaded[n] for n in range(item.line, item.end + 1) if n in loaded]
        lines, characters = lines - len(counted), characters - sum(len(c) + 1 for c in counted)
    if not leaving:
        return 0
    topic = editable(project, OLDER_LESSONS, "# Older lessons\n")
    texts = (text for item in leaving if not holds(topic, text := _relinked(item)))
    if moved := "".join(f"\n{text}" if text.startswith("- ") else f"\n\n{text}" for text in texts):
        append(project, topic, moved.lstrip("\n"))
    removals = (Splice(item.line, item.end - item.line + 1) for item in leaving)
    project.splice(memory, *removals)
    if pointer:
        append(project, editable_core(project, Role.LESSONS), _POINTER)
    return len(leaving)


def _oldest_first(project: Project, memory: Document) -> list[Item]:
    """Bullets, then paragraphs, then links to topics. Imports stay: they only work here."""
    bullets = read_bullets(memory)
    paragraphs = read_paragraphs(memory)
    importing = {memory.line_at(found.start) for found in memory.read_as(imports_in)}
    movable = [
        item
        for item in bullets + paragraphs
        if OLDER_LESSONS not in item.text
        and not item.text.startswith("<!--")
        and importing.isdisjoint(range(item.line, item.end + 1))
    ]
    old = set(project.saved_text(memory.path).split("\n"))
    return sorted(movable, key=lambda i: (memory.line(i.line) not in old, f"({TOPICS}/" in i.text))


def _relinked(item: Item) -> str:
    """The item's text, with its links leading to the same files from the topics folder."""
    document, to_root = Document("", item.text), seen_from(OLDER_LESSONS, ".")
    starts = sorted(
        item.text.index(link.target.strip("<>"), link.start)
        for link in find_links(document)
        if link_path(link.target)[:1] not in ("", "/") and document.is_plain(link.start)
    )
    return f"{to_root}/".join(item.text[a:b] for a, b in pairwise([0, *starts, len(item.text)]))
