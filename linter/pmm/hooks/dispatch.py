"""Reads an event from stdin and answers it. Whatever happens, the session goes on."""

import json
import os
import sys

from pmm import COMMAND
from pmm.formats.layout import CONFIG, DRAFTS, PLANS, SETTINGS, usual_role
from pmm.project.root import find_root
from pmm.system.notes import ANONYMOUS, edited_files

_NOT_INSTALLED = f"it needs a one-time set-up: run `{COMMAND} wake`"


def run_hook(libraries_ready: bool) -> None:
    try:
        event = json.loads(sys.stdin.buffer.read())
        name = event["hook_event_name"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return  # other editors run these hooks with payloads of their own
    try:
        if libraries_ready:
            _answer(name, event)
        elif name == "SessionStart":
            _report_trouble(event, _NOT_INSTALLED)
    except Exception as error:
        if name == "SessionStart":
            _report_trouble(event, str(error) or repr(error))


def _answer(name: str, event: dict[str, object]) -> None:
    start = os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd") or "."
    root, session = find_root(str(start)), str(event.get("session_id") or ANONYMOUS)
    if name == "PostToolUse":
        path = _edited_path(root, event)
        if path:
            edited_files(root).add(session, path)
        if path and _may_be_memory(root, path):
            from pmm.hooks.feedback import feedback

            _tell_model(name, feedback(root, session, path))
    elif event.get("agent_id"):
        return  # a subagent's compaction is not a session
    elif name == "SessionStart":
        from pmm.hooks.start import start_session

        _tell_model(name, start_session(root, session))
    elif name == "SessionEnd":
        from pmm.hooks.end import end_session

        end_session(root, session, str(event.get("transcript_path") or ""))
    elif name == "PreCompact":
        from pmm.hooks.compaction import DIARY_REQUEST

        print(DIARY_REQUEST)
    elif name == "PostCompact" and isinstance(summary := event.get("compact_summary"), str):
        from pmm.hooks.compaction import save_diary

        print(save_diary(root, summary))


def _edited_path(root: str, event: dict[str, object]) -> str | None:
    given = event.get("tool_input")
    path = given.get("file_path") or given.get("notebook_path") if isinstance(given, dict) else None
    real = os.path.realpath(os.path.join(root, path)) if isinstance(path, str) else ""
    return real[len(root) + 1 :].replace(os.sep, "/") if real.startswith(root + os.sep) else None


def _may_be_memory(root: str, path: str) -> bool:
    """Decided without loading the project, since most edits are to other files."""
    if not path.lower().endswith(".md") or path.startswith(f"{DRAFTS}/"):
        return path in (CONFIG, SETTINGS)
    if usual_role(path) or path.startswith(f"{PLANS}/"):
        return True
    instructions = os.path.join(root, "CLAUDE.md")
    if not os.path.isfile(instructions) or os.path.islink(instructions):
        return True
    with open(instructions, "rb") as file:
        return os.fsencode(os.path.basename(path)) in file.read()


def _tell_model(name: str, text: str, **to_user: str) -> None:
    from pmm.secrets import mask

    if text:
        context = {"hookEventName": name, "additionalContext": mask(text)}
        print(
            json.dumps({"hookSpecificOutput": context} | {k: mask(v) for k, v in to_user.items()})
        )


def _report_trouble(event: dict[str, object], cause: str) -> None:
    if event.get("source") != "compact":
        message = f"Project memory is not loading by itself: {cause}"
        advice = "Meanwhile, the protocols in CLAUDE.md can be followed by hand."
        _tell_model("SessionStart", f"{message}. {advice}", systemMessage=message)
