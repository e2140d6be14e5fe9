"""Puts back what `lost-entry` and `lost-lesson` find."""

from pmm.analysis.baseline import LAST_SAVE
from pmm.analysis.losses import Record, What, lost_entries
from pmm.analysis.series import all_threads
from pmm.edit import thread_rows
from pmm.edit.archiving import archive_note, archive_retired, archive_texts
from pmm.edit.editable import append, editable
from pmm.edit.new_ids import next_number
from pmm.formats.archive import Kind
from pmm.formats.threads import Thread
from pmm.lint.engine import check
from pmm.markdown.dates import read_date
from pmm.project.project import Project
from pmm.rules.history import lost_entry, lost_lesson, lost_lessons


def restore_losses(project: Project) -> None:
    """What was lost since the project's base."""
    for record in _reported_losses(project):
        _restore(project, record)


def restore_unsaved_losses(project: Project) -> list[str]:
    """What was lost from files that git doesn't track. The next save replaces their only copies.

    Returns each thing's name, and where it is now.
    """
    losses = _reported_losses(Project(project.tree, LAST_SAVE))
    return [f"{record.label} {_restore(project, record)}" for record in losses]


def _reported_losses(project: Project) -> list[Record]:
    """Where a rule is off or ignored, nothing comes back."""
    records: list[Record] = []
    for rule, find in ((lost_entry, lost_entries), (lost_lesson, lost_lessons)):
        if paths := {finding.path for finding in check(project, [rule])}:
            records += (record for record in project.derive(find) if record.path in paths)
    return records


def _restore(project: Project, record: Record) -> str:
    """Returns where it is now."""
    if record.thread:
        return _restore_thread(project, record.thread)
    if record.what is What.ENTRY:
        archive_texts(project, Kind.LOG, [(read_date(record.name), record.text)])
    elif record.what is What.LESSON:
        archive_retired(project, record.path, record.text)
    elif project.config.private:  # the archive is then not in git, and decisions are
        append(project, editable(project, record.path, ""), record.text)
        return f"is back in {record.path}"
    else:
        archive_note(project, record.text, record.path)
    return "is in the archive"


def _restore_thread(project: Project, thread: Thread) -> str:
    if all(other.id != thread.id for other in project.derive(all_threads)):
        thread_rows.restore(project, thread)
        return "is back, closed"
    # Another thread has taken its ID. Nobody meant to close this one, so it stays as it was.
    renumbered = thread.numbered(next_number(project))
    thread_rows.insert(project, renumbered)
    return f"is back as {renumbered.id}"
