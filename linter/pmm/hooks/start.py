"""SessionStart."""

import time

from pmm.project.project import open_project
from pmm.system.notes import start_times
from pmm.views.wake import wake


def start_session(root: str, session: str) -> str:
    started = start_times(root)
    if not started.read(session):  # compaction starts the same session again
        started.write(session, [time.strftime("%Y-%m-%d %H:%M")])
    return wake(open_project(root), session, hook=True)
