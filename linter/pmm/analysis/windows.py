"""How many log entries and closed threads a file keeps, if it has a window at all."""

from pmm.formats.layout import ROLLING_LOG
from pmm.formats.log import claimed_window, history_section
from pmm.formats.threads import closed_section
from pmm.markdown.document import Document
from pmm.project.project import Project


def log_window_of(project: Project, log: Document) -> int | None:
    if project.is_ours(log.path):
        return project.config.log_window if project.layout.log is ROLLING_LOG else None
    return claimed_window(history_section(log))


def closed_window_of(project: Project, threads: Document) -> int | None:
    if project.is_ours(threads.path):
        return project.config.closed_window
    return claimed_window(closed_section(threads))
