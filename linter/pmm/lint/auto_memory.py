"""`lint --auto-memory`: the memory that Claude Code itself keeps for a project."""

import json
import os
import re

from pmm.analysis.links import linked_files
from pmm.claude.settings import settings_fault
from pmm.errors import CannotRunError
from pmm.formats.layout import LOCAL_SETTINGS, SETTINGS, Role
from pmm.lint.engine import Finding, check
from pmm.project.project import Project
from pmm.rules import FAMILIES, budgets, references, structure
from pmm.rules.rule import WARNING
from pmm.system.tree import Tree

INDEX = "MEMORY.md"
_NAME_LIMIT = 200


def auto_memory_folder(project: Project) -> str:
    config = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    places = [(project.tree, LOCAL_SETTINGS), (project.tree, SETTINGS)]
    for tree, path in [*places, (Tree(config), "settings.json")]:
        text = tree.read(path).lstrip("\ufeff").strip() if tree.exists(path) else ""
        chosen = (
            json.loads(text).get("autoMemoryDirectory") if text and not settings_fault(text) else ""
        )
        if chosen and (os.path.isabs(chosen) or chosen.startswith("~/")):
            return os.path.expanduser(str(chosen))
    # Worktrees share the memory of their main checkout.
    shared = project.git.text("rev-parse", "--path-format=absolute", "--git-common-dir")
    root = os.path.dirname(shared) if shared.endswith("/.git") else project.git.top
    name = re.sub(
        "[^A-Za-z0-9]", lambda m: "--" if m[0] > "\uffff" else "-", root or project.tree.root
    )
    if len(name) > _NAME_LIMIT:  # the client cuts the name and appends a hash of its own
        known = Tree(config).listing("projects")
        name = next((n for n in sorted(known) if n.startswith(name[:_NAME_LIMIT])), name)
    return os.path.join(config, "projects", name, "memory")


def open_auto_memory(folder: str) -> Project:
    memory = Project(Tree(folder), base=None)
    if not memory.tree.exists(INDEX):
        raise CannotRunError(f"nothing to check: Claude Code has no {INDEX} in {folder}")
    notes = (path for path in memory.tree.walk("") if path.lower().endswith(".md"))
    memory.named_files = dict.fromkeys(notes, Role.NOTE) | {INDEX: Role.LESSONS}
    memory.config.budgets["memory_lines"] = 201  # the client loads 200 lines whole
    return memory


def check_auto_memory(memory: Project) -> list[Finding]:
    cuts = check(memory, [budgets.line_budget, budgets.size_budget])
    found = check(memory, [structure.unreadable_file, references.broken_link, *FAMILIES["Safety"]])
    for cut in cuts[:1]:
        message = f"Claude Code cuts it at line {cut.line}, past 200 lines or 25,000 characters"
        found.append(cut._replace(message=message))
    index = memory.document(INDEX)
    linked = linked_files(index) if index else set()
    for path in memory.files:
        if index and path != INDEX and path not in linked and path not in index.text:
            message, how = (
                f"{INDEX} doesn't list this file",
                "add a link to it, or it is never read",
            )
            found.append(Finding(references.unindexed_file.name, WARNING, path, 1, message, how))
    return sorted(found, key=lambda finding: (finding.path, finding.line))
