"""The archive: how its files are named, and the handoffs and notes that they hold."""

import re
from datetime import date
from typing import NamedTuple

from pmm.memory.formats.ids import read_thread_id
from pmm.memory.formats.layout import ARCHIVE, SHARED_ARCHIVE, FileKind
from pmm.text.document import Document

FILE_SIZE = 50_000  # past this many characters, a month continues in its next file

_PARALLEL = " (from a parallel session)"
_HANDOFF_HEADING = re.compile(r"\n## Handoff replaced (\d{4}-\d\d-\d\d)(.*)(?=\n)")
_MONTH_AND_PART = re.compile(r"-(\d{4}-\d\d)(?:-(\d{1,9}))?\.md$", re.IGNORECASE)
_REWORDING = r"(?m)^- [\d-]+, (?P<id>[^,\n]+), (?P<column>[^:\n]+): (?P<text>.*)"


# How the name of each kind of file starts, and its title.
_FILES = {
    FileKind.OLD_LOG: ("log", "Earlier sessions"),
    FileKind.OLD_THREADS: ("threads", "Closed Threads"),
    FileKind.OLD_HANDOFFS: ("handoffs", "Earlier handoffs"),
    FileKind.OLD_WORDING: ("notes", "Earlier wording"),
    FileKind.RETIRED: ("retired", "Retired: no longer true"),
}


def folder_for(kind: FileKind, private: bool) -> str:
    """Lessons and facts are shared even where sessions are not, and so is their retirement."""
    if private and kind is FileKind.RETIRED:
        return SHARED_ARCHIVE
    return ARCHIVE


def file_name(kind: FileKind, day: date, part: int = 1) -> str:
    ending = f"-{part}.md" if part > 1 else ".md"
    return f"{_FILES[kind][0]}-{day:%Y-%m}{ending}"


def file_title(kind: FileKind, day: date) -> str:
    return f"# {_FILES[kind][1]}, {day:%Y-%m}\n"


def age_order(path: str) -> tuple[str, int]:
    """A sort key that puts the oldest file first."""
    match = _MONTH_AND_PART.search(path)
    if match:
        return (match[1], int(match[2] or 1))
    return ("", 0)


class ArchivedHandoff(NamedTuple):
    day: str
    parallel: bool  # replaced by a session or a branch that hadn't seen it
    text: str


def format_handoff(handoff: ArchivedHandoff) -> str:
    heading = f"## Handoff replaced {handoff.day}"
    if handoff.parallel:
        heading += _PARALLEL
    return f"{heading}\n\n{handoff.text}"


def handoff_headings(document: Document) -> list[int]:
    """The line of each. What stands between them may have headings or a fence of its own."""
    found = _HANDOFF_HEADING.finditer(f"\n{document.text}\n")
    return [document.line_at(heading.start()) for heading in found]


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


def is_a_rewording(line: str) -> bool:
    return bool(re.match(_REWORDING, line))
