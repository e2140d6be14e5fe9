"""What loads in every session should be said once."""

import re
from bisect import bisect
from collections.abc import Iterator

from pmm.analysis.knowledge import Sort, sort_of
from pmm.analysis.ownership import is_in_our_places
from pmm.analysis.startup import loaded_at_start
from pmm.formats.items import Item, gist, read_bullets
from pmm.formats.layout import Role
from pmm.formats.lessons import lesson_key, read_lesson
from pmm.formats.names import plain_name
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.rules.rule import WARNING, Focus, Problem, focused_rule, rule

_SHORTEST_SENTENCE = 21
_STAND_IN = r"(?:none|nothing|n a|tbd|todo|removed)(?: yet| so far)?|\W*|[a-z]"


@focused_rule(WARNING)
def repeated_lesson(project: Project, focus: Focus) -> Iterator[Problem]:
    """A lessons file holds one lesson twice.

    It is paid for twice, and replacing one copy leaves the other standing. Case, spacing,
    punctuation and the date make no difference.

    Example: `- Sieve the glaze twice` and `- sieve the glaze twice. (2026-03-04)`.

    Instead: remove one of them.
    """
    likely = {p for p in focus if "lessons" in p.lower() or project.files.get(p) is Role.LESSONS}
    for document in project.live_documents_in(likely):
        if sort_of(project, document.path) is Sort.LESSON:
            yield from _repeats(document, is_in_our_places(project, document.path))


def _repeats(document: Document, is_ours: bool) -> Iterator[Problem]:
    first_lines: dict[tuple[int, str], int] = {}
    heading_lines = [heading.line for heading in document.headings]
    for item in document.read_as(read_bullets):
        # In other people's files each section may be a form, with the same bullets in each.
        section = 0 if is_ours else bisect(heading_lines, item.line)
        first = first_lines.setdefault((section, lesson_key(item.text)), item.line)
        if first != item.line and _says_something(item):
            yield Problem(document.path, item.line, f"line {first} says this too", "remove one")


def _says_something(item: Item) -> bool:
    """False for a label or a stand-in, such as `- None yet`, and for an erased line."""
    text = read_lesson(item.text).text
    return not text.endswith(":") and not re.fullmatch(_STAND_IN, gist(text))


@rule(WARNING)
def repeated_instruction(project: Project) -> Iterator[Problem]:
    """MEMORY.md repeats a line of CLAUDE.md.

    Both are loaded, so the line is paid for twice, and the copies will drift apart.

    Example: both say "Run the tests before every commit".

    Instead: keep it in CLAUDE.md alone.
    """
    said = {
        words: f"{document.path}:{line}"
        for document in project.derive(loaded_at_start)
        if project.files.get(document.path) is Role.INSTRUCTIONS
        for line, words in _sentences(document)
    }
    for document in project.documents(Role.LESSONS):
        if plain_name(document.path) != "memory":
            continue
        for line, words in _sentences(document):
            if words in said:
                yield Problem(document.path, line, f"{said[words]} says this too", "remove it here")


def _sentences(document: Document) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(document.prose_lines, 1):
        if len(line) >= _SHORTEST_SENTENCE and not line.lstrip().startswith(("#", "|")):
            words = gist(read_lesson(line).text.lstrip(" 0123456789"))
            if len(words) >= _SHORTEST_SENTENCE:
                yield number, words
