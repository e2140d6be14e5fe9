"""Lock, edit, check, save."""

import contextlib
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from pmm.edit.dated import archive_expired
from pmm.edit.editor import Editor, open_editor
from pmm.edit.secrets import keep_secrets_out
from pmm.edit.stray_cues import drop_stray_cues, note_cues
from pmm.edit.worktree_copies import take_in_worktree_copies
from pmm.errors import RefusedError
from pmm.lint.engine import errors
from pmm.memory.formats.layout import ARCHIVE, SHARED_ARCHIVE, TOPICS, FileKind
from pmm.memory.memory import Memory
from pmm.memory.safekeeping import back_up, deliver, set_aside_same_names, writes_for
from pmm.system.last_save import LastSave, overwritten_in
from pmm.system.lock import PATIENCE, locked
from pmm.system.store import ChangedError, Write, clear_leftovers, write_all
from pmm.system.tree import Tree

Value = TypeVar("Value")

_ATTEMPTS = 20


def save(
    root: str,
    change: Callable[[Editor], Value],
    load: Callable[[str], Editor] = open_editor,
    guarded: bool = True,
    patience: float = PATIENCE,
    undoable: bool = True,
) -> tuple[Editor, Value]:
    """Makes a change and saves it, or nothing if it raises or would add a lint error.

    `change` is run again if a file changes meanwhile, so it must do nothing but edit the project.
    Only a merge is not `guarded`: both sides' text must be kept, whatever it breaks.
    What a hook saves is not `undoable`, so that `undo` means the last thing that was asked for.
    """
    with locked(root, patience):
        for _ in range(_ATTEMPTS - 1):
            try:
                return _attempt(root, change, load, guarded, undoable)
            except ChangedError:
                continue
        return _attempt(root, change, load, guarded, undoable)


def _attempt(
    root: str,
    change: Callable[[Editor], Value],
    load: Callable[[str], Editor],
    guarded: bool,
    undoable: bool,
    gathers: bool = True,
) -> tuple[Editor, Value]:
    editor = load(root)
    if set_aside_same_names(editor.private):
        editor = load(root)
    if deliver(editor.private):
        editor = load(root)
    if removals := take_in_worktree_copies(editor):
        # Saved first and unguarded: a fault in them is an old one, and the worktree may soon go.
        write_all(_writes(editor) + removals)
        remarks, editor = editor.remarks, load(root)
        editor.remarks += remarks
    if guarded:
        _keep_what_was_overwritten(editor)
        drop_stray_cues(editor)
    value = change(editor)
    gathers = gathers and guarded and undoable and _is_time_to_gather(editor)
    try:
        if gathers:
            from pmm.edit.gathering import gather_notes

            editor.remarks += gather_notes(editor, editor.branch_notes())
        if guarded and undoable:  # or `undo` would redo a part of what it takes back
            archive_expired(editor)
        if guarded:
            keep_secrets_out(editor)
            _refuse_new_errors(editor)
        writes = _writes(editor)
    except RefusedError:
        if not gathers:
            raise
        # A fault in someone's note must not stop this save. `gather` names it.
        return _attempt(root, change, load, guarded, undoable, gathers=False)
    overwritten = overwritten_in(editor.tree)
    write_all(writes)
    if undoable and editor.tree.changes:
        LastSave(editor.state).keep(overwritten if guarded else [])
    note_cues(editor)
    clear_leftovers(root)
    back_up(editor)
    return editor, value


def _is_time_to_gather(editor: Editor) -> bool:
    """Only beside a change that needs a commit anyway, or it would stand in the way of a pull."""
    if not editor.branch_notes() or not editor.branches.is_on_default:
        return False
    return any(path.endswith(".md") and editor.is_shared(path) for path in editor.tree.changes)


def _writes(editor: Editor) -> list[Write]:
    return [write for path in _safe_order(editor) for write in writes_for(editor, path)]


def _keep_what_was_overwritten(editor: Editor) -> None:
    """This save will replace the last copies of the files that git doesn't look after."""
    copies = editor.last_saved().values()
    if all(copy.raw == getattr(editor.document(copy.path), "raw", None) for copy in copies):
        return
    from pmm.edit.restoring import restore_unsaved_losses

    with contextlib.suppress(RefusedError):  # a file that can't be edited stops only its own edits
        editor.remarks += (
            f"Lost since the last save: {s}." for s in restore_unsaved_losses(editor)
        )


def _safe_order(memory: Memory) -> list[str]:
    """Whatever receives text is saved before whatever gives it up. Handoff and log end it."""
    tree = memory.tree

    def turn(path: str) -> int:
        data = tree.changes[path]
        if data is None:
            return 6
        if path.endswith("/.gitignore"):
            return 0
        if path.lower().startswith((ARCHIVE, SHARED_ARCHIVE)):
            shrinks = tree.was_saved(path) and len(data) < len(tree.saved_bytes(path))
            if not shrinks:
                return 1
            return 4
        if path.lower().startswith(TOPICS):
            return 2
        return {
            memory.layout_files.get(FileKind.HANDOFF): 4,
            memory.layout_files.get(FileKind.LOG): 5,
        }.get(path, 3)

    return sorted(tree.changes, key=turn)


def _refuse_new_errors(edited: Memory) -> None:
    """A command never adds a lint error, and old ones never stop it. This is the last guard."""
    tree = edited.tree
    if not tree.changes:
        return
    # Any file may point to one that is removed.
    removes = None in tree.changes.values()
    focus = None if removes else tree.changes.keys()
    after = errors(Memory(tree, edited.base) if removes else edited, focus)
    if not after:
        return
    before = errors(Memory(Tree(tree.root), edited.base), focus)
    grown = Counter(f.rule for f in after) - Counter(f.rule for f in before)
    known = {(finding.rule, finding.message) for finding in before}
    for finding in sorted(after, key=lambda f: (f.rule, f.message) in known):
        if finding.rule in grown:
            raise RefusedError(
                f"this would leave an error in {finding.path}: {finding.message} "
                f"[{finding.rule}]. {'Change that first' if removes else 'Reword it'}; "
                "nothing was written"
            )
