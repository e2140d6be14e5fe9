"""How long each always-loaded file may be, and how many entries or closed threads it keeps."""

from typing import NamedTuple

from pmm.memory.config import Config
from pmm.memory.formats.layout import ROLLING_LOG, FileKind
from pmm.memory.formats.log import claimed_window, history_section
from pmm.memory.formats.names import plain_name
from pmm.memory.formats.threads import closed_section
from pmm.memory.memory import Memory
from pmm.text.document import Document, client_length

# The settings that limit a file's lines and characters. Other handoffs and lessons have no limit.
_SETTINGS = {
    (FileKind.HANDOFF, "now"): ("now_lines", "now_characters"),
    (FileKind.HANDOFF, "currentstate"): ("state_lines", ""),
    (FileKind.LESSONS, "memory"): ("memory_lines", "memory_characters"),
    (FileKind.INSTRUCTIONS, "claude"): ("claude_lines", ""),
    (FileKind.INSTRUCTIONS, "agents"): ("claude_lines", ""),
}


class Budget(NamedTuple):
    lines: int  # the file must stay under this
    characters: int | None  # and may reach this, counted as Claude Code does

    def first_line_too_many(self, document: Document) -> int | None:
        loaded = document.loaded
        if len(loaded) >= self.lines:
            return loaded[self.lines - 1][0]
        return None

    def first_line_too_large(self, document: Document) -> int | None:
        if not self.characters:
            return None
        total = -1  # the last line has no line break
        for number, line in document.loaded:
            total += client_length(line) + 1
            if total > self.characters:
                return number
        return None

    def fits(self, document: Document) -> bool:
        return not (self.first_line_too_many(document) or self.first_line_too_large(document))


def budget_for(config: Config, path: str, kind: FileKind) -> Budget | None:
    settings = _SETTINGS.get((kind, plain_name(path)))
    if not settings or (config.layout.is_own and kind is FileKind.HANDOFF):
        return None
    lines, characters = settings
    return Budget(config.budgets[lines], config.budgets.get(characters))


def log_window_of(memory: Memory, log: Document) -> int | None:
    if memory.is_ours(log.path):
        if memory.layout.log is not ROLLING_LOG:
            return None
        return memory.config.log_window
    return claimed_window(history_section(log))


def closed_window_of(memory: Memory, threads: Document) -> int | None:
    if memory.is_ours(threads.path):
        return memory.config.closed_window
    return claimed_window(closed_section(threads))
