"""Claude Code: its hook events, the replies that it accepts, and its shell."""

import json
import os
import re

from pmm.system.notes import TERMINAL

# What the client, or an editor, puts before the user's words.
_CONTEXT = r"(?s)\A(?:\s*<(ide_\w+|system-reminder)>.*?</\1>)+"


def users_words(prompt: str) -> str:
    """Nothing where the client itself speaks, as when a background task has ended."""
    if prompt.lstrip().startswith("<"):
        prompt = re.sub(_CONTEXT, "", prompt)
    if prompt.lstrip().startswith(("<task-notification>", "[Request interrupted by user")):
        return ""
    return prompt.strip()


def current_session() -> str:
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or TERMINAL


class Event:
    """One event. Other editors run the same hooks with payloads of their own, so any may lack."""

    def __init__(self, payload: dict[str, object]) -> None:
        self._payload = payload
        self.name = self._text("hook_event_name")
        self.session = self._text("session_id") or TERMINAL
        self.prompt = users_words(self._text("prompt"))
        self.summary = self._text("compact_summary")
        self.transcript_path = self._text("transcript_path")
        self.follows_compaction = self._text("source") == "compact"
        self.is_resumed = self._text("source") == "resume"
        self.is_from_subagent = bool(payload.get("agent_id"))
        self.is_a_read = self._text("tool_name") == "Read"
        given = payload.get("tool_input")
        self._tool_input = given if isinstance(given, dict) else {}
        # `cwd` follows Claude into a worktree, where CLAUDE_PROJECT_DIR stays behind.
        self.folders = [self._text("cwd") or ".", os.environ.get("CLAUDE_PROJECT_DIR") or "."]
        self.shown = ""  # a line about the answer, for the user
        self.root = ""  # the project that it concerns, once that has been found

    def _text(self, key: str) -> str:
        value = self._payload.get(key)
        if not isinstance(value, str):
            return ""
        return value

    @property
    def reads_whole_file(self) -> bool:
        """The client cuts a long file short even where no limit was given."""
        response = self._payload.get("tool_response")
        file = isinstance(response, dict) and response.get("file")
        if isinstance(file, dict) and file.get("numLines") != file.get("totalLines"):
            return False
        return self.is_a_read and not self._tool_input.keys() & {"offset", "limit"}

    @property
    def file(self) -> str | None:
        """The file that a tool has read or written, from the root, unless it lies outside."""
        path = self._tool_input.get("file_path") or self._tool_input.get("notebook_path")
        if not isinstance(path, str):
            return None
        real = os.path.realpath(os.path.join(self.root, path))
        inside = os.path.join(self.root, "")
        if not real.startswith(inside):
            return None
        return real[len(inside) :].replace(os.sep, "/")


def read_event(data: bytes) -> Event | None:
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError):
        return None
    if not isinstance(payload, dict):
        return None
    return Event(payload)


def format_reply(event: Event, to_model: str, to_user: str = "") -> str:
    """Around a compaction, the client passes on plain text only."""
    if event.name in ("PreCompact", "PostCompact"):
        return to_model
    reply = {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": to_model}}
    return json.dumps(reply | {"systemMessage": to_user} if to_user else reply)


def add_to_shell(line: str) -> None:
    """From a SessionStart hook, has bash or zsh run `line` before each of Claude's commands."""
    path = os.environ.get("CLAUDE_ENV_FILE")
    if not path:
        return
    data = os.fsencode(f"{line}\n")
    try:
        with open(path, "a+b") as file:
            file.seek(0)
            if data not in file.read():  # each compaction is a SessionStart too
                file.write(b"\n" + data)
    except OSError:
        pass  # commands still work from the project's root
