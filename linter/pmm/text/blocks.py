"""Where each thing in a Markdown file starts and ends. Nothing else decides that."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from pmm.text.document import Document, Heading
from pmm.text.tables import read_tables

# What starts a list item. Pasted lists have a dot for a marker, or a no-break space after it.
BULLET = re.compile(r"[ \t]*(?:[-*+•]|\d{1,9}[.)])(?:[ \t\xa0]+|$)")
CUES = r"<!--\s*[Ww]hen:([^<>]{0,2000})-->"
_RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,} *$")
_OPENING_FENCE = r"([\s>*+\d.)-]*)(`{3,}|~{3,})"
_DATED_LINE = r"[\[*]*\d{4}-\d\d-\d\d"
_DEEPEST = 20  # whoever walks a list's parts recurses

_GAP_AFTER_A_STOP = r"""(?x)
      (?: (?<=[.!?]) | (?<=[.!?][*_"”’)]) | (?<=[.!?]\*\*) ) \s+
    | (?<=[。！？]) \s*
    | \n \s*
    """
_ABBREVIATION = r"""(?ix)
    (?: \b (?: [a-z] | mrs? | ms | dr | prof | sra? | mme | st | str | nr | no | tel | vs | etc
             | usw | inc | ltd | co | approx | ca | evtl | inkl | zzgl | bzw | ggf )
      | \.\. ) \.$
"""
_DAY_AND_MONTH = r"\b\d\d?\.\s(?:Jan|Feb|M[äa]r|Apr|Ma[iy]|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])"
_LABEL = r"[*_]{0,2}[^\W\d][^:：\n.,]{0,30}[*_]{0,2}[:：]"
_GOES_ON = (
    r"(?i)(?:[,:;(–—-]|\b(?:an?|the|to|of|in|on|at|by|for|from|with|through|and|or|never|not))\s*$"
)
_WRAPPED_AT = 60  # a shorter line wasn't broken for its length


class BlockKind(Enum):
    HEADING = "a heading, with its underline"
    PARAGRAPH = "a paragraph or a quote"
    BULLET = "a list item's own text, with its wrapped lines"
    TABLE_HEAD = "a table's header and its rule"
    ROW = "a row of a table"
    CODE = "a fenced block"
    COMMENT = "a comment that starts its line"
    FRONT_MATTER = "front matter"
    RULE = "a line across the page"


class Block(NamedTuple):
    kind: BlockKind
    lines: range
    text: str  # word for word
    depth: int  # how many list items it stands in
    cells: Sequence[tuple[str, str]] = ()  # a row's, each after the name of its column


class _Known(NamedTuple):
    """A block that one of the document's other readers has found."""

    kind: BlockKind
    last: int
    cells: Sequence[tuple[str, str]] = ()


def read_blocks(document: Document, lines: range | None = None) -> list[Block]:
    """Every line that isn't blank is in exactly one. Any section may be read by itself."""
    if lines is None:
        lines = range(1, len(document.lines) + 1)
    known = document.cached(_known_blocks)
    blocks: list[Block] = []
    open_bullets: list[int] = []  # the indent of each list item that this line may stand in
    last = 0
    for first in lines:
        line = document.line(first)
        if first <= last or not line.strip():
            continue
        kind, last, cells = known.get(first) or _text_at(document, first, lines.stop)
        last, indent = min(last, lines[-1]), _indent(line)
        text = document.between(first, last)
        if open_bullets and blocks[-1].lines.stop == first and _gives_cues(kind, text):
            indent = max(indent, open_bullets[0] + 2)  # they don't load only if unindented
        while open_bullets and (kind is BlockKind.HEADING or indent < open_bullets[-1] + 2):
            open_bullets.pop()
        blocks.append(Block(kind, range(first, last + 1), text, len(open_bullets), cells))
        if kind is BlockKind.BULLET and len(open_bullets) < _DEEPEST:
            open_bullets.append(indent)
    return blocks


def grouped(blocks: Sequence[Block]) -> list[list[Block]]:
    """Each block with what hangs from it: a list item's contents, or a paragraph's code."""
    groups: list[list[Block]] = []
    for block in blocks:
        if groups and (_hangs_from(groups[-1][0], block) or _are_its_cues(groups[-1], block)):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _gives_cues(kind: BlockKind, text: str) -> bool:
    return kind is BlockKind.COMMENT and bool(re.fullmatch(CUES, text.strip()))


def _are_its_cues(group: Sequence[Block], block: Block) -> bool:
    is_text = group[0].kind in (BlockKind.PARAGRAPH, BlockKind.ROW, BlockKind.CODE)
    is_next = group[-1].lines.stop == block.lines.start
    return is_text and is_next and _gives_cues(block.kind, block.text)


def _hangs_from(head: Block, block: Block) -> bool:
    if head.kind is BlockKind.BULLET:
        return block.depth > head.depth
    is_its_code = head.kind is BlockKind.PARAGRAPH and block.kind is BlockKind.CODE
    return is_its_code and block.depth == head.depth


def lines_of(blocks: Sequence[Block]) -> range:
    return range(blocks[0].lines.start, blocks[-1].lines.stop)


def without_bullet(text: str) -> str:
    bullet = BULLET.match(text)
    if bullet:
        return text[bullet.end() :]
    return text


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _text_at(document: Document, first: int, stop: int) -> _Known:
    """A paragraph or a list item. It runs on until a blank line, or until something else starts."""
    line, known = document.line(first), document.cached(_known_blocks)
    if _RULE.match(line):
        return _Known(BlockKind.RULE, first)
    last = first
    while last + 1 < stop and last + 1 not in known and _runs_on(line, document.line(last + 1)):
        last += 1
    return _Known(BlockKind.BULLET if BULLET.match(line) else BlockKind.PARAGRAPH, last)


def _runs_on(opening: str, line: str) -> bool:
    if re.match(_DATED_LINE, line) and re.match(_DATED_LINE, opening):  # a list without bullets
        return False
    if not line.strip() or line.startswith("@") or _RULE.match(line):
        return False
    # A year that ends a wrapped sentence starts no list.
    return not BULLET.match(line) or bool(re.match(r"\s*\d{4}\.", line))


def _known_blocks(document: Document) -> dict[int, _Known]:
    """By their first lines."""
    known = {}
    for table in document.cached(read_tables):
        names = []
        if table.header:
            names = table.header.cells
        if names:
            known[table.line] = _Known(BlockKind.TABLE_HEAD, table.line + 1)
        for row in table.rows:
            cells = row.fitted(len(names) or len(row.cells))
            named = list(zip(names or [""] * len(cells), cells, strict=False))
            known[row.line] = _Known(BlockKind.ROW, row.line, named)
    for heading in document.headings:
        last = heading.line
        if not document.line(heading.line).lstrip().startswith("#"):
            last += 1  # its underline
        known[heading.line] = _Known(BlockKind.HEADING, last)
    if document.front_matter_end:
        known[1] = _Known(BlockKind.FRONT_MATTER, document.body_lines.start - 1)
    for comment in document.comments:
        first, last = document.line_at(comment.start), document.line_at(comment.end - 1)
        if not document.prose_lines[first - 1].strip():
            known[first] = _Known(BlockKind.COMMENT, document.last_filled_line(first, last))
    for first, last in _fenced_blocks(document):
        known[first] = _Known(BlockKind.CODE, last)
    return known


def _fenced_blocks(document: Document) -> Iterator[tuple[int, int]]:
    if not document.holds("```") and not document.holds("~~~"):
        return
    last = 0
    outside_code = document.without_code_blocks.split("\n")
    for number in document.body_lines:
        fence = re.match(_OPENING_FENCE, document.line(number))
        if fence and number > last and not outside_code[number - 1].strip():
            last = _end_of_fence(document, number, fence)
            yield number, last


def _end_of_fence(document: Document, first: int, fence: re.Match[str]) -> int:
    """The line of the closing fence. Without one, the last line before prose starts again."""
    indent, marks = fence.groups()
    closing = re.compile(rf"[\s>]{{0,{len(indent) + 3}}}{marks}{marks[0]}*\s*")
    for number in range(first + 1, len(document.lines) + 1):
        if closing.fullmatch(document.line(number)):
            return number
        if re.search(r"[^\W\d_]", document.prose_lines[number - 1]):
            return document.last_filled_line(first, number - 1)
    return document.last_filled_line(first, len(document.lines))


def headings_above(document: Document, line: int) -> tuple[Heading, ...]:
    """The headings of the sections that hold a line, outermost first. It may be the last itself."""
    starts, trails = document.cached(_heading_trails)
    return trails[bisect_right(starts, line)]


def _heading_trails(document: Document) -> tuple[list[int], list[tuple[Heading, ...]]]:
    trails: list[tuple[Heading, ...]] = [()]
    for heading in document.headings:
        trails.append((*(above for above in trails[-1] if above.level < heading.level), heading))
    return [heading.line for heading in document.headings], trails


def sentences(text: str) -> list[range]:
    """Where each sentence of a paragraph stands. So does a line that is a statement by itself."""
    found, start = [], len(text) - len(text.lstrip())
    for gap in re.finditer(_GAP_AFTER_A_STOP, text):
        if start < gap.start() and gap.end() < len(text) and _ends_a_sentence(text, start, gap):
            found.append(range(start, gap.start()))
            start = gap.end()
    return [*found, range(start, len(text))]


def _ends_a_sentence(text: str, start: int, gap: re.Match[str]) -> bool:
    before, after = text[max(start, gap.start() - 500) : gap.start()], text[gap.end() :][:40]
    if before.count("`") % 2 or before.count("(") > before.count(")") or after[0] == "(":
        return False
    if "\n" in gap[0] and re.match(_LABEL, after) and not re.search(_GOES_ON, before[-20:]):
        return True
    if after.lstrip("*_> ")[:1].islower() or re.search(_ABBREVIATION, before[-20:]):
        return False
    if re.search(_DAY_AND_MONTH, text[max(0, gap.start() - 4) : gap.end() + 3]):
        return False
    if before.rstrip('*_"”’) ').endswith(tuple(".!?。！？")):
        return True
    line = before.rpartition("\n")[2]
    return len(line) < _WRAPPED_AT and not re.search(_GOES_ON, line)


def leads_in(text: str) -> bool:
    """Whether a text ends as "Never do these:" does."""
    return text.rstrip("*_ ").endswith((":", "："))
