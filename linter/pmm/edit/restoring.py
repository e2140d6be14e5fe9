"""Puts back what `lost-entry` and `lost-lesson` find."""

import re

from pmm.edit import thread_rows
from pmm.edit.archiving import archive_note, archive_retired, archive_texts
from pmm.edit.branch_notes import left_in_note
from pmm.edit.editor import Editor, append, editable
from pmm.edit.thread_actions import next_number
from pmm.lint.engine import check
from pmm.lint.losses import Cleaner, cleaned_thread, cleaner, lost_entries, name_of
from pmm.lint.rules.history import lost_entry, lost_lesson, lost_lessons
from pmm.memory.baseline import LAST_SAVE
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import Thread
from pmm.memory.items import Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.series import all_threads
from pmm.text.blocks import CUES
from pmm.text.document import Splice


def restore_losses(editor: Editor) -> None:
    """What was lost since the project's base."""
    for item in _reported_losses(editor):
        _restore(editor, item, cleaner(editor))


def restore_unsaved_losses(editor: Editor) -> list[str]:
    """What was lost from files that git doesn't track. The next save replaces their only copies.

    Returns each thing's name, and where it is now.
    """
    earlier = Memory(editor.tree, LAST_SAVE)
    names = {item: name_of(earlier, item) for item in _reported_losses(earlier)}
    return [f"{name} {_restore(editor, item, cleaner(earlier))}" for item, name in names.items()]


def _reported_losses(memory: Memory) -> list[Item]:
    """Where a rule is off or ignored, nothing comes back."""
    items: list[Item] = []
    for rule, find in ((lost_entry, lost_entries), (lost_lesson, lost_lessons)):
        if paths := {finding.path for finding in check(memory, [rule])}:
            items += (item for item in memory.cached(find) if item.path in paths)
    return items


def _restore(editor: Editor, item: Item, clean: Cleaner) -> str:
    """Returns where it is now."""
    if item.thread:
        return _restore_thread(editor, cleaned_thread(item.thread, clean))
    text = clean(item.standing_alone)
    if item.kind is ItemKind.SESSION:
        archive_texts(editor, FileKind.OLD_LOG, [(item.saved, text)])
    elif item.kind is ItemKind.LESSON:
        archive_retired(editor, item, text)
        _remove_its_cues(editor, item)
    elif editor.config.private:  # the archive is then not in git, and decisions are
        if not left_in_note(editor, item.home, text):
            append(editor, editable(editor, item.home, ""), text)
        return f"is back in {item.home}"
    else:
        archive_note(editor, text, item.path)
    return "is in the archive"


def _remove_its_cues(editor: Editor, lost: Item) -> None:
    """Left behind, they would pass to the item above."""
    last, document = lost.written.rpartition("\n")[2], editor.document(lost.path)
    if not document or not re.fullmatch(CUES, last) or lost.file.document.lines.count(last) > 1:
        return
    if last in document.lines:
        editor.splice(editable(editor, lost.path), Splice(document.lines.index(last) + 1, 1))


def _restore_thread(editor: Editor, thread: Thread) -> str:
    if all(other.id != thread.id for other in editor.cached(all_threads)):
        thread_rows.restore(editor, thread)
        return "is back, closed"
    # Another thread has taken its ID. Nobody meant to close this one, so it stays as it was.
    renumbered = thread.numbered(next_number(editor))
    thread_rows.insert(editor, renumbered)
    return f"is back as {renumbered.id}"
