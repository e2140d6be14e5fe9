"""Reads an event from stdin and answers it. Whatever happens, the session goes on."""

import os
import sys

from pmm import COMMAND
from pmm.claude.events import Event, format_reply, read_event
from pmm.formats.layout import CONFIG, SETTINGS
from pmm.project.root import find_root
from pmm.system.notes import edited_files

_NOT_INSTALLED = f"it needs a one-time set-up: run `{COMMAND} wake`"


def run_hook(libraries_ready: bool) -> None:
    event = read_event(sys.stdin.buffer.read())
    if event is None or os.environ.get("PMM_HOOKS", "").lower() == "off":
        return
    try:
        if libraries_ready:
            event.root = _project_of(event)
            _reply(event, _answer(event))
        else:
            _report_trouble(event, _NOT_INSTALLED)
    except Exception as error:
        _report_trouble(event, str(error) or repr(error))


def _project_of(event: Event) -> str:
    """The checkout that Claude is in, or the one where it started if it has left for elsewhere."""
    roots = [find_root(folder) for folder in event.folders]
    return next((root for root in roots if os.path.exists(f"{root}/{CONFIG}")), roots[0])


def _answer(event: Event) -> str:
    if event.name == "PostToolUse":
        return "" if event.is_a_read else _after_an_edit(event)
    if event.is_from_subagent:
        return ""  # a subagent's compaction is not a session
    if event.name == "SessionStart":
        from pmm.hooks.start import start_session

        return start_session(event.root, event.session)
    if event.name == "SessionEnd":
        from pmm.hooks.end import end_session

        end_session(event.root, event.session, event.transcript_path)
    if event.name == "PreCompact":
        from pmm.hooks.compaction import DIARY_REQUEST

        return DIARY_REQUEST
    if event.name == "PostCompact" and event.summary:
        from pmm.hooks.compaction import save_diary

        return save_diary(event.root, event.summary)
    return ""


def _after_an_edit(event: Event) -> str:
    if not (path := event.file):
        return ""
    edited_files(event.root).add(event.session, path)
    # Most edits are to other files, which needn't wait for the project to load.
    if not path.lower().endswith(".md") and path not in (CONFIG, SETTINGS):
        return ""
    from pmm.hooks.feedback import feedback

    return feedback(event.root, event.session, path)


def _reply(event: Event, to_model: str, to_user: str = "") -> None:
    if to_model:
        from pmm.secrets import mask

        print(format_reply(event, mask(to_model), mask(to_user)))


def _report_trouble(event: Event, cause: str) -> None:
    """Said once, when a session starts."""
    if event.name == "SessionStart" and not event.follows_compaction:
        message = f"Project memory is not loading by itself: {cause}"
        advice = "Meanwhile, the protocols in CLAUDE.md can be followed by hand."
        _reply(event, f"{message}. {advice}", message)
