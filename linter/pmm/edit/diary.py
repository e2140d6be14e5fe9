"""Writes diary entries."""

from collections.abc import Mapping
from datetime import date

from pmm.edit.editable import append, editable
from pmm.formats import diary
from pmm.formats.free_text import FreeText
from pmm.formats.layout import DIARY
from pmm.project.project import Project


def add_diary_entry(project: Project, session: int, sections: Mapping[str, str]) -> str:
    """Never overwrites: a session that has an entry already takes the next free number."""
    ignore = editable(project, diary.IGNORE_FILE, diary.IGNORE_RULES)
    if "*" not in ignore.lines:
        append(project, ignore, diary.IGNORE_RULES.rstrip())
    today = date.today()
    as_text = FreeText(exists=lambda path: True, highest_ids={}).block
    body = diary.format_sections({key: as_text(text.strip()) for key, text in sections.items()})
    for name in project.tree.listing(DIARY):
        entry = project.document(f"{DIARY}/{name}") if name.startswith(str(today)) else None
        if entry and entry.text.endswith(f"\n{body}"):
            return entry.path
    number = session
    while project.tree.exists(diary.diary_path(today, number)):
        number += 1
    path = diary.diary_path(today, number)
    project.write(path, f"# Session {session}, {today}\n\n{body}")
    return path
