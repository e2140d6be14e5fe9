"""A branch's note, read as pieces of the files that its items belong in."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

from pmm.memory.formats.branch_notes import THE_ARCHIVE, read_titles
from pmm.memory.formats.layout import FileKind
from pmm.memory.items import File, Item
from pmm.text.document import Document

# For a path as a title gives it: the path as it is on disk, and its kind of file.
Finder = Callable[[str], tuple[str, FileKind | None]]


class BranchNote(File):
    """Each item has the note's `path` and lines, and the `home` and kind of the file it is for."""

    def __init__(self, document: Document, find: Finder) -> None:
        super().__init__(document, FileKind.NOTE)
        self._find = find

    @cached_property
    def pieces(self) -> list[File]:
        """One for each title. Blank lines stand in for what is above, so its lines keep count."""
        homes = {1: ""} | {title.line: home for title, home in read_titles(self.document).items()}
        pieces = []
        for first, stop in pairwise([*homes, len(self.document.lines) + 1]):
            lines = [""] * (first - 1) + self.document.lines[first - 1 : stop - 1]
            pieces.append(self._piece(Document(self.path, "\n".join([*lines, ""])), homes[first]))
        return pieces

    def _piece(self, document: Document, named: str) -> File:
        if named == THE_ARCHIVE:
            return File(document, FileKind.RETIRED, home=named)
        home, kind = self._find(named or self.path)
        if kind not in (FileKind.LESSONS, FileKind.DECISIONS):
            kind = FileKind.NOTE
        return File(document, kind, home=home)

    @cached_property
    def items(self) -> list[Item]:
        return [item for piece in self.pieces for item in piece.items]
