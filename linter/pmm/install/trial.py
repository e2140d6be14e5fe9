"""What `init` added to a folder that had files, so that `uninstall` can take out what is unused."""

import contextlib
import json
import os
import posixpath
import re
import shutil
from pathlib import Path

from pmm import CONFIG, SETTINGS
from pmm.edit.editor import Editor, editable
from pmm.install.instructions import has_edited_protocols, our_ignore_rules
from pmm.install.manifest import (
    MANIFEST,
    Additions,
    Outcome,
    fingerprint,
    is_owned,
    marked_block,
    protocol_lines,
    settings_entries,
)
from pmm.install.other_agents import OTHER_SETTINGS
from pmm.install.owned import read_manifest
from pmm.memory.discovery import our_folders
from pmm.memory.formats.layout import PLANS, FileKind
from pmm.memory.memory import Memory
from pmm.memory.private import DIARY_LIST
from pmm.memory.safekeeping import drop_excludes
from pmm.memory.startup import all_routes, workspaces
from pmm.system.tree import UnreadableError
from pmm.text.document import Document, Splice

_ALL_SETTINGS = (SETTINGS, *OTHER_SETTINGS)
_ORIGINALS = "before-init"  # in the state folder
_A_CHOICE = r"(?:# )?(?:briefing|handoff|log|lessons|protocols) = "  # in [own]


def record_additions(editor: Editor, paths: list[str]) -> None:
    """Of the unsaved changes to these. The manifest has the tool's own files already."""
    manifest = read_manifest(editor.tree)
    created, extended = (dict(manifest.added.get(key, {})) for key in ("created", "extended"))
    for path in paths:
        is_the_tools = is_owned(path) or path.startswith((".pmm/", "../", ".git", *_ALL_SETTINGS))
        if (is_the_tools and path != ".gitignore") or not (document := editor.document(path)):
            continue
        if not editor.tree.was_saved(path):
            created[path] = _mark(document, range(1, len(document.lines) + 1))
        elif lines := _our_lines(document):
            breaks = document.line_start(lines[0]) - len(editor.saved_text(path))
            extended[path] = [breaks, _mark(document, lines)]
    added = {"created": created, "extended": extended}
    editor.write(MANIFEST, manifest._replace(added=added).dumps())


def _our_lines(document: Document) -> range:
    return marked_block(document) or our_ignore_rules(document)


def _mark(document: Document, lines: range) -> str:
    """Without the protocols, which `upgrade` rewrites, and the choices that go with them."""
    protocols = protocol_lines(document) or ()
    kept = (document.line(number) for number in lines if number not in protocols)
    return fingerprint("\n".join(line for line in kept if not re.match(_A_CHOICE, line)))


def keep_original_settings(editor: Editor) -> None:
    """JSON is written afresh, so only a copy can give back the user's own spacing."""
    for path in _ALL_SETTINGS:
        if path in editor.tree.changes and editor.tree.was_saved(path):
            copy = Path(editor.state.make(_ORIGINALS), path.replace("/", "-"))
            copy.unlink(missing_ok=True)
            shutil.copy(editor.tree.on_disk(path), copy)


def give_settings_back(editor: Editor) -> None:
    """Byte for byte, where they say the same again now that our entries are out."""
    for path in _ALL_SETTINGS:
        with contextlib.suppress(OSError, ValueError, UnreadableError):
            original = Path(editor.state.path(_ORIGINALS, path.replace("/", "-"))).read_bytes()
            now = editor.tree.read_bytes(path) if editor.tree.exists(path) else b""
            if path in editor.tree.changes and _entries(original) == _entries(now):
                editor.tree.change(path, original)


def _entries(data: bytes) -> list[str]:
    return sorted(map(repr, settings_entries(json.loads(data.strip() or b"{}"))))


def take_back(editor: Editor, added: Additions, our_protocols: str) -> Outcome:
    """Everything, if the memory was never used or is the user's own. Otherwise blank workspaces.

    `our_protocols` is their fingerprint. Once edited they are the user's, and stay.
    """
    created = {p: mark for p, mark in added.get("created", {}).items() if _is_plain(editor, p)}
    extended = {p: v for p, v in added.get("extended", {}).items() if _is_plain(editor, p)}
    unused = {path for path, mark in created.items() if _is_as_created(editor, path, mark)}
    blocks = {p: v[0] for p, v in extended.items() if _has_our_lines(editor, p, v[1])}
    instructions = {p for p in created if (d := editor.document(p)) and _our_lines(d)}
    is_intact = unused >= created.keys() - instructions and blocks.keys() == extended.keys()
    if not editor.layout.is_own and (not is_intact or _has_grown(editor, set(created))):
        return _remove_blank_workspaces(editor, unused)
    outcome = Outcome()
    for path in sorted((instructions - unused) | blocks.keys()):
        if not has_edited_protocols(editable(editor, path), our_protocols):
            _cut_our_lines(editor, path, blocks.get(path, 1))
            outcome[path] = "updated, without our lines"
    for path in sorted(unused):
        if not has_edited_protocols(editable(editor, path), our_protocols):
            editor.remove(path)
            outcome[path] = "removed"
    if CONFIG in unused and editor.tree.exists(DIARY_LIST):
        editor.remove(DIARY_LIST)
    return outcome


def take_back_instructions(editor: Editor) -> Outcome:
    """Our block in their CLAUDE.md, unless the user has edited it."""
    manifest, path = read_manifest(editor.tree), editor.layout_files[FileKind.INSTRUCTIONS]
    added = {how: {path: marks[path]} for how, marks in manifest.added.items() if path in marks}
    return take_back(editor, added, manifest.protocols)


def _is_plain(memory: Memory, path: str) -> bool:
    """The manifest is a file like any other, so it isn't trusted to name what may be deleted."""
    is_ours = path == CONFIG or path.lower().endswith((".md", ".gitignore", ".gitkeep"))
    return is_ours and ".." not in path and memory.document(path) is not None


def _is_as_created(editor: Editor, path: str, mark: str) -> bool:
    document = editor.document(path)
    return bool(document and _mark(document, range(1, len(document.lines) + 1)) == mark)


def _has_our_lines(editor: Editor, path: str, mark: str) -> bool:
    document = editor.document(path)
    return bool(document and (lines := _our_lines(document)) and _mark(document, lines) == mark)


def _has_grown(editor: Editor, created: set[str]) -> bool:
    """Whether there is a new file in a folder that `init` made."""
    tops = tuple(f"{folder}/" for folder in [*our_folders(editor.layout), PLANS])
    folders = {posixpath.dirname(path) for path in created if path.lower().startswith(tops)}
    inside = (path for folder in folders - {"memory"} for path in editor.tree.walk(folder))
    return any(path not in created and path.lower().endswith(".md") for path in inside)


def _cut_our_lines(editor: Editor, path: str, breaks: int) -> None:
    """With the line breaks that were put above them, unless the user has gone on below."""
    document = editable(editor, path)
    lines = _our_lines(document)
    text = document.spliced([Splice(lines[0], len(lines))])
    for _ in range(breaks if lines[-1] == len(document.lines) else 0):
        text = text.removesuffix("\n").removesuffix("\r")
    editor.write(path, text)


def _remove_blank_workspaces(editor: Editor, unused: set[str]) -> Outcome:
    outcome = Outcome()
    for name, index in workspaces(editor).items():
        folder = posixpath.dirname(index)
        paths = set(editor.tree.walk(folder))
        rows = [route for route in all_routes(editor) if route.workspace == name]
        naming = (d for d in editor.live_documents_in(editor.kinds) if f"{name}/" in d.text)
        if paths <= unused and {d.path for d in naming} <= {row.source for row in rows} | paths:
            for row in reversed(rows):
                editor.splice(editable(editor, row.source), Splice(row.line, 1))
            for path in paths:
                editor.remove(path)
            outcome[f"{folder}/"] = "removed, as it was never used"
    return outcome


def leave_no_trace(memory: Memory) -> None:
    """Outside the project's files, once pmm.toml is gone. Text that waits there stays."""
    with contextlib.suppress(OSError):
        drop_excludes(memory)
        if not any(memory.private.waiting.walk("")) and not memory.state.is_linked:
            shutil.rmtree(memory.state.folder)
            if memory.state.clone:
                os.rmdir(os.path.dirname(memory.state.folder))
