"""Works out which rows on the three sides are the same thread."""

from collections.abc import Callable, Hashable

from pmm.formats.archive import read_rewordings
from pmm.formats.ids import without_numbers
from pmm.formats.layout import ARCHIVE, FileKind
from pmm.formats.names import usual_kind
from pmm.formats.threads import Thread, read_threads
from pmm.markdown.compare import words_of
from pmm.merge.sides import Files, Sides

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


def threads_in(files: Files, live: str) -> list[Thread]:
    """The rows of the `live` file and of the archive."""
    paths = (
        path
        for path in sorted(files)
        if path == live or (path.startswith(ARCHIVE) and usual_kind(path) is FileKind.OLD_THREADS)
    )
    return [thread for path in paths for thread in files[path].read_as(read_threads)]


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
