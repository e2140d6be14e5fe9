"""What follows any change to the log or the threads: windows, quick reference, dates."""

from datetime import date

from pmm.edit.editable import Editor
from pmm.edit.log_file import apply_log_window, refresh_quick_ref, stamp
from pmm.edit.thread_rows import apply_closed_window
from pmm.formats.layout import FileKind


def tidy_threads(project: Editor, window: bool = True) -> int:
    """Returns how many closed threads went to the archive."""
    archived = apply_closed_window(project) if window else 0
    refresh_quick_ref(project)
    stamp_changed_files(project)
    return archived


def tidy_log(project: Editor) -> int:
    """Returns how many entries went to the archive."""
    archived = apply_log_window(project)
    stamp_changed_files(project)
    return archived


def stamp_changed_files(project: Editor) -> None:
    for kind in (FileKind.THREADS, FileKind.LOG):
        if project.core.get(kind) in project.tree.changes:
            stamp(project, kind, date.today())
