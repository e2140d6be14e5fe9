"""The files in which a project says where it stands, in its own way, and how old each is."""

import os
import posixpath
import time
from datetime import date
from typing import NamedTuple

from pmm.memory.formats.handoff import says_something
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.names import day_of_note
from pmm.memory.formats.next_steps import has_a_list_of_work, has_next_steps
from pmm.memory.memory import Memory
from pmm.memory.their_files import is_a_spec, is_in_a_memory_folder, is_named_for_work
from pmm.text.document import Document
from pmm.wording import count

_MOST_FILES = 6  # each costs two questions to git
_FEW_NOTES = 12  # among more, next steps are those of one subject


class EarlierHandoff(NamedTuple):
    document: Document
    changed: date

    @property
    def age(self) -> str:
        """Such as `today` or `12 days ago`."""
        days = (date.today() - self.changed).days
        if days > 0:
            return f"{count(days, 'day')} ago"
        return "today"


def earlier_handoff(memory: Memory) -> EarlierHandoff | None:
    """The newest other handoff, or None once the project's own has anything to say."""
    ours = memory.layout_files.get(FileKind.HANDOFF, "")
    if says_something(memory.document(ours)) or ours in memory.unreadable:
        return None
    return next(iter(files_of_work_in_hand(memory.with_others())), None)


def briefed_files(memory: Memory) -> list[EarlierHandoff]:
    """In the layout `own`. The whole repository is searched only if there is nothing nearer."""
    return files_of_work_in_hand(memory) or files_of_work_in_hand(memory.with_others())


def files_of_work_in_hand(memory: Memory) -> list[EarlierHandoff]:
    """Handoffs, task lists, logs and the latest day's note. Those that are named come first."""
    theirs = [p for p in memory.paths(FileKind.HANDOFF, FileKind.LOG) if not memory.is_ours(p)]
    days = {path: day for path in memory.paths(FileKind.NOTE) if (day := day_of_note(path))}
    theirs += sorted(days, key=lambda path: (days[path], path))[-1:]
    if memory.layout.is_own:
        theirs += [path for path in _notes_on_open_work(memory) if path not in theirs]
    if not theirs:
        return []
    named = {path for path, file in memory.their_files.items() if file.is_ordered}
    if folders := {posixpath.dirname(path) for path in named.intersection(theirs)}:
        # A namesake elsewhere is about something else.
        folders |= {"", ".claude", "memory"}
        theirs = [
            path
            for path in theirs
            if posixpath.dirname(path) in folders or path in memory.their_files
        ]
    main = memory.layout_files.get(FileKind.HANDOFF)
    theirs.sort(key=lambda path: (path != main, path not in named, path.count("/")))
    documents = [d for d in memory.documents_in(theirs[:_MOST_FILES]) if says_something(d)]
    times = {each.path: _last_change(memory, each.path) for each in documents}
    # Of several from one commit, the one nearest the root speaks for the whole project.
    documents.sort(
        key=lambda d: (d.path != main, d.path not in named, -times[d.path], d.path.count("/"))
    )
    return [EarlierHandoff(each, date.fromtimestamp(times[each.path])) for each in documents]


def _notes_on_open_work(memory: Memory) -> list[str]:
    """Notes by any name that have next steps or open tasks."""
    notes = [
        path
        for path in memory.paths(FileKind.NOTE)
        if not (day_of_note(path) or is_a_spec(path) or memory.is_ours(path))
    ]
    near = [path for path in notes if is_in_a_memory_folder(path) or "/" not in path]
    if len(near) > _FEW_NOTES:
        near = list(filter(is_named_for_work, near))[:_FEW_NOTES]
    for path, file in memory.their_files.items():
        may_count = path in notes and file.is_named_at_the_top and not file.is_imported
        if may_count and any(mention.says_read_first for mention in file.mentions):
            near.append(path)
    return [
        note.path
        for note in memory.documents_in(sorted(set(near)))
        if (has_next_steps if is_named_for_work(note.path) else has_a_list_of_work)(note)
    ]


def _last_change(memory: Memory, path: str) -> float:
    """A checkout gives every file today's date, so the disk counts only for what git lacks."""
    git, literally = memory.git, f":(literal){path}"
    committed = git.text("log", "-1", "--no-merges", "--format=%ct", "--", literally)
    if committed and not git.text("status", "--porcelain", "--", literally):
        return float(committed)
    if not memory.tree.was_saved(path):
        return time.time()
    return os.path.getmtime(memory.tree.real_path(path))
