"""An item that is deleted by hand may leave its cue line behind, which would pass to the one above.

So each save notes, as a hash, which two lines would then meet.
"""

import contextlib
import os
from collections.abc import Iterator

from pmm.edit.editor import Editor, editable
from pmm.errors import RefusedError
from pmm.memory.items import KNOWLEDGE
from pmm.memory.memory import Memory
from pmm.system.cache import short_hash
from pmm.system.notes import Note
from pmm.text.document import Document, Splice

_CUE_LINE = "<!-- when:"


def _note(memory: Memory) -> Note:
    return Note(memory.state, "cues", "")


def _cue_lines(document: Document) -> Iterator[int]:
    if _CUE_LINE in document.text:
        yield from (n for n, line in enumerate(document.lines, 1) if line.startswith(_CUE_LINE))


def _meeting(document: Document, start: int, cues: int) -> str:
    """Of the last line above `start` and a cue line."""
    above = document.line(document.last_filled_line(0, start - 1))
    return f"{short_hash(above + document.line(cues))} {document.path}"


def note_cues(memory: Memory) -> None:
    """After a save, for the files that it has changed."""
    changed, noted = memory.tree.changes, _note(memory).read()
    lines = [line for line in noted if line.partition(" ")[2] not in changed]
    for path in changed:
        if changed[path] and memory.contents_of(path) in KNOWLEDGE and (file := memory.file(path)):
            owners = ((file.item_at(cues).line, cues) for cues in _cue_lines(file.document))
            lines += (_meeting(file.document, *owner) for owner in owners if owner[0] < owner[1])
    if lines != noted:
        _note(memory).write(lines)


def drop_stray_cues(editor: Editor) -> None:
    """A file that can't be edited waits, and stops no other edit."""
    noted = set(_note(editor).read())
    for document in editor.documents_in({line.partition(" ")[2] for line in noted}):
        strays = [n for n in _cue_lines(document) if _meeting(document, n, n) in noted]
        if strays and os.access(editor.tree.real_path(document.path), os.W_OK):
            with contextlib.suppress(RefusedError):
                editor.splice(editable(editor, document.path), *(Splice(n, 1) for n in strays))
