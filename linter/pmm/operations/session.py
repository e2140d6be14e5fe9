"""What a session has seen and saved, so that the next one can be told what it would miss."""

from collections.abc import Iterator
from contextlib import contextmanager

from pmm.memory.formats.handoff import read_handoff
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import Memory
from pmm.system.cache import short_hash
from pmm.system.loaded import Loaded
from pmm.system.notes import TERMINAL, WRAPPED_UP, SessionNotes

_WAKES_KEPT = 7


def _handoff_now(memory: Memory) -> str:
    """The handoff's fingerprint, and the time of its wrap-up if it has one."""
    document = memory.layout_document(FileKind.HANDOFF)
    text = document.text if document else ""
    return f"{short_hash(text)} {read_handoff(text).written or ''}"


def note_waking(memory: Memory, notes: SessionNotes) -> None:
    # Sessions in a terminal can't be told apart, so each wake is paired with a later close.
    earlier = []
    if notes.session == TERMINAL:
        earlier = notes.seen.read()[-_WAKES_KEPT:]
    notes.seen.write([*earlier, _handoff_now(memory)])


def has_unseen_handoff(memory: Memory, notes: SessionNotes) -> bool:
    """A change counts if a wrap-up or another session made it. Any other may be this one's own."""
    current = _handoff_now(memory)
    seen = (notes.seen.read() or [current])[-1]
    new_wrap_up = current.partition(" ")[2] not in ("", seen.partition(" ")[2])
    return current != seen and (new_wrap_up or notes.last_written.read() == [current])


@contextmanager
def own_changes(notes: SessionNotes) -> Iterator[None]:
    """A session needn't be told what it has replaced itself."""
    loaded = Loaded(notes)
    changed_by_others = loaded.changed()
    yield
    loaded.catch_up([path for path in loaded.changed() if path not in changed_by_others])


def forgotten_wrap_ups(notes: SessionNotes) -> list[str]:
    """The notices, oldest first. They stay until a session that has read them wraps up."""
    lines = [line for lines in notes.forgotten.everyones() for line in lines]
    pairs = [line.split("\t", 1) for line in lines if "\t" in line]
    if pairs:
        notes.told.write([session for session, _ in pairs])
    return sorted(notice for _, notice in pairs)


def note_wrap_up(memory: Memory, notes: SessionNotes, by_hand: bool = False) -> None:
    """From here on, the session has nothing unsaved."""
    in_a_terminal = notes.session == TERMINAL
    if by_hand or memory.layout_files[FileKind.HANDOFF] in memory.tree.changes:
        written = _handoff_now(memory)
        notes.seen.write(notes.seen.read()[:-1] if in_a_terminal else [written])
        notes.last_written.write([written])
    for other in notes.told.take():
        SessionNotes(notes.root, other).forgotten.take()
    sessions = [notes.session]
    if in_a_terminal:  # the user has wrapped up for whichever session is running
        sessions += (lines[0] for lines in notes.started.everyones() if lines)
    for each in (SessionNotes(notes.root, session) for session in sessions):
        each.edited.take()
        each.requests.take()
        if each.started.read():
            each.started.write([each.session, WRAPPED_UP])
