"""Finds the lessons that are gone in every wording, by the telling words that two texts share."""

from itertools import pairwise
from typing import NamedTuple

from pmm.lint.losses import can_lose, cleaner, places_for_knowledge
from pmm.memory.baseline import changed_files, earlier_files, rewritten_files
from pmm.memory.items import Item, ItemKind
from pmm.memory.memory import Memory
from pmm.text.document import Document
from pmm.text.words import terms

Roots = frozenset[str]
_ROOT_LENGTH = 5  # enough to take "deploy" for "deployment", and "fattura" for "fatture"


class _Texts(NamedTuple):
    """What a lesson may have become."""

    new: list[Roots]  # each line that wasn't there before
    new_pairs: list[Roots]  # two of those in a row, for a lesson that was split
    lessons: list[Roots]  # every lesson, for a repeat that was deleted


def is_reworded(memory: Memory, lesson: Item) -> bool:
    texts = memory.cached(_texts)
    # A reason is often the first thing that a rewording leaves out.
    text = cleaner(memory)(lesson.text)
    wordings = {_roots(text), _roots(text.partition("(Why:")[0])} - {frozenset()}
    for old in wordings:
        if any(_says_the_same(old, new) for new in texts.new):
            return True
        if any(len(old & pair) >= 0.75 * len(old) for pair in texts.new_pairs):
            return True
        if any(old <= other for other in texts.lessons):
            return True
    in_its_place = _in_its_place(memory, lesson)
    return any(_is_related(old, new) for old in wordings for new in in_its_place)


def _says_the_same(old: Roots, new: Roots) -> bool:
    shared = len(old & new)
    is_shortened = shared >= 3 and shared >= 0.6 * len(new)
    return shared > len(old) / 2 or is_shortened


def _is_related(old: Roots, new: Roots) -> bool:
    """Enough for a line that stands exactly where the old one stood."""
    shared = len(old & new)
    return shared >= 2 and shared >= min(len(old), len(new)) / 3


def _roots(text: str) -> Roots:
    stems = (term.stems[0] for term in terms(text))
    return frozenset(stem[:_ROOT_LENGTH] if stem.isalpha() else stem for stem in stems)


def _item_roots(item: Item) -> Roots:
    return _roots(item.text)


def _texts(memory: Memory) -> _Texts:
    places = memory.cached(places_for_knowledge)
    changed, before = memory.cached(changed_files) or [], memory.cached(earlier_files)
    unchanged = set(memory.git.paths("ls-files", "--", "*.md")) - set(changed) - set(before)
    texts = _Texts([], [], [])
    for path in places:
        holds_lessons = can_lose(memory, path) is ItemKind.LESSON
        document = None
        if holds_lessons or path not in unchanged:
            document = memory.document(path)
        if document and path not in unchanged:
            new = [_item_roots(item) for item in _new_items(memory, document, before.get(path))]
            texts.new.extend(new)
            texts.new_pairs.extend(first | second for first, second in pairwise(new))
        if document and holds_lessons:
            texts.lessons.extend(map(_item_roots, _said_in(memory, document)))
    return texts


def _said_in(memory: Memory, document: Document) -> list[Item]:
    """A lesson may have become a line of the instructions, too."""
    file = memory.as_file(document)
    return list(file.statements()) or [item for item in file.items if not item.is_form]


def _new_items(memory: Memory, now: Document, then: Document | None) -> list[Item]:
    if then:
        old = {item.written for item in _said_in(memory, then)}
    else:
        old = set()
    return [item for item in _said_in(memory, now) if item.written not in old]


def _in_its_place(memory: Memory, lesson: Item) -> list[Roots]:
    """The new lines that stand between the lesson's surviving neighbours."""
    then, now = memory.cached(rewritten_files)[lesson.path], memory.document(lesson.path)
    if not now:
        return []
    line_now = {item.written: item.line for item in _said_in(memory, now)}
    kept = [item for item in _said_in(memory, then) if item.written in line_now]
    above = max((line_now[item.written] for item in kept if item.line < lesson.line), default=0)
    below = (line_now[item.written] for item in kept if item.line > lesson.line)
    end = min(below, default=len(now.lines) + 1)
    return [_item_roots(item) for item in _new_items(memory, now, then) if above < item.line < end]
