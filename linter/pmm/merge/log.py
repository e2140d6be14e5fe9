"""Merges the session log entry by entry, across the live file and its archive."""

from pmm.edit.editable import append, editable
from pmm.edit.log_file import add_entry
from pmm.formats.layout import ROLLING_LOG, Role
from pmm.formats.log import Entry, quick_ref_table, read_entries
from pmm.markdown.document import Document, Splice
from pmm.merge.stop import Files, Sides
from pmm.merge.text import Clash, merge_lines
from pmm.project.project import Project

# Each entry by its text, with its file.
Entries = dict[str, tuple[str, Entry]]


def log_lines(document: Document) -> list[int]:
    """The entries with the blank lines above them, and the quick reference, which is derived."""
    found = quick_ref_table(document)
    return [row.line for row in (found.table.rows if found else ())] + [
        number
        for entry in document.read_as(read_entries)
        for number in range(document.last_filled_line(0, entry.line - 1) + 1, entry.end + 1)
    ]


def _entries(project: Project, files: Files, paths: list[str]) -> Entries:
    """Oldest first within each file."""
    found: Entries = {}
    for path in (path for path in paths if path in files):
        newest_first = project.layout.log is ROLLING_LOG and path == project.core[Role.LOG]
        for entry in files[path].read_as(read_entries)[:: -1 if newest_first else 1]:
            found[entry.text] = path, entry
    return found


def _rewordings(base: Entries, side: Entries) -> dict[str, str]:
    """From an entry's text in the base to its new text. Its heading or its body has stayed."""
    new = [entry for text, (_, entry) in side.items() if text not in base]
    found = {}
    for old in (entry for text, (_, entry) in base.items() if text not in side):
        if twin := next((e for e in new if e.heading == old.heading or e.body == old.body), None):
            new.remove(twin)
            found[old.text] = twin.text
    return found


def merge_log(
    project: Project, files: Sides[Files], paths: list[str], clashes: list[Clash]
) -> None:
    """The project holds our entries."""
    base, ours, theirs = (_entries(project, side, paths) for side in files)
    our_wording = _rewordings(base, ours)
    original = {new: old for old, new in _rewordings(base, theirs).items()}
    for text, (path, entry) in theirs.items():
        if text in base or text in ours:
            continue
        old = original.get(text, "")
        if (mine := our_wording.get(old, old)) in ours:
            merged = merge_lines(old.split("\n"), mine.split("\n"), text.split("\n"), clashes)
            document = editable(project, ours[mine][0])
            place = next(e for e in document.read_as(read_entries) if e.text == mine)
            project.splice(document, Splice(place.line, place.end - place.line + 1, merged))
        elif path == project.core[Role.LOG]:
            add_entry(project, text, entry.day)
        else:
            append(project, editable(project, path), text)
