"""Codex. It reads AGENTS.md and no imports, and edits by patches."""

import os
import re

from pmm.front.agents import claude


class Event(claude.Event):
    agent = "codex"
    loads_instructions = False

    def _paths(self) -> list[str]:
        patch = str(self._tool_input.get("command", ""))
        named = re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): (.*\S)", patch)
        return [os.path.join(self._text("cwd"), path) for path in named]
