"""Compares memory with its earlier version, and finds the records that are now nowhere."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from pmm.analysis.baseline import base_commit, rewritten_files
from pmm.analysis.dropped_threads import dropped_threads
from pmm.analysis.history import archived_documents
from pmm.analysis.series import all_threads
from pmm.formats.archive import Kind, age_order, archive_kind, read_rewordings
from pmm.formats.decisions import read_decisions
from pmm.formats.ids import without_numbers
from pmm.formats.items import REMOVED, gist, read_statements
from pmm.formats.layout import OLDER_LESSONS, Role
from pmm.formats.lessons import read_lesson
from pmm.formats.log import read_entries
from pmm.formats.names import usual_role
from pmm.formats.threads import Thread, read_threads
from pmm.markdown.document import Document
from pmm.project.committed import documents_at
from pmm.project.project import Project
from pmm.wording import shorten

_WORKSPACE_LESSONS = re.compile(r"memory/[^/]+/lessons\.md", re.IGNORECASE)
_REVERTED_COMMIT = re.compile(r"This reverts commit ([0-9a-f]{7,64})")


class What(Enum):
    THREAD = "thread"
    ENTRY = "log entry"
    DECISION = "decision"
    LESSON = "lesson"


class Record(NamedTuple):
    """One thread, log entry, decision or lesson. It survives if its name or its body does."""

    what: What
    name: str
    body: str
    path: str
    line: int
    text: str
    thread: Thread | None = None

    @property
    def content(self) -> tuple[What, str, str]:
        return self.what, self.name, self.body

    @property
    def label(self) -> str:
        name = shorten(" ".join((self.body if self.thread else self.name).split()), 160)
        if self.thread:
            return f"the thread {self.name} ({name})"
        return f"the {self.what.value} '{name}'"


def lost_entries(project: Project) -> list[Record]:
    """The threads, log entries and decisions that are gone, less secrets and erased words."""
    lost = _missing(project, (What.THREAD, What.ENTRY, What.DECISION))
    for dropped, kept in dropped_threads(project):
        record = _cleaned(project, _thread_record(dropped))
        is_new = all(record.content != other.content for other in lost)
        if is_new and not _has_title(project, record.body) and not _alike(dropped, kept):
            lost.append(record)
    return lost


def missing_lessons(project: Project) -> list[Record]:
    """The lessons whose words are nowhere now. They may yet have been reworded."""
    return _missing(project, (What.LESSON,))


def _missing(project: Project, wanted: Sequence[What]) -> list[Record]:
    gone: list[Record] = []
    for path, then in project.derive(rewritten_files).items():
        if what_is_in(project, path) in wanted:
            now = project.document(path) or Document(path, "")
            in_place = set(map(_outline, _records(project, now)))
            gone += (r for r in _records(project, then) if _outline(r) not in in_place)
    # Cleaning asks git, so it waits until a record is nowhere as it was.
    suspects = [record for record in gone if not _survives(project, record)]
    if not suspects:
        return []
    reverted = _reverted(project, sorted({record.path for record in suspects}))
    cleaned = (_cleaned(project, r) for r in suspects if r.content not in reverted)
    return [record for record in cleaned if not _survives(project, record)]


def _outline(record: Record) -> tuple[str, str]:
    """What shows at a glance that a record is still there. A thread's ID alone doesn't."""
    return record.name, record.body if record.thread else ""


def what_is_in(project: Project, path: str) -> What | None:
    """Goes by the path alone, since the file may be gone."""
    role = usual_role(path)
    if role is Role.ARCHIVE and path.lower().endswith("decisions.md"):
        return What.DECISION
    if role is Role.ARCHIVE:
        kind = archive_kind(path)
        return {Kind.THREADS: What.THREAD, Kind.LOG: What.ENTRY}.get(kind) if kind else None
    if path in (project.core.get(Role.LESSONS), OLDER_LESSONS) or _WORKSPACE_LESSONS.fullmatch(
        path
    ):
        return What.LESSON
    by_role = {Role.THREADS: What.THREAD, Role.LOG: What.ENTRY, Role.DECISIONS: What.DECISION}
    return by_role.get(role) if role else None


def _records(project: Project, document: Document) -> Iterator[Record]:
    path, what = document.path, what_is_in(project, document.path)
    if what is What.THREAD:
        yield from map(_thread_record, document.read_as(read_threads))
    elif what is What.ENTRY:
        for entry in document.read_as(read_entries):
            yield Record(what, entry.heading, entry.body, path, entry.line, entry.text)
    elif what is What.DECISION:
        for item in document.read_as(read_decisions):
            yield Record(what, item.title, item.text.partition("\n")[2], path, item.line, item.text)
    elif what is What.LESSON:
        for item in document.read_as(read_statements):
            yield Record(what, read_lesson(item.text).text, "", path, item.line, item.text)


def _thread_record(thread: Thread) -> Record:
    return Record(What.THREAD, thread.id, thread.title, thread.path, thread.line, "", thread)


def _cleaned(project: Project, record: Record) -> Record:
    from pmm.analysis.erased import cleaned

    if thread := record.thread:
        cells = {column: cleaned(project, text) for column, text in thread.cells.items()}
        return _thread_record(thread.changed(cells | {"id": thread.id}))
    name, body, text = (cleaned(project, part) for part in (record.name, record.body, record.text))
    return record._replace(name=name, body=body, text=text)


def _words(text: str) -> str:
    return gist(without_numbers(text))


def _survives(project: Project, record: Record) -> bool:
    if record.thread:
        return _thread_survives(project, record.thread)
    parts = list(filter(None, map(_words, (record.name, record.body))))
    places = project.derive(_logs if record.what is What.ENTRY else places_for_knowledge)
    for document in filter(None, map(project.document, places)):
        if any(_holds(document, words) for words in parts):
            return True
    return record.what is What.DECISION and not record.body and _was_reworded(project, record)


def _thread_survives(project: Project, thread: Thread) -> bool:
    """Its title is there, or its ID is, on a row that can be the same thread under a new title."""
    if _has_title(project, thread.title):
        return True
    for now in project.derive(all_threads):
        on_two_days = now.opened and thread.opened and now.opened != thread.opened
        if now.id == thread.id and (not on_two_days or _alike(thread, now)):
            return True
    return False


def _alike(one: Thread, other: Thread) -> bool:
    """Whether one title only adds to the other or is erased, or the rows share their context."""
    shorter, longer = sorted((set(_words(t.title).split()) for t in (one, other)), key=len)
    context = one.cell("context")
    same_context = bool(context) and context == other.cell("context")
    return shorter <= longer or REMOVED in other.title or same_context


def _has_title(project: Project, title: str) -> bool:
    return bool(title) and _words(title) in project.derive(_thread_titles)


def _thread_titles(project: Project) -> set[str]:
    """Every thread's title, and those that `thread edit` has replaced."""
    titles = [thread.title for thread in project.derive(all_threads)]
    for notes in archived_documents(project, Kind.NOTES):
        titles += (note.text for note in read_rewordings(notes) if note.column == "thread")
    return set(map(_words, titles))


def _logs(project: Project) -> list[str]:
    """The newest first, since an entry that has just left the window is there."""
    paths = [path for path in project.files if what_is_in(project, path) is What.ENTRY]
    return sorted(paths, key=age_order, reverse=True)


def places_for_knowledge(project: Project) -> list[str]:
    """Everywhere that a lesson or a decision may move to, the likeliest first.

    The log, the threads and the handoff only mention them, and the diary isn't shared.
    """
    paths = [
        path
        for path, role in project.files.items()
        if role not in (Role.LOG, Role.THREADS, Role.HANDOFF, Role.DIARY)
        and archive_kind(path) not in (Kind.LOG, Kind.THREADS, Kind.HANDOFFS)
    ]
    return sorted(paths, key=lambda path: (path == OLDER_LESSONS, age_order(path)), reverse=True)


def _holds(document: Document, words: str) -> bool:
    # One word is found far faster than all of a file's words are listed.
    if max(words.split(), key=len) not in document.read_as(_in_lower_case):
        return False
    return f" {words} " in document.read_as(_all_words)


def _in_lower_case(document: Document) -> str:
    return document.text.casefold()


def _all_words(document: Document) -> str:
    return f" {_words(document.text)} "


def _was_reworded(project: Project, record: Record) -> bool:
    """A one-line decision has no body to vouch for it, so a new line much like it must do."""
    from difflib import get_close_matches

    then, now = project.derive(rewritten_files)[record.path], project.document(record.path)
    old = {decision.title for decision in then.read_as(read_decisions)}
    new = [d.title for d in now.read_as(read_decisions) if d.title not in old] if now else []
    return bool(get_close_matches(record.name, new, 1, 0.7))


def _reverted(project: Project, paths: Sequence[str]) -> set[tuple[What, str, str]]:
    """The records that were added by a commit which has since been reverted."""

    def contents_at(commit: str) -> set[tuple[What, str, str]]:
        documents = documents_at(project.git, commit, paths).values()
        return {record.content for document in documents for record in _records(project, document)}

    messages = project.git.text("log", "--format=%B", f"{base_commit(project)}..HEAD")
    found = set()
    for commit in [*_REVERTED_COMMIT.findall(messages), "REVERT_HEAD"]:
        found |= contents_at(commit) - contents_at(f"{commit}^")
    return found
