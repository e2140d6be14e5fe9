"""What git's history says became of the files that are gone."""

import os
import posixpath
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pmm.system.git import Git

_LOG = ("log", "-z", "--relative", "--format=%H")


class Change(NamedTuple):
    """One line of git's raw diff format."""

    commit: str
    status: str  # A for added, D for deleted, R for renamed
    content: str  # the hash of what the file held before, or holds if it is new
    path: str
    new_path: str


def removed_paths(git: Git, commits: str) -> dict[str, str]:
    """Each file that `commits` deleted or moved, and its folders, with the last commit to do so."""
    latest: dict[str, Change] = {}
    # A first commit removes nothing, and may list thousands of files.
    options = ("--min-parents=1", "--no-renames", "--diff-filter=AD", "--end-of-options")
    for change in _changes(git, *options, commits):
        latest.setdefault(change.path, change)
    removed: dict[str, str] = {}
    for path, change in latest.items():
        while change.status == "D" and path and path not in removed:
            removed[path] = change.commit
            path = posixpath.dirname(path)
    return removed


def new_places(git: Git, removed: dict[str, str]) -> dict[str, str]:
    """Where each of these files and folders went, for those that their commit clearly renamed."""
    if not removed:
        return {}
    by_commit: dict[str, list[Change]] = {}
    options = ("--no-walk", "--stdin", "--find-renames", "--diff-filter=ADR")
    for change in _changes(git, *options, stdin="\n".join(set(removed.values())) + "\n"):
        by_commit.setdefault(change.commit, []).append(change)
    renames = {commit: _clear_renames(changes) for commit, changes in by_commit.items()}
    places = {path: _new_place(path, renames.get(commit, {})) for path, commit in removed.items()}
    return {path: place for path, place in places.items() if place}


def _clear_renames(changes: Collection[Change]) -> dict[str, str]:
    """From old path to new. Git pairs identical files at random, so those are left out."""
    copies = Counter(change.content for change in changes)
    renames = {c.path: c.new_path for c in changes if c.status == "R" and copies[c.content] == 1}
    deleted = {c.path: "" for c in changes if c.status == "D" and copies[c.content] == 1}
    return renames | deleted


def _new_place(path: str, renames: dict[str, str]) -> str:
    """A folder has moved if all its files went to one folder, under the names that they had."""
    if path in renames:
        return renames[path]
    folders = set()
    for old, new in renames.items():
        if old.startswith(f"{path}/"):
            inside = old.removeprefix(path)
            folders.add(new.removesuffix(inside) if new.endswith(inside) else "")
    if len(folders) != 1:
        return ""
    return folders.pop()


def _changes(git: Git, *options: str, stdin: str = "") -> Iterator[Change]:
    """Newest first."""
    output = git.run(*_LOG, "--raw", "--no-abbrev", *options, "--", stdin=stdin) or b""
    fields = iter(os.fsdecode(output).split("\0"))
    commit = ""
    for field in fields:
        if not field.startswith((":", "\n:")):
            commit = field
            continue
        _, _, before, after, status = field.split()
        path = next(fields)
        new_path = next(fields) if status[0] == "R" else ""
        yield Change(commit, status[0], after if status == "A" else before, path, new_path)
