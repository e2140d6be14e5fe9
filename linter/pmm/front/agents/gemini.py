"""Gemini CLI. Its events and tools have other names, and its shell doesn't name the session."""

from pmm.front.agents import claude

_EVENTS = {"BeforeAgent": "UserPromptSubmit", "AfterTool": "PostToolUse"}


class Event(claude.Event):
    agent = "gemini"
    shell_names_session = False

    def __init__(self, payload: dict[str, object]) -> None:
        super().__init__(payload)
        self.name = _EVENTS.get(self.name, self.name)
        self.is_a_read = self._text("tool_name") == "read_file"
