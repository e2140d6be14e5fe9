"""Finds the lines that are code blocks, at any depth of lists and quotes.

mistune decides the hard cases. It is slow to import and slow on long lists, so the text is cut
into stretches that can be read by themselves, and it sees only those that may hold nested code.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mistune import BlockParser

_CONTAINERS = r"[ >*+\d.)-]*?"  # the markers of the lists and quotes that a line stands in
_CODE_SIGN = r"```|~~~| {4}|\t"
_MAY_HOLD_CODE = re.compile(rf"\n{_CONTAINERS}(?:{_CODE_SIGN})")

_OPENING_FENCE = r"`{3,}(?=[^`]*$)|~{3,}"
_ENDS_ALL_ABOVE = rf"#{{1,6}} |[-*+] +\S|1[.)] +\S|{_OPENING_FENCE}"
# HTML counts, because a fence inside it is no fence. A comment on one line holds nothing.
_MAY_OPEN_BLOCK = rf"{_CONTAINERS}(?:{_CODE_SIGN}|<(?!!--.*-->))"
_LINE_OF_TEXT = r"[ \t]*(?:(?:[-*+]|\d{1,9}[.)]) )?[*_\[`(]{0,2}[^\W\d_]"
# Text after one of these (a closing fence, an underline, an empty item) would change its meaning.
_MARKUP_ONLY = r"[\s`~=*_>+-]*|\s*\d+[.)]\s*"

Token = dict[str, Any]


def may_hold_code(text: str) -> bool:
    """A cheap test that clears most files without reading them line by line."""
    return bool(_MAY_HOLD_CODE.search(f"\n{text}"))


def code_lines(text: str) -> set[int]:
    """Line numbers inside code blocks, and those of the fences around them."""
    if not may_hold_code(text):
        return set()
    lines = text.split("\n")
    opening_fence = re.compile(_OPENING_FENCE).match
    suspects = _suspect_lines(lines)
    starts = _fresh_starts(lines)
    found: set[int] = set()
    done = 0
    for suspect in suspects:
        if suspect < done:
            continue
        if fence := opening_fence(lines[suspect]):
            done = _end_of_fence(lines, suspect, fence[0])
            found.update(range(suspect + 1, done + 1))
        else:
            start = max(done, starts.rfind(True, 0, suspect + 1))
            code, done = _parse_stretch(lines, starts, start, suspect + 1)
            found |= code
    return found


def _suspect_lines(lines: list[str]) -> Iterator[int]:
    """The indexes of the lines where a block of code or HTML may start."""
    may_open_block = re.compile(_MAY_OPEN_BLOCK).match
    is_text = re.compile(_LINE_OF_TEXT).match
    for index, line in enumerate(lines):
        # Code can't interrupt a paragraph by indentation alone, so nested lists are cleared.
        if may_open_block(line) and not (index and is_text(line) and is_text(lines[index - 1])):
            yield index


def _fresh_starts(lines: list[str]) -> bytes:
    """For each line, and for the end, whether it closes every list, quote and paragraph."""
    ends_all_above = re.compile(_ENDS_ALL_ABOVE).match
    return bytes(
        bool(ends_all_above(line) or (line[:1].strip() and not above))
        for above, line in zip(["", *lines], [*lines, "# "], strict=True)
    )


def _end_of_fence(lines: list[str], start: int, fence: str) -> int:
    closes = re.compile(rf" {{0,3}}{fence[0]}{{{len(fence)},}}[ \t]*").fullmatch
    for index in range(start + 1, len(lines)):
        if closes(lines[index]):
            return index + 1
    return len(lines)


def _parse_stretch(lines: list[str], starts: bytes, start: int, end: int) -> tuple[set[int], int]:
    """The code lines from `start` to a fresh start at or after `end`, and where that is."""
    while True:
        end = starts.index(True, min(end, len(lines)))
        code, left_open = parse_code_lines(lines[start:end], start + 1)
        if not left_open or end == len(lines):
            return code, end
        end += end - start  # doubling keeps the total work linear


def parse_code_lines(lines: list[str], first_number: int) -> tuple[set[int], bool]:
    """The code lines as mistune sees them, and whether a block would swallow the next line."""
    from mistune import BlockState

    markup_only = re.compile(_MARKUP_ONLY).fullmatch
    found, source = set(), []
    for number, line in enumerate(map(_ends_of, lines), first_number):
        if not markup_only(line):
            line += f"\0{number}"  # mistune keeps no positions, so a line carries its number
        elif line.lstrip(" \t>").startswith(("```", "~~~")):
            found.add(number)
        source.append(f"{line}\n")
    state = BlockState()
    state.process("".join(source) + "# next\n")
    _parser().parse(state)
    for block in _code_tokens(state.tokens):
        tagged = block.get("attrs", {}).get("info", "") + "\n" + block["raw"]
        if numbers := re.findall(r"\0(\d+)", tagged):
            found.update(range(int(numbers[0]), int(numbers[-1]) + 1))
    return found, state.tokens[-1].get("text") != "next"


@cache
def _parser() -> "BlockParser":
    from mistune import BlockParser

    parser = BlockParser()
    for rules in (parser.rules, parser.list_rules, parser.block_quote_rules):
        rules.remove("ref_link")
    return parser


def _ends_of(line: str) -> str:
    """A long line's middle can't start or end a block, and only slows the parser down."""
    if len(line) < 2000:
        return line
    return line[:1000] + line[-1000:]


def _code_tokens(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token["type"] == "block_code":
            yield token
        yield from _code_tokens(token.get("children", []))
