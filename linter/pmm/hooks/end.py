"""SessionEnd: saves what it can of a session that was never wrapped up."""

import os
import time
from collections.abc import Iterable, Iterator

from pmm.analysis.seen_handoffs import note_ending
from pmm.analysis.session_notes import drop_notes, note_forgotten_wrap_up
from pmm.claude.events import Event
from pmm.claude.transcript import Transcript, read_transcript
from pmm.formats.diary import NO_WRAP_UP
from pmm.formats.free_text import one_line
from pmm.formats.layout import FileKind
from pmm.hooks.saving import catch_up, save_to_diary
from pmm.project.project import Project, open_project
from pmm.system import notes
from pmm.wording import shorten, some_of

_ENOUGH_REQUESTS = 3
_MOST_REQUESTS = 20


def end_session(event: Event) -> None:
    project = open_project(event.root, others=False)
    transcript = read_transcript(event.transcript_path)
    requests = notes.requests(event.root).read(event.session)
    if not requests and notes.WRAPPED_UP not in notes.saved_at(event.root).read(event.session):
        requests = transcript.requests
    files = _changed_files(project, event.session, transcript)
    if files or len(requests) >= _ENOUGH_REQUESTS:
        _save(event, requests, files, transcript.last_reply)
    else:
        catch_up(event.root)
    drop_notes(event.root, event.session)
    note_ending(project, event.session)


def _save(event: Event, requests: list[str], files: list[str], last_reply: str) -> None:
    said = [shorten(one_line(request[:5000]), 300) for request in requests]
    if (extra := len(said) - _MOST_REQUESTS) > 0:
        half = _MOST_REQUESTS // 2
        said = [*said[:half], f"({extra:,} more left out)", *said[-half:]]
    done = [f"Changed {some_of(files, 30)}"] * bool(files)
    done += (f"Saved already: {text}" for text in notes.remembered(event.root).read(event.session))
    sections = {
        "task_summary": "\n".join([NO_WRAP_UP, *(f"- Asked: {request}" for request in said)]),
        "work_done": "\n".join(done),
        "context": f"Last reply: {shorten(one_line(last_reply[:9000]), 800)}" if last_reply else "",
    }
    notice = f"A session ended at {time.strftime('%Y-%m-%d %H:%M')} without a wrap-up."
    if files:
        notice += f" It changed {shorten(some_of(files, 5), 200)}."
    if said:
        notice += f' It began with: "{shorten(said[0], 120)}"'
    try:
        notice += f" More: {save_to_diary(event.root, sections)}"
    finally:
        note_forgotten_wrap_up(event.root, event.session, one_line(notice))


def _changed_files(project: Project, session: str, transcript: Transcript) -> list[str]:
    """Since the session's start or its own wrap-up. Keeping memory is no work to be written up."""
    root = project.tree.root
    edited, saved_at = notes.edited_files(root), notes.saved_at(root)
    changed = edited.read(session)
    if transcript.used_shell and saved_at.read(session):
        # No hook sees what a shell command writes, so go by the clock.
        by_clock = set(_changed_after(project, _modified(saved_at.path(session))))
        changed += sorted(by_clock.difference(*edited.everyones()))
    core = (path for kind, path in project.core.items() if kind is not FileKind.INSTRUCTIONS)
    memory = ("memory/", ".pmm/", *(path.lower() for path in core))
    return [path for path in dict.fromkeys(changed) if not path.lower().startswith(memory)]


def _modified(path: str) -> int:
    try:
        return os.lstat(path).st_mtime_ns
    except OSError:
        return 0


def _changed_after(project: Project, since: int) -> Iterator[str]:
    for path in _work_files(project):
        full = project.tree.on_disk(path)
        # A deleted file leaves its time on its folder.
        if (_modified(full) or _modified(os.path.dirname(full))) > since:
            yield path


def _work_files(project: Project) -> Iterable[str]:
    def holds_work(folder: str) -> bool:
        return not folder.endswith(("node_modules", "__pycache__")) and "/." not in f"/{folder}"

    listed = project.git.paths("ls-files", "--cached", "--others", "--exclude-standard")
    return listed or project.tree.walk("", holds_work)
