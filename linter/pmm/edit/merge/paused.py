"""The merge, rebase, cherry-pick or stash pop that git has paused, and its three sides."""

import contextlib
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from pmm.edit.merge.sides import Files, Sides
from pmm.memory.memory import documents_at
from pmm.system.git import Git
from pmm.text.document import Document

_INDEX = ":0"  # stands in for the incoming commit where git keeps no record of it
_COMMIT_TO_REPLAY = re.compile(
    r"""
    ^ [prefsm][a-z]* [ ]    # pick, reword, edit, fixup, squash or merge, or its first letter
    (?: -[cC] [ ] )?
    ( [0-9a-f]{4,64} ) \b
    """,
    re.MULTILINE | re.VERBOSE,
)


class PausedMerge(NamedTuple):
    git: Git
    folder: str  # git's own
    unmerged: set[str]
    commits: Sides[str]

    @property
    def is_rebase(self) -> bool:
        return _is_rebasing(self.folder)

    @property
    def branch(self) -> str:
        """The one that the result is for. During a rebase none is checked out."""
        names = (_read(f"{self.folder}/rebase-{kind}/head-name") for kind in ("merge", "apply"))
        name = "".join(names).strip() or self.git.text("symbolic-ref", "-q", "HEAD")
        return name.removeprefix("refs/heads/")

    @property
    def in_progress(self) -> bool:
        return bool(self.unmerged) or self.commits.theirs != _INDEX

    def paths_under(self, *places: str) -> set[str]:
        """The files that any side has there."""
        paths = set(self.git.paths("ls-files", "--", *places))
        for commit in set(self.commits) - {_INDEX}:
            paths.update(self.git.paths("ls-tree", "-r", "--name-only", commit, "--", *places))
        return paths

    def changed_paths(self) -> set[str]:
        """The files that either side has changed."""
        paths = set(self.unmerged)
        for commit in (self.commits.ours, self.commits.theirs):
            side = "--cached"
            if commit != _INDEX:
                side = commit
            options = ("--name-only", "--no-renames", "--relative")
            paths.update(self.git.paths("diff", *options, side, self.commits.base, "--"))
        return paths

    def markdown_with(self, commit: str, text: str) -> list[str]:
        """A side's Markdown that holds this text in any case, also inside a longer word."""
        side = "--cached" if commit == _INDEX else commit
        found = self.git.paths("grep", "-l", "-i", "-F", "-e", text, side, "--", "*.md")
        return [path.removeprefix(f"{commit}:") for path in found]

    def files(self, paths: Iterable[str]) -> Sides[Files]:
        """Each side's version: from the index's stages where git stopped, else from the commits."""
        wanted = set(paths)
        stopped, others = sorted(wanted & self.unmerged), sorted(wanted - self.unmerged)
        versions = (
            documents_at(self.git, commit, others) | documents_at(self.git, f":{stage}", stopped)
            for stage, commit in enumerate(self.commits, 1)
        )
        # Sides that have the same text share one document, so that it is parsed once.
        seen: dict[tuple[str, str], Document] = {}
        return Sides(*versions).map(
            lambda side: {path: seen.setdefault((path, d.raw), d) for path, d in side.items()}
        )

    def stashed_untracked(self) -> Files:
        """The files that `git stash -u` took along, which stay out of the index."""
        commit = f"{self.commits.theirs}^3"
        paths = self.git.paths("ls-tree", "-r", "--name-only", commit)
        return documents_at(self.git, commit, paths)

    def lines_to_come(self) -> list[str]:
        """The lines of Markdown that the commits still to be replayed add or remove."""
        commits = _COMMIT_TO_REPLAY.findall(_read(f"{self.folder}/rebase-merge/git-rebase-todo"))
        # A cherry-pick's list starts with the commit that it has paused at.
        commits += _COMMIT_TO_REPLAY.findall(_read(f"{self.folder}/sequencer/todo"))[1:]
        show = ("show", "--format=", "--no-color", "--no-ext-diff")
        patches = [self.git.text(*show, commit) for commit in commits]
        applying = f"{self.folder}/rebase-apply"
        current, last = (int(_read(f"{applying}/{name}") or 0) for name in ("next", "last"))
        patches += [_read(f"{applying}/{number:04}") for number in range(current + 1, last + 1)]
        return [line for patch in patches for line in _changed_markdown(patch)]


def _changed_markdown(patch: str) -> list[str]:
    lines = []
    in_markdown = False
    for line in patch.split("\n"):
        if line.startswith("diff --git "):
            in_markdown = is_markdown(line.rstrip('"'))
        elif in_markdown and line.startswith(("+", "-")):
            lines.append(line)
    return lines


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def find_paused_merge(git: Git) -> PausedMerge:
    folder = git.text("rev-parse", "--absolute-git-dir")
    unmerged = git.index_paths("--unmerged")
    return PausedMerge(git, folder, unmerged, _commits(git, folder, unmerged))


def _commits(git: Git, folder: str, unmerged: set[str]) -> Sides[str]:
    if merged := git.commit("MERGE_HEAD") or _squashed_commit(folder):
        return Sides(git.text("merge-base", "HEAD", merged) or "HEAD", "HEAD", merged)
    # Git leaves REBASE_HEAD behind when a rebase is over.
    replayed = None
    if _is_rebasing(folder):
        replayed = git.commit("REBASE_HEAD")
    if picked := git.commit("CHERRY_PICK_HEAD") or replayed or _popped_stash(git, unmerged):
        return Sides(git.commit(f"{picked}^") or "HEAD", "HEAD", picked)
    return Sides("HEAD", "HEAD", _INDEX)


def _squashed_commit(folder: str) -> str | None:
    newest = re.search(r"(?m)^commit ([0-9a-f]+)", _read(f"{folder}/SQUASH_MSG"))
    if not newest:
        return None
    return newest[1]


def _popped_stash(git: Git, unmerged: set[str]) -> str | None:
    """Nothing records which stash was popped, but its files are the index's third stage."""
    incoming = git.files_at(":3", sorted(unmerged))
    if not incoming:
        return None
    stashes = git.text("stash", "list", "--format=%H").split()
    return next((s for s in stashes if git.files_at(s, list(incoming)) == incoming), None)


def _is_rebasing(folder: str) -> bool:
    return any(os.path.isdir(f"{folder}/rebase-{kind}") for kind in ("merge", "apply"))


def _read(path: str) -> str:
    with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        return file.read()
    return ""
