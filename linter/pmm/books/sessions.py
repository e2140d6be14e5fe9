"""Closes a session, and brings the notes on it up to date."""

from pmm.books.close import close_session
from pmm.books.transaction import editing, refuse_new_errors
from pmm.books.wrap_up import read_wrap_up
from pmm.memory.handoff import handoff_fingerprint
from pmm.memory.toml_input import Data
from pmm.system import sessions


def wrap_up(root: str, data: Data, session: str) -> list[str]:
    seen_notes = sessions.seen_handoffs(root)
    with editing(root) as project:
        seen = seen_notes.read(session)
        done = close_session(project, read_wrap_up(project, data), seen[-1] if seen else None)
        refuse_new_errors(project)
    if session == sessions.ANONYMOUS:
        seen_notes.write(session, seen[:-1])
        sessions.edited_files(root).everyones(remove=True)
    else:
        seen_notes.write(session, [handoff_fingerprint(project)])
        sessions.edited_files(root).take(session)
    return done
