"""Brings what the tool owns to a wanted state, and keeps whatever the user has edited."""

import json
import posixpath
from collections.abc import Mapping
from typing import Any

from pmm import SETTINGS
from pmm.edit.editor import Editor
from pmm.errors import RefusedError
from pmm.install import manifest
from pmm.install.bundle import bundle_files
from pmm.install.instructions import update_protocols
from pmm.install.manifest import (
    GITHUB_WORKFLOW,
    GITLAB_PIPELINE,
    KEPT_EDITED,
    MANIFEST,
    Entry,
    Manifest,
    Outcome,
    fingerprint,
)
from pmm.install.other_agents import OTHER_SETTINGS
from pmm.install.settings import update_settings, why_uneditable
from pmm.memory.memory import Memory
from pmm.system.tree import Tree, UnreadableError
from pmm.text.document import Document

GITLAB_INCLUDE = ".gitlab/memory.yml"

_NOTHING = Manifest({}, "", [], {})
_NOT_OURS = "not ours"  # in place of a fingerprint
_FOR_AN_INCLUDE = "  stage: .post # every project has this stage, and it starts no pipeline alone\n"
# Release 0.1.0 bundled the package as loose files, and its manifest had no version.
_LOOSE_PACKAGE, _UNRECORDED_VERSION = ".pmm/pmm", "0.1.0"


def update_owned(editor: Editor, generated: Mapping[str, str]) -> Outcome:
    """Updates the bundle, skills, CI job, protocols and settings to those of a fresh project.

    `generated` is that project's files. With none, this takes everything of ours out.
    """
    old = read_manifest(editor.tree)
    if generated:
        new = manifest.manifest_of(generated)
    else:
        new = _NOTHING
    outcome = _replace_bundle(editor.tree, bundle_files() if generated else {})
    files = _update_files(editor, old, {path: generated[path] for path in new.files}, outcome)
    _remove_files(editor, {p: f for p, f in old.files.items() if p not in files}, outcome)
    wanted = manifest.protocols(Document("", generated.get("CLAUDE.md", "")))
    protocols = update_protocols(editor, old.protocols, wanted, outcome)
    settings, outcome[SETTINGS] = update_settings(
        editor, SETTINGS, old.settings, new.settings, generated.get(SETTINGS, "")
    )
    others = _update_other_settings(editor, old, new, generated, outcome)
    if generated:
        editor.write(
            MANIFEST, Manifest(files, protocols, settings, others, added=old.added).dumps()
        )
    elif editor.tree.exists(MANIFEST):
        editor.tree.change(MANIFEST, None)
    return {path: what for path, what in outcome.items() if what}


def remove_our_protocols(editor: Editor) -> None:
    """With the skills that serve them. This needs no template, so the bundled copy can do it."""
    old = read_manifest(editor.tree)
    skills = {path: mark for path, mark in old.files.items() if "/skills/" in path}
    _remove_files(editor, skills, Outcome())
    files = {path: mark for path, mark in old.files.items() if path not in skills}
    protocols = update_protocols(editor, old.protocols, "", Outcome())
    editor.write(MANIFEST, old._replace(files=files, protocols=protocols).dumps())


def _update_other_settings(
    editor: Editor, old: Manifest, new: Manifest, generated: Mapping[str, str], outcome: Outcome
) -> dict[str, list[Entry]]:
    """Returns the entries to record. A file that we can't edit stops only its own agent."""
    recorded = {}
    for path in OTHER_SETTINGS:
        ours, wanted = old.other_settings.get(path, []), new.other_settings.get(path, [])
        if not ours and not wanted:
            continue
        if fault := why_uneditable(editor, path):  # Gemini allows comments
            outcome[path] = f"kept, and `pmm upgrade` can edit it once this is mended: {fault}"
        else:
            ours, outcome[path] = update_settings(
                editor, path, ours, wanted, generated.get(path, "")
            )
        if ours:
            recorded[path] = ours
    return recorded


def read_manifest(tree: Tree) -> Manifest:
    if not tree.exists(MANIFEST):
        return _NOTHING
    try:
        data: dict[str, Any] = json.loads(tree.read(MANIFEST).lstrip("\ufeff"))
        settings = [(key, value) for key, value in data["settings"]]
        others = {
            path: [(key, value) for key, value in entries]
            for path, entries in dict(data.get("other_settings", {})).items()
        }
        version = str(data.get("version", _UNRECORDED_VERSION))
        added = {key: dict(paths) for key, paths in dict(data.get("added", {})).items()}
        return Manifest(dict(data["files"]), data["protocols"], settings, others, version, added)
    except (ValueError, TypeError, KeyError, UnreadableError):
        raise RefusedError(f"{MANIFEST} is damaged; bring it back from git, or delete it") from None


def _replace_bundle(tree: Tree, wanted: Mapping[str, bytes]) -> Outcome:
    """Replaces the bundle whole, edited or not: parts of two releases don't run together."""
    loose = []
    if not tree.is_link(_LOOSE_PACKAGE):
        loose = list(tree.walk(_LOOSE_PACKAGE))
    what = "created"
    if tree.exists(".pmm/run.py"):
        what = "updated"
    outcome = Outcome()
    for path in [*bundle_files(), *loose]:
        try:
            found = None
            if tree.exists(path):
                found = tree.read_bytes(path)
        except UnreadableError as error:
            raise RefusedError(f"{path} {error}. Nothing was changed") from None
        if found != wanted.get(path):
            tree.change(path, wanted.get(path))
            outcome[path] = what if wanted else "removed"
    return outcome


def _update_files(
    editor: Editor, old: Manifest, wanted: Mapping[str, str], outcome: Outcome
) -> dict[str, str]:
    """Returns the fingerprints to record."""
    tree, recorded = editor.tree, {}
    for usual, usual_text in wanted.items():
        path, text = _choose_place(editor, old, usual, usual_text)
        found, new = _fingerprint_of(tree, path), fingerprint(text)
        if found is None and _is_shadowing(tree, path):
            outcome[path] = "left out, as you have a command of that name"
        elif found == new:
            recorded[path] = new
        elif found in (None, old.files.get(path)):
            tree.change(path, text.encode())
            recorded[path], outcome[path] = new, "updated" if found else "created"
        elif path in old.files:
            recorded[path], outcome[path] = old.files[path], KEPT_EDITED
        else:
            outcome[path] = "kept"
    return recorded


def _remove_files(editor: Editor, unwanted: dict[str, str], outcome: Outcome) -> None:
    ci_files = _places(editor, GITHUB_WORKFLOW) + _places(editor, GITLAB_PIPELINE)
    for path, recorded in unwanted.items():
        # The manifest is a file like any other, so it isn't trusted to name what may be deleted.
        removable = path in ci_files or (manifest.is_owned(path) and ".." not in path)
        found = None
        if removable:
            found = _fingerprint_of(editor.tree, path)
        if found == recorded:
            editor.tree.change(path, None)
            outcome[path] = "removed"
        elif found:
            outcome[path] = KEPT_EDITED


def _choose_place(memory: Memory, old: Manifest, usual: str, text: str) -> tuple[str, str]:
    """A file's path and its text there: where we put it before, or else the first free place."""
    texts = dict.fromkeys(_places(memory, usual), text)
    first, *others = texts
    if usual == GITLAB_PIPELINE:
        texts |= dict.fromkeys(others, text + _FOR_AN_INCLUDE)
    free = [p for p in texts if _fingerprint_of(memory.tree, p) in (None, fingerprint(texts[p]))]
    path = [*(p for p in texts if p in old.files), *free, first][0]
    return path, texts[path]


def _places(memory: Memory, path: str) -> list[str]:
    """Where a file may go, best first. CI files belong at the repository's top."""
    folders = []
    if memory.git.subfolder:
        folders = memory.git.subfolder.split("/")
    up, suffix = "../" * len(folders), "".join(f"-{folder}" for folder in folders)
    if path == GITHUB_WORKFLOW:
        return [f"{up}.github/workflows/{name}{suffix}.yml" for name in ("memory", "pmm-memory")]
    if path == GITLAB_PIPELINE:
        return [up + path, up + GITLAB_INCLUDE.replace(".yml", f"{suffix}.yml")]
    return [path]


def _fingerprint_of(tree: Tree, path: str) -> str | None:
    """The fingerprint of what is at `path`, or None where the place is free."""
    if tree.exists(path):
        try:
            return fingerprint(tree.read(path))
        except UnreadableError:
            return _NOT_OURS
    # On most disks, writing SKILL.md would replace a skill.md.
    if not tree.existing_path(path):
        return None
    return _NOT_OURS


def _is_shadowing(tree: Tree, path: str) -> bool:
    """Whether this is a skill that would win over the user's command of the same name."""
    name = posixpath.basename(posixpath.dirname(path))
    return path.startswith(".claude/skills/") and tree.exists(f".claude/commands/{name}.md")
