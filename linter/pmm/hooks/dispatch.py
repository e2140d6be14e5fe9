"""Reads an event from stdin and answers it. Whatever happens, the session goes on.

Each event imports only what it needs, since most of them come with every prompt or tool call.
"""

import os
import sys

from pmm.claude.events import Event, format_reply, read_event
from pmm.formats.layout import CONFIG, SETTINGS
from pmm.project.root import find_root
from pmm.system import notes


def run_hook(notice: str = "") -> None:
    """`notice` is for the user, at the start of a session."""
    event = read_event(sys.stdin.buffer.read())
    if event is None or event.name not in _ANSWERS:
        return
    # A subagent's edits are the session's, but its start and its compactions are not.
    if event.is_from_subagent and event.name != "PostToolUse":
        return
    try:
        event.root = _project_of(event)
        _reply(event, _ANSWERS[event.name](event), notice)
    except Exception as error:
        if event.name == "SessionStart" and not event.follows_compaction:  # said once
            message = f"Project memory is not loading by itself: {str(error) or repr(error)}"
            advice = "Meanwhile, the protocols in CLAUDE.md can be followed by hand."
            _reply(event, f"{message}. {advice}", message)


def _project_of(event: Event) -> str:
    """The checkout that Claude is in, or the one where it started if it has left for elsewhere."""
    for folder in event.folders:
        root = find_root(folder)
        if os.path.exists(f"{root}/{CONFIG}"):
            return root
    return find_root(event.folders[0])


def _reply(event: Event, to_model: str, to_user: str) -> None:
    if to_model:
        from pmm.secrets import mask

        print(format_reply(event, mask(to_model), mask(to_user)))


def _session_start(event: Event) -> str:
    from pmm.hooks.recall import forget_given
    from pmm.hooks.start import start_session

    if not event.is_resumed:
        forget_given(event)
    return start_session(event)


def _prompt(event: Event) -> str:
    from pmm.hooks.recall import on_prompt
    from pmm.wording import shorten

    try:
        return on_prompt(event)
    finally:
        request = shorten(" ".join(event.prompt[:2000].split()), 300)
        notes.requests(event.root).add(event.session, request)


def _tool_use(event: Event) -> str:
    if event.is_a_read:
        from pmm.hooks.recall import on_read

        return on_read(event)
    if not (path := event.file):
        return ""
    notes.edited_files(event.root).add(event.session, path)
    if not path.lower().endswith(".md") and path not in (CONFIG, SETTINGS):
        return ""
    from pmm.hooks.feedback import feedback

    return feedback(event.root, event.session, path)


def _before_compaction(event: Event) -> str:
    from pmm.hooks.compaction import DIARY_REQUEST

    return DIARY_REQUEST


def _after_compaction(event: Event) -> str:
    from pmm.hooks.compaction import save_diary

    return save_diary(event.root, event.summary)


def _session_end(event: Event) -> str:
    from pmm.hooks.end import end_session
    from pmm.hooks.recall import forget_given

    forget_given(event)
    end_session(event)
    return ""


_ANSWERS = {
    "SessionStart": _session_start,
    "UserPromptSubmit": _prompt,
    "PostToolUse": _tool_use,
    "PreCompact": _before_compaction,
    "PostCompact": _after_compaction,
    "SessionEnd": _session_end,
}
