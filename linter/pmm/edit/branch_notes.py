"""Off the default branch, what would be added to a shared file goes to the branch's own note."""

import os
from datetime import timedelta

from pmm.edit.editor import Editor, append, editable, free_text, holds, refuse_open_fence
from pmm.memory.formats.branch_notes import (
    THE_ARCHIVE,
    format_opening,
    format_title,
    name_in_a_note,
    note_path,
)
from pmm.memory.formats.starters import workspace_starter
from pmm.memory.waiting import can_wait_for
from pmm.system.cache import short_hash
from pmm.text.compare import same_words
from pmm.text.dates import read_date
from pmm.text.document import Document, Splice
from pmm.text.tables import read_tables


def must_wait(editor: Editor, home: str) -> bool:
    """The two-file layout keeps its decisions in the handoff, which every wrap-up rewrites."""
    if not editor.config.branch_notes or editor.is_gathering or not editor.layout.has_lessons:
        return False
    if editor.branches.is_on_default or not can_wait_for(editor, home):
        return False
    return editor.is_shared(note_path(editor.today, "any", "name"))


def receiving(editor: Editor, path: str) -> Document:
    """The file that an item is for. Two branches mustn't both start it, so `gather` does that."""
    path = editor.tree.in_disk_case(path)
    blank = workspace_starter(path.rpartition("/")[2].lower())
    if not editor.tree.exists(path) and must_wait(editor, path):
        return Document(path, blank)
    return editable(editor, path, blank)


def left_in_note(editor: Editor, home: str, block: str, section: str = "") -> bool:
    """The one way into a note. Returns False, and does nothing, where `home` itself may grow."""
    if not must_wait(editor, home):
        return False
    path = _own_note(editor)
    note = editable(editor, path, format_opening(path))
    refuse_open_fence(note)
    _add(editor, _piece_for(editor, note, home), free_text(editor, home).inline(section), block)
    editor.remarks.append(f"On this branch, additions wait in {note.path}. They count already.")
    return True


def _piece_for(editor: Editor, note: Document, home: str) -> Document:
    """What is retired comes last, so that its record moves no line that is still to be edited."""
    pieces = editor.as_file(note).pieces
    if home == THE_ARCHIVE:
        pieces = pieces[-1:]
    if found := [piece for piece in pieces if piece.home == home]:
        return found[-1].document
    end = None
    if pieces[-1].home == THE_ARCHIVE:
        end = pieces[-1].items[0].line - 1
    append(editor, note, format_title(home, editor.branches.current), end)
    return [piece for piece in editor.waiting(home) if piece.path == note.path][-1].document


def _add(editor: Editor, piece: Document, section: str, block: str) -> None:
    note, end = editable(editor, piece.path), len(piece.lines)
    headings = [heading for heading in piece.headings if heading.level > 1]
    if block.startswith("#"):
        if holds(piece, block):
            return
    elif not section:
        end = next((heading.line - 1 for heading in headings), end)
    elif found := [heading for heading in headings if same_words(heading.title, section)]:
        end = found[0].end
    else:
        block = f"## {section}\n\n{block}"
    end = piece.last_filled_line(0, end)
    head, _, row = block.rpartition("\n")
    tables = (table for table in piece.cached(read_tables) if table.end == end)
    if any(piece.between(table.line, table.line + 1) == head for table in tables):
        editor.splice(note, Splice(end + 1, 0, [row]))
    else:
        append(editor, note, block, end)


def _own_note(editor: Editor) -> str:
    """No two clones write to one note, and no two branches, whatever they are called."""
    branch = name_in_a_note(editor.branches.current)
    clone = short_hash(editor.state.folder)[:4]
    for note in reversed(editor.branch_notes()):
        if f"-{branch}-{clone}" in note.path and not _has_left_the_branch(editor, note.path):
            return note.path
    return editor.tree.in_disk_case(note_path(editor.today, branch, clone + os.urandom(3).hex()))


def _has_left_the_branch(editor: Editor, path: str) -> bool:
    """Once it is merged, or another branch is stacked on it, more lines in it would conflict."""
    if not editor.tree.was_saved(path):
        return False
    since = (read_date(path) or editor.today) - timedelta(2)
    options = ("-1", "--format=%h", "--full-history", f"--since={since}", "--", f":(literal){path}")
    return bool(editor.branches.history(editor.branches.other_refs, *options))
