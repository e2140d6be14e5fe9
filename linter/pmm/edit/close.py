"""The capture protocol: a wrap-up is checked, and then saved as one edit."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from pmm.edit.diary import add_diary_entry
from pmm.edit.editor import Editor, editable_layout_file, free_text, holds, place_to_save
from pmm.edit.handoff import handoff_body, is_recorded, replace_handoff
from pmm.edit.knowledge import NewItem, decision_file, save_item
from pmm.edit.lessons import room_made
from pmm.edit.log_file import add_entry, for_the_log, log_file, tidy_log, tidy_threads
from pmm.edit.thread_actions import close_thread, edit_thread, open_threads
from pmm.edit.thread_rows import threads_file
from pmm.errors import RefusedError
from pmm.memory.formats.answers import check_text
from pmm.memory.formats.free_text import one_line
from pmm.memory.formats.layout import ARCHIVE, FileKind, LogForm
from pmm.memory.formats.lessons import with_reason
from pmm.memory.formats.log import format_entry
from pmm.memory.formats.toml_input import Data, InvalidInputError, validate
from pmm.memory.formats.wrap_up import FIELDS, Field, Shape, fields_for, schema
from pmm.memory.history import archived_documents, log_may_quote, session_number
from pmm.memory.items import ItemKind
from pmm.memory.memory import Memory
from pmm.memory.replaced import Replaced
from pmm.system.cache import short_hash
from pmm.wording import count, shorten

_KINDS = {"lessons": ItemKind.LESSON, "facts": ItemKind.FACT, "decisions": ItemKind.DECISION}

_LONGEST_SESSION = timedelta(days=31)


def read_wrap_up(memory: Memory, data: Data) -> Data:
    fields = fields_for(memory.layout)
    keys = [field.key for field in fields]
    for field in FIELDS:
        if field.key in data and field.key not in keys:
            raise InvalidInputError(
                f"the {memory.layout.name} layout has no '{field.key}'; it takes {', '.join(keys)}"
            )
    wrap_up: Data = _table(fields, data)
    validate(wrap_up, schema(fields))
    for key, text in _texts(wrap_up):
        try:
            check_text(text)
        except RefusedError as error:
            raise InvalidInputError(f"in '{key}', {error}") from None
    return wrap_up


def _table(fields: Iterable[Field], given: Any) -> Any:
    """What has the wrong type is passed on as it is, for the schema to explain."""
    if not isinstance(given, dict):
        return given
    return given | {f.key: _value(f, given[f.key]) for f in fields if f.key in given}


def _value(field: Field, given: Any) -> Any:
    if field.choices:
        return str(given).strip().lower()
    if field.shape is Shape.TABLE:
        return _table(field.keys, given)
    if field.shape is Shape.TABLES and isinstance(given, list):
        said = (item for item in given if not isinstance(item, str) or item.strip())
        tables = ({field.keys[0].key: item} if isinstance(item, str) else item for item in said)
        return [_table(field.keys, table) for table in tables]
    if field.shape is Shape.CELLS and isinstance(given, dict):
        return {k: str(v) if isinstance(v, date | int | float) else v for k, v in given.items()}
    if field.shape is Shape.PROSE and isinstance(given, list):
        return "\n".join(f"- {item}" for item in given)
    if isinstance(given, date):  # TOML's dates need no quotes
        return str(given)
    return given


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, key)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield key, name
            yield from _texts(item, f"{key}.{name}".lstrip("."))


def replaces_anything(data: Data) -> bool:
    """Only then need every file be searched."""
    return any(key.endswith(".replaces") for key, _ in _texts(data))


def new_items(wrap_up: Data) -> list[NewItem]:
    return [_new_item(kind, keys) for key, kind in _KINDS.items() for keys in wrap_up.get(key, ())]


def _new_item(kind: ItemKind, keys: Data) -> NewItem:
    others = {key: value for key, value in keys.items() if key not in ("from", "until")}
    return NewItem(kind, **others).holding_for(keys.get("from", ""), keys.get("until", ""))


def close_session(
    editor: Editor, wrap_up: Data, unseen: bool = False, meanwhile: Sequence[tuple[str, str]] = ()
) -> list[str]:
    """Returns what it did. `unseen` says that the handoff has changed since this session woke.

    `meanwhile` is what its commands have saved before, each with the field of the log that gets it.
    """
    _open_files(editor)
    old = editable_layout_file(
        editor, FileKind.HANDOFF
    )  # before this wrap-up's decisions change it
    session, title = session_number(editor), one_line(wrap_up["title"])
    fingerprint = short_hash(f"{editor.today} {json.dumps(wrap_up, sort_keys=True)}")[:12]
    repeated = is_recorded(editor, fingerprint)

    said = _in_one_line_each(editor, wrap_up)
    done = list(_keep_threads(editor, wrap_up, said, repeated))
    if not repeated:  # all of this is saved before the handoff, and may have been replaced since
        done += _keep_knowledge(editor, wrap_up)
        done += _keep_diary(editor, wrap_up, session)
    if form := editor.layout.log:
        done += _keep_log(
            editor, form, _with_earlier(said, _still_true(editor, meanwhile)), repeated
        )
    if not repeated:
        body = handoff_body(editor, wrap_up["now"], wrap_up.get("open_questions"))
        done += replace_handoff(editor, old, body, title, fingerprint, unseen)

    if not editor.tree.changes:
        return ["This wrap-up is saved already; nothing changed."]
    name = "Session" if editor.layout.is_own else f"Session {session}"
    return [f"{name} saved: {re.sub('^#+ ', '', title)}", *(f"  {line}" for line in done)]


def _open_files(editor: Editor) -> None:
    """Refuses at once if one can't be edited, and creates those that git doesn't carry."""
    place_to_save(editor, FileKind.HANDOFF)
    if editor.layout.has_threads:
        threads_file(editor)
    if editor.layout.log:
        log_file(editor)
    if FileKind.PROFILE in editor.layout_files and editor.config.private:
        editable_layout_file(editor, FileKind.PROFILE)


def _in_one_line_each(memory: Memory, wrap_up: Data) -> dict[str, str]:
    """What the log says for each field."""
    said = {key: text for key, text in wrap_up.items() if isinstance(text, str) and text.strip()}
    for key, items in wrap_up.items():
        if isinstance(items, list) and all(isinstance(item, str) for item in items):
            said[key] = ", ".join(items)
    decisions = []
    for keys, text in zip(wrap_up.get("decisions", ()), _decisions(wrap_up), strict=True):
        path = decision_file(memory, NewItem(ItemKind.DECISION, **keys))
        decisions.append(text if log_may_quote(memory, path) else f"one in {path}")
    return {"worked_on": wrap_up["title"], **said, "decisions": "; ".join(decisions)}


def _still_true(editor: Editor, saved: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Beside its successor in one entry, a replaced price would seem to hold as well."""
    if not saved:
        return []
    retired = Replaced(editor, since=editor.today - _LONGEST_SESSION).items
    ended = {shorten(old.title, 200) for old in retired}
    return [(field, text) for field, text in saved if text not in ended]


def _with_earlier(said: dict[str, str], meanwhile: Sequence[tuple[str, str]]) -> dict[str, str]:
    said = dict(said)
    for key in dict(meanwhile):
        texts = dict.fromkeys(t for k, t in meanwhile if k == key and t not in said.get(key, ""))
        if key != "worked_on":
            said[key] = ", ".join(filter(None, [*texts, said.get(key)]))
        elif texts:
            said[key] = f"{said[key].rstrip('.')}. Saved: {shorten('; '.join(texts), 600)}"
    return said


def _decisions(wrap_up: Data) -> list[str]:
    decisions = wrap_up.get("decisions", ())
    return [with_reason(one_line(d["text"]), one_line(d.get("why", ""))) for d in decisions]


def _keep_threads(
    editor: Editor, wrap_up: Data, said: dict[str, str], repeated: bool
) -> Iterator[str]:
    """Also adds to `said`, since the log names threads by the IDs that they get here."""
    opened = []
    if wanted := wrap_up.get("open_threads"):
        opened = open_threads(editor, wanted, repeated)
    yield from (f"Opened {thread.id}: {thread.title}" for thread in opened)
    for keys in wrap_up.get("update_threads", ()):
        changes = {key: text for key, text in keys.items() if key != "id"}
        if not repeated:
            thread = edit_thread(editor, keys["id"], changes)
            yield f"Updated {thread.id}: {thread.title}"
    closings = wrap_up.get("close_threads", ())
    closed = [close_thread(editor, keys["id"], keys["resolution"]) for keys in closings]
    yield from (f"Closed {thread.id}: {thread.title}" for thread in closed)
    if editor.layout.has_threads and (archived := tidy_threads(editor)):
        yield f"Moved {count(archived, 'closed thread')} to {ARCHIVE}/"
    said.update(open_threads=for_the_log(editor, opened), close_threads=for_the_log(editor, closed))


def _keep_knowledge(editor: Editor, wrap_up: Data) -> Iterator[str]:
    items = new_items(wrap_up)
    done = [line for new in items for line in save_item(editor, new, items)]
    for line, repeats in groupby(done):
        times = len(list(repeats))
        yield line if times == 1 else f"{line} ({times} in all)"
    if wrap_up.get("lessons"):
        yield from room_made(editor)


def _keep_diary(editor: Editor, wrap_up: Data, session: int) -> Iterator[str]:
    sections = {key: text for key, text in wrap_up.get("diary", {}).items() if text.strip()}
    work, decisions = wrap_up.get("worked_on", "").strip(), _decisions(wrap_up)
    if not editor.layout.has_diary or not (sections or work or decisions):
        return
    own = sections.get("design_decisions", "")
    listed = [f"- {decision}" for decision in decisions if decision not in own]
    sections = {"task_summary": wrap_up["title"], "work_done": work} | sections
    sections["design_decisions"] = "\n".join([own, *listed])
    yield f"Wrote {add_diary_entry(editor, session, sections)}"


def _keep_log(editor: Editor, form: LogForm, said: dict[str, str], repeated: bool) -> Iterator[str]:
    as_text = free_text(editor, editor.layout_files[FileKind.LOG]).inline
    values = {
        label: as_text(said.get(f.key, ""))
        for f in FIELDS
        for label in f.log_labels
        if label in form.fields
    }
    logs = [log_file(editor), *archived_documents(editor, FileKind.OLD_LOG, last=3)]
    title, copy = as_text(said["title"]), 1
    entry = format_entry(form, editor.today, title, values)
    while any(holds(log, entry) for log in logs):
        if repeated:
            return
        # A different wrap-up that reads the same in the log must still count as a session.
        copy += 1
        entry = format_entry(form, editor.today, f"{title} ({copy})", values)
    add_entry(editor, entry)
    yield f"Added an entry to {editor.layout_files[FileKind.LOG]}"
    if archived := tidy_log(editor):
        yield f"Moved {count(archived, 'older entry')} to {ARCHIVE}/"
