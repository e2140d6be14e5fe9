"""Gives an item that has just been saved its cue words."""

from itertools import chain

from pmm.edit.editor import Editor, editable
from pmm.edit.facts import is_named
from pmm.memory.formats.cues import format_cues, read_cues, without_cues
from pmm.memory.items import KNOWLEDGE, Item
from pmm.text.blocks import BlockKind
from pmm.text.compare import has_words, same_words
from pmm.text.document import Splice
from pmm.text.tables import format_row, split_row


def add_cues(editor: Editor, path: str, title: str, words: str) -> bool:
    """To the item of that title, beside any that it has. Returns whether the file has changed."""
    if not (file := editor.file(path)):
        return False
    latest = list(reversed(file.items_of(*KNOWLEDGE)))
    # A step or a sentence has those of the item around it.
    same = (item for item in latest if same_words(item.title, title))
    holders = (item for item in latest if _holds(item, title))
    item = next((item for item in chain(same, holders) if not item.ending), None)
    if not item or (text := _with_cues(item, words)) == item.written:
        return False
    editor.splice(editable(editor, file.path), Splice(item.line, len(item.lines), [text]))
    return True


def _holds(item: Item, title: str) -> bool:
    if item.form is BlockKind.ROW:
        names = split_row(title)
        return any(is_named(split_row(without_cues(item.written)), name) for name in names)
    return has_words(item.written, title)


def _with_cues(item: Item, words: str) -> str:
    cues = dict.fromkeys([*read_cues(item.written), *read_cues(format_cues(words))])
    if list(cues) == read_cues(item.written):
        return item.written
    text, comment = without_cues(item.written), format_cues(", ".join(cues))
    if item.form is not BlockKind.ROW:
        return f"{text}\n{comment}"
    *cells, last = split_row(text)  # a line of their own would end the table
    return format_row([*cells, f"{last} {comment}".strip()])
