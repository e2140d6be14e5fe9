"""Diary entries: one private file per session, with up to seven sections."""

import re
from collections.abc import Mapping
from datetime import date

from pmm.memory.formats.layout import DIARY
from pmm.text.document import Document

SECTIONS = (
    "Task Summary",
    "Work Done",
    "Design Decisions",
    "Challenges Encountered",
    "Solutions Applied",
    "User Preferences Observed",
    "Context",
)
FILLED_IN = ("task_summary", "work_done", "design_decisions")  # from the rest of a wrap-up
NO_WRAP_UP = "This session ended without a wrap-up."  # how such a session's Task Summary starts
RESUMED = "This session was taken up again later."  # in its place, once that has happened
ASKED, REPLIED, SAVED_ALREADY = "User: ", "Reply: ", "Saved already: "  # how its lines start
TRANSCRIPT = "Session ID: "
EMPTY_SECTION = "None noted."  # earlier releases wrote every section
IGNORE_FILE = f"{DIARY}/.gitignore"
IGNORE_RULES = (
    "# The diary is private: git ignores everything here but this file.\n*\n!.gitignore\n"
)


def diary_path(day: date, number: int) -> str:
    return f"{DIARY}/{day}-session-{number}.md"


def read_name(path: str) -> tuple[date, int] | None:
    """The day and the session number in an entry's file name."""
    match = re.search(r"(?i)/(\d{4}-\d\d-\d\d)-session-(\d{1,9})\.md$", path)
    try:
        return match and (date.fromisoformat(match[1]), int(match[2]))
    except ValueError:
        return None


def entries_named(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(rf"(?i){DIARY}/[\d-]{{10}}-session-\d+\.md", text)))


def section_key(section: str) -> str:
    return section.lower().replace(" ", "_")


def format_sections(sections: Mapping[str, str]) -> str:
    texts = {name: sections.get(section_key(name)) for name in SECTIONS}
    return "\n".join(f"## {name}\n\n{text}\n" for name, text in texts.items() if text)


def format_entry(day: date, session: int, sections: str) -> str:
    return f"# Session {session}, {day}\n\n{sections}"


def text_before_sections(document: Document) -> str:
    return _split(document)[0].strip()


def _split(document: Document) -> list[str]:
    names = "|".join(SECTIONS)
    label = rf"(?im)^(?:#+ |\*\*)[^a-z\n]{{0,9}}?({names})(?:[*: \t]*$|:?\*\*:? |: )"
    return re.split(label, document.text)


def read_sections(document: Document) -> dict[str, str]:
    """Each section's text by its snake_case name. Headings and bold labels both count."""
    parts = _split(document)
    sections: dict[str, str] = {}
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        key = section_key(name)
        sections[key] = f"{sections.get(key, '')}\n{text.strip()}".strip()
    return sections
