"""Merges the handoff, where the newer one wins, and its archive, where all are kept."""

from pmm.analysis.history import archived_documents, archived_handoffs
from pmm.edit.archiving import archive_handoff
from pmm.edit.editable import append, editable
from pmm.formats.archive import Kind, format_handoff, read_handoffs, text_above_handoffs
from pmm.formats.handoff import read_handoff
from pmm.formats.layout import Role
from pmm.markdown.document import Document, Splice
from pmm.merge.files import merge_file, versions
from pmm.merge.stop import Files, Sides, Stop
from pmm.merge.text import Clash
from pmm.project.project import Project


def merge_handoff_archive(
    project: Project, files: Sides[Files], paths: list[str], clashes: list[Clash]
) -> None:
    appended = []
    for path in paths:
        base, ours, theirs = versions(files, path)
        if theirs.text.startswith(base.text):
            project.write(path, ours.raw or text_above_handoffs(theirs))
            appended += [(path, h) for h in read_handoffs(theirs)[len(read_handoffs(base)) :]]
        else:  # they edited what was there
            merge_file(project, files, path, clashes)
    have = {handoff.text for handoff in archived_handoffs(project)}
    arrivals = [(path, handoff) for path, handoff in appended if handoff.text not in have]
    unseen = _take_unseen(project) if arrivals else None
    for path, handoff in arrivals:
        append(project, editable(project, path), format_handoff(handoff))
    if unseen:
        archive_handoff(project, unseen, parallel=True)


def _take_unseen(project: Project) -> str | None:
    """A briefing shows what stands last in the archive, so that has to stay last."""
    for shelf in archived_documents(project, Kind.HANDOFFS)[-1:]:
        for last in read_handoffs(shelf)[-1:]:
            if last.parallel and (start := shelf.text.rfind(format_handoff(last))) >= 0:
                first = shelf.last_filled_line(0, shelf.line_at(start) - 1) + 1
                project.splice(shelf, Splice(first, len(shelf.lines) - first + 1))
                return last.text
    return None


def merge_handoff(project: Project, stop: Stop, files: Sides[Files]) -> str | None:
    """Returns the archive file that took the older handoff, if there was a contest."""
    base, ours, theirs = versions(files, project.core[Role.HANDOFF])
    archived = {handoff.text for handoff in archived_handoffs(project)}

    def is_superseded(document: Document) -> bool:
        return document.text in (base.text, "") or document.text.strip("\n") in archived

    def written(document: Document, commit: str) -> float:
        """An edit by hand leaves the stamp as it was, and then the commit knows better."""
        stamp = read_handoff(document.text).written
        if stamp and stamp != read_handoff(base.text).written:
            return stamp.timestamp()
        return float(
            stop.git.text("log", "-1", "--format=%at", commit, "--", document.path) or "inf"
        )

    if is_superseded(ours) != is_superseded(theirs) or theirs.text in (base.text, ours.text):
        keep_ours = is_superseded(theirs) or theirs.text == ours.text
        project.write(ours.path, (ours if keep_ours else theirs).raw)
        return None
    ours_is_newer = written(ours, "HEAD") > written(theirs, stop.commits.theirs)
    newer, older = (ours, theirs) if ours_is_newer else (theirs, ours)
    project.write(ours.path, newer.raw)
    return None if is_superseded(older) else archive_handoff(project, older.text, parallel=True)
