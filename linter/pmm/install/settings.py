"""Our hooks and permission rules in `.claude/settings.json`, beside the user's own."""

import json
import re
from typing import Any

from pmm.claude.settings import settings_fault
from pmm.errors import RefusedError
from pmm.formats.layout import SETTINGS
from pmm.markdown.document import Splice
from pmm.project.project import Project
from pmm.scaffold.manifest import Entry, settings_entries


def update_settings(
    project: Project, old: list[Entry], new: list[Entry], fresh: str
) -> tuple[list[Entry], str]:
    """Swaps our `old` entries for the `new`. Returns those that are now ours, and what happened."""
    if not project.tree.exists(SETTINGS):
        if fresh:
            project.write(SETTINGS, fresh)
        return new, "created" if fresh else ""
    document = project.document(SETTINGS)
    if document is None:
        raise RefusedError(f"{SETTINGS} {project.unreadable[SETTINGS]}. Nothing was changed")
    if fault := settings_fault(document.text):
        raise RefusedError(f"{SETTINGS}:{fault.line}: {fault.cause}. Nothing was changed")
    settings = json.loads(document.text.strip() or "{}")
    before = list(settings_entries(settings))
    for entry in old:
        if entry in before and entry not in new:
            _remove(settings, entry[0].split("."), entry[1])
    present = list(settings_entries(settings))
    edited = {
        key for key, value in present if _runs_our_hook(key, value) and (key, value) not in new
    }
    ours = []
    for key, value in new:
        theirs = (key, value) in present or (not key.endswith("[]") and key in dict(present))
        if (key, value) in old:  # if it has gone, the user took it out
            ours.append((key, value))
        elif key not in edited and not theirs:
            _add(settings, key.split("."), value)
            ours.append((key, value))
    kept = "kept, as you have edited our hooks in it" if edited else ""
    if list(settings_entries(settings)) == before:
        return ours, kept
    if not settings:
        project.tree.change(SETTINGS, None)
        return ours, "removed"
    indent = re.search(r"\n([ \t]+)", document.text)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False)
    project.splice(document, Splice(1, len(document.lines), [text]))
    return ours, ("updated" if old else "extended") + (
        ", except the hooks that you have edited" if edited else ""
    )


def _runs_our_hook(key: str, value: object) -> bool:
    return key.startswith("hooks.") and ".pmm/run.py" in str(value)


def _add(settings: dict[str, Any], keys: list[str], value: object) -> None:
    if len(keys) > 1:
        _add(settings.setdefault(keys[0], {}), keys[1:], value)
    elif keys[0].endswith("[]"):
        settings.setdefault(keys[0][:-2], []).append(value)
    else:
        settings[keys[0]] = value


def _remove(settings: dict[str, Any], keys: list[str], value: object) -> None:
    """Takes out the value, and the lists and objects that this leaves empty."""
    key = keys[0].removesuffix("[]")
    if len(keys) > 1:
        _remove(settings[key], keys[1:], value)
    elif key != keys[0]:
        settings[key].remove(value)
    if not settings[key] or keys == [key]:
        del settings[key]
