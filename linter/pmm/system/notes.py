"""Notes on Claude Code's sessions, kept in the state folder and so never in git."""

import os

from pmm.system.cache import folder_name
from pmm.system.ownership import take_owner
from pmm.system.state import State

WRAPPED_UP = "wrapped up"


class Notes:
    """One list of lines per session. Losing a note only costs a reminder, so nothing here fails."""

    def __init__(self, root: str, kind: str) -> None:
        self._state, self._kind = State(root), kind
        self.folder = self._state.path("notes", kind)

    def path(self, session: str) -> str:
        return os.path.join(self.folder, folder_name(session))

    def add(self, session: str, line: str) -> None:
        self.write(session, [line], mode="a")

    def write(self, session: str, lines: list[str], mode: str = "w") -> None:
        try:
            self._state.make("notes", self._kind)
            with open(self.path(session), mode, encoding="utf-8", errors="replace") as file:
                file.writelines(f"{line}\n" for line in lines)
            take_owner(self.path(session), self.folder)
        except OSError:
            pass

    def read(self, session: str) -> list[str]:
        return _lines(self.path(session))

    def take(self, session: str) -> list[str]:
        return _lines(self.path(session), remove=True)

    def everyones(self, remove: bool = False) -> list[list[str]]:
        try:
            names = sorted(os.listdir(self.folder))
        except OSError:
            return []
        return [_lines(os.path.join(self.folder, name), remove) for name in names]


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


def edited_files(root: str) -> Notes:
    """The files that each running session has edited since its last wrap-up."""
    return Notes(root, "edited")


def requests(root: str) -> Notes:
    """What the user has asked of each running session since its last wrap-up, masked and short."""
    return Notes(root, "requests")


def remembered(root: str) -> Notes:
    """The first line of what each running session has saved with `remember`."""
    return Notes(root, "remembered")


def saved_at(root: str) -> Notes:
    """Each running session's ID. The note is rewritten when it wraps up, so its time says when."""
    return Notes(root, "started")


def forgotten_wrap_ups(root: str) -> Notes:
    return Notes(root, "forgotten")
