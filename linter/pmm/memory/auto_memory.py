"""Where Claude Code keeps its own memory of a project, and its transcripts."""

import json
import os
import re

from pmm.memory.formats.settings import settings_fault
from pmm.system.git import Git
from pmm.system.tree import Tree

INDEX = "MEMORY.md"
_NAME_LIMIT = 200


def auto_memory_folder(tree: Tree, git: Git) -> str:
    """The folder, which need not exist."""
    config = _config()
    chosen = (
        _chosen_in(tree, ".claude/settings.local.json")
        or _chosen_in(tree, ".claude/settings.json")
        or _chosen_in(config, "settings.json")
    )
    if chosen:
        return chosen
    name = _folder_name(_main_checkout(git) or tree.root)
    if len(name) > _NAME_LIMIT:  # the client cuts the name and appends a hash of its own
        known = sorted(config.listing("projects"))
        name = next((each for each in known if each.startswith(name[:_NAME_LIMIT])), name)
    return os.path.join(config.root, "projects", name, "memory")


def transcripts_near(root: str) -> list[str]:
    """Of the sessions begun in or below `root`, and in any folder whose name reads alike."""
    config, name = _config(), _folder_name(root)[:_NAME_LIMIT]
    folders = (f"projects/{each}" for each in config.listing("projects") if each.startswith(name))
    paths = (f"{folder}/{file}" for folder in folders for file in config.listing(folder))
    return sorted(config.on_disk(path) for path in paths if path.endswith(".jsonl"))


def _config() -> Tree:
    return Tree(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def _chosen_in(tree: Tree, settings: str) -> str | None:
    """The `autoMemoryDirectory` of a settings file, if the client would honour it."""
    if not tree.exists(settings):
        return None
    text = tree.read(settings).lstrip("\ufeff").strip()
    if not text or settings_fault(text):
        return None
    chosen: str = json.loads(text).get("autoMemoryDirectory", "")
    if os.path.isabs(chosen) or chosen.startswith("~/"):
        return os.path.expanduser(chosen)
    return None


def _main_checkout(git: Git) -> str | None:
    """Worktrees share the memory of their main checkout."""
    shared = git.text("rev-parse", "--path-format=absolute", "--git-common-dir")
    if shared.endswith("/.git"):
        return os.path.dirname(shared)
    return git.top


def _folder_name(root: str) -> str:
    """A hyphen stands for each other UTF-16 unit than an ASCII letter or digit."""
    return re.sub("[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", root)
