"""A session's transcript. Its format is not documented, so whatever is missing is done without."""

import contextlib
import json
import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from pmm.front.agents.claude import users_words
from pmm.system.transcript import Transcript, Turn

_SHELLS = ("Bash", "PowerShell", "Agent", "Task")  # a subagent may have used one
_OUR_COMMAND = re.compile(r"(?:python3 )?\.pmm/run\b")
_A_WRAP_UP = re.compile(r"\.pmm/run(?:\.py)? close (?!-h|--help)")


def read_transcript(path: str) -> Transcript:
    turns: list[Turn] = []
    commands, folder, stamp = [], "", ""
    for record, block in _blocks(path):
        folder, stamp = folder or str(record.get("cwd", "")), str(record.get("timestamp", stamp))
        text = users_words(str(block.get("text", "")))
        if block.get("type") == "tool_use" and block.get("name") in _SHELLS:
            given = block.get("input")
            commands.append(str(isinstance(given, dict) and given.get("command")))
        elif text and not text.startswith("<") and not record.get("isSidechain"):
            turns.append(Turn(record["message"].get("role") == "user", text))
    used_shell = not turns or not all(map(_OUR_COMMAND.match, commands))
    has_wrap_up = any(map(_A_WRAP_UP.search, commands))
    return Transcript(turns, used_shell, has_wrap_up, folder, _local_day(stamp))


def _local_day(stamp: str) -> date | None:
    try:
        return datetime.fromisoformat(stamp.replace("Z", "+00:00")).astimezone().date()
    except (ValueError, OverflowError, OSError):
        return None


def _blocks(path: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    with contextlib.suppress(OSError), open(path, "rb") as lines:
        for line in lines:
            with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError):
                record = json.loads(line)
                if any(map(record.get, ("isMeta", "isCompactSummary", "isApiErrorMessage"))):
                    continue
                content = record["message"]["content"]
                for block in [{"text": content}] if isinstance(content, str) else content:
                    yield record, dict(block)
