"""Where git, and files that aren't memory, still hold a text that has been erased."""

import os
from collections.abc import Collection
from typing import NamedTuple

from pmm.system.git import Git

_MOST_FORMS = 5  # each costs one pass over the history
_MEMORY = ("memory", ":(icase)*.md")


class Traces(NamedTuple):
    first_commit: str  # its short hash and its day, or nothing
    is_pushed: bool
    is_staged: bool
    other_files: list[str]  # in this checkout
    other_checkouts: list[str]


def find_traces(git: Git, forms: Collection[str]) -> Traces:
    forms = sorted(forms, key=len)[:_MOST_FORMS]
    commits = _commits(git, forms)
    is_pushed = any(git.text("branch", "--remotes", "--contains", c.split()[0]) for c in commits)
    return Traces(
        commits[0] if commits else "",
        is_pushed,
        bool(_files_holding(git, forms, "--cached")),
        _files_holding(git, forms, "--untracked"),
        [top for top in _other_checkouts(git) if _files_holding(Git(top), forms, "--untracked")],
    )


def _commits(git: Git, forms: Collection[str]) -> list[str]:
    """For each way of looking, the first commit that has the text. The oldest comes first."""
    log = ("log", "--all", "--reflog", "--reverse", "-i", "--format=%ct %h (%cs)")
    searches: list[tuple[str, ...]]
    searches = [(f"-S{form}", "--full-history", "--", *_MEMORY) for form in forms]
    searches += [("--fixed-strings", f"--grep={form}") for form in forms if "\n" not in form]
    firsts = {git.text(*log, *search).partition("\n")[0] for search in searches}
    return [line.partition(" ")[2] for line in sorted(firsts - {""})]


def _files_holding(git: Git, forms: Collection[str], where: str) -> list[str]:
    # Git searches line by line, so a text of several is known by its longest.
    lines = "".join(max(form.splitlines(), key=len) + "\n" for form in forms)
    return git.paths("grep", where, "-l", "-i", "-F", "-f", "-", stdin=lines)


def _other_checkouts(git: Git) -> list[str]:
    listed = git.text("worktree", "list", "--porcelain").splitlines()
    tops = (line.removeprefix("worktree ") for line in listed if line.startswith("worktree "))
    return [top for top in tops if os.path.isdir(top) and not os.path.samefile(top, git.top or top)]
