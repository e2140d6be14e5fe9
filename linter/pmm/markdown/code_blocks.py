"""Finds the lines that are code blocks, at any depth of lists and quotes."""

import re
from collections.abc import Iterator
from typing import Any

_MAY_HOLD_CODE = re.compile(r"\n[ >*+\d.)-]{0,99}?(?:```|~~~| {4}|\t)")
# Text after one of these (a closing fence, an underline, an empty item) would change its meaning.
_MARKUP_ONLY = r"[\s`~=*_>+-]*|\s*\d+[.)]\s*"


def code_lines(text: str) -> set[int]:
    """Line numbers inside code blocks, and those of the fences around them."""
    if not _MAY_HOLD_CODE.search(f"\n{text}"):
        return set()
    from mistune import BlockParser, BlockState

    # mistune keeps no positions, so each line carries its own number through the parser.
    lines = [_ends_of(line) for line in text.split("\n")]
    markup_only = re.compile(_MARKUP_ONLY).fullmatch
    state = BlockState()
    state.process(
        "".join(
            f"{line}\n" if markup_only(line) else f"{line}\0{number}\n"
            for number, line in enumerate(lines, 1)
        )
    )
    parser = BlockParser()
    for rules in (parser.rules, parser.list_rules, parser.block_quote_rules):
        rules.remove("ref_link")
    parser.parse(state)

    found: set[int] = set()
    for block in _code_tokens(state.tokens):
        tagged = block.get("attrs", {}).get("info", "") + "\n" + block["raw"]
        if numbers := re.findall(r"\0(\d+)", tagged):
            found.update(range(int(numbers[0]), int(numbers[-1]) + 1))
    fences = (
        n for n, line in enumerate(lines, 1) if line.lstrip(" \t>").startswith(("```", "~~~"))
    )
    return found.union(n for n in fences if markup_only(lines[n - 1]))


def _ends_of(line: str) -> str:
    """A long line's middle can't start or end a block, and only slows the parser down."""
    return line if len(line) < 2000 else line[:1000] + line[-1000:]


def _code_tokens(tokens: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for token in tokens:
        if token["type"] == "block_code":
            yield token
        yield from _code_tokens(token.get("children", []))
