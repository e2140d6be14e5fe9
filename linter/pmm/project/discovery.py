"""Finds the memory files under a project's root."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from pmm.formats.layout import (
    CONFIG,
    DIARY,
    DRAFTS,
    LAYOUTS,
    NO_LAYOUT,
    PLANS,
    SESSIONS,
    SHARED_ARCHIVE,
    TOPICS,
    WORKSPACE_INDEX,
    Layout,
    Role,
)
from pmm.formats.names import plain_name, usual_role
from pmm.project.config import Config
from pmm.system.tree import Tree

_OTHER_PEOPLES_FILES = {
    "node_modules", "vendor", "third_party", "site-packages", "venv", "dist", "build", "target",
    "__pycache__", "fixtures", "__fixtures__", "testdata", "test", "tests", "examples", "example",
    "templates", "template", "issue_template", ".git", ".trash",
}  # fmt: skip
_DOT_FOLDERS_WITH_MEMORY = (".claude", ".memory", ".agent", ".agents", ".ai", ".context")
# What an agent runs, and checkouts of other branches: `.claude/skills`, `.cursor/commands`…
_AGENT_TOOLS = re.compile(r"(?:^|/)\.\w+/(?:skills|commands|agents|worktrees)$")
_ONE_PER_PROJECT = (Role.HANDOFF, Role.LESSONS, Role.LOG)


def find_core(tree: Tree, config: Config) -> tuple[Layout, dict[Role, str]]:
    """The layout and the path of each of its roles. Without a pmm.toml, the layout that fits."""
    for layout in [config.layout] if config.present else LAYOUTS.values():
        core = {role: tree.respelled(path) for role, path in layout.files.items()}
        at_root = core[Role.INSTRUCTIONS]
        if not tree.exists(at_root) or tree.links_outside(at_root):
            core[Role.INSTRUCTIONS] = tree.spelling(".claude/CLAUDE.md") or at_root
        telling = (Role.LOG, Role.THREADS) if Role.THREADS in core else core
        if config.present or all(tree.exists(core[role]) for role in telling):
            return layout, core
    return NO_LAYOUT, {}


def find_files(tree: Tree, config: Config, core: dict[Role, str]) -> dict[str, Role]:
    """All memory, ours or not. A pmm.toml only ever adds to what is found without one."""
    paths = _candidates(tree, our_folders(config.layout) if config.present else [])
    files = {path: role for path in paths if (role := usual_role(path))}
    files |= dict.fromkeys(_progress_files(tree, files), Role.NOTE)
    if config.present:
        files |= dict.fromkeys(_namesakes_among_notes(tree, files), Role.NOTE)
    if Role.PLAN_INDEX in core:
        files |= dict.fromkeys(_plans(tree), Role.PLAN)
    for series in config.series:
        declared = (path for pattern in series["files"] for path in _matching(tree, pattern))
        files = dict.fromkeys(declared, Role.NOTE) | files
    return files | {path: role for role, path in core.items() if tree.exists(path)}


def find_handoffs(tree: Tree) -> list[str]:
    """The handoffs that `find_files` finds, without going through the notes."""

    def enter(folder: str) -> bool:
        return not _holds_only_notes(tree, folder) and _may_hold_memory(tree, folder)

    return sorted(path for path in tree.walk("", enter) if usual_role(path) is Role.HANDOFF)


def our_folders(layout: Layout) -> list[str]:
    return ["memory"] if layout.has_workspaces else [SESSIONS, SHARED_ARCHIVE, TOPICS, DIARY]


def _candidates(tree: Tree, ours: list[str]) -> Iterator[str]:
    """Our folders are walked apart: they may be links, and a workspace may have any name."""
    ours = [tree.respelled(folder) for folder in ours]
    yield from tree.walk("", lambda folder: folder not in ours and _may_hold_memory(tree, folder))
    for start in ours:
        yield from tree.walk(start, lambda folder: not _has_its_own_memory(tree, folder))


def _may_hold_memory(tree: Tree, folder: str) -> bool:
    name = posixpath.basename(folder)
    if name.lower() in _OTHER_PEOPLES_FILES and folder != f"memory/{name}":
        return False
    if "{{" in name or _AGENT_TOOLS.search(folder) or _is_another_project(tree, folder):
        return False
    if not name.startswith(".") or name in _DOT_FOLDERS_WITH_MEMORY:
        return True
    # Any tool may keep memory in a dot folder of its own. Most such folders are caches.
    children = (f"{folder}/{child}" for child in tree.listing(folder))
    return any(usual_role(child) or usual_role(f"{child}/a.md") for child in children)


def _is_another_project(tree: Tree, folder: str) -> bool:
    """A linked worktree, a submodule or a project inside this one. Memory may be a submodule."""
    is_checkout = ".git" in tree.listing(folder) and not usual_role(f"{folder}/a.md")
    return is_checkout or _has_its_own_memory(tree, folder)


def _has_its_own_memory(tree: Tree, folder: str) -> bool:
    return CONFIG in tree.listing(folder)


def _progress_files(tree: Tree, files: dict[str, Role]) -> Iterator[str]:
    """`progress.md` is only memory beside an active context, as part of a memory bank."""
    for path, role in files.items():
        if role is Role.HANDOFF and plain_name(path) == "activecontext":
            progress = posixpath.join(posixpath.dirname(path), "progress.md")
            if spelled := tree.spelling(progress):
                yield spelled


def _namesakes_among_notes(tree: Tree, files: dict[str, Role]) -> Iterator[str]:
    """A topic or a workspace's file is a note, even if it is called `handoff.md`."""
    for path, role in files.items():
        if role in _ONE_PER_PROJECT and _holds_only_notes(tree, "/".join(path.split("/")[:2])):
            yield path


def _holds_only_notes(tree: Tree, folder: str) -> bool:
    """Whether this is a workspace, or the folder of the topics or of the diary."""
    lower = folder.lower()
    if posixpath.dirname(lower) != "memory":
        return False
    return lower in (TOPICS, DIARY) or bool(tree.spelling(f"{folder}/{WORKSPACE_INDEX}"))


def _plans(tree: Tree) -> Iterator[str]:
    for path in tree.walk(tree.respelled(PLANS), lambda folder: folder.lower() != DRAFTS):
        if path.lower().endswith(".md"):
            yield path


def _matching(tree: Tree, pattern: str) -> Iterator[str]:
    folder = pattern.partition("*")[0].rpartition("/")[0]
    for path in tree.walk(folder, lambda inner: _may_hold_memory(tree, inner)):
        if fnmatchcase(path, pattern):
            yield path
