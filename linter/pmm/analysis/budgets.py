"""How long each always-loaded file may be."""

from typing import NamedTuple

from pmm.formats.layout import STATE, Role
from pmm.markdown.document import Document
from pmm.project.config import Config


class Budget(NamedTuple):
    lines: int  # the file must stay under this
    characters: int | None  # and may reach this

    def first_line_too_many(self, document: Document) -> int | None:
        loaded = document.loaded
        return loaded[self.lines - 1][0] if len(loaded) >= self.lines else None

    def first_line_too_large(self, document: Document) -> int | None:
        total = -1
        for number, line in document.loaded if self.characters else ():
            total += len(line) + 1
            if self.characters and total > self.characters:
                return number
        return None

    def fits(self, document: Document) -> bool:
        return not (self.first_line_too_many(document) or self.first_line_too_large(document))


def budget_for(config: Config, path: str, role: Role) -> Budget | None:
    budgets, name = config.budgets, path.rpartition("/")[2].lower().replace("_", "-")
    if role is Role.HANDOFF and name == STATE:
        return Budget(budgets["state_lines"], None)
    if role is Role.HANDOFF:
        return Budget(budgets["now_lines"], budgets["now_characters"])
    if role is Role.LESSONS:
        return Budget(budgets["memory_lines"], budgets["memory_characters"])
    if role is Role.INSTRUCTIONS and name in ("claude.md", "agents.md"):
        return Budget(budgets["claude_lines"], None)
    return None
