"""Adds to a decisions.md, and marks a decision there as superseded."""

from datetime import date

from pmm.edit.editor import Editor, append, editable, free_text
from pmm.memory.formats.cues import without_cues
from pmm.memory.formats.decisions import format_decision, format_supersession
from pmm.memory.formats.layout import DECISIONS
from pmm.memory.formats.starters import workspace_starter
from pmm.memory.items import Item, ItemKind
from pmm.text.blocks import BlockKind
from pmm.text.document import Splice
from pmm.text.tables import format_row, split_row


def file_decision(editor: Editor, path: str, text: str, why: str, day: date) -> str:
    """Returns the file's path, as it is spelled on disk."""
    document = editable(editor, editor.tree.in_disk_case(path), workspace_starter(DECISIONS))
    block = free_text(editor, document.path).block(format_decision(day, text, why))
    decided = []
    if block in document.text:
        decided = editor.as_file(document).items_of(ItemKind.DECISION)
    if not any(without_cues(item.written) == block and not item.ending for item in decided):
        append(editor, document, block)
    return document.path


def supersede(editor: Editor, decision: Item, successor: str) -> None:
    """The decision stays where it is, in whichever form it has."""
    path, last_line = decision.path, decision.lines[-1]
    document = editable(editor, path)
    mark = format_supersession(editor.today, free_text(editor, path).inline(successor))
    if decision.form is BlockKind.ROW:
        *cells, last = split_row(decision.written)
        editor.splice(
            document, Splice(decision.line, 1, [format_row([*cells, f"{last} · {mark}"])])
        )
    elif decision.form is BlockKind.HEADING:
        editor.splice(document, document.paragraph_after(last_line, mark))
    else:
        editor.splice(document, Splice(last_line + 1, 0, [f"  {mark}"]))
