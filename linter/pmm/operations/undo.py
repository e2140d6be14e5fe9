"""`undo`: takes back the last save, whole or not at all."""

from collections.abc import Iterator
from functools import partial

from pmm.edit.editor import Editor, open_editor
from pmm.edit.saving import save
from pmm.errors import RefusedError
from pmm.memory.formats.layout import HISTORY, FileKind
from pmm.memory.memory import Memory
from pmm.operations.call import Call, Result, result_of
from pmm.system.cache import fingerprint
from pmm.system.last_save import Change, LastSave
from pmm.system.tree import decode
from pmm.text.secrets.scan import mask
from pmm.wording import shorten, some_of

_LINES_SHOWN = 3


def undo(call: Call) -> Result:
    last = LastSave(call.notes.state)
    editor, done = save(call.root, _take_back, partial(open_editor, others=False), undoable=False)
    marks = tuple(f"{change.after}\t" for change in last.read()[1])
    last.clear()
    if saved := call.notes.meanwhile.read():
        call.notes.meanwhile.write([line for line in saved if not line.startswith(marks)])
    if editor.layout_files[FileKind.HANDOFF] in editor.tree.changes:  # so nothing is wrapped up
        for request in call.notes.wrapped_up.take():
            call.notes.requests.add(request)
    return result_of(editor, *done)


def _take_back(editor: Editor) -> list[str]:
    time, changes = LastSave(editor.state).read()
    if not changes:
        raise RefusedError("there is no save to take back. Nothing was written")
    profile = editor.layout_files.get(FileKind.PROFILE)  # a first wrap-up starts an empty one
    changes = [each for each in changes if each.path != profile or each.before is not None]
    if others := [change.path for change in changes if not _is_memory(editor, change.path)]:
        raise RefusedError(
            f"the last save changed {some_of(others)}, which is only changed on request. "
            "Nothing was written"
        )
    now = {change.path: _content(editor, change.path) for change in changes}
    if changed := [path for path, _, after in changes if fingerprint(now[path]) != after]:
        raise RefusedError(f"{some_of(changed)} changed after the last save. Nothing was written")
    if _is_committed(editor, now):
        raise RefusedError(
            f"the last save has been committed ({some_of(list(now))}), so `lint` would miss what "
            "this takes out. Correct it with a new save. Nothing was written"
        )
    done = [f"Took back the save of {time}:"]
    for change in changes:
        done += _described(editor, change, now[change.path])
        if change.before is None:
            editor.tree.change(change.path, None)
        else:
            editor.write(change.path, decode(change.before))
    return done


def _is_memory(memory: Memory, path: str) -> bool:
    """`undo` runs unasked, so it writes to no instructions, profile, settings or code."""
    is_for_git = path.endswith(("/.gitignore", "/.gitkeep"))
    if path.lower().startswith("memory/") and is_for_git and ".." not in path:
        return True
    return memory.kind_of(path) not in (None, FileKind.INSTRUCTIONS, FileKind.PROFILE)


def _content(memory: Memory, path: str) -> bytes | None:
    if not memory.tree.exists(path):
        return None
    return memory.tree.read_bytes(path)


def _is_committed(memory: Memory, now: dict[str, bytes | None]) -> bool:
    shared = [path for path in now if memory.state.clone and memory.is_shared(path)]
    if not shared or not memory.git.paths("ls-tree", "--name-only", "HEAD", "--", *shared):
        return False
    return not memory.git.text("status", "--porcelain", "--", *shared)


def _described(memory: Memory, change: Change, now: bytes | None) -> Iterator[str]:
    if change.before is None:
        yield f"  Removed {change.path}"
        return
    yield f"  Put back {change.path}"
    if now is None or memory.kind_of(change.path) in (*HISTORY, None):
        return
    old, new = (mask(data.decode(errors="replace")).splitlines() for data in (change.before, now))
    for sign, lines, others in (("-", new, set(old)), ("+", old, set(new))):
        said = [line for line in lines if line not in others and not line.startswith("<!--")]
        yield from (f"    {sign} {shorten(line.lstrip('- '), 120)}" for line in said[:_LINES_SHOWN])
