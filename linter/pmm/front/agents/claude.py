"""Claude Code: its hook events, the replies that it accepts, and its shell."""

import json
import os
import re

from pmm.system.notes import TERMINAL

TYPE_CHECKING = False  # importing typing would slow the fastest hooks
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Record = dict[str, Any]
    Steps = Iterator[tuple[str, object]]  # "user", "assistant" or "shell", and the text or command

_SHELLS = ("Bash", "PowerShell", "Agent", "Task")  # a subagent may have used one
# What the client, or an editor, puts before the user's words.
_CONTEXT = r"(?s)\A(?:\s*<(ide_\w+|system-reminder|hook_context)>.*?</\1>)+"


def users_words(prompt: str) -> str:
    """Nothing where the client itself speaks, as when a background task has ended."""
    if prompt.lstrip().startswith("<"):
        prompt = re.sub(_CONTEXT, "", prompt)
    if prompt.lstrip().startswith(("<task-notification>", "[Request interrupted by user")):
        return ""
    return prompt.strip()


class Event:
    """One event. Other editors run the same hooks with payloads of their own, so any may lack."""

    agent = "claude"
    loads_instructions = True  # CLAUDE.md, and all that it imports
    makes_folders = True  # for a file that it writes
    shell_names_session = True
    path_keys: tuple[str, ...] = ("file_path", "notebook_path")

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
        return self.is_a_read and self._tool_input.keys() <= set(self.path_keys)

    def _paths(self) -> list[str]:
        given = (self._tool_input.get(key) for key in self.path_keys)
        return [path for path in given if isinstance(path, str)]

    @property
    def files(self) -> list[str]:
        """Those that a tool has read or written, from the root, unless they lie outside."""
        inside = os.path.join(self.root, "")
        found = (os.path.realpath(os.path.join(self.root, path)) for path in self._paths())
        return [p[len(inside) :].replace(os.sep, "/") for p in found if p.startswith(inside)]

    @staticmethod
    def steps_in(record: "Record") -> "Steps":
        """What a line of its transcript holds. One that it can't read may raise an error."""
        if any(map(record.get, ("isMeta", "isCompactSummary", "isApiErrorMessage"))):
            return
        content = record["message"]["content"]
        for block in [{"text": content}] if isinstance(content, str) else content:
            if block.get("type") == "tool_use" and block.get("name") in _SHELLS:
                given = block.get("input")
                yield "shell", isinstance(given, dict) and given.get("command")
            elif not record.get("isSidechain"):
                yield record["message"].get("role"), block.get("text", "")

    def reply(self, to_model: str, to_user: str = "") -> str:
        """Around a compaction, the client passes on plain text only."""
        if self.name in ("PreCompact", "PostCompact"):
            return to_model
        context = {"hookEventName": self._text("hook_event_name"), "additionalContext": to_model}
        reply = {"hookSpecificOutput": context}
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
