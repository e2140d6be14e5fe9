"""Which handoff each session has seen, so that one that replaces another's can be told."""

from pmm.claude.events import TERMINAL
from pmm.formats.handoff import read_handoff
from pmm.formats.layout import FileKind
from pmm.project.project import Project
from pmm.system.cache import folder_name
from pmm.system.notes import Notes

_LAST_WRITER = ""  # a key among the sessions' that no session has


def _notes(project: Project) -> Notes:
    return Notes(project.tree.root, "seen")


def _current(project: Project) -> str:
    """The handoff's fingerprint, and the time of its wrap-up if it has one."""
    document = project.core_document(FileKind.HANDOFF)
    text = document.text if document else ""
    return f"{folder_name(text)} {read_handoff(text).written or ''}"


def note_reading(project: Project, session: str) -> None:
    # Sessions in a terminal can't be told apart, so each wake is paired with a later close.
    earlier = _notes(project).read(session)[-7:] if session == TERMINAL else []
    _notes(project).write(session, [*earlier, _current(project)])


def note_writing(project: Project, session: str) -> None:
    notes, written = _notes(project), _current(project)
    notes.write(session, notes.read(session)[:-1] if session == TERMINAL else [written])
    notes.write(_LAST_WRITER, [written])


def note_ending(project: Project, session: str) -> None:
    _notes(project).take(session)


def is_unseen(project: Project, session: str) -> bool:
    """A change counts if a wrap-up or another session made it. Any other may be this one's own."""
    notes, current = _notes(project), _current(project)
    seen = (notes.read(session) or [current])[-1]
    new_wrap_up = current.partition(" ")[2] not in ("", seen.partition(" ")[2])
    return current != seen and (new_wrap_up or notes.read(_LAST_WRITER) == [current])
