"""`thread`."""

from collections.abc import Callable
from functools import partial

from pmm.edit import thread_actions
from pmm.edit.editor import Editor, open_editor
from pmm.edit.log_file import tidy_threads
from pmm.edit.saving import Value, editing
from pmm.errors import CannotRunError, RefusedError
from pmm.memory.formats.answers import check_text
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import open_project
from pmm.memory.series import all_threads
from pmm.operations.call import Call, Result, result_of
from pmm.operations.views.threads import deadlines, open_threads, thread_data, thread_line
from pmm.wording import shorten


def _saving(
    call: Call, change: Callable[[Editor], Value], window: bool = True
) -> tuple[Editor, Value]:
    def with_upkeep(project: Editor) -> Value:
        value = change(project)
        tidy_threads(project, window)
        return value

    return editing(call.root, with_upkeep, partial(open_editor, others=False))


def _cells(details: dict[str, str | None]) -> dict[str, str]:
    return {key: check_text(text) for key, text in details.items() if text is not None}


def add_thread(call: Call, **details: str | None) -> Result:
    """The details are the keys of a wrap-up's `open_threads`."""
    project, added = _saving(
        call, lambda project: thread_actions.open_thread(project, _cells(details))
    )
    done = "Opened" if project.tree.changes else "Open already as"
    return result_of(project, f"{done} {added.id}: {added.title}")


def close_thread(call: Call, thread_id: str, resolution: str) -> Result:
    project, closed = _saving(
        call,
        lambda project: thread_actions.close_thread(project, thread_id, check_text(resolution)),
    )
    return result_of(project, f"Closed {closed.id}: {closed.title}")


def edit_thread(call: Call, thread_id: str, **details: str | None) -> Result:
    if all(text is None for text in details.values()):
        raise CannotRunError("say what to change, such as --priority high")
    project, edited = _saving(
        call, lambda project: thread_actions.edit_thread(project, thread_id, _cells(details))
    )
    return result_of(project, f"Updated {thread_line(edited)}")


def reopen_thread(call: Call, thread_id: str) -> Result:
    project, reopened = _saving(
        call, lambda project: thread_actions.reopen_thread(project, thread_id), window=False
    )
    return result_of(project, f"Reopened {reopened.id}: {reopened.title}")


def renumber_thread(call: Call, thread_id: str, title: str | None = None) -> Result:
    project, (old, new) = _saving(
        call,
        lambda project: thread_actions.renumber_thread(project, thread_id, title),
        window=False,
    )
    said = [f"{new.title} is now {new.id}."]
    if mentions := list(thread_actions.mentions_of(project.with_others(), old.number)):
        said.append(f"Check whether these mentions of {old.id} mean it:")
        said += (f"  {shorten(mention, 200)}" for mention in mentions)
    return result_of(project, *said)


def list_threads(call: Call, closed_too: bool = False, due: bool = False) -> Result:
    project = open_project(call.root, others=False)
    if FileKind.THREADS not in project.core:
        raise RefusedError(f"the {project.layout.name} layout has no threads")
    path = project.core[FileKind.THREADS]
    if not project.document(path) and path in project.unreadable:
        raise RefusedError(f"{path} {project.unreadable[path]}")
    listed, if_none = open_threads(project), "No open threads."
    if due:
        listed = [deadline.thread for deadline in deadlines(listed)]
        if_none = "No open threads with a deadline."
    elif closed_too:
        closed = (thread for thread in all_threads(project) if not thread.is_open)
        listed += sorted(closed, key=lambda thread: thread.number or 0)
    text = "\n".join(map(thread_line, listed)) or if_none
    return result_of(project, text, data={"threads": list(map(thread_data, listed))})
