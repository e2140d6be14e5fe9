"""Decides which files `resolve` merges, and from which versions."""

from typing import NamedTuple

from pmm.errors import RefusedError
from pmm.formats.archive import Kind, archive_kind
from pmm.formats.layout import ARCHIVE, PLANS, Role, usual_role
from pmm.markdown.damage import conflict_lines
from pmm.markdown.document import Document
from pmm.merge.stop import Files, Sides, Stop
from pmm.project.project import Project

_GIT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


class Inputs(NamedTuple):
    files: Sides[Files]
    records: dict[str, list[str]]  # the session files of each kind, the live one last
    notes: list[str]  # other memory files that git stopped on


def is_memory(project: Project, path: str) -> bool:
    is_plan = path.startswith(f"{PLANS}/") and path.lower().endswith(".md")
    return (
        bool(usual_role(path))
        or path in project.core.values()
        or (is_plan and project.layout.has_plans)
    )


def gather(project: Project, stop: Stop) -> Inputs:
    live = {"threads": Role.THREADS, "log": Role.LOG, "handoffs": Role.HANDOFF}
    tracked = stop.paths_under(ARCHIVE, *project.core.values())
    shelves = sorted(path for path in tracked if path.rpartition("/")[0] == ARCHIVE)
    records = {
        kind: [*(path for path in shelves if archive_kind(path) is Kind(kind)), project.core[role]]
        for kind, role in live.items()
        if project.core.get(role) in tracked
    }
    sessions = {path for paths in records.values() for path in paths}
    notes = sorted(path for path in stop.unmerged - sessions if is_memory(project, path))
    files = stop.files(
        [*sessions, *notes, *(path for path in shelves if archive_kind(path) is Kind.NOTES)]
    )
    settled = stop.git.index_paths("--resolve-undo")
    for path in [*sessions, *notes]:
        document = project.document(path)
        if cause := project.unreadable.get(path):
            raise RefusedError(f"{path} {cause}. Settle it by hand, then run this again")
        if document is None:
            continue
        marked = bool(conflict_lines(document))
        two_sided = path in files.ours and path in files.theirs
        if marked and has_new_lines(document, files):
            raise RefusedError(f"{path} is half settled by hand. Finish that, then run this again")
        if not marked and (path in settled or (two_sided and path in stop.unmerged)):
            _take_as_it_is(document, files)
        elif not marked and has_new_lines(document, files):
            _take_as_ours(document, files)
    return Inputs(files, records, notes)


def has_new_lines(document: Document, files: Sides[Files]) -> bool:
    known = {line for side in files if document.path in side for line in side[document.path].lines}
    return any(line not in known and not line.startswith(_GIT_MARKERS) for line in document.lines)


def _take_as_it_is(document: Document, files: Sides[Files]) -> None:
    for side in files:
        side[document.path] = document


def _take_as_ours(document: Document, files: Sides[Files]) -> None:
    """Uncommitted work. If the other side changed this file too, it is in there already."""
    base, theirs = files.base.get(document.path), files.theirs.get(document.path)
    if (base and base.raw) == (theirs and theirs.raw):
        files.ours[document.path] = document
    else:
        _take_as_it_is(document, files)
