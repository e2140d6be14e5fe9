"""Notes on the agent's sessions, kept in the state folder and so never in git."""

import os
import time

from pmm.system.cache import short_hash
from pmm.system.ownership import take_owner
from pmm.system.state import State

TERMINAL = "terminal"  # stands in for the session of a command that no client started
IMPORTED = " (imported)"  # ends the note on a session from before there was a memory
_IDLE = 30 * 60  # seconds after which a silent session may have been killed
_ENDED_KEPT = 50  # sessions that can be resumed with their notes
_FRESH_KEPT = 100  # an older session is taken to know the erased text, which is the safe side


def key_for(text: str) -> str:
    """What `tidy` calls a session, or any other thing that it lists."""
    return short_hash(text)[:6]


def modified(path: str) -> int:
    try:
        return os.lstat(path).st_mtime_ns
    except (OSError, ValueError):
        return 0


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
        # Its ID, agent and transcript. It is rewritten at a wrap-up, so its time says when.
        self.started = Note(state, "started", session)
        self._active = Note(state, "active", session)  # the time of its last prompt
        # Since its last wrap-up: the files that it has edited, and what the user has asked.
        self.edited = Note(state, "edited", session)
        self.requests = Note(state, "requests", session)
        self.summaries = Note(state, "summaries", session)  # the diary entries of its compactions
        self.wrapped_up = Note(state, "wrapped-up", session)  # the requests before that, for `undo`
        # What it has saved, opened and closed by command, for its log entry.
        self.meanwhile = Note(state, "meanwhile", session)
        # The first line of what it has saved with `remember`.
        self.remembered = Note(state, "remembered", session)
        # Since its last compaction: what recall has told it, and the Markdown that it has read.
        self.recalled = Note(state, "recalled", session)
        self.files_read = Note(state, "read", session)
        self.loaded = Note(state, "loaded", session)  # hashes of the lines in its context
        # The handoff that it has seen.
        self.seen = Note(state, "seen", session)
        # These outlive it: the diary entries that nobody has filed, and that it was the first.
        self.forgotten = Note(state, "forgotten", session)
        self.offered = Note(state, "offered", session)
        # These are all sessions': the handoff last written, and where recall has to look.
        self.last_written = Note(state, "seen", "")
        self.sources = Note(state, "recall-sources", root)  # worktrees share their notes
        # The last commit at which a briefing found nothing that git had outdated or brought back.
        self.sound_at = Note(state, "sound", root)
        # The latest to end; what `tidy` needn't list again; when a briefing last suggested it.
        self.ended = Note(state, "ended", "")
        self.settled = Note(state, "settled", "")
        self.suggested = Note(state, "suggested", "")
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

    def note_activity(self, agent: str, transcript: str) -> None:
        self._active.write([str(time.time_ns())])
        if not self.started.read():  # a compaction starts the same session again
            self.started.write([self.session, agent, transcript])

    def running(self) -> list["SessionNotes"]:
        """The sessions that have started, and not said that they have ended."""
        return [SessionNotes(self.root, lines[0]) for lines in self.started.everyones() if lines]

    @property
    def agent_and_transcript(self) -> tuple[str, str]:
        _, agent, transcript, *_ = [*self.started.read(), "", "", ""]
        return agent, transcript

    @property
    def last_active(self) -> int:
        """Its last prompt or else its start, or its transcript, which grows while it works."""
        noted = (int(line) for line in self._active.read() if line.isdecimal())
        return max(next(noted, modified(self.started.path)), modified(self.agent_and_transcript[1]))

    @property
    def is_idle(self) -> bool:
        return time.time() - self.last_active / 1e9 > _IDLE

    def take_unsaved(self) -> list[str]:
        """All of that is saved now, or written up. Returns the requests."""
        self.edited.take()
        self.summaries.take()
        return self.requests.take()

    def note_end(self) -> None:
        """What it knows stays noted for a while, since it may be resumed, or only be idle."""
        self._stop()
        others = [session for session in self.ended.read() if session != self.session]
        for old in (SessionNotes(self.root, session) for session in others[:-_ENDED_KEPT]):
            if not old.started.read():
                old.clear()
        self.ended.write([*others[-_ENDED_KEPT:], self.session])

    def _stop(self) -> None:
        self.take_unsaved()
        for note in (self.started, self._active, self.wrapped_up):
            note.take()

    def clear(self) -> None:
        self.forget_context()
        self._stop()
        for note in (self.meanwhile, self.remembered, self.seen):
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
