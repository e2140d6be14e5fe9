"""Where things stand, from files that the user keeps in their own way and that may be long."""

from collections.abc import Iterator
from textwrap import dedent

from pmm.memory.earlier_handoff import quoted_and_named
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.next_steps import is_a_log, most_pressing_first
from pmm.memory.memory import Memory
from pmm.memory.startup import loaded_at_start
from pmm.memory.their_files import is_in_a_memory_folder
from pmm.operations.views.fitting import BriefingPart
from pmm.text.blocks import Block, BlockKind, headings_above, read_blocks, sentences
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten, some_of

_SHORT = 1_000  # characters, which any briefing has room for
_LONGEST_BLOCK = 1_100  # characters


def excerpt(title: str, document: Document, rest: str) -> BriefingPart:
    """Whole blocks in the file's own order. Its next steps and its news are the last to be cut."""
    masked = Document(document.path, mask(document.text))
    loaded = {n: line for n, line in masked.loaded if line.strip("-*_ \t")}
    if masked.size <= _SHORT and not is_a_log(masked):
        return BriefingPart(title, list(loaded.values()), rest)
    blocks = read_blocks(masked)
    index_at = {number: index for index, block in enumerate(blocks) for number in block.lines}
    wanted = dict.fromkeys(index_at[n] for n in most_pressing_first(masked) if n in loaded)
    picks, texts = [], {}
    for index in wanted:
        if blocks[index].kind in (BlockKind.HEADING, BlockKind.TABLE_HEAD):
            continue  # they come with what stands below them
        above = headings_above(masked, blocks[index].lines.start)
        pick = [index_at[h.line] for h in above if h.level > 1 or h == above[-1]]
        pick += [*_table_head(blocks, index), index]
        picks.append(pick)
        for each in pick:
            texts[each] = "\n".join(loaded[n] for n in blocks[each].lines if n in loaded)
        if blocks[index].depth and _parent(blocks, index) not in wanted:
            texts[index] = dedent(texts[index])  # or it would seem part of the item above
    place = {index: at for at, index in enumerate(sorted(texts))}
    lines = [_first_sentences(texts[index], rest) for index in place]
    return BriefingPart(title, lines, rest, [[place[index] for index in pick] for pick in picks])


def _table_head(blocks: list[Block], index: int) -> list[int]:
    while index and blocks[index].kind is BlockKind.ROW:
        index -= 1
    return [index] if blocks[index].kind is BlockKind.TABLE_HEAD else []


def _parent(blocks: list[Block], index: int) -> int:
    return next(at for at in range(index, -1, -1) if blocks[at].depth < blocks[index].depth)


def _first_sentences(text: str, rest: str) -> str:
    if len(text) <= _LONGEST_BLOCK:
        return text
    ends = [sentence.stop for sentence in sentences(text) if sentence.stop < _LONGEST_BLOCK]
    kept = text[: ends[-1]] if ends else shorten(text, _LONGEST_BLOCK)
    return f"{kept} (more left out: {rest})"


def their_work(memory: Memory, hook: bool) -> Iterator[BriefingPart]:
    """For a `hook`, without what CLAUDE.md has imported already."""
    quoted, named = quoted_and_named(memory)
    loaded = {document.path for document in memory.cached(loaded_at_start)}
    if hook:
        quoted = [each for each in quoted if each.document.path not in loaded]
        named = [each for each in named if each.document.path not in loaded]
    for each in quoted:
        path = each.document.path
        yield excerpt(f"From {path} (changed {each.age}):", each.document, f"read {path}")
    lines = []
    if named:
        ages = ", ".join(f"{each.document.path} (changed {each.age})" for each in named)
        lines.append(f"Not shown, and perhaps out of date: {ages}.")
    lessons = memory.layout_document(FileKind.LESSONS)
    notes = set(filter(is_in_a_memory_folder, memory.kinds)) - loaded
    if notes and not (quoted or named) and not lessons:
        lines.append(f"The memory is in {some_of(sorted(notes), 6)}.")
    if lessons and lessons.path not in loaded:
        lines.append(f"Lessons are in {lessons.path}.")
    yield BriefingPart("", lines, "")
