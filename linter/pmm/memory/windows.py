"""How many log entries and closed threads a file keeps, if it has a window at all."""

from pmm.documents.document import Document
from pmm.memory.log import claimed_window, history_section
from pmm.memory.project import Project
from pmm.memory.threads import closed_section


def log_window_of(project: Project, log: Document) -> int | None:
    if project.is_ours(log.path):
        return project.config.log_window if project.layout == "full" else None
    return claimed_window(history_section(log))


def closed_window_of(project: Project, threads: Document) -> int | None:
    if project.is_ours(threads.path):
        return project.config.closed_window
    return claimed_window(closed_section(threads))
