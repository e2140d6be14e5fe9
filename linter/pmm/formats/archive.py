"""The archive: how its files are named, and the handoffs and notes that they hold."""

import re
from datetime import date
from enum import Enum
from typing import NamedTuple

from pmm.formats.ids import read_thread_id
from pmm.formats.layout import ARCHIVE, SHARED_ARCHIVE
from pmm.markdown.document import Document

FILE_SIZE = 50_000  # past this many characters, a month continues in its next file

_PARALLEL = " (from a parallel session)"
_HANDOFF_HEADING = re.compile(r"\n## Handoff replaced (\d{4}-\d\d-\d\d)(.*)(?=\n)")
_MONTH_AND_PART = re.compile(r"-(\d{4}-\d\d)(?:-(\d{1,9}))?\.md$", re.IGNORECASE)
_REWORDING = r"(?m)^- [\d-]+, (?P<id>[^,\n]+), (?P<column>[^:\n]+): (?P<text>.*)"


class Kind(Enum):
    """What an archive file holds. The value starts the file's name."""

    THREADS = "threads"
    HANDOFFS = "handoffs"
    NOTES = "notes"
    RETIRED = "retired"
    LOG = "log"


_TITLES = {
    Kind.LOG: "Earlier sessions",
    Kind.THREADS: "Closed Threads",
    Kind.HANDOFFS: "Earlier handoffs",
    Kind.NOTES: "Earlier wording",
    Kind.RETIRED: "Retired: no longer true",
}
# Files that people named themselves go by a word in the name.
_WORDS = {
    Kind.THREADS: re.compile(r"threads?(?![a-z])"),
    Kind.HANDOFFS: re.compile(r"handoffs?(?![a-z])"),
    Kind.NOTES: re.compile(r"^notes-"),
    Kind.RETIRED: re.compile(r"^retired\b"),
    Kind.LOG: re.compile(r"(?:(?<![a-z])|session|sessions)logs?(?![a-z])"),
}


def archive_kind(path: str) -> Kind | None:
    """What the file holds, if it is one of an archive's own. A removed workspace's is not."""
    folder, _, name = path.lower().rpartition("/")
    if not folder.endswith(("archive", "archives", "archived")) or not name.endswith(".md"):
        return None
    return next((kind for kind, word in _WORDS.items() if word.search(name)), None)


def folder_for(kind: Kind, private: bool) -> str:
    """Lessons and facts are shared even where sessions are not, and so is their retirement."""
    return SHARED_ARCHIVE if private and kind is Kind.RETIRED else ARCHIVE


def file_name(kind: Kind, day: date, part: int = 1) -> str:
    ending = f"-{part}.md" if part > 1 else ".md"
    return f"{kind.value}-{day:%Y-%m}{ending}"


def file_title(kind: Kind, day: date) -> str:
    return f"# {_TITLES[kind]}, {day:%Y-%m}\n"


def age_order(path: str) -> tuple[str, int]:
    """A sort key that puts the oldest file first."""
    match = _MONTH_AND_PART.search(path)
    return (match[1], int(match[2] or 1)) if match else ("", 0)


class ArchivedHandoff(NamedTuple):
    day: str
    parallel: bool  # replaced by a session or a branch that hadn't seen it
    text: str


def format_handoff(handoff: ArchivedHandoff) -> str:
    return f"## Handoff replaced {handoff.day}{_PARALLEL * handoff.parallel}\n\n{handoff.text}"


def read_handoffs(document: Document) -> list[ArchivedHandoff]:
    parts = _HANDOFF_HEADING.split(f"\n{document.text}\n")
    found = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    return [ArchivedHandoff(day, note == _PARALLEL, text.strip("\n")) for day, note, text in found]


def text_above_handoffs(document: Document) -> str:
    return _HANDOFF_HEADING.split(f"\n{document.text}\n", maxsplit=1)[0][1:]


class Rewording(NamedTuple):
    """What a thread's cell said before `thread edit` replaced it."""

    number: int
    column: str
    text: str


def format_rewording(day: date, thread_id: str, column: str, text: str) -> str:
    return f"- {day}, {thread_id}, {column}: {text}"


def read_rewordings(document: Document) -> list[Rewording]:
    return [
        Rewording(number, note["column"], note["text"])
        for note in re.finditer(_REWORDING, document.text)
        if (number := read_thread_id(note["id"])) is not None
    ]
