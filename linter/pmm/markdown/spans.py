"""Finds code spans and HTML comments, which hide each other, in one pass."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

_OPENER = re.compile(r"\\[\\`<]|`+|<!--")
# A code span may wrap onto the next line, but not into the next item, row or paragraph.
_BLOCK_START = re.compile(r"\n(?=[ \t]*(?:[\n|#>]|[-*+] |\d+[.)] ))")
_CELL_END = re.compile(r" \| ")


class Span(NamedTuple):
    kind: Literal["code", "comment", "unclosed"]
    start: int
    end: int


def find_spans(text: str) -> Iterator[Span]:
    runs: dict[int, list[int]] = defaultdict(list)
    for run in re.finditer("`+", text):
        runs[len(run[0])].append(run.start())
    last_comment_end = text.rfind("-->")
    position = block_end = 0
    in_table = False
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        if opener[0][0] == "\\":
            continue
        if start >= block_end:
            boundary = _BLOCK_START.search(text, start)
            in_table = text.startswith("|", text.rfind("\n", block_end, start) + 1)
            block_end = boundary.start() if boundary else len(text)
        if opener[0] == "<!--":
            end = text.index("-->", start + 2) + 3 if last_comment_end >= start + 2 else 0
            kind: Literal["code", "comment"] = "comment"
            limit = len(text) if starts_its_line(text, start) else block_end
        else:
            closers = runs[len(opener[0])]
            index = bisect_left(closers, position)
            end = closers[index] + len(opener[0]) if index < len(closers) else 0
            kind, limit = "code", block_end
            if in_table and 0 < end <= limit and _CELL_END.search(text, start, end):
                end = 0
        if 0 < end <= limit:
            position = end
            yield Span(kind, start, end)
        else:
            yield Span("unclosed", start, position)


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
    ticks = "`" * (max(map(len, re.findall("`+", f"{text} {surroundings}")), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"
