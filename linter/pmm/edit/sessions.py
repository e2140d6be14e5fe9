"""Closes a session, and brings the notes on it up to date."""

from pmm.analysis.seen_handoffs import is_unseen, note_writing
from pmm.claude.events import TERMINAL
from pmm.edit.close import close_session
from pmm.edit.transaction import editing
from pmm.edit.wrap_up import read_wrap_up
from pmm.formats.layout import Role
from pmm.formats.toml_input import Data
from pmm.project.project import Project
from pmm.system import notes


def wrap_up(root: str, data: Data, session: str) -> list[str]:
    def change(project: Project) -> list[str]:
        return close_session(project, read_wrap_up(project, data), is_unseen(project, session))

    project, done = editing(root, change)
    if project.core[Role.HANDOFF] in project.tree.changes:
        note_writing(project, session)
    if session == TERMINAL:  # the user has wrapped up for whichever session is running
        notes.edited_files(root).everyones(remove=True)
    else:
        notes.edited_files(root).take(session)
    return done
