"""Compares memory with its earlier version, and finds the items that are now nowhere.

An item survives if its name does, or its body. A merge may also drop a thread whose ID the other
branch has given to one of its own, which two versions alone would show as a new title.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

from pmm.memory.baseline import LAST_SAVE, base_commit, rewritten_files
from pmm.memory.formats.archive import age_order, read_rewordings
from pmm.memory.formats.branch_notes import may_be_a_note
from pmm.memory.formats.ids import without_numbers
from pmm.memory.formats.layout import ARCHIVED, OLDER_LESSONS, FileKind
from pmm.memory.formats.reading import heading_text, statement
from pmm.memory.formats.threads import Thread, read_threads
from pmm.memory.history import archived_documents
from pmm.memory.items import RECORDS, File, Item, ItemKind, contents_of
from pmm.memory.memory import Memory, documents_at
from pmm.memory.series import all_threads
from pmm.system.git import Git
from pmm.system.reverts import speaks_of_a_revert, undone_commits
from pmm.text.blocks import BlockKind, sentences, without_bullet
from pmm.text.compare import words_of
from pmm.text.document import Document
from pmm.text.erasure import REMOVED
from pmm.wording import shorten

_ENTRIES = (ItemKind.THREAD, ItemKind.SESSION, ItemKind.DECISION)

Cleaner = Callable[[str], str]


def dropped_threads(memory: Memory) -> Iterator[tuple[Item, Thread]]:
    """Each with the thread that took its place, in the merges since the base or the one begun."""
    for merge, first, second in _merges(memory):
        ancestor = memory.git.text("merge-base", first, second)
        shared = {}
        if ancestor:
            shared = _threads_at(memory, ancestor)
        one, two = _threads_at(memory, first), _threads_at(memory, second)
        merged = _threads_at(memory, merge)
        titles = {thread.title for _, thread in merged.values()}
        for number in sorted((one.keys() & two.keys() & merged.keys()) - shared.keys()):
            for (item, dropped), (_, kept) in permutations([one[number], two[number]]):
                if dropped.title not in titles and merged[number][1].title == kept.title:
                    yield item, kept


def _merges(memory: Memory) -> Iterator[tuple[str | None, str, str]]:
    """Each merge and its two parents. None stands for one that isn't committed yet."""
    git = memory.git
    is_watched = memory.config.present and FileKind.THREADS in memory.layout_files
    if not git.top or not is_watched or memory.base in (None, LAST_SAVE):
        return
    if _is_merging(git):
        yield None, "HEAD", "MERGE_HEAD"
    if memory.base == "HEAD":
        return
    # Without --full-history, git skips a merge that took the file from one side: the very case.
    search = ("--merges", "--full-history", f"{memory.base}..HEAD")
    for merge in git.text("rev-list", *search, "--", memory.layout_files[FileKind.THREADS]).split():
        yield merge, f"{merge}^1", f"{merge}^2"


def _is_merging(git: Git) -> bool:
    folder = f"{git.top}/.git"
    if os.path.isdir(folder):  # every run of `lint` asks, so spare it a call of git
        return os.path.exists(f"{folder}/MERGE_HEAD")
    return bool(git.commit("MERGE_HEAD"))


def _threads_at(memory: Memory, commit: str | None) -> dict[int, tuple[Item, Thread]]:
    path = memory.layout_files[FileKind.THREADS]
    if commit:
        document = documents_at(memory.git, commit, [path]).get(path)
    else:
        document = memory.document(path)
    if not document:
        return {}
    file, threads = memory.as_file(document), read_threads(document)
    return {t.number: (file.item_at(t.line), t) for t in threads if t.number is not None}


def lost_entries(memory: Memory) -> list[Item]:
    """The threads, log entries and decisions that are gone, each in its earlier file."""
    missing = _missing(memory, _ENTRIES)
    taken_back = reverted(memory, missing)
    if taken_back and not speaks_of_a_revert(memory.git, base_commit(memory)):
        taken_back = set()  # deleting all that a commit added may as well be a slip
    lost = [item for item in missing if item not in taken_back]
    for dropped, kept in dropped_threads(memory):
        assert dropped.thread
        is_new = all(_content(dropped) != _content(other) for other in lost)
        title = cleaner(memory)(dropped.thread.title)
        if is_new and not _has_title(memory, title) and not _alike(dropped.thread, kept):
            lost.append(dropped)
    return lost


def missing_lessons(memory: Memory) -> list[Item]:
    """The lessons whose words are nowhere now. They may yet have been reworded."""
    return _missing(memory, [ItemKind.LESSON])


def can_lose(memory: Memory, path: str) -> ItemKind | None:
    """The kind of item whose loss from this file is noticed. The file may be gone."""
    kind, holds = memory.kind_of(path), memory.contents_of(path)
    if may_be_a_note(path):  # and decisions too
        return ItemKind.LESSON
    if holds is ItemKind.LESSON:
        if kind in ARCHIVED:
            return None
        return holds
    if holds is ItemKind.DECISION:
        is_a_list = kind is FileKind.DECISIONS or path.lower().endswith("decisions.md")
        if not is_a_list:
            return None
        return holds
    if holds not in _ENTRIES:
        return None
    return holds


def cleaner(memory: Memory) -> Cleaner:
    """Takes secrets, and what has been erased since, out of an earlier version's text."""
    from pmm.memory.erased import cleaned

    return partial(cleaned, memory)


def cleaned_thread(thread: Thread, clean: Cleaner) -> Thread:
    cells = {column: clean(text) for column, text in thread.cells.items()}
    return thread.changed(cells | {"id": thread.id})


def name_of(memory: Memory, lost: Item) -> str:
    name, body = _name_and_body(lost)
    said = shorten(" ".join(cleaner(memory)(body if lost.thread else name).split()), 160)
    if lost.thread:
        return f"the thread {name} ({said})"
    return f"the {lost.kind.value} '{said}'"


def _name_and_body(item: Item) -> tuple[str, str]:
    if item.thread:
        return item.thread.id, item.thread.title
    if item.kind is ItemKind.LESSON:
        return item.text, ""
    first, _, rest = item.written.partition("\n")
    return heading_text(without_bullet(first)), rest.strip()


def _content(item: Item) -> tuple[ItemKind, str, str]:
    return item.kind, *_name_and_body(item)


def _outline(item: Item) -> tuple[str, str]:
    """What shows at a glance that an item is still there. A thread's ID alone doesn't."""
    name, body = _name_and_body(item)
    return name, body if item.thread else ""


def watched_items(memory: Memory, document: Document) -> list[Item]:
    pieces = memory.as_file(document).pieces
    return [item for piece in pieces for item in _watched_in(piece, can_lose(memory, piece.home))]


def _watched_in(file: File, kind: ItemKind | None) -> list[Item]:
    if kind is ItemKind.LESSON and may_be_a_note(file.home):  # it is for no other file
        return []
    if kind is ItemKind.LESSON:
        return list(file.statements())
    if kind is ItemKind.THREAD:  # only a row can be put back
        return [item for item in file.items if item.thread and item.form is BlockKind.ROW]
    return [item for item in file.items if item.kind is kind]


def _missing(memory: Memory, wanted: Sequence[ItemKind]) -> list[Item]:
    gone: list[Item] = []
    for path, then in memory.cached(rewritten_files).items():
        if can_lose(memory, path) in wanted or may_be_a_note(path):
            now = memory.document(path) or Document(path, "")
            in_place = set(map(_outline, watched_items(memory, now)))
            gone += (item for item in watched_items(memory, then) if _outline(item) not in in_place)
    # Cleaning asks git, so it waits until an item is nowhere as it was.
    gone = [item for item in gone if (item.kind is ItemKind.LESSON) == (ItemKind.LESSON in wanted)]
    suspects = [item for item in gone if not _survives(memory, item, str)]
    return [item for item in suspects if not _survives(memory, item, cleaner(memory))]


def _survives(memory: Memory, item: Item, clean: Cleaner) -> bool:
    if item.thread:
        return _thread_survives(memory, cleaned_thread(item.thread, clean))
    name, body = map(clean, _name_and_body(item))
    parts = list(filter(None, map(_words, (name, body))))
    places = memory.cached(_logs if item.kind is ItemKind.SESSION else places_for_knowledge)
    for document in filter(None, map(memory.document, places)):
        if any(_holds(document, words) for words in parts):
            return True
    if item.kind is ItemKind.LESSON:
        return _survives_in_pieces(memory, item, clean)
    return item.kind is ItemKind.DECISION and not body and _was_reworded(memory, item.path, name)


def _survives_in_pieces(memory: Memory, lesson: Item, clean: Cleaner) -> bool:
    """One of its sentences or parts may have been retired, and the others stayed."""
    lines = [statement(line) for line in clean(lesson.written).split("\n")]
    pieces = [_words(line[s.start : s.stop]) for line in lines for s in sentences(line)]
    pieces = list(filter(None, pieces))
    if len(pieces) < 2:
        return False
    documents = list(filter(None, map(memory.document, memory.cached(places_for_knowledge))))
    return all(any(_holds(document, words) for document in documents) for words in pieces)


def _words(text: str) -> str:
    return words_of(without_numbers(text))


def _thread_survives(memory: Memory, thread: Thread) -> bool:
    """Its title is there, or its ID is, on a row that can be the same thread under a new title."""
    if _has_title(memory, thread.title):
        return True
    for now in memory.cached(all_threads):
        on_two_days = now.opened and thread.opened and now.opened != thread.opened
        if now.id == thread.id and (not on_two_days or _alike(thread, now)):
            return True
    return False


def _alike(one: Thread, other: Thread) -> bool:
    """Whether one title only adds to the other or is erased, or the rows share their context."""
    shorter, longer = sorted((set(_words(t.title).split()) for t in (one, other)), key=len)
    context = one.cell("context")
    same_context = bool(context) and context == other.cell("context")
    return shorter <= longer or REMOVED in other.title or same_context


def _has_title(memory: Memory, title: str) -> bool:
    return bool(title) and _words(title) in memory.cached(_thread_titles)


def _thread_titles(memory: Memory) -> set[str]:
    """Every thread's title, and those that `thread edit` has replaced."""
    titles = [thread.title for thread in memory.cached(all_threads)]
    for notes in archived_documents(memory, FileKind.OLD_WORDING):
        titles += (note.text for note in read_rewordings(notes) if note.column == "thread")
    return set(map(_words, titles))


def _logs(memory: Memory) -> list[str]:
    """The newest first, since an entry that has just left the window is there."""
    logs = (FileKind.LOG, FileKind.OLD_LOG)
    return sorted(memory.paths(*logs), key=age_order)[::-1]


def places_for_knowledge(memory: Memory) -> list[str]:
    """Everywhere that a lesson or a decision may move to, the likeliest first.

    The log, the threads and the handoff only mention them, and the diary isn't shared.
    """
    only_mention = (*RECORDS, ItemKind.THREAD)
    paths = [p for p, kind in memory.kinds.items() if contents_of(p, kind) not in only_mention]
    return sorted(paths, key=lambda path: (path == OLDER_LESSONS, age_order(path)), reverse=True)


def _holds(document: Document, words: str) -> bool:
    # One word is found far faster than all of a file's words are listed.
    if max(words.split(), key=len) not in document.cached(_in_lower_case):
        return False
    return f" {words} " in document.cached(_all_words)


def _in_lower_case(document: Document) -> str:
    return document.text.casefold()


def _all_words(document: Document) -> str:
    return f" {_words(document.text)} "


def _was_reworded(memory: Memory, path: str, name: str) -> bool:
    """A one-line decision has no body to vouch for it, so a new line much like it must do."""
    from difflib import get_close_matches

    versions = memory.cached(rewritten_files)[path], memory.document(path) or Document(path, "")
    old, new = ({_name_and_body(item)[0] for item in watched_items(memory, v)} for v in versions)
    return bool(get_close_matches(name, new - old, 1, 0.7))


def reverted(memory: Memory, lost: Sequence[Item]) -> set[Item]:
    """Those that were added by a commit which has since been reverted."""
    if not lost or memory.base == LAST_SAVE:
        return set()
    paths = sorted({item.path for item in lost})

    def contents_at(commit: str) -> set[tuple[ItemKind, str, str]]:
        documents = documents_at(memory.git, commit, paths).values()
        return {_content(item) for each in documents for item in watched_items(memory, each)}

    lines = [(item.path, item.line) for item in lost]
    found = set()
    for commit in [*undone_commits(memory.git, base_commit(memory), lines), "REVERT_HEAD"]:
        found |= contents_at(commit) - contents_at(f"{commit}^")
    return {item for item in lost if _content(item) in found}
