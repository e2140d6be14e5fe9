"""What is noted about a session from its start to its wrap-up, or to its end without one."""

from pmm.analysis.seen_handoffs import note_writing
from pmm.claude.events import TERMINAL
from pmm.formats.layout import FileKind
from pmm.project.project import Project
from pmm.system import notes


def _told(root: str) -> notes.Notes:
    """Whose forgotten wrap-ups each session has been told of."""
    return notes.Notes(root, "told")


def note_forgotten_wrap_up(root: str, session: str, notice: str) -> None:
    notes.forgotten_wrap_ups(root).add(session, f"{session}\t{notice}")


def forgotten_wrap_ups(root: str, reader: str) -> list[str]:
    """The notices, oldest first. They stay until a session that has read them wraps up."""
    lines = [line for lines in notes.forgotten_wrap_ups(root).everyones() for line in lines]
    pairs = [line.split("\t", 1) for line in lines if "\t" in line]
    if pairs:
        _told(root).write(reader, [session for session, _ in pairs])
    return sorted(notice for _, notice in pairs)


def note_wrap_up(project: Project, session: str, by_hand: bool = False) -> None:
    """From here on, the session has nothing unsaved."""
    root = project.tree.root
    if by_hand or project.core[FileKind.HANDOFF] in project.tree.changes:
        note_writing(project, session)
    for other in _told(root).take(session):
        notes.forgotten_wrap_ups(root).take(other)
    saved = notes.saved_at(root)
    # In a terminal, the user has wrapped up for whichever session is running.
    running = [lines[0] for lines in saved.everyones() if lines] if session == TERMINAL else []
    for each in [session, *running]:
        notes.edited_files(root).take(each)
        notes.requests(root).take(each)
        if saved.read(each):
            saved.write(each, [each, notes.WRAPPED_UP])


def note_start(root: str, session: str) -> None:
    if not notes.saved_at(root).read(session):  # a compaction starts the same session again
        notes.saved_at(root).write(session, [session])


def note_remembering(root: str, session: str, headline: str) -> None:
    if session != TERMINAL:  # which has no end, after which this could be forgotten
        notes.remembered(root).add(session, headline)


def drop_notes(root: str, session: str) -> None:
    for kind in (notes.saved_at, notes.edited_files, notes.requests, notes.remembered, _told):
        kind(root).take(session)
