"""What every operation takes first, and what it gives back."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pmm.system.notes import TERMINAL, SessionNotes

if TYPE_CHECKING:
    from pmm.memory.memory import Memory


class Call(NamedTuple):
    """Who asks, and about which project."""

    root: str
    session: str = TERMINAL

    @property
    def notes(self) -> SessionNotes:
        return SessionNotes(self.root, self.session)


class Result(NamedTuple):
    """Nothing in it is masked yet. Each front end does that, at its one way out."""

    text: str
    data: object = None  # the same for a program, where that is offered, or what works it out
    asides: Sequence[str] = ()  # no part of the answer, such as a file that couldn't be read
    has_failed: bool = False
    shown: str = ""  # a line for the user, where the text goes only to the model


def result_of(memory: "Memory", *lines: str, data: object = None) -> Result:
    """The lines, and whatever happened on the way that they would otherwise hide."""
    said = filter(None, [*lines, *dict.fromkeys(memory.remarks)])
    return Result("\n".join(said), data, memory.left_out())
