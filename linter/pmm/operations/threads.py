"""`thread`."""

from collections.abc import Callable
from functools import partial

from pmm.commands import option
from pmm.edit import thread_actions
from pmm.edit.editor import Editor, open_editor
from pmm.edit.log_file import for_the_log, tidy_threads
from pmm.edit.saving import Value, save
from pmm.errors import CannotRunError, RefusedError
from pmm.memory.formats.answers import check_text
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import open_memory
from pmm.memory.series import all_threads
from pmm.operations.call import Call, Result, result_of
from pmm.operations.session import note_saved
from pmm.operations.views.threads import deadlines, open_threads, thread_data, thread_line
from pmm.wording import as_saved, shorten


def _saving(
    call: Call, change: Callable[[Editor], Value], window: bool = True
) -> tuple[Editor, Value]:
    def with_upkeep(editor: Editor) -> Value:
        value = change(editor)
        tidy_threads(editor, window)
        return value

    return save(call.root, with_upkeep, partial(open_editor, others=False))


def _cells(details: dict[str, str | None]) -> dict[str, str]:
    return {key: check_text(text) for key, text in details.items() if text is not None}


def _echo(details: dict[str, str | None]) -> str:
    return as_saved(*(details.get(key) or "" for key in ("context", "next_action", "resolution")))


def add_thread(call: Call, **details: str | None) -> Result:
    """The details are the keys of a wrap-up's `open_threads`."""
    editor, (added,) = _saving(
        call, lambda editor: thread_actions.open_threads(editor, [_cells(details)])
    )
    note_saved(editor, call.notes, "open_threads", for_the_log(editor, [added]))
    done = "Open already as"
    if editor.tree.changes:
        done = "Opened"
    return result_of(editor, f"{done} {added.id}: {added.title}", _echo(details))


def close_thread(call: Call, thread_id: str, resolution: str) -> Result:
    editor, closed = _saving(
        call,
        lambda editor: thread_actions.close_thread(editor, thread_id, check_text(resolution)),
    )
    note_saved(editor, call.notes, "close_threads", for_the_log(editor, [closed]))
    return result_of(editor, f"Closed {closed.id}: {closed.title}", as_saved(resolution))


def edit_thread(call: Call, thread_id: str, **details: str | None) -> Result:
    if all(text is None for text in details.values()):
        raise CannotRunError(f"say what to change, such as {option('priority')} high")
    editor, edited = _saving(
        call, lambda editor: thread_actions.edit_thread(editor, thread_id, _cells(details))
    )
    return result_of(editor, f"Updated {thread_line(edited)}", _echo(details))


def reopen_thread(call: Call, thread_id: str) -> Result:
    editor, reopened = _saving(
        call, lambda editor: thread_actions.reopen_thread(editor, thread_id), window=False
    )
    return result_of(editor, f"Reopened {reopened.id}: {reopened.title}")


def renumber_thread(call: Call, thread_id: str, title: str | None = None) -> Result:
    editor, (old, new) = _saving(
        call,
        lambda editor: thread_actions.renumber_thread(editor, thread_id, title),
        window=False,
    )
    said = [f"{new.title} is now {new.id}."]
    if mentions := list(thread_actions.mentions_of(editor.with_others(), old.number)):
        said.append(f"Check whether these mentions of {old.id} mean it:")
        said += (f"  {shorten(mention, 200)}" for mention in mentions)
    return result_of(editor, *said)


def list_threads(call: Call, closed_too: bool = False, due: bool = False) -> Result:
    memory = open_memory(call.root, others=False)
    if FileKind.THREADS not in memory.layout_files:
        raise RefusedError(f"the {memory.layout.name} layout has no threads")
    path = memory.layout_files[FileKind.THREADS]
    if not memory.document(path) and path in memory.unreadable:
        raise RefusedError(f"{path} {memory.unreadable[path]}")
    listed, if_none = open_threads(memory), "No open threads."
    if due:
        listed = [deadline.thread for deadline in deadlines(memory)]
        if_none = "No open threads with a deadline."
    elif closed_too:
        closed = (thread for thread in all_threads(memory) if not thread.is_open)
        listed += sorted(closed, key=lambda thread: thread.number or 0)
    text = "\n".join(map(thread_line, listed)) or if_none
    return result_of(
        memory, text, data=lambda: {"threads": [thread_data(memory, t) for t in listed]}
    )
