"""Threads that a merge dropped because the other branch had given their ID to a thread of its own.

The ID is still there afterwards, so comparing two versions would take this for a new title.
"""

import os
from collections.abc import Iterator
from itertools import permutations

from pmm.analysis.baseline import LAST_SAVE
from pmm.formats.layout import FileKind
from pmm.formats.threads import Thread, read_threads
from pmm.project.items import Item
from pmm.project.project import Project, documents_at
from pmm.system.git import Git


def dropped_threads(project: Project) -> Iterator[tuple[Item, Thread]]:
    """Each with the thread that took its place, in the merges since the base or the one begun."""
    for merge, first, second in _merges(project):
        ancestor = project.git.text("merge-base", first, second)
        shared = _threads_at(project, ancestor) if ancestor else {}
        one, two = _threads_at(project, first), _threads_at(project, second)
        merged = _threads_at(project, merge)
        titles = {thread.title for _, thread in merged.values()}
        for number in sorted((one.keys() & two.keys() & merged.keys()) - shared.keys()):
            for (item, dropped), (_, kept) in permutations([one[number], two[number]]):
                if dropped.title not in titles and merged[number][1].title == kept.title:
                    yield item, kept


def _merges(project: Project) -> Iterator[tuple[str | None, str, str]]:
    """Each merge and its two parents. None stands for one that isn't committed yet."""
    git = project.git
    is_watched = project.config.present and FileKind.THREADS in project.core
    if not git.top or not is_watched or project.base in (None, LAST_SAVE):
        return
    if _is_merging(git):
        yield None, "HEAD", "MERGE_HEAD"
    if project.base == "HEAD":
        return
    # Without --full-history, git skips a merge that took the file from one side: the very case.
    search = ("--merges", "--full-history", f"{project.base}..HEAD")
    for merge in git.text("rev-list", *search, "--", project.core[FileKind.THREADS]).split():
        yield merge, f"{merge}^1", f"{merge}^2"


def _is_merging(git: Git) -> bool:
    folder = f"{git.top}/.git"
    if os.path.isdir(folder):  # every run of `lint` asks, so spare it a call of git
        return os.path.exists(f"{folder}/MERGE_HEAD")
    return bool(git.commit("MERGE_HEAD"))


def _threads_at(project: Project, commit: str | None) -> dict[int, tuple[Item, Thread]]:
    path = project.core[FileKind.THREADS]
    document = (
        documents_at(project.git, commit, [path]).get(path) if commit else project.document(path)
    )
    if not document:
        return {}
    file, threads = project.as_file(document), read_threads(document)
    return {t.number: (file.item_at(t.line), t) for t in threads if t.number is not None}
