"""`close`, `remember`, `forget` and `gather`."""

from functools import partial

from pmm.commands import in_short, option
from pmm.edit.close import close_session, new_items, read_wrap_up, replaces_anything
from pmm.edit.dated import without_a_gap
from pmm.edit.diary import mark_resumed
from pmm.edit.editor import Editor, open_editor
from pmm.edit.knowledge import NewItem, save_item
from pmm.edit.lessons import room_made
from pmm.edit.naming import Request, find_one
from pmm.edit.retiring import retire
from pmm.edit.saving import save
from pmm.errors import CannotRunError
from pmm.memory.baseline import memory_places
from pmm.memory.formats.answers import check_text
from pmm.memory.formats.layout import HISTORY
from pmm.memory.formats.toml_input import Data
from pmm.memory.history import log_may_quote
from pmm.memory.items import ItemKind
from pmm.operations.call import Call, Result, result_of
from pmm.operations.session import (
    has_unseen_handoff,
    note_logged,
    note_saved,
    note_wrap_up,
    own_changes,
    saved_meanwhile,
)
from pmm.operations.views.commits import Commit, reverted_lessons, since_wrap_up
from pmm.operations.views.hints import hints
from pmm.system.cache import short_hash
from pmm.system.notes import TERMINAL
from pmm.wording import as_saved, shorten, some_of


def close(call: Call, wrap_up: Data) -> Result:
    """Raises `InvalidInputError` for a fault in the wrap-up, whose source only the caller knows."""
    notes, key = call.notes, short_hash(repr(wrap_up))

    def change(editor: Editor) -> tuple[Data, list[Commit], list[str]]:
        checked, commits = read_wrap_up(editor, wrap_up), since_wrap_up(editor)
        mark_resumed(editor, notes.forgotten.read())
        unseen = has_unseen_handoff(editor, notes)
        return checked, commits, close_session(editor, checked, unseen, saved_meanwhile(notes, key))

    load = partial(open_editor, others=replaces_anything(wrap_up))
    with own_changes(notes):
        editor, (checked, commits, done) = save(call.root, change, load)
    note_wrap_up(editor, notes)
    note_logged(notes, key)
    if editor.tree.changes:
        contacts = checked.get("contacts", [])
        done.append(hints(call.root, new_items(checked), contacts, notes.remembered.read()))
    done += _left_to_do(editor)
    return result_of(editor, *done, *reverted_lessons(editor, commits), _to_commit(editor))


def _left_to_do(editor: Editor) -> list[str]:
    if not editor.layout.is_own:  # our own layouts spare the import
        return []
    from pmm.edit.their_places import dates_to_mend

    return list(dates_to_mend(editor))


def _to_commit(editor: Editor) -> str:
    """Only with a remote, where it keeps others waiting and can stand in the way of a pull."""
    if not editor.state.clone or not editor.state.clone.has_remote:
        return ""
    options = ("--modified", "--others", "--exclude-standard", "--", *memory_places(editor))
    if paths := sorted(set(editor.git.paths("ls-files", *options))):
        return f"Waiting to be committed: {some_of(paths, 3)}. Tell the user."
    return ""


def gather(call: Call) -> Result:
    from pmm.edit.gathering import gather_notes, merged_notes

    def change(editor: Editor) -> list[str]:
        return gather_notes(editor, merged_notes(editor))

    with own_changes(call.notes):
        editor, done = save(call.root, change, partial(open_editor, others=False))
    if left := [note.path for note in merged_notes(editor)]:
        done.append(f"Not all of {some_of(left)} can be filed. `{in_short('lint')}` says why.")
    return result_of(editor, *done or ["No merged branch note is waiting."])


def _workspace_of_decisions(file: str) -> str | None:
    """None unless it names a decisions.md. The one outside every workspace gives an empty name."""
    *folders, name = file.lower().strip(" `").replace("\\", "/").split("/")
    if name.removesuffix(".md") != "decisions":
        return None
    return "/".join(each for each in folders if each not in (".", "memory", "sessions"))


def remember(
    call: Call,
    text: str,
    file: str = "",
    section: str = "",
    replaces: str = "",
    when: str = "",
    start: str = "",
    until: str = "",
) -> Result:
    if section and not file:
        raise CannotRunError(f"{option('section')} needs {option('file')} FILE")

    def change(editor: Editor) -> tuple[NewItem, list[str]]:
        new = NewItem(ItemKind.FACT, check_text(text), "", replaces, "", file, check_text(section))
        new = new._replace(when=check_text(when)).holding_for(start, until)
        workspace = None if editor.layout.is_own else _workspace_of_decisions(file)
        if workspace is not None:
            if start or until:
                raise CannotRunError("a decision has no first or last day; save it as a fact")
            new = new._replace(kind=ItemKind.DECISION, file="", workspace=workspace)
        elif not file:
            # current-state.md has no lessons, and what it keeps is decisions.
            if editor.layout.has_lessons:
                kind = ItemKind.LESSON
            else:
                kind = ItemKind.DECISION
            new = new._replace(kind=kind, is_any_kind=True)
        done = list(save_item(editor, new))
        if new.kind is ItemKind.LESSON:
            done += room_made(editor)
        return new, done

    with own_changes(call.notes):
        editor, (new, done) = save(call.root, change, partial(open_editor, others=bool(replaces)))
    if done:
        done.append(as_saved(text))
    done += _left_to_do(editor)
    if editor.tree.changes and not replaces:
        done.append(hints(call.root, [new]))
    if call.session != TERMINAL:  # which has no end, after which this could be forgotten
        call.notes.remembered.add(new.title)
    homes = (path for path in editor.tree.changes if editor.kind_of(path) not in (*HISTORY, None))
    hidden = [f"one in {path}" for path in homes if not log_may_quote(editor, path)]
    note_saved(editor, call.notes, "worked_on", next(iter(hidden), shorten(new.title, 200)))
    return result_of(editor, *done or ["That is saved already; nothing changed."])


def forget(call: Call, words: str) -> Result:
    def change(editor: Editor) -> list[str]:
        old = find_one(editor, Request(words))
        return list(without_a_gap(editor, old, None, retire(editor, old)))

    with own_changes(call.notes):
        editor, done = save(call.root, change)
    return result_of(editor, *done or ["That is retired already; nothing changed."])
