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

    @staticmethod
    def steps_in(record: "claude.Record") -> "claude.Steps":
        """A reply is written again whenever it gains a detail."""
        if record["type"] == "user":
            yield from (("user", part.get("text", "")) for part in record["content"])
        elif record["type"] == "gemini":
            yield "assistant", record["content"]
            calls = record.get("toolCalls", [])
            yield from (("shell", c["args"]["command"]) for c in calls if "command" in c["args"])
