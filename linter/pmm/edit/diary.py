"""Writes diary entries."""

import os
import re
from collections.abc import Mapping, Sequence
from datetime import date

from pmm.edit.editor import Editor, append, editable
from pmm.memory.formats import diary
from pmm.memory.formats.free_text import FOR_HISTORY
from pmm.memory.formats.layout import DIARY
from pmm.memory.memory import Memory
from pmm.system.ownership import make_folders


def _body(sections: Mapping[str, str]) -> str:
    as_text = FOR_HISTORY.block
    return diary.format_sections({key: as_text(text.strip()) for key, text in sections.items()})


def free_name(memory: Memory, path: str) -> str:
    """`path`, or the next one by number that neither a file nor a vanished file's copy has."""
    numbered = re.fullmatch(r"(?i)(.*-session-)(\d{1,9})\.md", path)
    if numbered:
        stem, number = (numbered[1], int(numbered[2]))
    else:
        stem, number = f"{path[:-3]}-", 1
    while memory.tree.existing_path(path) or memory.private.saved.existing_path(path):
        number += 1
        path = f"{stem}{number}.md"
    return memory.tree.in_disk_case(path)


def add_diary_entry(
    editor: Editor, session: int, sections: Mapping[str, str], day: date | None = None
) -> str:
    """Never overwrites: a session that has an entry already takes the next free number."""
    if not editor.state.is_linked:
        ignore = editable(editor, editor.tree.in_disk_case(diary.IGNORE_FILE), diary.IGNORE_RULES)
        if "*" not in ignore.lines:
            append(editor, ignore, diary.IGNORE_RULES.rstrip())
    day, body, folder = day or editor.today, _body(sections), editor.tree.in_disk_case(DIARY)
    for name in editor.tree.listing(folder):
        entry = None
        if name.startswith(str(day)):
            entry = editor.document(f"{folder}/{name}")
        if entry and entry.text.partition("\n\n")[2] == body:
            return entry.path
    path = free_name(editor, diary.diary_path(day, session))
    editor.write(path, diary.format_entry(day, session, body))
    return path


def mark_resumed(editor: Editor, notices: Sequence[str]) -> None:
    """Those entries are now the earlier part of a session, and no session of their own."""
    for entry in filter(None, map(editor.document, diary.entries_named(" ".join(notices)))):
        editor.write(entry.path, entry.raw.replace(diary.NO_WRAP_UP, diary.RESUMED))


def leave_diary_entry(editor: Editor, session: int, sections: Mapping[str, str]) -> str:
    """Adds an entry without the lock, for a hook that can't wait. It only ever creates a file."""
    today, private = editor.today, editor.private
    # Far from the number that whoever holds the lock will take.
    path = free_name(editor, diary.diary_path(today, 1_000_000 + os.getpid()))
    target = (private.waiting if private.state.clone else editor.tree).on_disk(path)
    make_folders(os.path.dirname(target))
    with open(target, "x", encoding="utf-8", newline="\n") as file:
        file.write(diary.format_entry(today, session, _body(sections)))
    return path
