"""Which of the user's own files say where things stand, best first, and which are out of date."""

import posixpath
import re
from datetime import date, timedelta
from enum import IntEnum
from typing import NamedTuple

from pmm.memory import signs
from pmm.memory.budgets import Budget
from pmm.memory.config import Config, place_for
from pmm.memory.formats.entries import is_a_log
from pmm.memory.formats.handoff import is_unfilled, says_something
from pmm.memory.formats.layout import TODAY, FileKind
from pmm.memory.formats.names import day_of_note, plain_name, usual_kind
from pmm.memory.formats.next_steps import (
    has_next_steps,
    is_a_task_list,
    is_generated,
    says_finished,
    says_it_is_obsolete,
    says_next,
    sections,
    sections_of_work,
    without_our_wrap_up,
)
from pmm.memory.formats.purposes import is_a_spec, is_in_a_memory_folder, plain_purpose, purpose
from pmm.memory.memory import Memory
from pmm.system.activity import day_of
from pmm.text.document import Document

_MOST_FILES = 12
_A_LITTLE_NEWER = timedelta(days=3)
_NEARLY_AS_LIKELY = 5  # points behind the best, within which a second file is quoted
# A file is left behind by another that is this much newer, once several working days have passed,
# or by many commits over some days. For a task list, some commits over that time are enough.
_MUCH_NEWER, _WORKING_DAYS = timedelta(days=21), 3
_MANY_COMMITS, _MANY_DAYS, SOME_COMMITS = 50, timedelta(days=5), 20
_A_NUMBERED_FOLDER = r"(.*/)(\d{1,3})-[^/]+/"
_NOT_NOW = r"(?i)archive|readme"
_DREAMS = "/dreaming/"  # where OpenClaw puts a digest each night, whether or not anyone worked


class Role(IntEnum):
    """What a file is to a session. A wrap-up goes to the first that there is."""

    HANDOFF = 0
    LOG = 1
    DAY = 2  # the latest of the notes that are kept one a day
    TASKS = 3
    NOTE = 4  # any other that lists open work


class Work(NamedTuple):
    document: Document
    role: Role
    time: float  # of its last change
    points: float
    is_left_behind: bool = False

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def is_for_later(self) -> bool:
        """A backlog is no work in hand, so it is only named, and takes no wrap-up."""
        return bool(re.search(r"(?i:backlog|ideas)[^/]*$", self.path))

    @property
    def changed(self) -> date:
        return day_of(self.time)


def earlier_handoff(memory: Memory) -> Work | None:
    """In our layouts: the best other handoff, or None once ours has anything to say."""
    ours = memory.layout_files.get(FileKind.HANDOFF, "")
    if says_something(memory.document(ours)) or ours in memory.unreadable:
        return None
    return next(iter(work_in_hand(memory.with_others())), None)


def quoted_and_named(memory: Memory) -> tuple[list[Work], list[Work]]:
    """In the layout `own`: the two best files and where wrap-ups go, and then all the others."""
    # The whole repository is searched only if there is nothing nearer.
    found = work_in_hand(memory) or work_in_hand(memory.with_others())
    current = [e for e in found if not e.is_left_behind and not e.is_for_later]
    quoted = current[:1]
    quoted += [each for each in current[1:] if _adds_to(each, current[0])][:1]
    wrapped_up = memory.layout_files[FileKind.HANDOFF]
    newest = max((each.time for each in quoted), default=0)
    quoted += [e for e in current if e.path == wrapped_up and e.time > newest]
    return quoted, [each for each in found if each not in quoted]


def _adds_to(second: Work, best: Work) -> bool:
    """A wrong line costs more than a missing one, so a file in doubt is only named."""
    if second.role is Role.TASKS:
        return has_next_steps(second.document) and best.changed - second.changed <= _A_LITTLE_NEWER
    if is_on_one_subject(second) and second.points < best.points - 1:
        return False
    is_a_rival = second.role == best.role and second.changed < best.changed
    return not is_a_rival and best.points - second.points <= _NEARLY_AS_LIKELY


def work_in_hand(memory: Memory) -> list[Work]:
    """Best first. What the settings name comes before all else, while it is in use."""
    candidates = _candidates(memory)
    whole = list(filter(None, map(memory.document, candidates)))
    documents = [each for each in map(without_our_wrap_up, whole) if not is_unfilled(each)]
    activity = memory.activity
    times = activity.last_changes([each.path for each in documents])
    found = []
    for each in documents:
        time = times[each.path]
        if each not in whole:  # a wrap-up is no sign that the rest is kept up
            lines = activity.of_lines(each.path)
            time = max((lines[n] for n, text in each.loaded if text and n in lines), default=time)
        points = candidates[each.path] + signs.for_its_upkeep(activity, each.path, time)
        points += signs.for_its_text(each, time)
        work = Work(each, _role(memory, each), time, points)
        if _tells_of_work(memory, work):
            found.append(work)
    stories = (each for each in found if each.role <= Role.DAY and not is_on_one_subject(each))
    newest = max((each.time for each in stories), default=0)
    found = [_beside_the_newest(memory, each, newest) for each in found]
    return sorted(found, key=lambda e: (e.is_left_behind, e.path != _chosen(memory), -e.points))


def _beside_the_newest(memory: Memory, work: Work, newest: float) -> Work:
    """`newest` is when the latest handoff or log was written."""
    is_overtaken = day_of(newest) - work.changed > _A_LITTLE_NEWER
    return work._replace(
        points=work.points - signs.FOR_BEING_OVERTAKEN * is_overtaken,
        is_left_behind=_is_left_behind(memory, work, newest),
    )


def _candidates(memory: Memory) -> dict[str, float]:
    """The few files that are worth opening, with their points so far."""
    paths = [p for p in memory.paths(FileKind.HANDOFF, FileKind.LOG) if not memory.is_ours(p)]
    kept_up = {} if memory.is_in_our_layout else memory.kept_up
    notes = [*memory.paths(FileKind.NOTE), *kept_up]
    if folder := _folder_of_days(memory):
        notes += memory.tree.walk(folder)
    notes = [path for path in notes if _DREAMS not in path]
    days = {path: day for path in notes if (day := _day(memory, path))}
    if not memory.is_in_our_layout:
        paths += (path for path in notes if path not in days and not re.search(_NOT_NOW, path))
        paths += (path for path in memory.paths(FileKind.LESSONS) if plain_name(path) == "memory")
    files, changes = memory.their_files, memory.activity.changes
    points: dict[str, float] = {path: signs.for_its_name(path) for path in paths}
    # Beside the note of a day, one with more in its name is a report or a transcript.
    of_whole_days = [path for path in days if len(posixpath.basename(path)) == len(f"{TODAY}.md")]
    for path in sorted(of_whole_days or days, key=lambda path: (days[path], path))[-1:]:
        points[path] = signs.for_its_name(path) + signs.FOR_THE_LATEST_DAY
    for path in points.keys() & files.keys():
        points[path] += signs.FOR_BEING_NAMED * files[path].is_named_at_the_top
    best = sorted(points, key=lambda path: -points[path] - min(len(changes.get(path, ())), 8))
    if memory.layout.is_own:  # whatever their names and headings
        best[:0] = filter(None, [_chosen(memory), memory.layout_files[FileKind.HANDOFF]])
    return {path: points.get(path, 0) for path in best[:_MOST_FILES]}


def _role(memory: Memory, document: Document) -> Role:
    path = document.path
    kind = plain_purpose(path) or memory.kinds.get(path)
    if is_a_task_list(document):
        return Role.TASKS
    if _day(memory, path):
        return Role.DAY
    if is_generated(document) or kind is FileKind.LESSONS:  # neither takes a wrap-up
        return Role.NOTE
    if kind is FileKind.LOG or (usual_kind(path) is not FileKind.HANDOFF and is_a_log(document)):
        return Role.LOG
    if kind is FileKind.HANDOFF or path == _chosen(memory):
        return Role.HANDOFF
    return Role.NOTE


def _tells_of_work(memory: Memory, work: Work) -> bool:
    """Not so a manual, a persona or a file of facts, though the instructions may name them."""
    path, document = work.path, work.document
    if path in (_chosen(memory), memory.layout_files.get(FileKind.HANDOFF)):
        return True
    if is_a_spec(path) or purpose(path) is FileKind.LESSONS:
        return False
    if memory.kinds.get(path) is FileKind.LESSONS:  # some keep their handoff in MEMORY.md
        return any(says_next(h.title) and not says_finished(h.title) for h in sections(document))
    if work.role is Role.LOG and not purpose(path):  # facts may have dates too
        return work.points >= signs.LIKELY
    if work.role is not Role.NOTE:
        return True
    if is_generated(document) or purpose(path):
        return has_next_steps(document)
    return work.points >= signs.LIKELY or bool(sections_of_work(document))


def _chosen(memory: Memory) -> str:
    """The handoff of the settings. A log that takes the wrap-ups is ranked like any other file."""
    if "log" in memory.config.own:
        return str(memory.config.own.get("handoff", "")).replace(TODAY, str(memory.today))
    return memory.layout_files.get(FileKind.HANDOFF, "")


def is_on_one_subject(work: Work) -> bool:
    """As `seo-progress.md` and `projects/shop/progress.md` are."""
    if re.match(r"projects/[^/]+/", work.path):
        return True
    is_plain = plain_purpose(work.path) or usual_kind(work.path) in (FileKind.HANDOFF, FileKind.LOG)
    return not (is_plain or work.role in (Role.DAY, Role.TASKS))


def is_only_a_handoff(config: Config, document: Document) -> bool:
    """A short note by a handoff's name, with at most a title. The next one outdates all of it."""
    return (
        usual_kind(document.path) is FileKind.HANDOFF
        and Budget(config.budgets["now_lines"], config.budgets["now_characters"]).fits(document)
        and all(h.level == 1 and h.line == document.loaded[0][0] for h in document.headings)
        and len(document.loaded) > len(document.headings)
    )


def _is_left_behind(memory: Memory, work: Work, newest: float) -> bool:
    if says_it_is_obsolete(work.document) or _has_a_later_number(memory, work):
        return True
    activity = memory.activity
    is_much_older = day_of(newest) - work.changed > _MUCH_NEWER
    if is_much_older and work.changed < activity.working_day(_WORKING_DAYS):
        return True
    later = activity.commits_after(work.time)
    if not later:
        return False
    passed = day_of(later[0].time) - work.changed
    if work.role is Role.TASKS and len(later) > SOME_COMMITS and passed > _MUCH_NEWER:
        return True
    return len(later) > _MANY_COMMITS and passed > _MANY_DAYS


def _has_a_later_number(memory: Memory, work: Work) -> bool:
    """As `specs/004-login/tasks.md` has, once the work has gone on to `specs/005-search/`."""
    if not (own := re.match(_A_NUMBERED_FOLDER, work.path)):
        return False
    changes = memory.activity.changes
    others = (found for path in changes if (found := re.match(_A_NUMBERED_FOLDER, path)))
    later = (each for each in others if each[1] == own[1] and int(each[2]) > int(own[2]))
    return any(max(changes[each.string]) > work.time for each in later)


def _folder_of_days(memory: Memory) -> str:
    """Where the settings send each day's wrap-ups. Git may not know of the latest yet."""
    folder, _, name = place_for(FileKind.HANDOFF, memory.config.own).rpartition("/")
    return folder * (TODAY in name)


def _day(memory: Memory, path: str) -> date | None:
    """In the memory's own folder, or in any where the instructions ask for a file a day."""
    file = memory.their_files.get(path)
    if file and file.is_ordered and any(f"/{TODAY}.md" in each.text for each in file.mentions):
        return day_of_note(posixpath.basename(path))
    is_kept_up = not memory.is_in_our_layout and path in memory.kept_up
    is_settled = posixpath.dirname(path) == _folder_of_days(memory) != ""
    if is_in_a_memory_folder(path) or (file and file.is_ordered) or is_kept_up or is_settled:
        return day_of_note(path)
    return None
