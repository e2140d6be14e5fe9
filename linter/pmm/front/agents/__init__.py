"""What only one agent knows: its events, its replies and its transcripts.

The others speak dialects of Claude Code's hooks. So each has a module whose `Event` extends
Claude's, and says only what differs.
"""

import json
import os
import sys

from pmm.front.agents.claude import Event
from pmm.system.notes import TERMINAL, Note
from pmm.system.state import State

# Claude's is last, since it starts another agent more often than the other way round.
_SESSION_VARIABLES = ("CODEX_SESSION_ID", "COPILOT_AGENT_SESSION_ID", "CLAUDE_CODE_SESSION_ID")


def event_type(agent: str) -> type[Event]:
    if agent not in ("codex", "copilot", "gemini"):
        return Event
    found: type[Event] = __import__(f"{__name__}.{agent}", fromlist=["Event"]).Event
    return found


def read_event(data: bytes) -> Event | None:
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError):
        return None
    if not isinstance(payload, dict):
        return None
    agent = "".join(sys.argv[2:])  # pmm hook codex
    # Copilot runs Claude's hooks. A Claude in its shell has the variable too, but no such key.
    if not agent and os.environ.get("COPILOT_CLI") and "timestamp" in payload:
        agent = "copilot"
    return event_type(agent)(payload)


def last_asked(root: str) -> Note:
    """Of the sessions whose shell doesn't name them, the one that the user last spoke to."""
    return Note(State(root), "last-asked", root)


def current_session(root: str) -> str:
    """The session in whose shell a command runs."""
    found = [os.environ.get(name) for name in _SESSION_VARIABLES]
    if os.environ.get("GEMINI_CLI"):
        found[:0] = last_asked(root).read()
    return next(filter(None, found), TERMINAL)
