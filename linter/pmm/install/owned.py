"""Brings what the tool owns to a wanted state, and keeps whatever the user has edited."""

import json
import posixpath
from collections.abc import Mapping
from typing import Any

from pmm.errors import RefusedError
from pmm.formats.layout import SETTINGS
from pmm.install.instructions import update_protocols
from pmm.install.outcome import KEPT_EDITED, Outcome
from pmm.install.settings import update_settings
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.scaffold import manifest
from pmm.scaffold.manifest import MANIFEST, Manifest, fingerprint
from pmm.system.tree import Tree, UnreadableError

GITLAB_INCLUDE = ".gitlab/memory.yml"


def read_manifest(tree: Tree) -> Manifest:
    if not tree.exists(MANIFEST):
        return Manifest({}, "", [])
    try:
        data: dict[str, Any] = json.loads(tree.read(MANIFEST).lstrip("\ufeff"))
        return Manifest(
            dict(data["files"]), data["protocols"], [(k, v) for k, v in data["settings"]]
        )
    except (ValueError, TypeError, KeyError, UnreadableError):
        raise RefusedError(f"{MANIFEST} is damaged; bring it back from git, or delete it") from None


def _fingerprint_of(tree: Tree, path: str) -> str | None:
    try:
        return fingerprint(tree.read(path)) if tree.exists(path) else None
    except UnreadableError:
        return "unreadable"


def _places(project: Project, path: str) -> list[str]:
    """Where a file may go, best first. CI files belong at the repository's top."""
    inside = project.git.subfolder
    up = "../" * (inside.count("/") + 1) if inside else ""
    suffix = "-" + inside.replace("/", "-") if inside else ""
    if path == manifest.GITHUB_WORKFLOW:
        return [f"{up}.github/workflows/{name}{suffix}.yml" for name in ("memory", "pmm-memory")]
    if path == manifest.GITLAB_PIPELINE:
        return [up + path, up + GITLAB_INCLUDE.replace(".yml", f"{suffix}.yml")]
    return [path]


def _is_shadowing(tree: Tree, path: str) -> bool:
    """A skill would win over the user's command of the same name."""
    name = posixpath.basename(posixpath.dirname(path))
    return path.startswith(".claude/skills/") and tree.exists(f".claude/commands/{name}.md")


def _update_files(
    project: Project, old: Manifest, wanted: Mapping[str, str], outcome: Outcome
) -> dict[str, str]:
    tree, recorded = project.tree, {}
    for usual, text in wanted.items():
        new = fingerprint(text)
        places = _places(project, usual)
        free = (p for p in places if _fingerprint_of(tree, p) in (None, new))
        path = next((p for p in places if p in old.files), None) or next(free, places[0])
        found = _fingerprint_of(tree, path)
        ours = path in old.files or (path.startswith(".pmm/") and not old.files)
        if found is None and _is_shadowing(tree, path):
            outcome[path] = "left out, as you have a command of that name"
        elif found in (None, new) or (ours and found == old.files.get(path, found)):
            recorded[path] = new
            if found != new:
                tree.change(path, text.encode())
                outcome[path] = "updated" if found else "created"
        else:
            outcome[path] = KEPT_EDITED if ours else "kept"
            recorded |= {path: old.files[path]} if ours else {}
    return recorded


def _remove_files(project: Project, unwanted: dict[str, str], outcome: Outcome) -> None:
    ci_files = _places(project, manifest.GITHUB_WORKFLOW) + _places(
        project, manifest.GITLAB_PIPELINE
    )
    for path, recorded in unwanted.items():
        # The manifest is a file like any other, so it isn't trusted to name what may be deleted.
        removable = path in ci_files or (manifest.is_owned(path) and ".." not in path)
        if removable and (found := _fingerprint_of(project.tree, path)):
            outcome[path] = "removed" if found == recorded else KEPT_EDITED
            if found == recorded:
                project.tree.change(path, None)


def update_owned(project: Project, generated: Mapping[str, str]) -> Outcome:
    """`generated` is a fresh project's files. With none, this takes everything of ours out."""
    old, outcome = read_manifest(project.tree), Outcome()
    new = manifest.manifest_of(generated) if generated else Manifest({}, "", [])
    files = _update_files(project, old, {path: generated[path] for path in new.files}, outcome)
    _remove_files(project, {p: f for p, f in old.files.items() if p not in files}, outcome)
    wanted = manifest.protocols(Document("", generated.get("CLAUDE.md", "")))
    protocols = update_protocols(project, old.protocols, wanted, outcome)
    settings, outcome[SETTINGS] = update_settings(
        project, old.settings, new.settings, generated.get(SETTINGS, "")
    )
    if generated:
        project.write(MANIFEST, Manifest(files, protocols, settings).dumps())
    elif project.tree.exists(MANIFEST):
        project.tree.change(MANIFEST, None)
    return {path: what for path, what in outcome.items() if what}
