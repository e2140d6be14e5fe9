"""Adds to a decisions.md, and marks a decision there as superseded."""

from datetime import date

from pmm.edit.branch_notes import left_in_note, receiving
from pmm.edit.editor import Editor, append, editable, free_text
from pmm.memory.formats.cues import without_cues
from pmm.memory.formats.decisions import format_decision, format_supersession
from pmm.memory.items import Item, ItemKind
from pmm.text.blocks import BlockKind
from pmm.text.document import Splice
from pmm.text.tables import format_row, split_row


def file_decision(editor: Editor, path: str, text: str, why: str, day: date) -> str:
    """Returns the file's path, as it is spelled on disk."""
    document = receiving(editor, path)
    block = free_text(editor, document.path).block(format_decision(day, text, why))
    files = (file for file in editor.with_waiting(document) if block in file.document.text)
    decided = (item for file in files for item in file.items_of(ItemKind.DECISION))
    is_there = any(without_cues(item.written) == block and not item.ending for item in decided)
    if not is_there and not left_in_note(editor, document.path, block):
        append(editor, document, block)
    return document.path


def supersede(editor: Editor, decision: Item, successor: str, day: date | None = None) -> None:
    """The decision stays where it is, in whichever form it has."""
    path, last_line = decision.path, decision.lines[-1]
    document = editable(editor, path)
    mark = format_supersession(day or editor.today, free_text(editor, path).inline(successor))
    if decision.form is BlockKind.ROW:
        *cells, last = split_row(decision.written)
        editor.splice(
            document, Splice(decision.line, 1, [format_row([*cells, f"{last} · {mark}"])])
        )
    elif decision.form is BlockKind.HEADING:
        editor.splice(document, document.paragraph_after(last_line, mark))
    else:
        editor.splice(document, Splice(last_line + 1, 0, [f"  {mark}"]))
