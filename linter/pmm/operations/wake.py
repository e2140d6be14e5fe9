"""Wakes a session: the briefing, with the notices that depend on what earlier sessions did."""

import os
from collections.abc import Iterator

from pmm.memory.formats.layout import DIARY
from pmm.memory.history import session_number
from pmm.memory.items import KNOWLEDGE
from pmm.memory.memory import Memory, open_memory
from pmm.memory.startup import are_routes_empty, loaded_at_start
from pmm.operations.call import Call, Result
from pmm.operations.session import forgotten_wrap_ups, note_waking
from pmm.operations.views.briefing import briefing
from pmm.operations.views.waiting import news_at_start, note_as_told
from pmm.system.loaded import Loaded
from pmm.system.notes import SessionNotes
from pmm.wording import count

_FORGOTTEN_SHOWN = 2


def wake(call: Call, task: str = "") -> Result:
    return Result(_briefing(open_memory(call.root, others=False), call.notes, task))


def start_session(call: Call) -> Result:
    """The same for a hook, after the client has loaded what the instructions import."""
    memory, notes = open_memory(call.root, others=False), call.notes
    # A new clone lacks the ignore rules that hold on every branch.
    is_new = memory.state.clone and not os.path.isdir(memory.state.folder)
    if not notes.started.read():  # a compaction starts the same session again
        notes.started.write([call.session])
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
    text = briefing(memory, task, [*_forgotten(notes), *_offer_to_fill(memory, notes)], hook)
    if hook:
        note_as_told(notes, memory.cached(news_at_start), text)
    return text


def _forgotten(notes: SessionNotes) -> Iterator[str]:
    notices = forgotten_wrap_ups(notes)
    if earlier := notices[:-_FORGOTTEN_SHOWN]:
        yield f"{count(len(earlier), 'earlier session')} had no wrap-up; they are in {DIARY}/."
    yield from notices[-_FORGOTTEN_SHOWN:]
    if notices:
        yield "That happens. Whatever still matters can go into this session's wrap-up."


def _offer_to_fill(memory: Memory, notes: SessionNotes) -> Iterator[str]:
    """Only the first session hears this."""
    if memory.cached(session_number) > 1 or notes.offered.everyones():
        return
    if are_routes_empty(memory):
        notes.offered.write([notes.session])
        yield "The routes' files are empty. Offer once to fill them, by asking or from the project."
