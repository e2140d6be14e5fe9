"""`tidy`: what deserves the model's judgement, the most valuable first."""

from collections.abc import Iterator
from itertools import chain, islice

from pmm.commands import how_to
from pmm.errors import RefusedError
from pmm.memory.memory import Memory, open_memory
from pmm.operations.call import Call, Result, result_of
from pmm.operations.views import loose_ends
from pmm.operations.views.loose_ends import LooseEnd, note_tidied
from pmm.operations.views.unfiled import unfiled_sessions
from pmm.system.notes import SessionNotes
from pmm.wording import count

LIMIT = 8_000  # characters
_MOST_OF_A_KIND = 5


def tidy(call: Call) -> Result:
    memory = open_memory(call.root)
    shown, room, has_more = [], LIMIT - 400, False
    for kind in _kinds(memory, call.notes):
        ends = list(islice(kind, _MOST_OF_A_KIND + 1))
        for end in ends[:_MOST_OF_A_KIND]:
            if (room := room - len(str(end)) - 2) >= 0:
                shown.append(end)
        has_more |= room < 0 or len(ends) > _MOST_OF_A_KIND
    lines = [f"{end}\n" for end in shown]
    if shown:
        done = how_to("tidy --done", id="KEY")
        lines.append(f"For each that is fine as it is, or has been dealt with: `{done}`")
    if has_more:
        lines.append("There is more, which comes up once these are settled.")
    data = {"findings": [end._asdict() for end in shown], "has_more": has_more}
    return result_of(memory, *lines or ["Nothing needs a look."], data=data)


def _kinds(memory: Memory, notes: SessionNotes) -> Iterator[Iterator[LooseEnd]]:
    settled = set(notes.settled.read())
    yield loose_ends.unfiled(memory, notes)
    for kind in (
        loose_ends.rivals(memory),
        loose_ends.gone_paths(memory),
        chain(loose_ends.quiet_threads(memory), loose_ends.past_rows(memory)),
        loose_ends.preferences(memory, settled),
        loose_ends.without_cues(memory),
    ):
        yield (end for end in kind if end.key not in settled)


def settle(call: Call, id: str) -> Result:
    """`id` is one or more of `tidy`'s keys. It changes no memory, only what is brought up."""
    memory, keys = open_memory(call.root, others=False), id.lower().replace(",", " ").split()
    for key in keys or [""]:
        if len(key) != 6 or key.strip("0123456789abcdef"):
            raise RefusedError(f"'{key}' is not a key; `{how_to('tidy')}` gives each in brackets")
    sessions = {each.key: each.session for each in unfiled_sessions(memory, call.notes)}
    for key in keys:
        if key in sessions:
            SessionNotes(call.root, sessions[key]).forgotten.take()
        else:
            call.notes.settled.add(key)
            note_tidied(memory, call.notes)
    return Result(f"Settled {count(len(keys), 'point')}.")
