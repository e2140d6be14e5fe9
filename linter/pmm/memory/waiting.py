"""What waits in the branches' notes, and which files it may wait for."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

from pmm.memory.formats.archive import age_order
from pmm.memory.formats.branch_notes import THE_ARCHIVE, may_be_a_note
from pmm.memory.formats.layout import GENERAL_DECISIONS, OLDER_LESSONS, FileKind, Layout
from pmm.memory.items import KNOWLEDGE, File, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.system.clone import Clone
from pmm.text.compare import key_of
from pmm.text.document import Document

_TAKE_ITEMS = (FileKind.LESSONS, FileKind.DECISIONS, FileKind.NOTE)


def suits_branch_notes(clone: Clone | None, layout: Layout) -> bool:
    return bool(clone and clone.has_remote and layout.has_lessons and not layout.is_own)


def can_wait_for(memory: Memory, home: str) -> bool:
    """`gather` runs unasked, so no note can send text to instructions, the profile or code."""
    if home == THE_ARCHIVE:
        return True
    parts = home.split("/")
    if any(not part or part.startswith(".") for part in parts) or memory.tree.is_link(home):
        return False
    if memory.kind_of(home) not in _TAKE_ITEMS or may_be_a_note(home):
        return False
    if home != memory.layout_files.get(FileKind.LESSONS):
        if parts[0].lower() != "memory" or len(parts) < 3:
            return False
        if home != GENERAL_DECISIONS and not memory.tree.exists(home.rpartition("/")[0]):
            return False  # its workspace has been removed
    return memory.is_shared(home)


def news_for(memory: Memory, homes: Collection[str]) -> list[Item]:
    """The items that hold, and that these files are still to get. The newest come first."""
    pieces = (piece for piece in memory.waiting() if piece.home in homes)
    items = (item for piece in pieces for item in piece.items_of(*KNOWLEDGE) if not item.ending)
    new = (item for item in items if not was_filed(memory, item))
    once = {(item.home, item.headings, item.key): item for item in new}
    return list(once.values())[::-1]


def was_filed(memory: Memory, item: Item) -> bool:
    """After a squash, a branch that was stacked on another brings that one's note a second time."""
    month = str(item.file.day or date.min)[:7]  # nothing is retired before it is written
    paths = (path for path in memory.paths(FileKind.RETIRED) if age_order(path)[0] >= month)
    archives = filter(None, map(memory.file, paths))
    retired = (old for old in _namesakes(archives, item) if _is_record_of(item, old))
    return bool(filed_twin(memory, item) or next(retired, None))


def filed_twin(memory: Memory, item: Item) -> Item | None:
    """The same item in the file that it is for. A decision may be made again on another day."""
    paths = [item.home]
    if item.home == memory.layout_files.get(FileKind.LESSONS):
        paths.append(memory.tree.in_disk_case(OLDER_LESSONS))
    for other in _namesakes(filter(None, map(memory.file, paths)), item):
        if item.kind is ItemKind.DECISION:
            if item.saved == other.saved and _starts_alike(item.text, other.text):
                return other
        elif item.key == other.key and bool(item.ending) == bool(other.ending):
            return other
    return None


def _starts_alike(one: str, other: str) -> bool:
    """Either may have been marked as superseded since."""
    return one.startswith(other) or other.startswith(one)


def _namesakes(files: Iterable[File], item: Item) -> Iterator[Item]:
    """Only those under its heading, since the same words under another are another fact."""
    title, heading = key_of(item.title), set(map(key_of, item.headings[-1:]))
    for file in files:
        # Looking for the words first spares reading the items of nearly every file.
        if all(word in file.document.cached(_folded) for word in title.split()):
            same = (other for other in file.items_of(item.kind) if key_of(other.title) == title)
            yield from (other for other in same if heading <= set(map(key_of, other.headings)))


def _folded(document: Document) -> str:
    return document.text.casefold()


def _is_record_of(item: Item, old: Item) -> bool:
    """What was only forgotten may have been saved afresh, if no day tells the two apart."""
    is_same = (old.key, old.saved) == (item.key, item.saved)
    if not old.ending or not is_same or old.home not in (item.home, OLDER_LESSONS):
        return False
    return bool(old.ending.successor) or item.saved not in (None, old.ending.day)
