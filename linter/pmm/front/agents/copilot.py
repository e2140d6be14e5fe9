"""Copilot CLI. It runs Claude Code's hooks, but takes a reply in another form."""

import json

from pmm.front.agents import claude


class Event(claude.Event):
    agent = "copilot"
    makes_folders = False
    path_keys = ("path",)

    def reply(self, to_model: str, to_user: str = "") -> str:
        return json.dumps({"additionalContext": to_model})
