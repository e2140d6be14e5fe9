"""Works out which rows on the three sides are the same thread."""

from collections.abc import Callable, Hashable, Iterator

from pmm.formats.archive import Kind, archive_kind, read_rewordings
from pmm.formats.ids import without_numbers
from pmm.formats.items import gist
from pmm.formats.layout import ARCHIVE
from pmm.formats.threads import Thread, read_threads
from pmm.merge.stop import Files, Sides

Versions = Sides[Thread | None]
Keys = Callable[[Thread], list[Hashable]]


def threads_in(files: Files, live: str) -> list[Thread]:
    paths = (
        p
        for p in sorted(files)
        if p == live or (p.startswith(ARCHIVE) and archive_kind(p) is Kind.THREADS)
    )
    return [thread for path in paths for thread in files[path].read_as(read_threads)]


def identity(thread: Thread, title: str | None = None) -> Hashable:
    return without_numbers(title or thread.title).casefold().strip(), thread.opened


def _identities(files: Files) -> Keys:
    """A thread is also known by the titles that `thread edit` took from it."""
    former: dict[int | None, list[str]] = {}
    for path, document in files.items():
        notes = read_rewordings(document) if archive_kind(path) is Kind.NOTES else []
        for note in notes:
            if note.column == "thread":
                former.setdefault(note.number, []).append(note.text)
    return lambda thread: [
        identity(thread, t) for t in [thread.title, *former.get(thread.number, ())]
    ]


def _pairs(
    left: list[Thread], right: list[Thread], left_keys: Keys, right_keys: Keys
) -> Iterator[tuple[Thread, Thread]]:
    """Pairs rows that share a key, and takes them off both lists."""
    by_key: dict[Hashable, list[Thread]] = {}
    for thread in right:
        for key in right_keys(thread):
            by_key.setdefault(key, []).append(thread)
    paired: set[int] = set()
    for thread in left:
        found = (other for key in left_keys(thread) for other in by_key.get(key, ()))
        if other := next((other for other in found if id(other) not in paired), None):
            paired |= {id(thread), id(other)}
            yield thread, other
    left[:], right[:] = ([t for t in rows if id(t) not in paired] for rows in (left, right))


def _same_threads(
    left: list[Thread], right: list[Thread], left_keys: Keys, right_keys: Keys
) -> Iterator[tuple[Thread, Thread]]:
    def with_detail(keys: Keys, detail: Callable[[Thread], Hashable]) -> Keys:
        return lambda thread: [(key, detail(thread)) for key in keys(thread)]

    # Namesakes of one day are told apart by what else they share.
    details: list[Callable[[Thread], Hashable]] = [
        lambda thread: gist(without_numbers(" ".join(thread.cells.values()))),
        lambda thread: thread.number,
        lambda thread: None,
    ]
    for detail in details:
        yield from _pairs(
            left, right, with_detail(left_keys, detail), with_detail(right_keys, detail)
        )


def match_threads(files: Sides[Files], live: str, shared_history: list[Thread]) -> list[Versions]:
    """`shared_history` holds the threads that both sides are known to descend from."""
    keys = Sides(*map(_identities, files))
    base, ours, theirs = (threads_in(side, live) for side in files)
    groups = {id(thread): Versions(thread, None, None) for thread in base}
    shared = {(thread.number, thread.opened) for thread in shared_history}

    def same_place(thread: Thread) -> list[Hashable]:
        """A row that was retitled or redated by hand keeps its ID."""
        return [(thread.number, thread.opened), (thread.number, thread.title)]

    unmatched = list(base)
    for old, new in _same_threads(unmatched, ours, keys.base, keys.ours):
        groups[id(old)].ours = new
    inherited = [thread for thread in unmatched if (thread.number, thread.opened) in shared]
    for old, new in _pairs(inherited, ours, same_place, same_place):
        groups[id(old)].ours = new
    unmatched = list(base)
    for old, new in _same_threads(unmatched, theirs, keys.base, keys.theirs):
        groups[id(old)].theirs = new
    for old, new in _pairs(unmatched, theirs, same_place, same_place):
        groups[id(old)].theirs = new
    both = [Versions(None, *pair) for pair in _same_threads(ours, theirs, keys.ours, keys.theirs)]
    alone = [Versions(None, t, None) for t in ours] + [Versions(None, None, t) for t in theirs]

    # Git may have replayed a commit cleanly onto a taken ID. Listed last, its thread will move.
    def was_replayed(group: Versions) -> bool:
        return bool(group.base and identity(group.base) not in established)

    established = set(map(identity, shared_history))
    return sorted([*groups.values(), *both, *alone], key=was_replayed)
