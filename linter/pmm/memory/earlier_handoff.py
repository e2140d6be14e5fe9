"""The files in which a project says where it stands, in its own way, and how old each is."""

import os
import posixpath
import time
from datetime import date, timedelta
from typing import NamedTuple

from pmm.memory.formats.handoff import says_something
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.names import day_of_note
from pmm.memory.formats.next_steps import (
    has_a_list_of_work,
    has_next_steps,
    is_a_log,
    is_a_task_list,
    our_wrap_up,
)
from pmm.memory.memory import Memory
from pmm.memory.their_files import is_a_spec, is_in_a_memory_folder, is_named_for_work
from pmm.text.document import Document
from pmm.wording import count

_MOST_FILES = 6  # each costs two questions to git
_FEW_NOTES = 12  # among more, next steps are those of one subject
# A file is left behind by another that is this much newer, or by this many commits in over a week.
_MUCH_NEWER = timedelta(days=30)
_MANY_COMMITS_BACK = "--skip=100"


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


def quoted_and_named(memory: Memory) -> tuple[list[EarlierHandoff], list[EarlierHandoff]]:
    """In the layout `own`: a handoff, a task list and a day's note to quote, and all the others.

    A wrong line costs more than a missing one, so a file in doubt is among the others.
    """
    found = files_of_work_in_hand(memory)
    if not found:  # the whole repository is searched only if there is nothing nearer
        memory = memory.with_others()
        found = files_of_work_in_hand(memory)
    likely = [each for each in found if _is_about_work(memory, each.document)]
    # A wrap-up is no sign that the rest of the memory has been kept up, or dropped.
    changes = [each.changed for each in likely if not our_wrap_up(each.document)]
    since = max(changes, default=date.min + _MUCH_NEWER) - _MUCH_NEWER
    if likely and (long_ago := memory.git.text("log", "-1", _MANY_COMMITS_BACK, "--format=%ct")):
        since = max(since, min(date.fromtimestamp(float(long_ago)), memory.today - timedelta(7)))
    current = [each for each in likely if each.changed >= since]
    # A handoff that `close` has started doesn't take the place of theirs.
    first = 2 if current and _holds_only_a_wrap_up(current[0].document) else 1
    lists = [each for each in current[first:] if is_a_task_list(each.document)]
    days = [each for each in current[first:] if _day(memory, each.document.path)]
    quoted = current[:first] + lists[:1] + days[:1]
    return quoted, [each for each in found if each not in quoted]


def _holds_only_a_wrap_up(document: Document) -> bool:
    ours = our_wrap_up(document)
    return all(number in ours or line[:1] in "#" for number, line in document.loaded)


def _is_about_work(memory: Memory, document: Document) -> bool:
    """A note by another name may list the next steps of one subject, long since taken."""
    path = document.path
    if (
        path == memory.layout_files.get(FileKind.HANDOFF)
        or _day(memory, path)
        or is_a_task_list(document)
    ):
        return True
    if memory.kinds.get(path) is FileKind.NOTE:
        return is_named_for_work(path)
    file = memory.their_files.get(path)
    return (
        bool(file and (file.mentions or file.is_imported))
        or has_next_steps(document)
        or is_a_log(document)
    )


def files_of_work_in_hand(memory: Memory) -> list[EarlierHandoff]:
    """Handoffs, task lists, logs and the latest day's note. Those that are named come first."""
    theirs = [p for p in memory.paths(FileKind.HANDOFF, FileKind.LOG) if not memory.is_ours(p)]
    days = {path: day for path in memory.paths(FileKind.NOTE) if (day := _day(memory, path))}
    theirs += sorted(days, key=lambda path: (days[path], path))[-1:]
    main = memory.layout_files.get(FileKind.HANDOFF, "")
    if memory.layout.is_own:
        theirs += _notes_on_open_work(memory)
        if memory.document(main):  # whatever its name and headings
            theirs.append(main)
    theirs = list(dict.fromkeys(theirs))
    if not theirs:
        return []
    named = {path for path, file in memory.their_files.items() if file.is_ordered}
    if folders := {posixpath.dirname(path) for path in named.intersection(theirs)}:
        # A namesake elsewhere is about something else.
        folders |= {"", ".claude", "memory"}
        theirs = [
            path
            for path in theirs
            if posixpath.dirname(path) in folders or path in memory.their_files or path == main
        ]
    theirs.sort(key=lambda path: (path != main, path not in named, path.count("/")))
    documents = [d for d in memory.documents_in(theirs[:_MOST_FILES]) if says_something(d)]
    times = {each.path: _last_change(memory, each.path) for each in documents}
    # Of several from one commit, the one nearest the root speaks for the whole project.
    documents.sort(
        key=lambda d: (d.path != main, d.path not in named, -times[d.path], d.path.count("/"))
    )
    return [EarlierHandoff(each, date.fromtimestamp(times[each.path])) for each in documents]


def _day(memory: Memory, path: str) -> date | None:
    """In any folder, if the instructions say to keep a file there for each day."""
    file = memory.their_files.get(path) if memory.layout.is_own else None
    is_daily = file and any("/YYYY-MM-DD.md" in m.text for m in file.mentions)
    return day_of_note(posixpath.basename(path) if is_daily else path)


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
