"""Threads that a merge dropped because the other branch had given their ID to a thread of its own.

The ID is still there afterwards, so comparing two versions would take this for a new title.
"""

import os
from collections.abc import Iterator

from pmm.analysis.baseline import LAST_SAVE
from pmm.formats.layout import Role
from pmm.formats.threads import Thread, read_threads
from pmm.project.committed import documents_at
from pmm.project.project import Project
from pmm.system.git import Git


def dropped_threads(project: Project) -> Iterator[tuple[Thread, Thread]]:
    """Each with the thread that took its place, in the merges since the base or the one begun."""
    for merge, first, second in _merges(project):
        ancestor = project.git.text("merge-base", first, second)
        shared = _threads_at(project, ancestor) if ancestor else {}
        one, two = _threads_at(project, first), _threads_at(project, second)
        merged = _threads_at(project, merge)
        titles = {thread.title for thread in merged.values()}
        for number in sorted((one.keys() & two.keys() & merged.keys()) - shared.keys()):
            for dropped, kept in ((one[number], two[number]), (two[number], one[number])):
                if dropped.title not in titles and merged[number].title == kept.title:
                    yield dropped, kept


def _merges(project: Project) -> Iterator[tuple[str | None, str, str]]:
    """Each merge and its two parents. None stands for one that isn't committed yet."""
    git = project.git
    is_watched = project.config.present and Role.THREADS in project.core
    if not git.top or not is_watched or project.base in (None, LAST_SAVE):
        return
    if _is_merging(git):
        yield None, "HEAD", "MERGE_HEAD"
    if project.base == "HEAD":
        return
    # Without --full-history, git skips a merge that took the file from one side: the very case.
    search = ("--merges", "--full-history", f"{project.base}..HEAD")
    for merge in git.text("rev-list", *search, "--", project.core[Role.THREADS]).split():
        yield merge, f"{merge}^1", f"{merge}^2"


def _is_merging(git: Git) -> bool:
    folder = f"{git.top}/.git"
    if os.path.isdir(folder):  # every run of `lint` asks, so spare it a call of git
        return os.path.exists(f"{folder}/MERGE_HEAD")
    return bool(git.commit("MERGE_HEAD"))


def _threads_at(project: Project, commit: str | None) -> dict[int, Thread]:
    path = project.core[Role.THREADS]
    document = (
        documents_at(project.git, commit, [path]).get(path) if commit else project.document(path)
    )
    threads = read_threads(document) if document else []
    return {thread.number: thread for thread in threads if thread.number is not None}
