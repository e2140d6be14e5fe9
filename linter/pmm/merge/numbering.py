"""Gives every thread its final ID, and rewrites each side's mentions to match."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice

from pmm.formats.ids import find_mentions, thread_id
from pmm.formats.threads import Thread
from pmm.markdown.document import Document
from pmm.merge.identity import Versions, identity, threads_in
from pmm.merge.stop import Files, Sides, Stop
from pmm.project.committed import documents_at

# From a side's number to the final one, where they differ.
Renumbering = dict[int, int]


def theirs_is_published(stop: Stop, groups: list[Versions], paths: list[str], live: str) -> bool:
    """Whether it is the incoming side's IDs that other people already know."""
    ours = {(g.ours.number, identity(g.ours)) for g in groups if g.ours}
    theirs = {(g.theirs.number, identity(g.theirs)) for g in groups if g.theirs}
    contested = {number for number, _ in ours - theirs} & {number for number, _ in theirs - ours}
    for ref in _shared_branches(stop) if contested and not stop.is_rebase else ():
        threads = threads_in(documents_at(stop.git, ref, paths), live)
        there = {(t.number, identity(t)) for t in threads if t.number in contested}
        if len(there & ours) != len(there & theirs):
            return len(there & theirs) > len(there & ours)
    return False


def _shared_branches(stop: Stop) -> Iterator[str]:
    """The most widely shared first."""
    local = ["main", "master", stop.git.text("config", "init.defaultBranch") or "trunk"]
    current = stop.git.text("branch", "--show-current")
    remote = ["origin/HEAD", *(f"origin/{name}" for name in local)]
    names = [*remote, *(name for name in local if name != current), "@{upstream}", *local]
    return filter(None, map(stop.git.commit, names))


def final_numbers(groups: list[Versions], theirs_keeps: bool) -> list[int | None]:
    """One side keeps its IDs. The other's new threads keep theirs where they can, without a gap."""
    final: list[int | None] = []
    taken: set[int] = set()
    wishes: dict[int, int] = {}
    for index, group in enumerate(groups):
        kept = group.theirs if theirs_keeps else group.ours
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
        final[index] = wishes[index] if wishes[index] in granted else next(rest)
    return final


def renumberings(groups: list[Versions], final: list[int | None]) -> Sides[Renumbering]:
    def of(threads: list[Thread | None]) -> Renumbering:
        pairs = [(t.number, n) for t, n in zip(threads, final, strict=True) if t and t.number and n]
        return {old: new for old, new in dict(reversed(pairs)).items() if old != new}

    return Sides(
        of([g.base for g in groups]), of([g.ours for g in groups]), of([g.theirs for g in groups])
    )


def renumbered(text: str, numbers: Renumbering) -> str:
    for number, start, end in reversed(list(find_mentions(text))) if numbers else ():
        if number in numbers:
            text = text[:start] + thread_id(numbers[number]) + text[end:]
    return text


def renumbered_files(files: Sides[Files], numbers: Sides[Renumbering]) -> Sides[Files]:
    """Each side as if it had always used the final IDs. A line from the base means the base's."""
    inherited = {line for document in files.base.values() for line in document.lines}

    def rewrite(document: Document, own: Renumbering) -> Document:
        if not own and not numbers.base:
            return document
        lines = document.raw.splitlines(keepends=True)
        maps = (numbers.base if line.rstrip("\r\n") in inherited else own for line in lines)
        return Document(document.path, "".join(map(renumbered, lines, maps)))

    return Sides(
        *(
            {p: rewrite(d, own) for p, d in side.items()}
            for side, own in zip(files, numbers, strict=True)
        )
    )


def renumbered_merge(merged: Document, files: Sides[Files], numbers: Sides[Renumbering]) -> str:
    """A file that git merged by itself, with each line read as the side that wrote it meant it."""
    base, ours, theirs = (
        set(side[merged.path].lines if merged.path in side else ()) for side in files
    )

    def meaning(line: str) -> Renumbering:
        if line in base:
            return numbers.base
        return numbers.theirs if line in theirs and line not in ours else numbers.ours

    lines = merged.raw.splitlines(keepends=True)
    return "".join(renumbered(line, meaning(line.strip("\ufeff\r\n"))) for line in lines)
