"""Where git has stopped: the three sides, and what it has still to replay."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from pmm.markdown.document import Document
from pmm.project.committed import documents_at
from pmm.system.git import Git

Value = TypeVar("Value")
Files = dict[str, Document]

_INDEX = ":0"  # stands in for the incoming commit where git keeps no record of it
_TODO = r"(?m)^[prefsm][a-z]* (?:-[cC] )?([0-9a-f]{4,64})\b"


class Sides(Generic[Value]):
    """`ours` is what is checked out, and `theirs` is coming in."""

    def __init__(self, base: Value, ours: Value, theirs: Value) -> None:
        self.base, self.ours, self.theirs = base, ours, theirs

    def __iter__(self) -> Iterator[Value]:
        return iter((self.base, self.ours, self.theirs))


class Stop(NamedTuple):
    git: Git
    folder: str  # git's own
    unmerged: set[str]
    commits: Sides[str]

    @property
    def is_rebase(self) -> bool:
        return _is_rebasing(self.folder)

    @property
    def in_progress(self) -> bool:
        return bool(self.unmerged) or self.commits.theirs != _INDEX

    def paths_under(self, *places: str) -> set[str]:
        commits = (commit for commit in self.commits if commit != _INDEX)
        listed = {
            p
            for c in commits
            for p in self.git.paths("ls-tree", "-r", "--name-only", c, "--", *places)
        }
        return listed.union(self.git.paths("ls-files", "--", *places))

    def files(self, paths: Iterable[str]) -> Sides[Files]:
        """Each side's version: from the index's stages where git stopped, else from the commits."""
        wanted = set(paths)
        stopped, others = sorted(wanted & self.unmerged), sorted(wanted - self.unmerged)
        versions = (
            documents_at(self.git, commit, others) | documents_at(self.git, f":{stage}", stopped)
            for stage, commit in enumerate(self.commits, 1)
        )
        return Sides(*versions)

    def stashed_untracked(self) -> Files:
        """The files that `git stash -u` took along, which stay out of the index."""
        commit = f"{self.commits.theirs}^3"
        return documents_at(
            self.git, commit, self.git.paths("ls-tree", "-r", "--name-only", commit)
        )

    def patches_to_come(self) -> Iterator[str]:
        """The lines that the commits still to be replayed add or remove."""
        commits = re.findall(_TODO, _read(f"{self.folder}/rebase-merge/git-rebase-todo"))
        commits += re.findall(_TODO, _read(f"{self.folder}/sequencer/todo"))[1:]
        patches = [
            self.git.text("show", "--format=", "--no-color", "--no-ext-diff", c) for c in commits
        ]
        applying = f"{self.folder}/rebase-apply"
        current, last = (int(_read(f"{applying}/{name}") or 0) for name in ("next", "last"))
        patches += [_read(f"{applying}/{number:04}") for number in range(current + 1, last + 1)]
        return (
            line for patch in patches for line in patch.split("\n") if line.startswith(("+", "-"))
        )


def find_stop(git: Git) -> Stop:
    folder = git.text("rev-parse", "--absolute-git-dir")
    unmerged = git.index_paths("--unmerged")
    return Stop(git, folder, unmerged, _commits(git, folder, unmerged))


def _commits(git: Git, folder: str, unmerged: set[str]) -> Sides[str]:
    squashed = re.search(r"(?m)^commit ([0-9a-f]+)", _read(f"{folder}/SQUASH_MSG"))
    if merged := git.commit("MERGE_HEAD") or (squashed and squashed[1]):
        return Sides(git.text("merge-base", "HEAD", merged) or "HEAD", "HEAD", merged)
    picked = git.commit("CHERRY_PICK_HEAD") or (
        git.commit("REBASE_HEAD") if _is_rebasing(folder) else None
    )
    # Nothing records which stash was popped, but its files are the third stage.
    incoming = git.files_at(":3", sorted(unmerged))
    stashes = git.text("stash", "list", "--format=%H").split() if incoming else []
    picked = picked or next(
        (s for s in stashes if git.files_at(s, list(incoming)) == incoming), None
    )
    if picked:
        return Sides(git.commit(f"{picked}^") or "HEAD", "HEAD", picked)
    return Sides("HEAD", "HEAD", _INDEX)


def _is_rebasing(folder: str) -> bool:
    return any(os.path.isdir(f"{folder}/rebase-{kind}") for kind in ("merge", "apply"))


def _read(path: str) -> str:
    with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        return file.read()
    return ""
