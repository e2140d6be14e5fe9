"""Compares memory with an earlier commit, and finds the records that are now nowhere."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pmm.analysis.history import archived_documents
from pmm.analysis.series import all_threads
from pmm.formats import archive
from pmm.formats.archive import archive_kind
from pmm.formats.decisions import read_decisions
from pmm.formats.ids import without_numbers
from pmm.formats.items import REMOVED, gist
from pmm.formats.layout import Role
from pmm.formats.log import read_entries
from pmm.formats.names import usual_role
from pmm.formats.threads import Thread, read_threads
from pmm.markdown.document import Document
from pmm.project.committed import documents_at
from pmm.project.project import Project

Kind = Literal["thread", "log entry", "decision"]
_KINDS: dict[Role | archive.Kind | None, Kind] = {
    Role.THREADS: "thread",
    Role.LOG: "log entry",
    Role.DECISIONS: "decision",
    archive.Kind.THREADS: "thread",
    archive.Kind.LOG: "log entry",
}


class Record(NamedTuple):
    """It survives if its name or its body does."""

    kind: Kind
    name: str
    body: str
    path: str
    line: int
    text: str
    thread: Thread | None = None


def changed_files(project: Project) -> list[str] | None:
    """What differs from the base, or None where there is nothing to compare with."""
    places = dict.fromkeys(["memory", ":(icase)decisions.md", *project.core.values()])
    return project.git.changed_since(project.base, *places) if project.base else None


def lost_records(project: Project) -> list[Record]:
    if not project.config.present or not project.base:
        return []
    changed = [
        path
        for path in project.derive(changed_files) or ()
        # A file that is missing or unreadable has had its one finding.
        if _kind_of(path)
        and not project.is_private(path)
        and (project.document(path) or not (project.is_ours(path) or path in project.unreadable))
    ]
    lost = _absent(project, _records_at(project, project.base, changed))
    reverted = set(_reverted(project, changed)) if lost else set()
    return [record for record in lost if record[:3] not in reverted]


def _kind_of(path: str) -> Kind | None:
    role = usual_role(path)
    if role is Role.ARCHIVE:
        return (
            "decision" if path.lower().endswith("decisions.md") else _KINDS.get(archive_kind(path))
        )
    return _KINDS.get(role)


def _records(document: Document) -> Iterator[Record]:
    path, kind = document.path, _kind_of(document.path)
    if kind == "thread":
        for t in document.read_as(read_threads):
            yield Record(kind, t.id, t.title, path, t.line, document.line(t.line), t)
    elif kind == "log entry":
        for entry in document.read_as(read_entries):
            yield Record(kind, entry.heading, entry.body, path, entry.line, entry.text)
    elif kind:
        for item in document.read_as(read_decisions):
            yield Record(kind, item.title, item.text.partition("\n")[2], path, item.line, item.text)


def _records_at(project: Project, commit: str, paths: Sequence[str]) -> list[Record]:
    records: list[Record] = []
    for path, then in documents_at(project.git, commit, paths).items():
        now = project.document(path)
        if not (now and now.text.startswith(then.text)):
            records += _records(then)
    return records


def _absent(project: Project, records: list[Record]) -> list[Record]:
    homes = (project.document(path) for path in {record.path for record in records})
    unmoved = {record[:2] for home in homes if home for record in _records(home)}
    return [r for r in records if r[:2] not in unmoved and not _survives(project, r, records)]


def _words(text: str) -> str:
    return gist(without_numbers(text))


def _survives(project: Project, record: Record, earlier: list[Record]) -> bool:
    if record.kind == "thread":
        return bool({record.name, _words(record.body)} & project.derive(_thread_names) - {""})
    words = project.derive(_log_words if record.kind == "log entry" else _note_words)
    if any(_words(part) and f" {_words(part)} " in words for part in (record.name, record.body)):
        return True
    is_one_line = record.kind == "decision" and not record.body
    return is_one_line and _was_reworded(project, record, earlier)


def _thread_names(project: Project) -> set[str]:
    return {name for t in project.derive(all_threads) for name in (t.id, _words(t.title))}


def _log_words(project: Project) -> str:
    logs = [*project.documents(Role.LOG), *archived_documents(project, archive.Kind.LOG)]
    return "".join(f" {_words(log.text)} " for log in logs)


def _note_words(project: Project) -> str:
    """Everywhere that a decision may move to. The log only mentions decisions, so not there."""
    places = project.documents(Role.DECISIONS, Role.NOTE, Role.LESSONS, Role.ARCHIVE)
    notes = (d for d in places if _kind_of(d.path) in (None, "decision"))
    return "".join(f" {_words(note.text)} " for note in notes)


def _was_reworded(project: Project, record: Record, earlier: list[Record]) -> bool:
    """A one-line decision has no body to vouch for it, so a new line much like it must do."""
    from difflib import get_close_matches

    home = project.document(record.path)
    old = {r.name for r in earlier if r.path == record.path}
    new = [r.name for r in _records(home) if r.name not in old] if home else []
    return any(REMOVED in name for name in new) or bool(get_close_matches(record.name, new, 1, 0.7))


def _reverted(project: Project, paths: Sequence[str]) -> Iterator[tuple[Kind, str, str]]:
    """The records that were added by a commit which has since been reverted."""
    messages = project.git.text("log", "--format=%B", f"{project.base}..HEAD")
    for commit in [*re.findall(r"This reverts commit ([0-9a-f]{7,64})", messages), "REVERT_HEAD"]:
        before = {record[:3] for record in _records_at(project, f"{commit}^", paths)}
        yield from {record[:3] for record in _records_at(project, commit, paths)} - before
