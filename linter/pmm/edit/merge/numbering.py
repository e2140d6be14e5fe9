"""Works out which rows on the three sides are one thread, and decides its final ID."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import count, islice
from typing import NamedTuple

from pmm.edit.merge.inputs import Inputs, Records
from pmm.edit.merge.paused import PausedMerge
from pmm.edit.merge.sides import Files, Sides
from pmm.errors import RefusedError
from pmm.memory.formats.archive import read_rewordings
from pmm.memory.formats.ids import find_mentions, thread_id, without_numbers
from pmm.memory.formats.layout import ARCHIVE, FileKind
from pmm.memory.formats.names import usual_kind
from pmm.memory.formats.threads import Thread, read_threads
from pmm.memory.memory import documents_at
from pmm.system.git import Git
from pmm.text.compare import words_of

# One thread's row on each side that has it.
Versions = Sides[Thread | None]
# What a row is known by. Two rows that share a key are one thread.
Keys = Callable[[Thread], list[Hashable]]
Pairs = list[tuple[Thread, Thread]]

# Namesakes of one day are told apart by what else they share: everything, their ID, or nothing.
_DETAILS: list[Callable[[Thread], Hashable]] = [
    lambda thread: words_of(without_numbers(" ".join(thread.cells.values()))),
    lambda thread: thread.number,
    lambda thread: None,
]

# From a side's number to the final one, where they differ.
Renumbering = dict[int, int]


def threads_in(files: Files, live: str) -> list[Thread]:
    """The rows of the `live` file and of the archive."""
    paths = (
        path
        for path in sorted(files)
        if path == live or (path.startswith(ARCHIVE) and usual_kind(path) is FileKind.OLD_THREADS)
    )
    return [thread for path in paths for thread in files[path].cached(read_threads)]


def identity(thread: Thread, title: str | None = None) -> Hashable:
    """A thread's title and the day it was opened, which a renumbering leaves as they are."""
    return without_numbers(title or thread.title).casefold().strip(), thread.opened


def match_threads(files: Sides[Files], live: str, shared_history: list[Thread]) -> list[Versions]:
    """`shared_history` holds the threads that both sides are known to descend from."""
    keys = files.map(_identities)
    base, ours, theirs = files.map(lambda side: threads_in(side, live))
    groups = {id(thread): Versions(thread, None, None) for thread in base}

    unmatched = list(base)
    pairs = _take_namesakes(unmatched, ours, keys.base, keys.ours)
    # In a rebase, the base may hold a thread that we never had, under the ID of one of ours.
    shared = {(thread.number, thread.opened) for thread in shared_history}
    inherited = [thread for thread in unmatched if (thread.number, thread.opened) in shared]
    for old, new in pairs + _take_pairs(inherited, ours, _places, _places):
        groups[id(old)].ours = new

    unmatched = list(base)
    pairs = _take_namesakes(unmatched, theirs, keys.base, keys.theirs)
    for old, new in pairs + _take_pairs(unmatched, theirs, _places, _places):
        groups[id(old)].theirs = new

    pairs = _take_namesakes(ours, theirs, keys.ours, keys.theirs)
    added = [Versions(None, mine, other) for mine, other in pairs]
    added += (Versions(None, thread, None) for thread in ours)
    added += (Versions(None, None, thread) for thread in theirs)

    # Git may have replayed a commit cleanly onto a taken ID. Listed last, its thread will move.
    established = set(map(identity, shared_history))

    def was_replayed(group: Versions) -> bool:
        return bool(group.base and identity(group.base) not in established)

    return sorted([*groups.values(), *added], key=was_replayed)


def _identities(files: Files) -> Keys:
    """A thread is also known by the titles that `thread edit` took from it."""
    former: dict[int | None, list[str]] = {}
    archived_notes = (d for path, d in files.items() if usual_kind(path) is FileKind.OLD_WORDING)
    for document in archived_notes:
        for note in read_rewordings(document):
            if note.column == "thread":
                former.setdefault(note.number, []).append(note.text)

    def keys(thread: Thread) -> list[Hashable]:
        return [identity(thread, title) for title in [thread.title, *former.get(thread.number, ())]]

    return keys


def _places(thread: Thread) -> list[Hashable]:
    """A row that was retitled or redated by hand keeps its ID."""
    return [(thread.number, thread.opened), (thread.number, thread.title)]


def _take_namesakes(
    left: list[Thread], right: list[Thread], left_keys: Keys, right_keys: Keys
) -> Pairs:
    """Like `_take_pairs`, but rows that share more than their key find each other first."""

    def with_detail(keys: Keys, detail: Callable[[Thread], Hashable]) -> Keys:
        return lambda thread: [(key, detail(thread)) for key in keys(thread)]

    pairs = []
    for detail in _DETAILS:
        both = with_detail(left_keys, detail), with_detail(right_keys, detail)
        pairs += _take_pairs(left, right, *both)
    return pairs


def _take_pairs(
    left: list[Thread], right: list[Thread], left_keys: Keys, right_keys: Keys
) -> Pairs:
    """Pairs rows that share a key, and takes them off both lists."""
    by_key: dict[Hashable, list[Thread]] = {}
    for thread in right:
        for key in right_keys(thread):
            by_key.setdefault(key, []).append(thread)
    pairs, unpaired = [], []
    taken: set[int] = set()
    for thread in left:
        found = (other for key in left_keys(thread) for other in by_key.get(key, ()))
        if other := next((other for other in found if id(other) not in taken), None):
            taken.add(id(other))
            pairs.append((thread, other))
        else:
            unpaired.append(thread)
    left[:] = unpaired
    right[:] = [thread for thread in right if id(thread) not in taken]
    return pairs


class Numbering(NamedTuple):
    groups: list[Versions]
    final: list[int | None]  # by group
    changes: Sides[Renumbering]

    def moved(self) -> Iterator[tuple[Thread, int]]:
        """Each row that gets a new number, with that number."""
        for group, number in zip(self.groups, self.final, strict=True):
            for thread in (group.ours, group.theirs):
                if thread and number and thread.number != number:
                    yield thread, number


def number_threads(paused: PausedMerge, inputs: Inputs) -> Numbering:
    threads = inputs.records.get(FileKind.OLD_THREADS)
    if not threads:
        return Numbering([], [], Sides({}, {}, {}))
    groups = _thread_groups(paused, inputs.files, threads)
    final = final_numbers(groups, _theirs_is_published(paused, groups, threads))
    changes = Sides(
        _renumbering([group.base for group in groups], final),
        _renumbering([group.ours for group in groups], final),
        _renumbering([group.theirs for group in groups], final),
    )
    _refuse_if_mentioned_later(paused, changes.theirs)
    return Numbering(groups, final, changes)


def _thread_groups(paused: PausedMerge, files: Sides[Files], threads: Records) -> list[Versions]:
    ancestor = paused.git.text("merge-base", "HEAD", paused.commits.theirs) or "HEAD"
    shared = threads_in(documents_at(paused.git, ancestor, threads.paths), threads.live)
    added = {line for document in files.theirs.values() for line in document.lines}
    added.difference_update(*(document.lines for document in files.base.values()))
    touched = {mention.number for mention in find_mentions("\n".join(added))}
    # A thread that we lack and they left alone belongs to a commit that isn't being applied.
    return [
        group
        for group in match_threads(files, threads.live, shared)
        if group.ours or (group.theirs and (not group.base or group.theirs.number in touched))
    ]


def _theirs_is_published(paused: PausedMerge, groups: list[Versions], threads: Records) -> bool:
    """Whether it is the incoming side's IDs that other people already know."""
    ours = {(g.ours.number, identity(g.ours)) for g in groups if g.ours}
    theirs = {(g.theirs.number, identity(g.theirs)) for g in groups if g.theirs}
    contested = {number for number, _ in ours - theirs} & {number for number, _ in theirs - ours}
    if not contested or paused.is_rebase:
        return False
    for commit in _shared_branches(paused.git):
        rows = threads_in(documents_at(paused.git, commit, threads.paths), threads.live)
        there = {(row.number, identity(row)) for row in rows if row.number in contested}
        if len(there & ours) != len(there & theirs):
            return len(there & theirs) > len(there & ours)
    return False


def _shared_branches(git: Git) -> Iterator[str]:
    """Their commits, the most widely shared first."""
    local = ["main", "master", git.text("config", "init.defaultBranch") or "trunk"]
    current = git.text("branch", "--show-current")
    remote = ["origin/HEAD", *(f"origin/{name}" for name in local)]
    names = [*remote, *(name for name in local if name != current), "@{upstream}", *local]
    return filter(None, map(git.commit, names))


def final_numbers(groups: list[Versions], theirs_keeps: bool) -> list[int | None]:
    """One side keeps its IDs. The other's new threads keep theirs where they can, without a gap."""
    final: list[int | None] = []
    taken: set[int] = set()
    wishes: dict[int, int] = {}
    for index, group in enumerate(groups):
        if theirs_keeps:
            kept = group.theirs
        else:
            kept = group.ours
        thread = kept or group.ours or group.theirs
        number = thread.number if thread else None
        final.append(number)
        if number is not None and kept and number not in taken:
            taken.add(number)
        elif number is not None:
            wishes[index] = number
    start = min([max(taken, default=0) + 1, *wishes.values()])
    free = list(islice((n for n in count(start) if n not in taken), len(wishes)))
    asked = Counter(wishes.values())
    granted = {number for number in free if asked[number] == 1}
    rest = (number for number in free if number not in granted)
    for index in sorted(wishes, key=wishes.__getitem__):
        if wishes[index] in granted:
            final[index] = wishes[index]
        else:
            final[index] = next(rest)
    return final


def _renumbering(rows: list[Thread | None], final: list[int | None]) -> Renumbering:
    """Where two of a side's rows share a number, its mentions go with the first."""
    numbers: Renumbering = {}
    for row, number in zip(rows, final, strict=True):
        if row and row.number and number:
            numbers.setdefault(row.number, number)
    return {old: new for old, new in numbers.items() if old != new}


def _refuse_if_mentioned_later(paused: PausedMerge, renumbering: Renumbering) -> None:
    if not renumbering:
        return
    for mention in find_mentions("\n".join(paused.lines_to_come())):
        if mention.number in renumbering:
            command = "cherry-pick"
            if paused.is_rebase:
                command = "rebase"
            raise RefusedError(
                f"{thread_id(mention.number)} needs a new ID, but a commit still to be replayed "
                f"mentions it. Nothing was changed: run `git {command} --abort`, and merge instead"
            )
