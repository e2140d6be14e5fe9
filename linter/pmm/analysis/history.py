"""memory/sessions/archive/: what has left a window, word for word, in files that stay small."""

import re
from datetime import date
from typing import Literal, NamedTuple

from pmm.formats.layout import ARCHIVE, Role
from pmm.formats.log import Entry, latest_first
from pmm.markdown.document import Document
from pmm.project.project import Project

Shelf = Literal["log", "threads", "handoffs", "notes"]

FILE_SIZE = 50_000
PARALLEL = " (from a parallel session)"
_NAME = re.compile(r"/(log|threads|handoffs|notes)-(\d{4}-\d\d)(?:-(\d+))?\.md$", re.IGNORECASE)
_HANDOFF_HEADING = re.compile(r"\n## Handoff replaced (\d{4}-\d\d-\d\d)(.*)\n")


class ArchivedHandoff(NamedTuple):
    day: str
    parallel: bool  # replaced by a session or a branch that hadn't seen it
    text: str


def shelf_of(path: str) -> str | None:
    """What an archive file holds. Files that people named themselves go by a word in the name."""
    name = path.rpartition("/")[2].lower()
    words = {"thread": "threads", "handoff": "handoffs", "notes-": "notes", "log": "log"}
    return next((shelf for word, shelf in words.items() if word in name), None)


def age_order(path: str) -> tuple[str, int]:
    match = _NAME.search(path)
    return (match[2], int(match[3] or 1)) if match else ("", 0)


def shelf_documents(project: Project, shelf: Shelf) -> list[Document]:
    """Oldest first."""
    paths = [
        path
        for path, role in project.files.items()
        if role is Role.ARCHIVE and shelf_of(path) == shelf and _is_session_archive(project, path)
    ]
    return [d for path in sorted(paths, key=age_order) if (d := project.document(path))]


def _is_session_archive(project: Project, path: str) -> bool:
    return not project.config.present or path.lower().rpartition("/")[0] == ARCHIVE


def file_with_room(project: Project, shelf: Shelf, day: date) -> str:
    """The month's latest file, or the next one when that is full."""
    stem, part = f"{ARCHIVE}/{shelf}-{day:%Y-%m}", 1
    while project.tree.exists(f"{stem}-{part + 1}.md"):
        part += 1
    path = f"{stem}-{part}.md" if part > 1 else f"{stem}.md"
    document = project.document(path)
    full = len(document.text) > FILE_SIZE if document else project.tree.exists(path)
    return f"{stem}-{part + 1}.md" if full else path


def format_handoff(handoff: ArchivedHandoff) -> str:
    return f"## Handoff replaced {handoff.day}{PARALLEL * handoff.parallel}\n\n{handoff.text}"


def read_handoffs(document: Document) -> list[ArchivedHandoff]:
    parts = _HANDOFF_HEADING.split(f"\n{document.text}\n")
    found = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    return [ArchivedHandoff(day, note == PARALLEL, text.strip("\n")) for day, note, text in found]


def archived_handoffs(project: Project) -> list[ArchivedHandoff]:
    return [h for d in shelf_documents(project, "handoffs") for h in d.read_as(read_handoffs)]


def recent_handoffs(project: Project) -> list[ArchivedHandoff]:
    """Those in the last two files, since the newest file may only just have been started."""
    return [h for d in shelf_documents(project, "handoffs")[-2:] for h in d.read_as(read_handoffs)]


def live_entries(project: Project) -> list[Entry]:
    """The log's dated entries, newest first."""
    log = project.core_document(Role.LOG)
    return latest_first(log, oldest_on_top=project.layout == "two-file") if log else []


def session_number(project: Project) -> int:
    if Role.LOG not in project.core:
        return len(archived_handoffs(project)) + 1
    # Counting headings stays quick when there are thousands. A crash can leave an entry in both.
    archived = "".join(f"\n{document.text}" for document in shelf_documents(project, "log"))
    live = sum(f"\n{entry.text}\n" not in archived for entry in live_entries(project))
    return live + len(re.findall(r"\n##+ .{0,40}\d{4}", archived)) + 1
