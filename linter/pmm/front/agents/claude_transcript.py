"""A session's transcript. Its format is not documented, so whatever is missing is done without."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pmm.front.agents.claude import users_words

_SHELLS = ("Bash", "PowerShell", "Agent", "Task")  # a subagent may have used one
_OUR_COMMAND = re.compile(r"(?:python3 )?\.pmm/run\b")


class Transcript(NamedTuple):
    requests: list[str]
    last_reply: str
    used_shell: bool


def read_transcript(path: str) -> Transcript:
    requests: list[str] = []
    last_reply, used_shell = "", False
    for role, block in _blocks(path):
        text = users_words(str(block.get("text", "")))
        if block.get("type") == "tool_use" and block.get("name") in _SHELLS:
            given = block.get("input")
            if isinstance(given, dict):
                command = given.get("command")
            else:
                command = ""
            used_shell |= not _OUR_COMMAND.match(str(command))
        elif not text or text.startswith("<"):
            continue
        elif role == "user":
            requests.append(text)
        else:
            last_reply = text
    is_unknown = not requests and not last_reply
    return Transcript(requests, last_reply, used_shell or is_unknown)


def _blocks(path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    with contextlib.suppress(OSError), open(path, "rb") as lines:
        for line in lines:
            with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError):
                record = json.loads(line)
                is_spoken = not record.get("isMeta") and not record.get("isCompactSummary")
                if is_spoken:
                    content = record["message"]["content"]
                else:
                    content = []
                for block in [{"text": content}] if isinstance(content, str) else content:
                    yield record["message"]["role"], dict(block)
