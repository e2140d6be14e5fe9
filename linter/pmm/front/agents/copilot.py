"""Copilot CLI. It runs Claude Code's hooks, but takes a reply in another form.

It writes its transcript only after the last hook has run, so that isn't read.
"""

import json

from pmm.front.agents import claude


class Event(claude.Event):
    agent = "copilot"
    makes_folders = False
    path_keys = ("path",)

    def reply(self, to_model: str, to_user: str = "") -> str:
        return json.dumps({"additionalContext": to_model})
