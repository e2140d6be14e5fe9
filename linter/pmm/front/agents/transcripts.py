"""A session's transcript. Its format is not documented, so whatever is missing is done without."""

import contextlib
import json
import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from pmm.front.agents import event_type
from pmm.front.agents.claude import users_words
from pmm.system.transcript import Transcript, Turn

_OUR_COMMAND = re.compile(r"(?:python3 )?\.pmm/run\b")
_A_WRAP_UP = re.compile(r"\.pmm/run(?:\.py)? close (?!-h|--help)")


def read_transcript(path: str, agent: str = "claude") -> Transcript:
    turns: list[Turn] = []
    commands, folder, stamp = [], "", ""
    for record, role, said in _steps(path, agent):
        folder, stamp = folder or str(record.get("cwd", "")), str(record.get("timestamp", stamp))
        turn = Turn(role == "user", users_words(said))
        if role == "shell":
            commands.append(said)
        elif turn.text and not turn.text.startswith("<") and turn not in turns[-1:]:
            turns.append(turn)
    used_shell = not turns or not all(map(_OUR_COMMAND.match, commands))
    has_wrap_up = any(map(_A_WRAP_UP.search, commands))
    return Transcript(turns, used_shell, has_wrap_up, folder, _local_day(stamp))


def _local_day(stamp: str) -> date | None:
    try:
        return datetime.fromisoformat(stamp.replace("Z", "+00:00")).astimezone().date()
    except (ValueError, OverflowError, OSError):
        return None


def _steps(path: str, agent: str) -> Iterator[tuple[dict[str, Any], str, str]]:
    steps_in = event_type(agent).steps_in
    with contextlib.suppress(OSError), open(path, "rb") as lines:
        for line in lines:
            with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
                record = json.loads(line)
                for role, said in steps_in(record):
                    yield record, role, str(said)
