"""When files and their lines were last written. In any language, this shows what is in use."""

import os
import re
import time
from datetime import date
from functools import cached_property
from typing import NamedTuple

from pmm import CONFIG, SETTINGS
from pmm.system.git import Git
from pmm.system.tree import Tree

_COMMITS = 200  # how far back git is asked to look, so that a long history costs no more
_DAYS_OF_UPKEEP, _OFTEN = 3, 10
_LINES_FOLLOWED = 21 * 86_400  # seconds back from a file's last change
# As `git blame` gives it. A commit's details follow only the first run that it wrote.
_RUN_OF_LINES = r"(?m)^(\w{40,}) \d+ (\d+) (\d+)\n(?:author .*\n(?:.*\n){5}committer-time (\d+))?"


class Commit(NamedTuple):
    time: int
    subject: str


def day_of(time: float) -> date:
    """For a time that isn't known, the earliest day that there is."""
    return date.fromtimestamp(time) if time else date.min


class Activity:
    """Times are in seconds. Without git, only the disk can tell any."""

    def __init__(self, tree: Tree, git: Git) -> None:
        self._tree, self._git = tree, git

    @cached_property
    def changes(self) -> dict[str, list[int]]:
        """For each Markdown file, the times of its latest commits, newest first."""
        options = ("--no-merges", "--no-renames", "--name-only", "--relative", "--format=/%ct")
        found: dict[str, list[int]] = {}
        for name in self._git.paths("log", f"-{_COMMITS}", *options, "--", ":(icase)*.md"):
            if name.startswith("/"):  # as no path does
                when = int(name[1:])
            else:
                found.setdefault(name.lstrip("\n"), []).append(when)
        return found

    def is_kept_up(self, path: str) -> bool:
        """Whether it has lately been changed on several days, or very often."""
        times = self.changes.get(path, [])
        return len(set(map(day_of, times))) >= _DAYS_OF_UPKEEP or len(times) >= _OFTEN

    @cached_property
    def _commits(self) -> list[Commit]:
        # Setting us up, or upgrading, does none of their work.
        places = (".", *(f":!{path}" for path in (".pmm", CONFIG, SETTINGS)))
        options = (f"-{_COMMITS}", "--no-merges", "--format=%ct %s")
        listed = self._git.text("log", *options, "--", *places)
        lines = (line.partition(" ") for line in listed.split("\n") if line)
        return [Commit(int(when), subject) for when, _, subject in lines]

    def commits_after(self, when: float) -> list[Commit]:
        """Newest first, whatever they changed."""
        return [commit for commit in self._commits if commit.time > when]

    def age(self, when: float) -> str:
        """Such as `today` or `12 days ago`."""
        days = max((date.today() - day_of(when)).days, 0)
        age = {0: "today", 1: "1 day ago"}.get(days, f"{days:,} days ago")
        # In a shallow clone, the oldest commit seems to have written every file.
        is_oldest = bool(self._commits) and when == self._commits[-1].time
        if is_oldest and self._git.text("rev-parse", "--is-shallow-repository") == "true":
            return f"{age}, or long before"
        return age

    def day_of_commit(self, back: int) -> date:
        """That many commits before the newest, if there are so many."""
        return day_of(self._commits[back].time if back < len(self._commits) else 0)

    def working_day(self, back: int) -> date:
        """That far back among the days with commits. A holiday outdates nothing."""
        days = sorted({day_of(commit.time) for commit in self._commits}, reverse=True)
        return [*days, date.min][min(back, len(days))] if days else date.max

    def last_changes(self, paths: list[str]) -> dict[str, float]:
        """A checkout gives every file today's date, so the disk counts only for what git lacks."""
        if not paths:
            return {}
        literally = (f":(literal){path}" for path in paths)
        edited = self._git.changed_since("HEAD", *literally) or ()
        return {path: self._last_change(path, path in edited) for path in paths}

    def _last_change(self, path: str, is_edited: bool) -> float:
        if not self._tree.was_saved(path):
            return time.time()
        if not is_edited and path in self.changes:
            return max(self.changes[path])
        options = ("-1", "--no-merges", "--format=%ct", "--", f":(literal){path}")
        if not is_edited and (long_ago := self._git.text("log", *options)):
            return float(long_ago)
        return os.path.getmtime(self._tree.real_path(path))

    def of_lines(self, path: str) -> dict[int, float]:
        """By their numbers. Those that are long settled all get one time."""
        if path not in self.changes:
            return {}
        since = max(self.changes[path]) - _LINES_FOLLOWED
        blame = self._git.text("blame", "-w", "--incremental", f"--since=@{since}", "--", path)
        times: dict[str, float] = {"0" * 40: os.path.getmtime(self._tree.real_path(path))}
        found: dict[int, float] = {}
        for commit, first, length, when in re.findall(_RUN_OF_LINES, blame):
            written = times.setdefault(commit, float(when or 0))
            found |= dict.fromkeys(range(int(first), int(first) + int(length)), written)
        return found
