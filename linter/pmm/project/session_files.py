"""The files that a session needs, found without walking a project of any size."""

from collections.abc import Iterator

from pmm.formats.layout import (
    ARCHIVE,
    DECISIONS,
    DIARY,
    OLDER_LESSONS,
    SHARED_ARCHIVE,
    WORKSPACE_INDEX,
    Role,
)
from pmm.formats.names import usual_role
from pmm.system.tree import Tree

_WORKSPACE_FILES = (WORKSPACE_INDEX.lower(), DECISIONS, "lessons.md", "open-threads.md")
# The layout says which files have these roles. Their namesakes are only notes.
_ONE_PER_PROJECT = (Role.HANDOFF, Role.LESSONS, Role.LOG)


def find_session_files(tree: Tree, core: dict[Role, str]) -> dict[str, Role]:
    """Instructions, session files, the archive, each workspace's index and any unsaved change."""
    files = {}
    for path in _places(tree):
        if (role := usual_role(path)) and tree.exists(path):
            files[path] = Role.NOTE if role in _ONE_PER_PROJECT else role
    return files | {path: role for role, path in core.items() if tree.exists(path)}


def _places(tree: Tree) -> Iterator[str]:
    memory = tree.respelled("memory")
    yield from (tree.respelled(OLDER_LESSONS), *tree.listing(""), *tree.changes)
    yield from tree.walk(".claude", lambda folder: folder.startswith(".claude/rules"))
    for folder in (memory, tree.respelled(ARCHIVE), tree.respelled(SHARED_ARCHIVE)):
        yield from (f"{folder}/{name}" for name in tree.listing(folder))
    for folder in (f"{memory}/{name}" for name in tree.listing(memory)):
        if folder.lower() != DIARY:
            names = (name for name in tree.listing(folder) if name.lower() in _WORKSPACE_FILES)
            yield from (f"{folder}/{name}" for name in names)
