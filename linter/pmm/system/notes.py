"""Notes on the agent's sessions, kept in the state folder and so never in git."""

import os

from pmm.system.cache import short_hash
from pmm.system.ownership import take_owner
from pmm.system.state import State

TERMINAL = "terminal"  # stands in for the session of a command that no client started
WRAPPED_UP = "wrapped up"
_FRESH_KEPT = 100  # an older session is taken to know the erased text, which is the safe side


class Note:
    """One list of lines. Losing a note only costs a reminder, so nothing here fails."""

    def __init__(self, state: State, kind: str, owner: str) -> None:
        self._state, self._kind, self._name = state, kind, short_hash(owner)

    @property
    def path(self) -> str:
        return self._state.readable("notes", self._kind, self._name)

    def add(self, line: str) -> None:
        self.write([line], mode="a")

    def write(self, lines: list[str], mode: str = "w") -> None:
        try:
            folder = self._state.make_writable("notes", self._kind)
            path = os.path.join(folder, self._name)
            if mode == "a" and path != self.path:  # the spare one starts as a copy
                lines = self.read() + lines
            with open(path, mode, encoding="utf-8", errors="replace") as file:
                file.writelines(f"{line}\n" for line in lines)
            take_owner(path, folder)
        except OSError:
            pass

    def read(self) -> list[str]:
        return _lines(self.path)

    def take(self) -> list[str]:
        if not self._state.is_read_only:
            return _lines(self.path, remove=True)
        if lines := self.read():
            self.write([])
        return lines

    def everyones(self) -> list[list[str]]:
        """The notes of this kind on all sessions."""
        try:
            names = sorted(os.listdir(self._state.path("notes", self._kind)))
        except OSError:
            return []
        return [_lines(self._state.readable("notes", self._kind, name)) for name in names]


class SessionNotes:
    """All that is noted about one session."""

    def __init__(self, root: str, session: str) -> None:
        self.root, self.session = root, session
        self.state = state = State(root)
        # Its ID. The note is rewritten when it wraps up, so its time says when.
        self.started = Note(state, "started", session)
        # Since its last wrap-up: the files that it has edited, and what the user has asked.
        self.edited = Note(state, "edited", session)
        self.requests = Note(state, "requests", session)
        # The first line of what it has saved with `remember`.
        self.remembered = Note(state, "remembered", session)
        # Since its last compaction: what recall has told it, and the Markdown that it has read.
        self.recalled = Note(state, "recalled", session)
        self.files_read = Note(state, "read", session)
        self.loaded = Note(state, "loaded", session)  # hashes of the lines in its context
        # The handoff that it has seen, and the sessions without a wrap-up that it has heard of.
        self.seen = Note(state, "seen", session)
        self.told = Note(state, "told", session)
        # These outlive it: that it ended without a wrap-up, and that it was the first.
        self.forgotten = Note(state, "forgotten", session)
        self.offered = Note(state, "offered", session)
        # These are all sessions': the handoff last written, and where recall has to look.
        self.last_written = Note(state, "seen", "")
        self.sources = Note(state, "recall-sources", root)  # worktrees share their notes
        # The last commit at which a briefing found nothing that git had outdated or brought back.
        self.sound_at = Note(state, "sound", root)
        # There once anything has been erased: the sessions that have begun afresh since.
        self._since_erasure = Note(state, "erased", "")

    def note_erasure(self) -> None:
        self._since_erasure.write([""])

    def note_fresh_start(self) -> None:
        if fresh := self._since_erasure.read():
            self._since_erasure.write([*fresh[-_FRESH_KEPT:], self.session])

    @property
    def may_know_erased_text(self) -> bool:
        """Nothing is kept by which to know that text again, so none of its words can be saved."""
        fresh = self._since_erasure.read()
        return bool(fresh) and self.session not in fresh

    def forget_context(self) -> None:
        """After a compaction, what was said is gone from the context, and may be said again."""
        for note in (self.recalled, self.files_read, self.loaded, self.sources):
            note.take()

    def clear(self) -> None:
        self.forget_context()
        for note in (
            self.started,
            self.edited,
            self.requests,
            self.remembered,
            self.seen,
            self.told,
        ):
            note.take()


def _lines(path: str, remove: bool = False) -> list[str]:
    try:
        with open(path, encoding="utf-8") as file:
            lines = file.read().split("\n")[:-1]
    except UnicodeDecodeError:
        lines = []
    except OSError:
        return []
    if remove:
        try:  # noqa: SIM105 - importing contextlib would slow the fastest hooks
            os.unlink(path)
        except OSError:
            pass
    return lines
