"""What is saved with nobody to ask: at a compaction, and when a session ends without a wrap-up.

A hook has only seconds before the client stops it, and no one tries again.
"""

import contextlib
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from pmm.edit.diary import add_diary_entry, leave_diary_entry
from pmm.edit.editor import Editor, open_editor
from pmm.edit.saving import save
from pmm.errors import RefusedError
from pmm.memory.formats.diary import NO_WRAP_UP, SECTIONS, read_sections, text_before_sections
from pmm.memory.formats.free_text import one_line
from pmm.memory.formats.layout import FileKind
from pmm.memory.history import session_number
from pmm.memory.memory import Memory
from pmm.operations.call import Call, Result
from pmm.system.lock import locked
from pmm.system.notes import WRAPPED_UP, SessionNotes
from pmm.system.tree import Tree
from pmm.text.damage import HIDDEN_CHARACTERS
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten, some_of

_ENOUGH_REQUESTS = 3
_MOST_REQUESTS = 20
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
    return Result(f"Diary saved: {_save_to_diary(call.root, sections)}")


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


def end_session(call: Call, requests: Sequence[str], last_reply: str, used_shell: bool) -> Result:
    """The arguments come from the transcript. Its `requests` stand in where no hook saw any."""
    memory, notes = _load(call.root), call.notes
    if notes.may_know_erased_text:
        requests, last_reply = [], ""
    asked = notes.requests.read()
    if not asked and WRAPPED_UP not in notes.started.read():
        asked = list(requests)
    files = _changed_files(memory, notes, used_shell)
    if files or len(asked) >= _ENOUGH_REQUESTS:
        _write_up(notes, asked, files, last_reply)
    else:
        catch_up(call.root)
    notes.clear()
    return Result("")


def _write_up(notes: SessionNotes, requests: list[str], files: list[str], last_reply: str) -> None:
    said = [_gist(request, 300) for request in requests]
    if (extra := len(said) - _MOST_REQUESTS) > 0:
        half = _MOST_REQUESTS // 2
        said = [*said[:half], f"({extra:,} more left out)", *said[-half:]]
    done = []
    if files:
        done = [f"Changed {some_of(files, 30)}"]
    done += (f"Saved already: {text}" for text in notes.remembered.read())
    sections = {
        "task_summary": "\n".join([NO_WRAP_UP, *(f"- Asked: {request}" for request in said)]),
        "work_done": "\n".join(done),
        "context": f"Last reply: {_gist(last_reply, 800)}" if last_reply else "",
    }
    notice = f"A session ended at {time.strftime('%Y-%m-%d %H:%M')} without a wrap-up."
    if files:
        notice += f" It changed {shorten(some_of(files, 5), 200)}."
    if said:
        notice += f' It began with: "{shorten(said[0], 120)}"'
    try:
        notice += f" More: {_save_to_diary(notes.root, sections)}"
    finally:
        notes.forgotten.add(f"{notes.session}\t{one_line(notice)}")


def _gist(text: str, limit: int) -> str:
    """Masked while it has its lines: a table on one line has no columns."""
    return shorten(one_line(mask(text[:9000])), limit)


def _changed_files(memory: Memory, notes: SessionNotes, used_shell: bool) -> list[str]:
    """Since the session's start or its own wrap-up. Keeping memory is no work to be written up."""
    changed = notes.edited.read()
    if used_shell and notes.started.read():
        # No hook sees what a shell command writes, so go by the clock.
        by_clock = set(_changed_after(memory, _modified(notes.started.path)))
        changed += sorted(by_clock.difference(*notes.edited.everyones()))
    core = (path for kind, path in memory.layout_files.items() if kind is not FileKind.INSTRUCTIONS)
    places = ("memory/", ".pmm/", *(path.lower() for path in core))
    return [path for path in dict.fromkeys(changed) if not path.lower().startswith(places)]


def _modified(path: str) -> int:
    try:
        return os.lstat(path).st_mtime_ns
    except OSError:
        return 0


def _changed_after(memory: Memory, since: int) -> Iterator[str]:
    for path in _work_files(memory):
        full = memory.tree.on_disk(path)
        # A deleted file leaves its time on its folder.
        if (_modified(full) or _modified(os.path.dirname(full))) > since:
            yield path


def _work_files(memory: Memory) -> Iterable[str]:
    def holds_work(folder: str) -> bool:
        return not folder.endswith(("node_modules", "__pycache__")) and "/." not in f"/{folder}"

    listed = memory.git.paths("ls-files", "--cached", "--others", "--exclude-standard")
    return listed or memory.tree.walk("", holds_work)


def _save_to_diary(root: str, sections: Mapping[str, str]) -> str:
    """Returns the entry's path. A refusal doesn't stop it."""
    editor = _load(root)  # first, since pmm.toml may know more secrets
    unwritable = f"[\0\ud800-\udfff]|{HIDDEN_CHARACTERS}"
    clean = {key: mask(re.sub(unwritable, "", text)) for key, text in sections.items()}

    def add(editor: Editor) -> str:
        return add_diary_entry(editor, session_number(editor), clean)

    try:
        return save(root, add, _load, patience=_PATIENCE)[1]
    except RefusedError:
        return leave_diary_entry(editor, session_number(editor), clean)


def take_in_spare(call: Call) -> Result:
    """What commands in a sandbox couldn't put into the state folder, or deliver."""
    state = call.notes.state
    spare = Tree(state.spare)
    if os.path.islink(state.spare) or spare.is_link("notes"):
        return Result("")
    with contextlib.suppress(OSError, RefusedError), locked(call.root, _PATIENCE):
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
        return save(root, lambda editor: None, _load, patience=_PATIENCE)[0].remarks
    return []
