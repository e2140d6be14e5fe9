"""What was said in a session, whichever agent held it."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple


class Turn(NamedTuple):
    is_users: bool
    text: str


class Transcript(NamedTuple):
    """The default stands for one that can't be read."""

    turns: Sequence[Turn] = ()
    used_shell: bool = True  # for anything but memory's own commands
    has_wrap_up: bool = False
    folder: str = ""  # where it began
    day: date | None = None  # its last

    @property
    def requests(self) -> list[str]:
        return [turn.text for turn in self.turns if turn.is_users]

    def replies_to_last(self, requests: int) -> list[str]:
        """Earlier ones were wrapped up, or written up before the session was resumed."""
        replies = []
        for turn in reversed(self.turns):
            if turn.is_users and (requests := requests - 1) <= 0:
                break
            if not turn.is_users:
                replies.append(turn.text)
        return replies[::-1]
