"""Codex. It reads AGENTS.md and no imports, and edits by patches."""

import os
import re

from pmm.front.agents import claude

_ROLES = {"UserMessage": "user", "AgentMessage": "assistant"}


class Event(claude.Event):
    agent = "codex"
    loads_instructions = False

    def _paths(self) -> list[str]:
        patch = str(self._tool_input.get("command", ""))
        named = re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): (.*\S)", patch)
        return [os.path.join(self._text("cwd"), path) for path in named]

    @staticmethod
    def steps_in(record: "claude.Record") -> "claude.Steps":
        """Its other records give AGENTS.md, too, as the user's words."""
        item = record["payload"]["item"]
        if item["type"] == "CommandExecution":
            yield "shell", item["command"][-1]
        elif role := _ROLES.get(item["type"]):
            yield from ((role, part.get("text", "")) for part in item["content"])
