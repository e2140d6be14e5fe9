"""The handoff that a project kept before `init`, which stands in until the first wrap-up."""

import os
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from pmm.memory.formats.handoff import says_something
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import Memory
from pmm.text.document import Document
from pmm.wording import count


class EarlierHandoff(NamedTuple):
    document: Document
    changed: date

    @property
    def age(self) -> str:
        """Such as `today` or `12 days ago`."""
        days = (date.today() - self.changed).days
        if days > 0:
            return f"{count(days, 'day')} ago"
        return "today"


def earlier_handoff(memory: Memory) -> EarlierHandoff | None:
    """The newest other handoff, or None once the project's own has anything to say."""
    ours = memory.layout_files.get(FileKind.HANDOFF, "")
    if says_something(memory.document(ours)) or ours in memory.unreadable:
        return None
    elsewhere = (p for p, kind in memory.other_files().items() if kind is FileKind.HANDOFF)
    paths = sorted({*memory.paths(FileKind.HANDOFF), *elsewhere})
    found = filter(None, map(memory.document, paths))
    others = [document for document in found if document.path != ours and says_something(document)]
    if not others:
        return None
    times = _change_times(memory, [document.path for document in others])
    # Of several from one commit, the one nearest the root speaks for the whole project.
    newest = max(others, key=lambda other: (times.get(other.path, 0), -other.path.count("/")))
    return EarlierHandoff(newest, date.fromtimestamp(times[newest.path]))


def _change_times(memory: Memory, paths: list[str]) -> dict[str, float]:
    """When these files last changed. Of those that are committed, only the newest are given.

    A checkout gives every file today's date, so the disk counts only for what isn't committed.
    """
    git = memory.git
    tracked = []
    if git.head:
        tracked = git.paths("ls-files", "--", *_literally(paths))
    edited = git.paths("diff", "--name-only", "--relative", "HEAD", "--", *_literally(paths))
    times: dict[str, float] = {}
    if committed := set(tracked) - set(edited):
        options = ("-1", "--no-merges", "--name-only", "--relative", "--format=%ct")
        newest = git.paths("log", *options, "--", *_literally(committed))
        times = {path.lstrip("\n"): float(newest[0]) for path in newest[1:]}
    for path in paths:
        if path not in committed or not times:
            times[path] = os.path.getmtime(os.path.join(memory.tree.root, path))
    return times


def _literally(paths: Iterable[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]
