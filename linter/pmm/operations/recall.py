"""Recall: a few lines from memory, added to a prompt or to a file that has been read."""

import posixpath
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from pmm import CONFIG
from pmm.memory.excerpts import gist, masked
from pmm.memory.formats.layout import (
    ARCHIVE,
    BRANCH_NOTES,
    DIARY,
    HISTORY,
    OLDER_LESSONS,
    SESSIONS,
    FileKind,
)
from pmm.memory.formats.reading import statement_keys
from pmm.memory.formats.threads import Thread
from pmm.memory.items import Item
from pmm.memory.memory import Memory
from pmm.memory.recall.changed import change_in, hashes_of
from pmm.memory.recall.for_file import items_naming, source_paths
from pmm.memory.recall.for_prompt import not_in_context, open_thread_for, recall
from pmm.memory.replaced import warning
from pmm.memory.waiting import news_for
from pmm.operations.call import Call, Result
from pmm.operations.views.waiting import tell_news
from pmm.system.cache import short_hash
from pmm.system.loaded import Loaded
from pmm.system.notes import SessionNotes
from pmm.system.recall_sources import note_sources
from pmm.system.tree import Tree
from pmm.text.request import request_terms
from pmm.wording import shorten

OPENING = "From project memory:"
AT_A_TIME, BETWEEN_COMPACTIONS = 1_400, 6_000  # characters
_MOST_LINES, _MOST_CHANGES = 3, 5
_WIDTH = 320


class _Line(NamedTuple):
    keys: set[str]  # equal for the copies of one fact
    text: str
    name: str  # for the user
    item: Item | None = None


def recall_for_prompt(call: Call, prompt: str) -> Result:
    if not (memory := _open(call)):
        return Result("")
    thread = open_thread_for(memory, prompt)
    found = recall(memory, request_terms(prompt))
    lines = [_thread_line(thread)] if thread else []
    lines += map(_item_line, not_in_context(memory, found, call.notes.files_read.read()))
    return _tell(call.notes, lines)


def recall_for_file(call: Call, file: str) -> Result:
    memory, has_read = _open_any(call), call.notes.files_read.read()
    news = not_in_context(memory, news_for(memory, [file]), has_read)
    said = _tell_news(call.notes, file, news)
    if not memory.layout_files or not memory.config.recall:
        return Result("\n".join(said))
    items = not_in_context(memory, items_naming(memory, file), has_read)
    recalled = _tell(call.notes, map(_item_line, items))
    return recalled._replace(text="\n".join(filter(None, [*said, recalled.text])))


def _tell_news(notes: SessionNotes, file: str, news: list[Item]) -> list[str]:
    """These are part of the file that was read, so they don't draw on recall's allowance."""
    loaded = Loaded(notes).lines
    news = [item for item in news if not hashes_of([item]) <= loaded.get(item.path, set())]
    if not news:
        return []
    title = f"{OPENING} these are part of {file} too, and wait in {BRANCH_NOTES}/:"
    return [tell_news(notes, title, news)]


def recall_changes(call: Call) -> Result:
    """Tells a session of the lines that it has loaded, and that others have since replaced."""
    loaded, memory, said = Loaded(call.notes), _open(call), []
    paths = loaded.changed()
    changes = {path: change_in(memory, loaded, path) for path in paths if memory}
    loaded.catch_up(paths)
    for path, (ended, moved, is_rewritten, new) in changes.items():
        if moved:
            loaded.add(OLDER_LESSONS, moved)
        opening = f"{OPENING} {path} has changed since it was loaded."
        if len(ended) + is_rewritten * len(new) > _MOST_CHANGES or (is_rewritten and not new):
            said.append(f"{opening} Some of it may no longer hold, so read it again before use.")
            continue
        said += (f"{opening} {shorten(warning(masked(old)), 600)}" for old in ended)
        if is_rewritten:
            said += (f"{opening} Line {item.line} is now: {gist(item, _WIDTH)[0]}" for item in new)
    if not said:
        return Result("")
    return Result("\n".join(said), shown="Memory was changed elsewhere, and Claude has been told.")


def _open(call: Call) -> Memory | None:
    """The project, unless it has no memory or wants no recall."""
    memory = _open_any(call)
    if memory.layout_files and memory.config.recall:
        return memory
    return None


def _open_any(call: Call) -> Memory:
    """Also notes where recall has to look, so that most reads needn't open the project."""
    tree = Tree(call.root)
    tree.pass_over(DIARY)
    tree.pass_over(ARCHIVE, but="retired")
    memory = Memory(tree, base=None)
    if not memory.layout_files:
        return memory
    if not memory.config.recall:
        waiting = _places(memory, (note.path for note in memory.branch_notes()))
        note_sources(call.notes.sources, waiting, _places(memory, [CONFIG, BRANCH_NOTES]))
        return memory
    sources = _places(memory, memory.cached(source_paths))
    note_sources(call.notes.sources, sources, _places(memory, _watched(memory)))
    return memory


def _places(memory: Memory, paths: Iterable[str]) -> list[str]:
    """Full paths. The latest text of a private file may be in any of several places."""
    private, places = memory.private, set()
    for path in paths:
        places.add(memory.tree.on_disk(path))
        if memory.is_private(path):
            places.update(t.on_disk(path) for t in (private.waiting, private.home or private.saved))
    return sorted(places)


def _watched(memory: Memory) -> set[str]:
    """What says which files are memory, and the folders that hold live memory or lie above it."""
    paths = {
        "",
        CONFIG,
        "memory",
        SESSIONS,
        *(d.path for d in memory.documents(FileKind.INSTRUCTIONS)),
    }
    paths.update(f"memory/{name}" for name in memory.tree.listing("memory"))
    live = (path for path, kind in memory.kinds.items() if kind not in HISTORY)
    for folder in set(map(posixpath.dirname, live)):
        while folder:
            paths.add(folder)
            folder = posixpath.dirname(folder)
    return paths - {DIARY}


def _line(path: str, number: int, day: date | None, text: str) -> str:
    return f"{OPENING} {path}:{number} ({day or 'undated'}) {text}"


def _thread_line(thread: Thread) -> _Line:
    text = f"Open thread {thread.id} may be this task: {thread.title}"
    if due := thread.cell("due"):
        text += f", due {due}"
    if action := thread.cell("next action"):
        text += f". Next: {action}"
    line = _line(thread.path, thread.line, thread.opened, shorten(text, 200))
    return _Line({thread.id or thread.title}, line, f"{thread.id} {thread.title}")


def _item_line(item: Item) -> _Line:
    text, is_whole = gist(item, _WIDTH)
    if not is_whole:
        text += f" (the rest is there, to line {item.lines[-1]})"
    line = _line(item.path, item.line, item.day, text)
    name = masked(item).title.replace("**", "").removeprefix(f"{item.day} | ")
    return _Line(statement_keys(item.in_one_line), line, name, item)


def _tell(notes: SessionNotes, lines: Iterable[_Line]) -> Result:
    """The first few lines that are new to the session and that there is room for."""
    note = notes.recalled
    records = [record.split() for record in note.read() if record.strip()]
    given = {key for _, *keys in records for key in keys}
    spent = sum(int(length) for length, *_ in records if length.isdecimal())
    room, told = min(AT_A_TIME, BETWEEN_COMPACTIONS - spent), []
    for line in lines:
        keys, length = set(map(short_hash, line.keys)), len(line.text) + 1
        if keys <= given or length > room:
            continue
        note.add(" ".join([str(length), *keys]))
        given, room = given | keys, room - length
        told.append(line)
        if line.item:
            Loaded(notes).add(line.item.path, hashes_of([line.item]))
        if len(told) == _MOST_LINES:
            break
    names = "; ".join(shorten(line.name, 50) for line in told)
    return Result("\n".join(line.text for line in told), shown=names and f"Recalled: {names}")
