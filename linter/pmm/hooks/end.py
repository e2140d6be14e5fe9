"""SessionEnd: notes a session that changed files and was never wrapped up."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from pmm import COMMAND
from pmm.analysis.seen_handoffs import note_ending
from pmm.formats.free_text import one_line
from pmm.formats.layout import ARCHIVE, DIARY, Role
from pmm.project.project import Project, open_project
from pmm.system import notes
from pmm.wording import shorten, some_of


class Transcript(NamedTuple):
    first_request: str = ""
    last_reply: str = ""
    used_shell: bool = True


def end_session(root: str, session: str, transcript_path: str) -> None:
    project, transcript = open_project(root), _read_transcript(transcript_path)
    started, edited = notes.start_times(root), notes.edited_files(root)
    changed = dict.fromkeys(edited.take(session))
    if transcript.used_shell and started.read(session):
        # No hook sees what a shell command writes, so go by the clock.
        since = max(
            _modified(started.path(session)), _modified(f"{root}/{project.core[Role.HANDOFF]}")
        )
        by_others = {path for paths in edited.everyones() for path in paths}
        changed |= dict.fromkeys(sorted(set(_changed_after(project, since)) - by_others))
    started.take(session)
    note_ending(project, session)
    # Keeping the books is no work to be written up.
    books = (
        ARCHIVE,
        DIARY,
        *(p for role, p in project.core.items() if role is not Role.INSTRUCTIONS),
    )
    if files := [path for path in changed if not path.startswith(books)]:
        note = f"A session ended at {time.strftime('%Y-%m-%d %H:%M')} without a wrap-up."
        note += f" It changed {shorten(some_of(files, 8), 400)}."
        for label, text in (
            ("It began with", transcript.first_request),
            ("Its last reply", transcript.last_reply),
        ):
            note += f' {label}: "{shorten(one_line(text), 200)}"' if text else ""
        notes.forgotten_wrap_ups(root).add(session, note)


def _modified(path: str) -> int:
    try:
        return os.lstat(path).st_mtime_ns
    except OSError:
        return 0


def _changed_after(project: Project, since: int) -> Iterator[str]:
    paths = project.git.paths("ls-files", "--cached", "--others", "--exclude-standard") or (
        project.tree.walk(
            "",
            lambda folder: (
                not folder.endswith(("node_modules", "__pycache__")) and "/." not in f"/{folder}"
            ),
        )
    )
    for path in paths:
        full = f"{project.tree.root}/{path}"
        # A deleted file leaves its time on its folder.
        modified = _modified(full) or _modified(os.path.dirname(full))
        if modified > since:
            yield path


def _read_transcript(path: str) -> Transcript:
    """Its format is not documented. Without it, there is less to say and the shell is assumed."""
    requests: list[str] = []
    replies: list[str] = []
    used_shell = False
    for role, block in _blocks(path):
        text = str(block.get("text", "")).strip()
        if block.get("type") == "tool_use" and block.get("name") in (
            "Bash",
            "PowerShell",
            "Agent",
            "Task",
        ):
            used_shell |= not str(block["input"].get("command")).startswith(COMMAND)
        elif text and not text.startswith("<"):
            (requests if role == "user" else replies).append(text)
    if not requests and not replies:
        return Transcript()
    return Transcript("".join(requests[:1]), "".join(replies[-1:]), used_shell)


def _blocks(path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    with contextlib.suppress(OSError), open(path, "rb") as lines:
        for line in lines:
            with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError):
                record = json.loads(line)
                content = [] if record.get("isMeta") else record["message"]["content"]
                for block in [{"text": content}] if isinstance(content, str) else content:
                    yield record["message"]["role"], dict(block)
