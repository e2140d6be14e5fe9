"""Settles lessons and facts by what they say, wherever each side keeps them.

A text merge sees one file at a time. It can't know that a line which one side moved to another
file is one that the other side has retired. So the sides are brought into agreement first.
"""

from collections.abc import Collection
from typing import NamedTuple

from pmm.formats.archive import Kind, archive_kind
from pmm.formats.items import Item, read_items
from pmm.formats.layout import OLDER_LESSONS
from pmm.formats.lessons import lesson_key, read_lesson
from pmm.formats.retired import Retired, read_retired
from pmm.markdown.document import Document, Splice
from pmm.merge.clashes import Clash
from pmm.merge.sides import Files, Sides

# The file in which a line is at home, and its words. MEMORY.md and older-lessons.md are one home.
Key = tuple[str, str]


class Line(NamedTuple):
    """A live lesson or fact, which may have more lines hanging from it."""

    path: str
    item: Item


class Version:
    """One side's lessons and facts, and those of them that are to go before the text is merged."""

    def __init__(self, files: Files, paths: Collection[str], lessons_file: str) -> None:
        self.files = files
        self.lessons_file = lessons_file
        self.live: dict[Key, list[Line]] = {}
        self.retired: list[Retired] = []
        self.dropped: set[Line] = set()
        for path, document in files.items():
            if archive_kind(path) is Kind.RETIRED:
                self.retired += (r._replace(line=0, end=0) for r in read_retired(document))
            elif path in paths:
                for item in read_items(document):
                    self.live.setdefault(self.key(path, item.text), []).append(Line(path, item))

    def key(self, path: str, text: str) -> Key:
        return self.lessons_file if path == OLDER_LESSONS else path, lesson_key(text)

    def is_lesson(self, key: Key) -> bool:
        return key[0] == self.lessons_file or key[0].endswith("/lessons.md")

    def retired_since(self, base: "Version") -> dict[Key, Retired]:
        """What this side has retired, and not taken up again."""
        old = set(base.retired)
        new = {self.key(r.source, r.text): r for r in self.retired if r not in old}
        return {key: retired for key, retired in new.items() if key not in self.live}

    def successor(self, retired: Retired) -> Key | None:
        """The live line that replaced a retired one, perhaps by way of others."""
        words = lesson_key(retired.successor)
        for later in self.retired[self.retired.index(retired) + 1 :]:
            if words and _is_meant(lesson_key(later.text), words):
                words = lesson_key(later.successor)
        meant = (key for key in self.live if words and _is_meant(key[1], words))
        home = self.key(retired.source, "")[0]
        return min(meant, key=lambda key: (len(key[1]), key[0] != home), default=None)

    def drop(self, key: Key) -> None:
        self.dropped.update(self.live.pop(key, []))

    def remove_dropped(self) -> set[str]:
        """Returns the files that it changed."""
        paths = {line.path for line in self.dropped}
        for path in paths:
            document = self.files[path]
            splices = [_removal(document, line.item) for line in self.dropped if line.path == path]
            self.files[path] = Document(path, document.spliced(splices))
        return paths


def _is_meant(words: str, successor: str) -> bool:
    """The archive gives a successor in one line, without its reason or its further lines."""
    return f"{words} ".startswith(f"{successor} ")


def _removal(document: Document, item: Item) -> Splice:
    first = item.line
    if not document.line(item.end + 1).strip():  # its blank line goes with it
        first = document.last_filled_line(0, first - 1) + 1
    return Splice(first, item.end - first + 1)


def reconcile(
    files: Sides[Files], paths: Collection[str], lessons_file: str, clashes: list[Clash]
) -> set[str]:
    """Edits the sides' versions of `paths`. Returns those that must therefore be merged again."""
    sides = files.map(lambda side: Version(side, paths, lessons_file))
    base, ours, theirs = sides
    _drop_lessons_learned_twice(sides)
    _drop_lessons_moved_twice(sides)
    we_retired, they_retired = ours.retired_since(base), theirs.retired_since(base)
    for retirements, other in ((we_retired, theirs), (they_retired, ours)):
        for key, retired in retirements.items():
            # Facts don't move, so the text merge sees to the ones that the base had.
            may_be_elsewhere = base.is_lesson(key) or key not in base.live
            if may_be_elsewhere and _stays_retired(retired, other.live.get(key)):
                other.drop(key)
                base.drop(key)
    for key in we_retired.keys() & they_retired.keys():
        if not we_retired[key].text.startswith("|"):  # a row is merged cell by cell
            base.drop(key)
            _keep_one_successor(sides, we_retired[key], they_retired[key], clashes)
    return {path for side in sides for path in side.remove_dropped()}


def _drop_lessons_learned_twice(sides: Sides[Version]) -> None:
    """Both sides saved one lesson, on different days or in different files. Ours stays."""
    base, ours, theirs = sides
    for key in (ours.live.keys() & theirs.live.keys()) - base.live.keys():
        mine, other = ours.live[key][0], theirs.live[key][0]
        differs = (mine.path, mine.item.text) != (other.path, other.item.text)
        if differs and ours.is_lesson(key):
            theirs.drop(key)


def _drop_lessons_moved_twice(sides: Sides[Version]) -> None:
    """Both sides made room. The lessons that each then added are no rewordings of those moved."""
    base, ours, theirs = sides
    for key, lines in base.live.items():
        homes = {line.path for side in (ours, theirs) for line in side.live.get(key, [])}
        if homes:
            base.dropped.update(line for line in lines if line.path not in homes)


def _stays_retired(retired: Retired, lines: list[Line] | None) -> bool:
    """Whether the other side has the line, and hasn't saved it afresh since it was retired."""
    if not lines:
        return False
    saved = read_lesson(lines[0].item.text).day
    return not (saved and retired.day and saved > retired.day)


def _keep_one_successor(
    sides: Sides[Version], ours: Retired, theirs: Retired, clashes: list[Clash]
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
        above = sides.ours.files[mine.path].between(1, mine.item.line - 1)
        clashes.append(Clash(mine.item.text, other.item.text, above))
