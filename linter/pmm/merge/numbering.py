"""Decides every thread's final ID, before anything is merged."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from pmm.errors import RefusedError
from pmm.formats.ids import find_mentions, thread_id
from pmm.formats.layout import FileKind
from pmm.formats.threads import Thread
from pmm.merge.identity import Versions, identity, match_threads, threads_in
from pmm.merge.inputs import Inputs, Records
from pmm.merge.paused import PausedMerge
from pmm.merge.sides import Files, Sides
from pmm.project.project import documents_at
from pmm.system.git import Git

# From a side's number to the final one, where they differ.
Renumbering = dict[int, int]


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
            command = "rebase" if paused.is_rebase else "cherry-pick"
            raise RefusedError(
                f"{thread_id(mention.number)} needs a new ID, but a commit still to be replayed "
                f"mentions it. Nothing was changed: run `git {command} --abort`, and merge instead"
            )
