"""For clients that load no files by themselves. A chat, which has no hooks either, asks for all."""

import os
import re
from collections.abc import Container, Iterable, Iterator

from pmm.commands import how_to
from pmm.errors import RefusedError, suggestion
from pmm.install.manifest import protocol_lines
from pmm.memory.excerpts import masked, shown_whole
from pmm.memory.formats.layout import BRANCH_NOTES, FileKind
from pmm.memory.formats.starters import ALWAYS_READ
from pmm.memory.items import KNOWLEDGE
from pmm.memory.memory import Memory, open_memory
from pmm.memory.recall.changed import change_in
from pmm.memory.recall.matching import route_for
from pmm.memory.startup import loaded_at_start, route_documents, task_routes
from pmm.memory.waiting import news_for
from pmm.operations.call import Call, Result
from pmm.operations.recall import recall_changes, recall_for_prompt
from pmm.operations.views.waiting import news_at_start, note_as_told, tell_news
from pmm.operations.wake import wake
from pmm.system.cache import short_hash
from pmm.system.loaded import Loaded
from pmm.system.notes import Note, SessionNotes
from pmm.system.state import State
from pmm.system.tree import Tree
from pmm.text.document import Document
from pmm.text.request import request_terms
from pmm.text.secrets.scan import mask

_CHATS_KEPT = 30  # nothing says that one has ended; an older one is briefed afresh
_ROOM = 60_000  # characters of files in one answer
_BRIEFED = (FileKind.HANDOFF, FileKind.THREADS, FileKind.LOG)


def _chats(root: str) -> Note:
    """Their IDs. The last is the one that woke last."""
    return Note(State(root), "chats", "")


def _briefed(notes: SessionNotes) -> Note:
    """The day of a chat's last briefing, then a hash of each part."""
    return Note(notes.state, "briefed", notes.session)


def chat_for(root: str, given: str, may_be_new: bool) -> str:
    """No client says which chat is calling, so the model carries an ID. It may leave that out."""
    known = _chats(root).read()
    if given in known:
        return given
    if may_be_new:
        return f"chat-{os.urandom(3).hex()}"
    return (known or ["chat"])[-1]


def wake_chat(call: Call, request: str = "") -> Result:
    """At first, all that a session starts with. After that, only what is new."""
    memory, notes = Memory(Tree(call.root), base=None, others=False), call.notes
    if not memory.layout_files:
        return Result(
            f"There is no memory in {call.root} yet. If the user wants one, ask what the work is "
            f"called and what kind it is, then call {how_to('init')}."
        )
    said, documents = list(_changes(call, memory)), _route(memory, request)
    if not _count_in(notes):
        said.append(f'This chat\'s session is "{call.session}". Today is {memory.today}.')
        handoff = memory.layout_document(FileKind.HANDOFF)  # which the briefing has
        documents[:0] = (each for each in memory.cached(loaded_at_start) if each is not handoff)
    said += _news(memory, notes, request)
    said += _whole(memory, notes, documents)
    if request_terms(request):
        said.append(recall_for_prompt(call, request).text)
    return Result("\n\n".join(filter(None, said)) or "Nothing new.")


def _count_in(notes: SessionNotes) -> bool:
    """Returns whether it has woken before."""
    chats = _chats(notes.root)
    known = chats.read()
    others = [chat for chat in known if chat != notes.session]
    for old in (SessionNotes(notes.root, chat) for chat in others[:-_CHATS_KEPT]):
        old.clear()
        _briefed(old).take()
    chats.write([*others[-_CHATS_KEPT:], notes.session])
    return notes.session in known


def _changes(call: Call, memory: Memory) -> Iterator[str]:
    """What others have replaced in the files that the chat has, and what they have added."""
    loaded = Loaded(call.notes)
    if not (paths := loaded.changed()):
        return
    if any(memory.kind_of(path) in _BRIEFED for path in paths):
        note = _briefed(call.notes)
        note.write(["out of date", *note.read()[1:]])
    for path in loaded.whole.intersection(paths):
        change = change_in(memory, loaded, path)
        if change.new and not change.is_rewritten:
            yield "\n".join([f"New in {path}:", *(shown_whole(masked(i)) for i in change.new)])
    yield recall_changes(call).text


def _news(memory: Memory, notes: SessionNotes, request: str) -> list[str]:
    """The parts of the briefing that the chat hasn't had. A new day can make something due."""
    day, *had = _briefed(notes).read() or [""]
    if day == str(memory.today):
        return []
    for kind, path in memory.layout_files.items():
        if kind in _BRIEFED:
            Loaded(notes).add(path)
    briefing = wake(Call(notes.root, notes.session), request).text
    note_as_told(notes, memory.cached(news_at_start), briefing)
    parts = {short_hash(part): part for part in briefing.split("\n\n")}
    _briefed(notes).write([str(memory.today), *parts])
    return [part for key, part in parts.items() if key not in had]


def _route(memory: Memory, request: str) -> list[Document]:
    route = route_for(request, task_routes(memory))
    if not route:
        return []
    always = (f"memory/{route.workspace}/{name}" for name in ALWAYS_READ)
    found = (memory.document(memory.tree.in_disk_case(path)) for path in always)
    return [*route_documents(memory, [route]), *filter(None, found)]


def _whole(memory: Memory, notes: SessionNotes, documents: Iterable[Document]) -> Iterator[str]:
    """Those that the chat lacks. A route or an import can name any file; only memory is read."""
    room, has = _ROOM, notes.files_read.read()
    for document in dict.fromkeys(documents):
        if document.path in has or not memory.kind_of(document.path):
            continue
        text = _as_loaded(document, left_out=protocol_lines(document) or ())  # they need a shell
        if len(text) > room:
            yield f"Too long to give here: {how_to('read', file=document.path)}"
            continue
        room -= len(text)
        notes.files_read.add(document.path)
        if memory.contents_of(document.path) in KNOWLEDGE:
            Loaded(notes).add(document.path)  # so that it is told when a line is replaced
        yield text
        if document not in memory.cached(loaded_at_start):  # the briefing has what waits for those
            yield _waiting_for(memory, notes, document.path)


def _waiting_for(memory: Memory, notes: SessionNotes, path: str) -> str:
    if not (news := news_for(memory, [path])):
        return ""
    title = f"Also part of {path}, and waiting in {BRANCH_NOTES}/:"
    return tell_news(notes, title, news)


def _as_loaded(document: Document, left_out: Container[int] = ()) -> str:
    """What Claude Code would load of it, less the imports, which would only be read twice."""
    lines = (line for number, line in document.loaded if number not in left_out)
    text = re.sub(r"(?m)^@\S+\.md$", "", "\n".join(lines))
    return f"=== {document.path} ===\n" + re.sub(r"\n{3,}", "\n\n", text).strip()


def give_instructions(call: Call) -> Result:
    """CLAUDE.md and its imports, for an agent that loads only AGENTS.md."""
    memory = open_memory(call.root, others=False)
    has = memory.tree.target("AGENTS.md")
    lacks = (
        each for each in memory.cached(loaded_at_start) if memory.tree.target(each.path) != has
    )
    return Result("\n\n".join(map(_as_loaded, lacks)))


def read_file(call: Call, file: str, line: int = 1) -> Result:
    memory = open_memory(call.root)
    readable = [*memory.kinds, *(draft.path for draft in memory.drafts())]
    typed = file.strip().replace("\\", "/").removeprefix("./")
    spelled = (memory.tree.in_disk_case(path) for path in (typed, f"memory/{typed}"))
    if not (path := next((path for path in spelled if path in readable), None)):
        live = memory.paths(FileKind.NOTE, FileKind.INDEX, FileKind.LESSONS, FileKind.HANDOFF)
        raise RefusedError(f"{file} is no memory file; {suggestion(typed, live[:50])}")
    if not (document := memory.document(path)):
        raise RefusedError(f"{path} {memory.unreadable[path]}")
    # Masked whole, since a secret can span lines, or be known only by its column.
    text = "\n".join(mask(document.text).split("\n")[int(line) - 1 :])
    if len(text) > _ROOM:
        text = text[:_ROOM].rpartition("\n")[0] or text[:_ROOM]
        rest = int(line) + text.count("\n") + 1
        text += f"\n(The rest starts at line {rest}.)"
    text = text or f"{path} has nothing from line {line} on."
    return Result(f"{text}\n{_waiting_for(memory, call.notes, path)}".rstrip())
