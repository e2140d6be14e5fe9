"""Merges the session log entry by entry, across the live file and its archive."""

from pmm.edit.editor import Editor, append, editable
from pmm.edit.log_file import add_entry
from pmm.edit.merge.inputs import Records
from pmm.edit.merge.lines import merge_lines
from pmm.edit.merge.sides import Clash, Files, Sides
from pmm.memory.formats.log import Entry, quick_ref_table, read_entries
from pmm.memory.memory import Memory
from pmm.text.document import Document, Splice

# Each entry by its text, with its file.
Entries = dict[str, tuple[str, Entry]]


def log_lines(document: Document) -> list[int]:
    """The entries with the blank lines above them, and the quick reference, which is derived."""
    quick_ref = quick_ref_table(document)
    lines = []
    if quick_ref:
        lines = [row.line for row in quick_ref.table.rows]
    for entry in document.cached(read_entries):
        lines += range(document.last_filled_line(0, entry.line - 1) + 1, entry.end + 1)
    return lines


def merge_log(editor: Editor, files: Sides[Files], log: Records, clashes: list[Clash]) -> None:
    """Adds their entries and their rewordings to ours, which the project holds."""
    base, ours, theirs = files.map(lambda side: _entries(editor, side, log))
    our_wording = _rewordings(base, ours)
    original = {new: old for old, new in _rewordings(base, theirs).items()}
    for text, (path, entry) in theirs.items():
        if text in base or text in ours:
            continue
        old = original.get(text, "")
        if (mine := our_wording.get(old, old)) in ours:
            merged = merge_lines(old.split("\n"), mine.split("\n"), text.split("\n"), clashes)
            document = editable(editor, ours[mine][0])
            place = next(e for e in document.cached(read_entries) if e.text == mine)
            editor.splice(document, Splice(place.line, place.end - place.line + 1, merged))
        elif path == log.live:
            add_entry(editor, text, entry.day)
        else:
            append(editor, editable(editor, path), text)


def _entries(memory: Memory, files: Files, log: Records) -> Entries:
    """Oldest first within each file."""
    form = memory.layout.log
    found: Entries = {}
    for path in filter(files.__contains__, log.paths):
        entries = files[path].cached(read_entries)
        if path == log.live and form and form.newest_first:
            entries = entries[::-1]
        found |= {entry.text: (path, entry) for entry in entries}
    return found


def _rewordings(base: Entries, side: Entries) -> dict[str, str]:
    """From an entry's text in the base to its new text. Its heading or its body has stayed."""
    new = [entry for text, (_, entry) in side.items() if text not in base]
    gone = [entry for text, (_, entry) in base.items() if text not in side]
    found = {}
    for old in gone:
        if twin := next((e for e in new if e.heading == old.heading or e.body == old.body), None):
            new.remove(twin)
            found[old.text] = twin.text
    return found
