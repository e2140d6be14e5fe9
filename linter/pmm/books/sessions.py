"""Closes a session, and brings the notes on it up to date."""

from pmm.books.close import close_session
from pmm.books.transaction import editing, refuse_new_errors
from pmm.books.wrap_up import read_wrap_up
from pmm.memory.layout import Role
from pmm.memory.sightings import is_unseen, note_writing
from pmm.memory.toml_input import Data
from pmm.system import sessions


def wrap_up(root: str, data: Data, session: str) -> list[str]:
    with editing(root) as project:
        done = close_session(project, read_wrap_up(project, data), is_unseen(project, session))
        refuse_new_errors(project)
    if project.core[Role.HANDOFF] in project.tree.changes:
        note_writing(project, session)
    if session == sessions.ANONYMOUS:  # the user has wrapped up for whichever session is running
        sessions.edited_files(root).everyones(remove=True)
    else:
        sessions.edited_files(root).take(session)
    return done
