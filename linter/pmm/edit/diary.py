"""Writes diary entries."""

import os
import re
from collections.abc import Mapping
from datetime import date

from pmm.edit.editor import Editor, append, editable
from pmm.memory.formats import diary
from pmm.memory.formats.free_text import FOR_HISTORY
from pmm.memory.formats.layout import DIARY
from pmm.memory.memory import Project
from pmm.system.ownership import make_folders


def _body(sections: Mapping[str, str]) -> str:
    as_text = FOR_HISTORY.block
    return diary.format_sections({key: as_text(text.strip()) for key, text in sections.items()})


def free_name(project: Project, path: str) -> str:
    """`path`, or the next one by number that neither a file nor a vanished file's copy has."""
    numbered = re.fullmatch(r"(?i)(.*-session-)(\d{1,9})\.md", path)
    stem, number = (numbered[1], int(numbered[2])) if numbered else (f"{path[:-3]}-", 1)
    while project.tree.spelling(path) or project.private.saved.spelling(path):
        number += 1
        path = f"{stem}{number}.md"
    return project.tree.respelled(path)


def add_diary_entry(project: Editor, session: int, sections: Mapping[str, str]) -> str:
    """Never overwrites: a session that has an entry already takes the next free number."""
    if not project.state.is_linked:
        ignore = editable(project, project.tree.respelled(diary.IGNORE_FILE), diary.IGNORE_RULES)
        if "*" not in ignore.lines:
            append(project, ignore, diary.IGNORE_RULES.rstrip())
    today, body, folder = date.today(), _body(sections), project.tree.respelled(DIARY)
    for name in project.tree.listing(folder):
        entry = project.document(f"{folder}/{name}") if name.startswith(str(today)) else None
        if entry and entry.text.endswith(f"\n{body}"):
            return entry.path
    path = free_name(project, diary.diary_path(today, session))
    project.write(path, diary.format_entry(today, session, body))
    return path


def leave_diary_entry(project: Editor, session: int, sections: Mapping[str, str]) -> str:
    """Adds an entry without the lock, for a hook that can't wait. It only ever creates a file."""
    today, private = date.today(), project.private
    # Far from the number that whoever holds the lock will take.
    path = free_name(project, diary.diary_path(today, 1_000_000 + os.getpid()))
    target = (private.waiting if private.state.clone else project.tree).on_disk(path)
    make_folders(os.path.dirname(target))
    with open(target, "x", encoding="utf-8", newline="\n") as file:
        file.write(diary.format_entry(today, session, _body(sections)))
    return path
