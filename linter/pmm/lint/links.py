"""Links from a memory file, and whether they lead anywhere."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pmm.memory.memory import Memory
from pmm.system.tree import leaves_project
from pmm.text.document import Document
from pmm.text.links import (
    beside,
    find_links,
    has_anchor,
    link_opening,
    link_path,
    link_targets,
    seen_from,
)


class Link(NamedTuple):
    """A link that leads nowhere."""

    line: int
    written: str
    target: str  # from the root
    dead_anchor: str  # empty if the file itself is missing


def linked_files(document: Document) -> set[str]:
    """The paths, from the root, that a file links to."""
    return {_target(document.path, written) for written in link_targets(document)} - {""}


def _target(source: str, written: str) -> str:
    """Empty for a link that names no file."""
    path = link_path(written)
    if path.startswith("/"):
        return beside("", path.lstrip("/"))
    return path and beside(source, path)


def dead_links(memory: Memory, document: Document) -> list[Link]:
    faults = {}
    # Neighbours link to much the same files, so each link is followed once for its folder.
    sound = memory.cached(_sound_links)[document.path.rpartition("/")[0]]
    for written in link_targets(document) - sound:
        target = _target(document.path, written)
        if target and not memory.tree.exists(target):
            if _is_ours_to_judge(memory, written, target):
                faults[written] = target, ""
        elif "#" in written:
            if written[0] == "#":
                target = document.path
            if anchor := _dead_anchor(memory, written, target):
                faults[written] = target, anchor
        else:
            sound.add(written)
    if not faults:
        return []
    return [
        Link(document.line_at(link.start), link.target, *faults[link.target])
        for link in find_links(document)
        if link.target in faults and link_opening(document, link) is not None
    ]


def _sound_links(_: Memory) -> defaultdict[str, set[str]]:
    return defaultdict(set)


def _is_ours_to_judge(memory: Memory, written: str, target: str) -> bool:
    """`/docs/a.md` starts at the root. `/Users/me/a.md` doesn't, and `/docs/a` is a web page."""
    if leaves_project(target):
        return False
    if written[0] != "/":
        return True
    return memory.tree.exists(target.partition("/")[0]) and "." in target.rpartition("/")[2]


def _dead_anchor(memory: Memory, written: str, target: str) -> str:
    anchor = written.partition("#")[2].removesuffix(">")
    document = None
    if target.lower().endswith(".md"):
        document = memory.document(target)
    if document and not has_anchor(document, anchor):
        return anchor
    return ""


def missing_targets(memory: Memory, paths: Iterable[str]) -> Collection[str]:
    """Those that are missing. A core file is `missing-file`'s one finding, so it is left out."""
    return memory.missing(path for path in paths if not memory.is_ours(path))


def case_advice(memory: Memory, source: str, target: str) -> str:
    """What to tell someone whose path is only wrong in its letter case, or else nothing."""
    if actual := memory.tree.existing_path(target):
        return f"the file is spelled {seen_from(source, actual)}, and letter case counts on Linux"
    return ""
