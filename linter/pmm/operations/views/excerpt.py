"""A part of a long file, set out for a briefing with the headings that give it its meaning."""

import re
from collections.abc import Collection
from itertools import islice
from textwrap import dedent

from pmm.memory.formats.entries import is_a_log
from pmm.memory.formats.latest import Background, Latest, latest_in
from pmm.memory.formats.next_steps import is_a_task_list, is_ticked, says_next
from pmm.operations.views.fitting import GAP, BriefingPart
from pmm.text.blocks import Block, BlockKind, headings_above, read_blocks, sentences
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten, some_of

_SHORT = 2_400  # characters, which a briefing has room for
_LONGEST_BLOCK, _LONGEST_WRAPPED = 1_100, 200  # characters
_LABEL = 40  # characters at the start of a sentence
_MOST_LINES = 5  # of one block
_MOST_BLOCKS = 400  # far more than fit
_SECTIONS_NAMED = 5
_ABOVE = (BlockKind.HEADING, BlockKind.TABLE_HEAD)
_NO_TEXT = (BlockKind.HEADING, BlockKind.RULE, BlockKind.COMMENT)


def excerpt(title: str, document: Document, rest: str, background: Background) -> BriefingPart:
    """Where nobody has said which part matters."""
    masked = Document(document.path, mask(document.text))
    latest = latest_in(masked, background)
    if masked.size <= _SHORT and not is_a_log(masked) and not is_a_task_list(masked):
        whole = [*latest.lines, *(number for number, _ in masked.loaded)]
        return quotation(title, masked, rest, latest._replace(lines=whole, elsewhere=[]))
    return quotation(f"{title}, in part", masked, rest, latest)


def quotation(title: str, masked: Document, rest: str, latest: Latest) -> BriefingPart:
    """Whole blocks in the file's own order."""
    loaded = {n: line for n, line in masked.loaded if line.strip("-*_ \t")}
    numbers, elsewhere, older = latest
    for number in older.keys() & loaded.keys():
        loaded[number] += f" (older: not changed since {older[number]})"
    blocks = read_blocks(masked)
    index_at = {number: index for index, block in enumerate(blocks) for number in block.lines}
    in_turn = dict.fromkeys(index_at[number] for number in numbers if number in loaded)
    wanted = dict.fromkeys(islice(in_turn, _MOST_BLOCKS))
    picks, texts = [], {}
    for index in wanted:
        if len(wanted) > 1 and (blocks[index].kind in _ABOVE or _is_a_lead_in(blocks, index)):
            continue  # they come with what stands below them
        above = headings_above(masked, blocks[index].lines.start)
        pick = [index_at[h.line] for h in above if h.level > 1 or h == above[-1]]
        pick += [*_introduction(blocks, index), index]
        picks.append(pick)
        for each in pick:
            texts[each] = "\n".join(loaded[n] for n in blocks[each].lines if n in loaded)
        if blocks[index].depth and _parent(blocks, index) not in wanted:
            texts[index] = dedent(texts[index])  # or it would seem part of the item above
    for index in texts.keys() & wanted.keys():
        if _goes_on(blocks, index, wanted) and not is_a_task_list(masked):
            texts[index] += f"\n{GAP}"
    place = {index: at for at, index in enumerate(sorted(texts))}
    lines = [_shortened(texts[index], rest) for index in place]
    picks = [[place[index] for index in pick] for pick in picks]
    if elsewhere or not lines:
        places = [f"'{shorten(heading.title, 50)}' (line {heading.line})" for heading in elsewhere]
        named = some_of(places, _SECTIONS_NAMED) or "its text"
        lines.append(f"(Not quoted: {named}. For that, {rest}.)")
        picks.insert(1, [len(lines) - 1])
    return BriefingPart(f"{title}:", lines, rest, picks)


def _goes_on(blocks: list[Block], index: int, quoted: Collection[int]) -> bool:
    """Whether more is said under the same heading."""
    pair = blocks[index : index + 2]
    is_text = len(pair) > 1 and all(block.kind not in _NO_TEXT for block in pair)
    return is_text and index + 1 not in quoted and not is_ticked(pair[1].text)


def _is_a_lead_in(blocks: list[Block], index: int) -> bool:
    """Such as `**Deferred:**`, above a list."""
    kinds = [block.kind for block in blocks[index : index + 2]]
    is_a_label = re.search(r"(?:[:：]|\A\*\*[^*]+\*\*)\**\Z", blocks[index].text.strip())
    return kinds == [BlockKind.PARAGRAPH, BlockKind.BULLET] and bool(is_a_label)


def _introduction(blocks: list[Block], index: int) -> list[int]:
    """The head of a row's table, or the lead-in of a bullet's list."""
    kind = blocks[index].kind
    while index and kind in (BlockKind.ROW, BlockKind.BULLET) and blocks[index].kind is kind:
        index -= 1
    is_one = blocks[index].kind is BlockKind.TABLE_HEAD or _is_a_lead_in(blocks, index)
    return [index] if is_one else []


def _parent(blocks: list[Block], index: int) -> int:
    return next(at for at in range(index, -1, -1) if blocks[at].depth < blocks[index].depth)


def _shortened(text: str, rest: str) -> str:
    """Lines too long to have been wrapped, such as `Done:` and `Next:`, each keep their start."""
    if len(text) <= _LONGEST_BLOCK:
        return text
    lines = text.split("\n")
    if len(text) / len(lines) < _LONGEST_WRAPPED:
        lines = [text]
    share = max(_LONGEST_BLOCK // len(lines), _LONGEST_BLOCK // 3)
    kept = "\n".join(_first_sentences(line, share) for line in lines[:_MOST_LINES])
    said = (text[at.start : at.stop] for at in sentences(text))
    if later := [each for each in said if says_next(each[:_LABEL]) and each[:_LABEL] not in kept]:
        kept += f"\n{shorten(later[0], share)}"  # a story ends with what comes next
    return kept + f" (more left out: {rest})" * (kept != text)


def _first_sentences(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    ends = [sentence.stop for sentence in sentences(text) if sentence.stop < room]
    return f"{text[: ends[-1]]} …" if ends and ends[-1] > room / 2 else shorten(text, room)
