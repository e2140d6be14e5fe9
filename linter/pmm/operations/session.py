"""What a session has seen and saved, so that the next one can be told what it would miss."""

from collections.abc import Iterator
from contextlib import contextmanager

from pmm.memory.formats.handoff import read_handoff
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import Memory
from pmm.system.cache import fingerprint, short_hash
from pmm.system.loaded import Loaded
from pmm.system.notes import TERMINAL, SessionNotes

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


def note_saved(memory: Memory, notes: SessionNotes, field: str, text: str) -> None:
    """For that field of the session's log entry. A mark tells `undo` which save it was."""
    if memory.tree.changes and notes.session != TERMINAL:  # which has no end
        mark = fingerprint(next(iter(memory.tree.changes.values())))
        notes.meanwhile.add(f"{mark}\t{field}\t{text}")


def saved_meanwhile(notes: SessionNotes, wrap_up: str = "") -> list[tuple[str, str]]:
    """Each text with its field. A wrap-up that is repeated gets those that it had before."""
    rows = (line.split("\t", 2) for line in notes.meanwhile.read() if line.count("\t") > 1)
    return [(f, text) for mark, f, text in rows if mark[:1] != "=" or mark[1:] == wrap_up]


def note_logged(notes: SessionNotes, wrap_up: str) -> None:
    if saved := saved_meanwhile(notes, wrap_up):
        notes.meanwhile.write([f"={wrap_up}\t{field}\t{text}" for field, text in saved])


def note_wrap_up(memory: Memory, notes: SessionNotes, by_hand: bool = False) -> None:
    """From here on, the session has nothing unsaved."""
    in_a_terminal = notes.session == TERMINAL
    if by_hand or memory.layout_files[FileKind.HANDOFF] in memory.tree.changes:
        written = _handoff_now(memory)
        notes.seen.write(notes.seen.read()[:-1] if in_a_terminal else [written])
        notes.last_written.write([written])
    sessions = [notes]
    if in_a_terminal:  # the user has wrapped up for whichever session is running
        sessions += (each for each in notes.running() if not each.is_idle)
    for each in sessions:
        each.forgotten.take()  # it was resumed, and has now had its say
        if requests := each.take_unsaved():
            each.wrapped_up.write(requests)
        if started := each.started.read():
            each.started.write(started)
