"""The three versions of anything that is being merged, and where two of them truly disagree.

Such clashes are noted while merging, and marked once all other edits are made.
"""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from pmm.edit.editor import Editor
from pmm.errors import RefusedError
from pmm.text.document import Document, Splice

Value = TypeVar("Value")
Other = TypeVar("Other")
Files = dict[str, Document]

OPENING = "<<<<<<< checked out (pmm resolve)"
_CLOSING = ">>>>>>> incoming"


class Sides(Generic[Value]):
    """`ours` is what is checked out, and `theirs` is coming in. Both started from `base`."""

    def __init__(self, base: Value, ours: Value, theirs: Value) -> None:
        self.base, self.ours, self.theirs = base, ours, theirs

    def __iter__(self) -> Iterator[Value]:
        return iter((self.base, self.ours, self.theirs))

    def map(self, function: Callable[[Value], Other]) -> "Sides[Other]":
        return Sides(*map(function, self))


def versions(files: Sides[Files], path: str) -> Sides[Document]:
    """One file's three versions. Where a side lacks it, it is empty."""
    return files.map(lambda side: side.get(path) or Document(path, ""))


class Clash(NamedTuple):
    """Whole lines that the two sides word in two ways. The merged text holds `ours`."""

    ours: str
    theirs: str
    above: str = ""  # the lines before it, which tell it from others that read the same


def mark(editor: Editor, clashes: list[Clash], paths: set[str]) -> set[str]:
    """Puts markers around each clash, wherever it has moved to. Returns the files marked."""
    documents = list(filter(None, map(editor.document, sorted(paths))))
    splices: dict[Document, dict[int, Splice]] = {}
    for clash in clashes:
        document, line = _find(clash, documents)
        block = [OPENING, clash.ours, "=======", clash.theirs, _CLOSING]
        splices.setdefault(document, {})[line] = Splice(line, clash.ours.count("\n") + 1, block)
    for document, by_line in splices.items():
        editor.splice(document, *by_line.values())
    return {document.path for document in splices}


def _find(clash: Clash, documents: list[Document]) -> tuple[Document, int]:
    places = [(d, start) for d in documents for start in _starts(d, clash.ours)]
    if not places:
        raise RefusedError(f"both sides changed this line; settle it by hand: {clash.theirs}")

    def shared_context(place: tuple[Document, int]) -> int:
        document, start = place
        above, wanted = document.text[:start].split(), clash.above.split()
        pairs = zip(reversed(above), reversed(wanted), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    document, start = max(places, key=shared_context)
    return document, document.line_at(start)


def _starts(document: Document, lines: str) -> Iterator[int]:
    text = f"\n{document.text}\n"
    start = text.find(f"\n{lines}\n")
    while start >= 0:
        yield start
        start = text.find(f"\n{lines}\n", start + 1)
