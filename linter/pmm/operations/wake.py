"""Wakes a session: the briefing, with the notices that depend on what earlier sessions did."""

import os
import re
from collections.abc import Iterator

from pmm import COMMAND
from pmm.commands import ADOPT, how_to, names_tools
from pmm.memory.history import session_number
from pmm.memory.items import KNOWLEDGE
from pmm.memory.memory import Memory, open_memory
from pmm.memory.startup import are_routes_empty, loaded_at_start
from pmm.operations.call import Call, Result
from pmm.operations.session import note_waking
from pmm.operations.views.briefing import briefing
from pmm.operations.views.loose_ends import suggestion
from pmm.operations.views.unfiled import unfiled_sessions, what_to_do, words_of_session
from pmm.operations.views.waiting import news_at_start, note_as_told
from pmm.system.loaded import Loaded
from pmm.system.notes import SessionNotes
from pmm.system.tree import Tree
from pmm.wording import count

_UNFILED_SHOWN, _ROOM_FOR_EACH = 2, 550
_TIMES_ASKED = 3  # sessions


def wake(call: Call, task: str = "") -> Result:
    return Result(_briefing(open_memory(call.root, others=False), call.notes, task))


def start_session(call: Call) -> Result:
    """The same for a hook, after the client has loaded what the instructions import."""
    memory, notes = open_memory(call.root, others=False), call.notes
    # A new clone lacks the ignore rules that hold on every branch. The hook has only left notes.
    is_new = memory.state.clone and Tree(memory.state.folder).listing("").keys() <= {"notes"}
    loaded = Loaded(notes)
    for document in memory.cached(loaded_at_start):
        if document.path not in loaded.lines and memory.contents_of(document.path) in KNOWLEDGE:
            loaded.add(document.path)
    # The briefing comes first, since the imports were read before anything could be delivered.
    text = _briefing(memory, notes, hook=True)
    if is_new or memory.private.files_in(memory.private.waiting):
        from pmm.operations.unattended import catch_up

        catch_up(call.root)
    return Result(text)


def _briefing(memory: Memory, notes: SessionNotes, task: str = "", hook: bool = False) -> str:
    note_waking(memory, notes)
    _mend_run_bit(memory.tree.root)
    offers = [*_offer_to_fill(memory, notes), *_offer_to_choose(memory, notes)]
    text = briefing(memory, task, [*_left_over(memory, notes), *offers], hook)
    if hook:
        note_as_told(notes, memory.cached(news_at_start), text)
    return text


def _mend_run_bit(root: str) -> None:
    """A sync service or a zip file drops it."""
    script = os.path.join(root, COMMAND)
    if os.path.isfile(script) and not os.path.islink(script) and not os.access(script, os.X_OK):
        from pathlib import Path

        from pmm.install.bundle import make_runnable

        make_runnable(Path(root))


def _left_over(memory: Memory, notes: SessionNotes) -> Iterator[str]:
    """The words of the latest sessions that nobody has filed. The rest is for `tidy`."""
    unfiled = unfiled_sessions(memory, notes)
    shown = [each for each in unfiled if not each.is_imported][-_UNFILED_SHOWN:]
    for each in shown:
        yield from words_of_session(memory, each, _ROOM_FOR_EACH)
    if shown:
        yield what_to_do(memory, " ".join(each.key for each in shown))
    if (earlier := sum(not each.is_imported for each in unfiled) - len(shown)) > 0:
        yield f"`{how_to('tidy')}` has {count(earlier, 'earlier session')} that nobody has filed."
    else:
        yield from suggestion(memory, notes, len(unfiled) - len(shown))


def _offer_to_fill(memory: Memory, notes: SessionNotes) -> Iterator[str]:
    """Only the first session hears this."""
    if memory.cached(session_number) > 1 or notes.offered.everyones():
        return
    if are_routes_empty(memory):
        notes.offered.write([notes.session])
        yield "The routes' files are empty. Offer once to fill them, by asking or from the project."


def _offer_to_choose(memory: Memory, notes: SessionNotes) -> Iterator[str]:
    """A program can only guess which of someone's notes matter. The model can read them."""
    if not memory.layout.is_own or memory.config.quotes is not None or names_tools.get():
        return
    if len(notes.offered.everyones()) < _TIMES_ASKED and _has_a_choice(memory):
        notes.offered.write([notes.session])
        yield (
            "Set-up has one step left: so far, a program guesses which notes belong in this "
            f"briefing. Run `{ADOPT}` and do as it says, before or after the user's request."
        )


def _has_a_choice(memory: Memory) -> bool:
    """Where `init` found no notes, any file that is rewritten may be some all the same."""
    if memory.config.own.get("protocols") == "theirs":
        return True
    changes = memory.activity.changes
    others = (path for path in changes if len(changes[path]) > 1 and path not in memory.kinds)
    return any(not re.search("(?i)readme|changelog", path) for path in others)
