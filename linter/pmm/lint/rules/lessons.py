"""What loads in every session should be said once."""

import re
from bisect import bisect
from collections.abc import Iterator

from pmm.lint.rule import WARNING, Focus, Problem, focused_rule, rule
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.lessons import split_day
from pmm.memory.formats.names import plain_name
from pmm.memory.items import File, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.startup import is_in_our_places, loaded_at_start
from pmm.text.blocks import BlockKind, read_blocks, without_bullet
from pmm.text.compare import words_of
from pmm.text.document import Document

_SHORTEST_SENTENCE = 21
_IN_A_LIST = r"\s*(?:[-*+] |<!--)"
_STAND_IN = r"(?:none|nothing|n a|tbd|todo|removed)(?: yet| so far)?|\W*|[a-z]"


@focused_rule(WARNING)
def repeated_lesson(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """A lessons file holds one lesson twice.

    It is paid for twice, and replacing one copy leaves the other standing. Case, spacing,
    punctuation and the date make no difference.

    Example: `- Sieve the glaze twice` and `- sieve the glaze twice. (2026-03-04)`.

    Instead: remove one of them.
    """
    for file in memory.files(FileKind.LESSONS):
        if file.path in focus:
            yield from _repeats(file, is_in_our_places(memory, file.path))


def _repeats(file: File, is_ours: bool) -> Iterator[Problem]:
    first_lines: dict[tuple[int, str], int] = {}
    # In other people's files each section may be a form, with the same bullets in each.
    openings = []
    if not is_ours:
        blocks = (block for block in read_blocks(file.document) if not block.depth)
        openings = [block.lines.start for block in blocks if not re.match(_IN_A_LIST, block.text)]
    for item in file.items_of(ItemKind.LESSON):
        if item.form is not BlockKind.BULLET:
            continue
        first = first_lines.setdefault((bisect(openings, item.line), item.key), item.line)
        if first != item.line and _says_something(item):
            yield Problem(item.path, item.line, f"line {first} says this too", "remove one")


def _says_something(item: Item) -> bool:
    """False for a label or a stand-in, such as `- None yet`, and for an erased line."""
    return not item.text.endswith(":") and not re.fullmatch(_STAND_IN, words_of(item.text))


@rule(WARNING)
def repeated_instruction(memory: Memory) -> Iterator[Problem]:
    """MEMORY.md repeats a line of CLAUDE.md.

    Both are loaded, so the line is paid for twice, and the copies will drift apart.

    Example: both say "Run the tests before every commit".

    Instead: keep it in CLAUDE.md alone.
    """
    said = {
        words: f"{document.path}:{line}"
        for document in memory.cached(loaded_at_start)
        if memory.kinds.get(document.path) is FileKind.INSTRUCTIONS
        for line, words in _sentences(document)
    }
    for document in memory.documents(FileKind.LESSONS):
        is_loaded = document in memory.cached(loaded_at_start)
        if plain_name(document.path) != "memory" or not (is_loaded or memory.strict_budgets):
            continue
        for line, words in _sentences(document):
            if words in said:
                yield Problem(document.path, line, f"{said[words]} says this too", "remove it here")


def _sentences(document: Document) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(document.prose_lines, 1):
        # A row or a numbered step can't be taken out of its list.
        if len(line) >= _SHORTEST_SENTENCE and not re.match(r"\s*(?:[#|]|\d+[.)] )", line):
            words = words_of(split_day(without_bullet(line))[0])
            # A path with a label is said again wherever it is needed.
            if len(words_of(re.sub("`[^`]*`|\\S*/\\S*", "", line))) >= _SHORTEST_SENTENCE:
                yield number, words
