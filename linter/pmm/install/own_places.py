"""Chooses the files of their own that take wrap-ups and lessons."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from pmm.edit.indexed_notes import is_an_index
from pmm.install.own_layout import (
    can_be_added_to,
    candidates,
    has_a_closing_command,
    has_a_place_for_notes,
    instructions,
    is_ordered,
    orders_about,
    orders_to_keep_up,
)
from pmm.lint.links import linked_files
from pmm.memory.formats.entries import entries_in, lies_ahead, title_at
from pmm.memory.formats.layout import OWN, TODAY, FileKind
from pmm.memory.formats.names import plain_name, usual_kind
from pmm.memory.formats.next_steps import is_generated
from pmm.memory.formats.orders import mentions
from pmm.memory.formats.purposes import is_a_spec, is_in_a_memory_folder, plain_purpose
from pmm.memory.memory import Memory
from pmm.memory.their_files import KEPT_UP, sign_of_a_copy
from pmm.memory.work_in_hand import (
    Role,
    Work,
    is_on_one_subject,
    is_only_a_handoff,
    work_in_hand,
)
from pmm.text.dates import read_date
from pmm.text.document import Document

_NEARLY_ALL = 0.9


class Places(NamedTuple):
    """The table `[own]` in pmm.toml. A file that they don't keep is empty here."""

    handoff: str
    log: str
    lessons: str
    protocols: str  # "theirs" or "ours"


def choose_places(found: Memory) -> Places:
    """Beside notes of theirs, any wording may be a rule. Without any, nothing would be saved."""
    has_notes = has_a_place_for_notes(found) or orders_to_keep_up(found) or found.kept_up
    if not has_notes and not _may_have_notes(found):
        return places_for_our_protocols(found)
    # A file of state is kept up section by section, by rules that only a reader can follow.
    handoff, log, lessons = _handoff(found), _log(found), _lessons(found)
    if log or not _is_ours_to_write(found, handoff):
        handoff = ""
    if has_a_closing_command(found):  # which a wrap-up of ours would go around
        handoff = log = ""
    if not _is_named_as_they_do(found, lessons) or _lists_subjects(found, lessons):
        lessons = ""
    paths = {"handoff": handoff, "log": log, "lessons": lessons}
    copies = {key: "" for key, p in paths.items() if sign_of_a_copy(found.git, p, found.document)}
    return Places(**paths | copies, protocols="theirs")


def _may_have_notes(found: Memory) -> bool:
    """In doubt, ours are left out: a reader can add them, but can't undo a second memory."""
    rewritten = (path for path, times in found.activity.changes.items() if len(times) > 1)
    near = (path for path in rewritten if path.count("/") < 2 and found.tree.exists(path))
    return any(map(plain_purpose, near))


def places_for_our_protocols(found: Memory) -> Places:
    """These need a place for everything, and the user has agreed to our form."""
    own = found.config.own
    handoff, log = own.get("handoff", ""), own.get("log", "")
    if not log:
        handoff = handoff or _handoff(found) or OWN.files[FileKind.HANDOFF]
    lessons = own.get("lessons") or _lessons(found) or OWN.files[FileKind.LESSONS]
    return Places(handoff, log, lessons, "ours")


def _is_ours_to_write(found: Memory, path: str) -> bool:
    """Whether a wrap-up would meet no form there: it is yet to be written, or only a few lines."""
    document = found.document(path)
    if not document or not document.text.strip():
        return TODAY not in path
    return is_only_a_handoff(found.config, document)


def _lists_subjects(found: Memory, path: str) -> bool:
    """Whether it is an index of files that each hold many things. Claude Code's hold one each."""
    index = found.document(path)
    if not index or not is_an_index(index):
        return False
    notes = filter(None, map(found.document, linked_files(index)))
    return not any(note.front_matter_end or "feedback_" in note.path for note in notes)


def _is_named_as_they_do(found: Memory, path: str) -> bool:
    """False for `notes/YYYY-MM-DD.md`, if the latest note there has another kind of name."""
    folder, _, name = path.rpartition("/")
    if name != f"{TODAY}.md":
        return True
    notes = [each for each in found.tree.listing(folder) if each.endswith(".md")]
    if days := sorted(filter(read_date, notes)):
        return bool(re.fullmatch(r"\d{4}-\d\d-\d\d\.md", days[-1]))
    said = (mention for each in instructions(found) for mention in each.cached(mentions))
    return any(path in mention.paths for mention in said)


def _handoff(found: Memory) -> str:
    """The best file that is in use, or else one that is only named, or is still blank."""
    ranked = found.cached(work_in_hand)
    paths = [each.path for each in _in_use(found) if each.role <= Role.TASKS]
    others = set(candidates(found, FileKind.HANDOFF, FileKind.LOG)) - {e.path for e in ranked}
    paths += _folders_of_days(found)
    # One with a number that doesn't exist is an example of a name.
    others = {path for path in others if found.tree.exists(path) or not re.search(r"\d", path)}
    paths += sorted(others, key=lambda path: (not found.tree.exists(path), "/" not in path, path))
    paths = [path for path in paths if can_be_added_to(found, path) and not is_a_spec(path)]
    paths = [path for path in paths if not read_date(posixpath.dirname(path))]  # one session's
    best = next(iter(paths), "")
    return _of_the_day(best) if read_date(posixpath.basename(best)) else best


def _log(found: Memory) -> str:
    """The run of entries that a wrap-up can carry on, in one file or in a file a day.

    Of two, only their instructions can tell which is for what.
    """
    paths = []
    for work in (each for each in _in_use(found) if not each.is_left_behind):
        # Unless Claude is told to write there, a daily note is the user's own page.
        if work.role is Role.DAY and (orders_about(found, work.path) or "daily/" not in work.path):
            paths.append(_of_the_day(work.path))
        elif work.role <= Role.LOG and not is_on_one_subject(work):
            paths += [work.path] * _is_a_log_of_sessions(work.document)
    paths += _folders_of_days(found)
    fit = [p for p in paths if can_be_added_to(found, p) and _is_named_as_they_do(found, p)]
    return fit[0] if fit and len(set(paths)) == 1 else ""


def _is_a_log_of_sessions(document: Document) -> bool:
    """Not so a file of state with some entries among its sections, or a plan in phases."""
    entries = entries_in(document, {})
    if len(entries.spans) < 2 or lies_ahead(title_at(document, newest := entries.spans[-1])):
        return False
    in_place = sorted(entries.spans, key=lambda span: span.start)
    days = [read_date(title_at(document, s)) or s for s in (in_place[0], in_place[-1], newest)]
    if days[-1] not in days[:2]:
        return False  # the newest is at neither end, so nobody can tell where the next belongs
    is_headed = document.line(newest.start).startswith("#")
    if not is_headed and usual_kind(document.path) not in KEPT_UP:
        return False  # a line each, as for mistakes or events, leaves no room for a wrap-up
    return plain_purpose(document.path) is FileKind.LOG or entries.share > _NEARLY_ALL


def _in_use(found: Memory) -> list[Work]:
    """The log of one subject only takes wrap-ups if the instructions say to write to it."""
    ranked = (w for w in found.cached(work_in_hand) if not read_date(posixpath.dirname(w.path)))
    ranked = (w for w in ranked if not w.is_for_later)
    return [w for w in ranked if orders_about(found, w.path) or not is_on_one_subject(w)]


def _folders_of_days(found: Memory) -> Iterator[str]:
    """Git may ignore the notes themselves."""
    said = (mention for each in instructions(found) for mention in each.cached(mentions))
    paths = (path for mention in said for path in mention.paths if path.endswith(f"/{TODAY}.md"))
    return (path for path in paths if is_in_a_memory_folder(path))


def _lessons(found: Memory) -> str:
    def unfitness(path: str) -> tuple[int, ...]:
        changed = max(found.activity.changes.get(path, [0]))
        is_missing, is_told = not found.tree.exists(path), is_ordered(found, path)
        is_of_faults = bool(re.search("(?i)mistake|gotcha|pitfall|trap", path))  # one sort of many
        depth = path.count("/")
        return is_missing, not plain_purpose(path), is_of_faults, not is_told, depth, -changed

    def is_the_projects(path: str) -> bool:
        """Deeper down, it may be a backup, or belong to one agent among many."""
        is_near = path.count("/") < 2 or path.startswith(".claude/memory/")
        file = found.their_files.get(path)
        is_named = file and file.mentions and plain_name(path) != "memory"
        return bool(is_near or is_named or orders_about(found, path))

    generated = {each.path for each in found.documents(FileKind.LESSONS) if is_generated(each)}
    paths = filter(is_the_projects, candidates(found, FileKind.LESSONS))
    best = min((path for path in paths if path not in generated), key=unfitness, default="")
    is_one_of_many = plain_purpose(posixpath.dirname(best)) is FileKind.LESSONS
    is_named_so = plain_purpose(posixpath.basename(best))
    return _of_the_day(best) if is_one_of_many and not is_named_so else best


def _of_the_day(path: str) -> str:
    return posixpath.join(posixpath.dirname(path), f"{TODAY}.md")
