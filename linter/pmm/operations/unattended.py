"""What is saved with nobody to ask: at a compaction, and when a session ends without a wrap-up.

A hook has only seconds before the client stops it, and no one tries again.
"""

import contextlib
import math
import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import partial

from pmm.edit.diary import add_diary_entry, leave_diary_entry, mark_resumed
from pmm.edit.editor import Editor, open_editor
from pmm.edit.saving import save
from pmm.errors import RefusedError
from pmm.memory.formats.diary import SECTIONS, read_sections, text_before_sections
from pmm.memory.formats.layout import FileKind
from pmm.memory.history import session_number
from pmm.memory.memory import Memory
from pmm.operations.call import Call, Result
from pmm.operations.session import saved_meanwhile
from pmm.operations.write_up import is_worth_keeping, writable, write_up
from pmm.system.last_save import LastSave
from pmm.system.lock import locked
from pmm.system.notes import SessionNotes, modified
from pmm.system.transcript import Transcript
from pmm.system.tree import Tree
from pmm.text.document import Document

_PATIENCE = 4.0  # seconds
_load = partial(open_editor, others=False)


def ask_for_diary(call: Call) -> Result:
    """Compaction gives the model no turn, so the diary travels inside the summary."""
    return Result(
        "End the summary with a short <diary></diary> block about this session, in plain text and "
        "without secrets. Give it these `## ` headings, a line or two under each: "
        f"{', '.join(SECTIONS)}."
    )


def save_summary(call: Call, summary: str) -> Result:
    sections = _sections(summary)
    if not any(sections.values()):
        return Result("")
    if call.notes.may_know_erased_text:
        return Result(
            "No diary was saved, as the summary may hold erased text. A wrap-up saves one."
        )
    path = _save_to_diary(call.root, sections)
    call.notes.summaries.add(path)
    return Result(f"Diary saved: {path}")


def _sections(reply: str) -> dict[str, str]:
    reply = reply.partition("</analysis>")[2].strip() or reply
    entry = Document("", _inside("diary", reply).strip())
    sections = read_sections(entry)
    if not any(sections.values()):
        summary = re.sub("</?summary>", "", reply)
        return {"task_summary": summary.strip()}
    extra = "\n".join([text_before_sections(entry), sections.get("task_summary", "")])
    return sections | {"task_summary": extra.strip()}


def _inside(tag: str, text: str) -> str:
    _, found, rest = text.rpartition(f"<{tag}>")
    if not found:
        return ""
    return rest.partition(f"</{tag}>")[0].partition("</summary>")[0]


def end_session(call: Call, transcript: Transcript, has_gone_silent: bool = False) -> Result:
    """One that `has_gone_silent` was killed, or is idle. If it goes on, it counts as resumed."""
    memory, notes = _load(call.root), call.notes
    if notes.may_know_erased_text:
        transcript = Transcript(used_shell=transcript.used_shell)
    asked = notes.requests.read()
    was_seen = asked or notes.started.read() or call.session in notes.ended.read()
    if not was_seen and not transcript.has_wrap_up:
        asked = transcript.requests
    replies, until, day = [], math.inf, memory.today
    if asked:
        replies = transcript.replies_to_last(len(asked))
    if has_gone_silent:
        until = notes.last_active
        day = date.fromtimestamp(until / 1e9)
    files = _changed_files(memory, notes, transcript.used_shell, until)
    saved = [text for _, text in saved_meanwhile(notes)]
    entries = notes.summaries.read()
    if files or entries or is_worth_keeping(asked, replies, saved):
        sections = write_up(call.session, asked, replies, files, saved)
        entries.append(_save_to_diary(call.root, sections, day, notes.forgotten.read()))
        notes.forgotten.add(f"{call.session}\t{' '.join(entries)}")
    elif not has_gone_silent:
        catch_up(call.root)
    notes.note_end()
    return Result("")


def _changed_files(
    memory: Memory, notes: SessionNotes, used_shell: bool, until: float
) -> list[str]:
    """Since the session's start or its own wrap-up. Keeping memory is no work to be written up."""
    changed = notes.edited.read()
    since = modified(notes.started.path)
    if used_shell and notes.started.read() and since < until:
        # No hook sees what a shell command writes, so go by the clock.
        by_clock = {p for p in _work_files(memory) if since < _touched(memory, p) <= until}
        changed += sorted(by_clock.difference(*notes.edited.everyones()))
    core = (path for kind, path in memory.layout_files.items() if kind is not FileKind.INSTRUCTIONS)
    places = ("memory/", ".pmm/", *(path.lower() for path in core))
    return [path for path in dict.fromkeys(changed) if not path.lower().startswith(places)]


def _touched(memory: Memory, path: str) -> int:
    full = memory.tree.on_disk(path)
    try:
        status = os.lstat(full)
    except OSError:
        return modified(os.path.dirname(full))  # a deleted file leaves its time on its folder
    return max(status.st_mtime_ns, status.st_ctime_ns)  # a move changes only the latter


def _work_files(memory: Memory) -> Iterable[str]:
    def holds_work(folder: str) -> bool:
        return not folder.endswith(("node_modules", "__pycache__")) and "/." not in f"/{folder}"

    listed = memory.git.paths("ls-files", "--cached", "--others", "--exclude-standard")
    return listed or memory.tree.walk("", holds_work)


def _save_to_diary(
    root: str, sections: Mapping[str, str], day: date | None = None, earlier: Sequence[str] = ()
) -> str:
    """Returns the entry's path. A refusal doesn't stop it."""
    editor = _load(root)  # first, since pmm.toml may know more secrets
    clean = {key: writable(text) for key, text in sections.items()}

    def add(editor: Editor) -> str:
        mark_resumed(editor, earlier)
        return add_diary_entry(editor, session_number(editor), clean, day)

    try:
        return save(root, add, _load, patience=_PATIENCE, undoable=False)[1]
    except RefusedError:
        return leave_diary_entry(editor, session_number(editor), clean)


def take_in_spare(call: Call) -> Result:
    """What commands in a sandbox couldn't put into the state folder, or deliver."""
    state = call.notes.state
    spare = Tree(state.spare)
    if os.path.islink(state.spare) or spare.is_link("notes"):
        return Result("")
    with contextlib.suppress(OSError, RefusedError), locked(call.root, _PATIENCE):
        LastSave(state).take_in_spare()
        for path in spare.walk("notes"):
            target = os.path.join(state.make(os.path.dirname(path)), os.path.basename(path))
            if not spare.is_link(path):
                shutil.copy2(spare.on_disk(path), target)  # a note's time counts too
                if not os.path.getsize(target):  # it was taken
                    os.unlink(target)
        shutil.rmtree(spare.on_disk("notes"))
    catch_up(call.root)
    with contextlib.suppress(RefusedError), locked(call.root, _PATIENCE):
        if not any(Tree(state.spare).walk("waiting")):
            for name in ("waiting", "saved"):
                shutil.rmtree(spare.on_disk(name), ignore_errors=True)
    return Result("")


def catch_up(root: str) -> list[str]:
    """An empty edit, for all that comes with one: private files are gathered, delivered, copied."""
    with contextlib.suppress(RefusedError):
        editor, _ = save(root, lambda editor: None, _load, patience=_PATIENCE, undoable=False)
        return editor.remarks
    return []
