"""Finds the memory files under a project's root."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from pmm.formats.layout import (
    ARCHIVE,
    DRAFTS,
    LAYOUTS,
    NO_LAYOUT,
    PLANS,
    SHARED_ARCHIVE,
    TOPICS,
    Layout,
    Role,
    usual_role,
)
from pmm.project.config import Config
from pmm.system.tree import Tree

_OTHER_PEOPLES_FILES = {
    "node_modules", "vendor", "third_party", "site-packages", "venv", "dist", "build", "target",
    "__pycache__", "fixtures", "__fixtures__", "testdata", "test", "tests", "examples", "example",
    "templates", "template",
}  # fmt: skip
_DOT_FOLDERS_WITH_MEMORY = (".claude", ".memory", ".agent", ".agents", ".ai", ".context")
_CLIENT_FOLDERS = (".claude/skills", ".claude/commands", ".claude/agents", ".claude/worktrees")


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
    paths = _our_places(tree, config) if config.present else tree.walk("", _may_hold_memory)
    files = {path: role for path in paths if (role := usual_role(path))}
    if config.present:  # the layout says which files have these roles; namesakes are just notes
        namesakes = (Role.HANDOFF, Role.LESSONS, Role.LOG)
        files |= {path: Role.NOTE for path, role in files.items() if role in namesakes}
    if Role.PLAN_INDEX in core:
        plans = tree.walk(PLANS, lambda folder: folder != DRAFTS)
        files |= {path: Role.PLAN for path in plans if path.lower().endswith(".md")}
    for pattern in (pattern for series in config.series for pattern in series["files"]):
        files |= {p: Role.NOTE for p in _matching(tree, pattern) if p not in files}
    return files | {path: role for role, path in core.items() if tree.exists(path)}


def _our_places(tree: Tree, config: Config) -> Iterator[str]:
    yield from (name for name in tree.listing("") if not tree.is_folder(name))
    yield from tree.walk(".claude", lambda folder: folder.startswith(".claude/rules"))
    for folder in ["memory"] if config.layout.has_workspaces else [ARCHIVE, SHARED_ARCHIVE, TOPICS]:
        yield from tree.walk(folder)


def _may_hold_memory(folder: str) -> bool:
    name = folder.rpartition("/")[2]
    if name.startswith("."):
        return name in _DOT_FOLDERS_WITH_MEMORY
    if folder.endswith(_CLIENT_FOLDERS) or "{{" in name:
        return False
    return name.lower() not in _OTHER_PEOPLES_FILES or folder == f"memory/{name}"


def _matching(tree: Tree, pattern: str) -> Iterator[str]:
    folder = pattern.partition("*")[0].rpartition("/")[0]
    if tree.exists(folder or "."):
        yield from (p for p in tree.walk(folder, _may_hold_memory) if fnmatchcase(p, pattern))
