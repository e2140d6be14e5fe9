"""Settles lessons and facts by what they say, wherever each side keeps them.

A text merge sees one file at a time. It can't know that a line which one side moved to another
file is one that the other side has retired. So the sides are brought into agreement first.
"""

from collections.abc import Collection

from pmm.edit.merge.sides import Clash, Files, Sides
from pmm.memory.formats.layout import OLDER_LESSONS, FileKind
from pmm.memory.formats.names import is_named_for_lessons
from pmm.memory.items import KNOWLEDGE, Item
from pmm.memory.memory import Memory
from pmm.text.blocks import BlockKind
from pmm.text.compare import key_of
from pmm.text.document import Document, Splice

# The file in which a line is at home, and its words. MEMORY.md and older-lessons.md are one home.
Key = tuple[str, str]


class Version:
    """One side's lessons and facts, and those of them that are to go before the text is merged."""

    def __init__(self, memory: Memory, files: Files, paths: Collection[str]) -> None:
        self.files = files
        self.lessons_file = memory.layout_files.get(FileKind.LESSONS, "")
        self.live: dict[Key, list[Item]] = {}
        self.retired: list[Item] = []
        self.dropped: set[Item] = set()
        for file in (piece for each in files.values() for piece in memory.as_file(each).pieces):
            if file.kind is FileKind.RETIRED:
                self.retired += file.items_of(*KNOWLEDGE)
            elif file.path in paths:
                for item in file.items:
                    if item.kind in KNOWLEDGE or item.form is BlockKind.BULLET:
                        self.live.setdefault(self.key(item), []).append(item)

    def key(self, item: Item) -> Key:
        return self.lessons_file if item.home == OLDER_LESSONS else item.home, item.key

    def is_lesson(self, key: Key) -> bool:
        return key[0] == self.lessons_file or is_named_for_lessons(key[0])

    def retired_since(self, base: "Version") -> dict[Key, Item]:
        """What this side has retired, and not taken up again."""
        old = {retired.written for retired in base.retired}
        new = {self.key(retired): retired for retired in self.retired if retired.written not in old}
        return {key: retired for key, retired in new.items() if key not in self.live}

    def successor(self, retired: Item) -> Key | None:
        """The live line that replaced a retired one, perhaps by way of others."""
        words = _successors_words(retired)
        for later in self.retired[self.retired.index(retired) + 1 :]:
            if words and _is_meant(later.key, words):
                words = _successors_words(later)
        meant = (key for key in self.live if words and _is_meant(key[1], words))
        home = self.key(retired)[0]
        return min(meant, key=lambda key: (len(key[1]), key[0] != home), default=None)

    def drop(self, key: Key) -> None:
        self.dropped.update(self.live.pop(key, []))

    def remove_dropped(self) -> set[str]:
        """Returns the files that it changed."""
        paths = {line.path for line in self.dropped}
        for path in paths:
            document = self.files[path]
            splices = [_removal(document, line) for line in self.dropped if line.path == path]
            self.files[path] = Document(path, document.spliced(splices))
        return paths


def _successors_words(retired: Item) -> str:
    if not retired.ending:
        return ""
    return key_of(retired.ending.successor)


def _is_meant(words: str, successor: str) -> bool:
    """The archive gives a successor in one line, without its reason or its further lines."""
    return f"{words} ".startswith(f"{successor} ")


def _removal(document: Document, item: Item) -> Splice:
    first = item.line
    if not document.line(item.lines.stop).strip():  # its blank line goes with it
        first = document.last_filled_line(0, first - 1) + 1
    return Splice(first, item.lines.stop - first)


def reconcile(
    memory: Memory, files: Sides[Files], paths: Collection[str], clashes: list[Clash]
) -> set[str]:
    """Edits the sides' versions of `paths`. Returns those that must therefore be merged again."""
    sides = files.map(lambda side: Version(memory, side, paths))
    base, ours, theirs = sides
    _drop_lessons_learned_twice(sides)
    _drop_lessons_moved_twice(sides)
    we_retired, they_retired = ours.retired_since(base), theirs.retired_since(base)
    for retirements, other in ((we_retired, theirs), (they_retired, ours)):
        for key, retired in retirements.items():
            # Only a note's facts move, so the text merge sees to the others that the base had.
            is_filed = any(item.path == item.home for item in base.live.get(key, ()))
            may_be_elsewhere = base.is_lesson(key) or not is_filed
            if may_be_elsewhere and _stays_retired(retired, other.live.get(key)):
                other.drop(key)
                base.drop(key)
    for key in we_retired.keys() & they_retired.keys():
        # A row is merged cell by cell, and a part of an item line by line.
        if key in base.live and base.live[key][0].form is not BlockKind.ROW:
            base.drop(key)
            _keep_one_successor(sides, we_retired[key], they_retired[key], clashes)
    return {path for side in sides for path in side.remove_dropped()}


def _drop_lessons_learned_twice(sides: Sides[Version]) -> None:
    """Both sides saved one lesson, on different days or in different files. Ours stays."""
    base, ours, theirs = sides
    for key in (ours.live.keys() & theirs.live.keys()) - base.live.keys():
        mine, other = ours.live[key][0], theirs.live[key][0]
        differs = (mine.path, mine.written) != (other.path, other.written)
        if differs and ours.is_lesson(key) and not _grew_from(base, other):
            theirs.drop(key)


def _grew_from(base: Version, item: Item) -> bool:
    """Whether some of its lines were there before, so that it is no addition."""
    before = base.files.get(item.path)
    lines = filter(str.strip, item.written.split("\n"))
    return before is not None and not set(before.lines).isdisjoint(lines)


def _drop_lessons_moved_twice(sides: Sides[Version]) -> None:
    """Both sides made room. The lessons that each then added are no rewordings of those moved."""
    base, ours, theirs = sides
    for key, lines in base.live.items():
        homes = {line.path for side in (ours, theirs) for line in side.live.get(key, [])}
        if homes:
            base.dropped.update(line for line in lines if line.path not in homes)


def _stays_retired(retired: Item, lines: list[Item] | None) -> bool:
    """Whether the other side has the line, and hasn't saved it afresh since it was retired."""
    if not lines:
        return False
    saved, ended = lines[0].saved, retired.ending and retired.ending.day
    return not (saved and ended and saved > ended)


def _keep_one_successor(
    sides: Sides[Version], ours: Item, theirs: Item, clashes: list[Clash]
) -> None:
    """Both sides replaced one line. If by different lines, a person must choose."""
    our_key, their_key = sides.ours.successor(ours), sides.theirs.successor(theirs)
    if not our_key or not their_key:
        return
    mine, other = sides.ours.live[our_key][0], sides.theirs.live[their_key][0]
    if our_key == their_key:
        if our_key not in sides.base.live:
            sides.theirs.drop(their_key)
    elif their_key not in sides.ours.live and our_key not in sides.theirs.live:
        sides.theirs.drop(their_key)
        above = sides.ours.files[mine.path].between(1, mine.line - 1)
        clashes.append(Clash(mine.written, other.written, above))
