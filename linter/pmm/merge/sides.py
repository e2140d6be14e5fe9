"""The three versions of anything that is being merged."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from pmm.markdown.document import Document

Value = TypeVar("Value")
Other = TypeVar("Other")
Files = dict[str, Document]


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
