"""Finds code spans and HTML comments, which hide each other, in one pass."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

_ESCAPE_OR_OPENER = re.compile(r"\\[\\`<]|`+|<!--")
# A code span may wrap onto the next line, but not into the next item, row or paragraph.
_BLOCK_START = re.compile(r"\n(?=[ \t]*(?:[\n|#>]|[-*+] |\d+[.)] ))")


class Span(NamedTuple):
    kind: Literal["code", "comment", "unclosed"]
    start: int
    end: int


class _Closers:
    """Says where a span ends, without searching the text again for each opener."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.last_comment_end = text.rfind("-->")
        self.next_comment_end = -1
        self.backticks: dict[int, list[int]] = defaultdict(list)  # from a run's length to where
        for run in re.finditer("`+", text):
            self.backticks[len(run[0])].append(run.start())
        self.block_end = 0
        self.in_table = False

    def move_to(self, position: int) -> None:
        """Finds the end of the paragraph, item or row that holds `position`."""
        if position >= self.block_end:
            line_start = self.text.rfind("\n", self.block_end, position) + 1
            self.in_table = self.text.startswith("|", line_start)
            boundary = _BLOCK_START.search(self.text, position)
            if boundary:
                self.block_end = boundary.start()
            else:
                self.block_end = len(self.text)

    def comment(self, start: int) -> Span | None:
        if self.last_comment_end < start + 2:
            return None
        # Only a comment that starts its line may run on through several blocks.
        if starts_its_line(self.text, start):
            limit = len(self.text)
        else:
            limit = self.block_end
        if self.next_comment_end < start + 2:
            self.next_comment_end = self.text.index("-->", start + 2)
        end = self.next_comment_end + 3
        if end <= limit:
            return Span("comment", start, end)
        return None

    def code(self, start: int, length: int) -> Span | None:
        closers = self.backticks[length]
        index = bisect_left(closers, start + length)
        if index == len(closers) or closers[index] + length > self.block_end:
            return None
        if self.in_table and self.text.find(" | ", start, closers[index]) >= 0:
            return None
        return Span("code", start, closers[index] + length)


def find_spans(text: str) -> Iterator[Span]:
    """Each code span and comment, and each opener that nothing closes."""
    closers = _Closers(text)
    position = 0
    while opener := _ESCAPE_OR_OPENER.search(text, position):
        start, position = opener.span()
        if opener[0].startswith("\\"):
            continue
        closers.move_to(start)
        if opener[0] == "<!--":
            closed = closers.comment(start)
        else:
            closed = closers.code(start, len(opener[0]))
        span = closed or Span("unclosed", start, position)
        yield span
        position = span.end


def starts_its_line(text: str, position: int) -> bool:
    return not text[max(0, position - 16) : position].rpartition("\n")[2].strip()


def blank(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    """`text` with the spans overwritten, so that every position and line stays where it was."""
    pieces, position = [], 0
    for _, start, end in spans:
        hidden = "\n".join(filler * len(line) for line in text[start:end].split("\n"))
        pieces += [text[position:start], hidden]
        position = end
    return "".join(pieces) + text[position:]


def code_span(text: str, surroundings: str = "") -> str:
    """`text` as a code span, whatever backticks are in it or around it."""
    if "`" not in text:
        return f"`{text}`"
    ticks = "`" * (max(map(len, re.findall("`+", f"{text} {surroundings}"))) + 1)
    return f"{ticks} {text} {ticks}"
