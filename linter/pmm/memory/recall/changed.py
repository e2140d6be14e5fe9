"""What has become of the lines that a session has loaded, now that their file has changed."""

from collections.abc import Iterable
from typing import NamedTuple

from pmm.memory.formats.branch_notes import may_be_a_note
from pmm.memory.formats.cues import without_cues
from pmm.memory.formats.layout import OLDER_LESSONS, FileKind
from pmm.memory.items import KNOWLEDGE, Item
from pmm.memory.memory import Memory
from pmm.memory.replaced import Replaced
from pmm.system.loaded import Loaded, line_hash
from pmm.text.blocks import BlockKind


class Change(NamedTuple):
    ended: list[Item]  # retired or superseded, with a record of it
    moved: set[str]  # to the older lessons, where they still hold
    is_rewritten: bool  # whether other lines have gone, as after an edit by hand
    new: list[Item]


def hashes_of(items: Iterable[Item]) -> set[str]:
    lines = (line for item in items for line in item.written.split("\n"))
    return {line_hash(line) for line in lines if line.strip()}


def change_in(memory: Memory, loaded: Loaded, path: str) -> Change:
    if memory.contents_of(path) not in KNOWLEDGE:
        return Change([], set(), False, [])
    seen, file = loaded.lines[path], memory.file(path)
    if not file and may_be_a_note(path):  # it has been gathered, and what it said still holds
        return Change([], set(), False, [])
    gone = seen - loaded.lines_now(path)
    moved = gone & loaded.lines_now(OLDER_LESSONS)
    gone -= moved
    items = file.items_of(*KNOWLEDGE) if file else []
    unseen = [item for item in items if not _said(item) <= seen]
    ended = [old for old in unseen if old.ending and line_hash(_first_line(old)) in seen]
    if gone:
        retired = (
            old for old in memory.cached(Replaced).items if old.file.kind is FileKind.RETIRED
        )
        ended += {old.key: old for old in retired if _own_lines(old) & gone}.values()
    # All but the decisions of a state file is rewritten at every wrap-up.
    is_rewritten = bool(gone - hashes_of(ended)) and not (file and file.is_state)
    successors = [old.ending.successor for old in ended if old.ending]
    new = [item for item in unseen if item not in ended and item.title not in successors]
    return Change(ended, moved, is_rewritten, new)


def _first_line(item: Item) -> str:
    return item.file.document.line(item.line)


def _said(item: Item) -> set[str]:
    lines = item.written.split("\n")
    return {line_hash(line) for line in lines if without_cues(line).strip()}


def _own_lines(retired: Item) -> set[str]:
    """Less its cue words, and the head of a table that was copied along with a row."""
    shared = (BlockKind.TABLE_HEAD, BlockKind.COMMENT)
    blocks = (block for block in retired.blocks[1:] if block.kind not in shared)
    return {line_hash(block.text.partition("\n")[0]) for block in blocks}
