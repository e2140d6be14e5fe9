"""How much of an item some words name, and whether a new text speaks of all of that."""

import re
from typing import NamedTuple

from pmm.memory.excerpts import shown_whole
from pmm.memory.formats.holding import without_holding
from pmm.memory.formats.lessons import split_day, split_reason
from pmm.memory.formats.reading import statement
from pmm.memory.formats.sections import is_an_aspect, label_of
from pmm.memory.items import Item, ItemKind
from pmm.text.blocks import BULLET, BlockKind, leads_in, sentences, without_bullet
from pmm.text.compare import bare, has_words, words_of
from pmm.text.dates import find_date

SUBJECT = r"[ \t]*[-*+][ \t]+[*_]{0,2}[^:：\n.]{1,40}[:：][*_]{0,2}(?=\s)"  # as in `- Globex: 900`
_WORDS_IN_A_LABEL = 3
_DAY_OF_SAVING = r"(?m) \(\d{4}-\d\d-\d\d\)$"
_LEANS_ON_THE_LAST = r"(?i)\W*(?:it|its|this|that|they|these|so|because|otherwise|instead|why)\b"
_BETWEEN_CLAUSES = r"""(?x)
      [,;]\  | [，；、] | \ \|\  | [ ]·[ ]
    | \ and\ (?= (?:\w+\ ){1,3} (?:is|are|was|were|has|have|must|pays|costs|goes)\b )
"""
_AN_ASIDE = r"\(([^()]+ [^()]+)\)"
# A clause that starts so only gives the reason for another, or says when that holds.
_DEPENDENT_CLAUSE = r"""(?ix) \W* (?:
    because | since | so | as | which | but | not | or | then | else | otherwise | why | e\.g | i\.e
    | if | when | whenever | unless | before | after | until | while | for | on | in | at | with
) \b"""


class Named(NamedTuple):
    """An item or one of its parts, or only the `span` of it that is a sentence or its own line."""

    item: Item
    span: range | None = None

    @property
    def is_own_line(self) -> bool:
        """Whether this is a list item without the lines below it."""
        return self.item.form is BlockKind.BULLET and self.span is not None and not self.span.start

    @property
    def is_a_part(self) -> bool:
        return self.span is not None or self.item.parent is not None

    @property
    def written(self) -> str:
        if not self.span:
            return self.item.written
        return self.item.written[self.span.start : self.span.stop]

    @property
    def text(self) -> str:
        if not self.span:
            return self.item.text
        return split_day(" ".join(without_bullet(self.written).split()))[0]

    @property
    def title(self) -> str:
        return split_reason(self.text)[0]

    @property
    def place(self) -> str:
        above = 0
        if self.span:
            above = self.item.written.count("\n", 0, self.span.start)
        return f"{self.item.path}:{self.item.line + above}"


def without_marks(words: str) -> str:
    return without_bullet(words.strip()) or words


def holds(item: Item, words: str) -> bool:
    """An item's date is not among its words, unless these hold a whole date."""
    text = item.text
    if item.ending and item.ending.successor:
        text = text.rpartition(item.ending.successor)[0] or text
    return _has(text, item.written, words) or _is_all_of(item, words)


def _has(text: str, written: str, words: str) -> bool:
    if find_date(words) and has_words(written, words):
        return True
    return has_words(re.sub(_DAY_OF_SAVING, "", text), without_marks(words))


def _is_all_of(item: Item, words: str) -> bool:
    """Whether the words are the whole item, in any of the ways that it is shown."""
    wanted = bare(without_marks(words)).rstrip(".")
    forms = (item.text, without_bullet(item.written), without_bullet(shown_whole(item)))
    return any(bare(form).rstrip(".") == wanted for form in forms)


def narrowed(item: Item, words: str, new: str) -> list[Named]:
    """The least of an item that holds the words and means something by itself."""
    whole, own = [Named(item)], item.blocks[0].text
    if _is_all_of(item, words) or ("\n" in new and item.form is BlockKind.BULLET):
        return whole
    if not _has(own, own, words):
        holders = [part for part in item.parts if holds(part, words)]
        if not holders or any(map(_explains_its_parent, holders)):
            return whole
        found = [named for part in holders for named in narrowed(part, words, new)]
        is_all_that_it_says = len(item.parts) == 1 and not any(named.span for named in found)
        return whole if item.is_section and is_all_that_it_says else found
    if item.kind is ItemKind.DECISION and not item.parent:
        return whole
    if item.form is BlockKind.BULLET and _parts_can_stay(item, new):
        return [Named(item, range(len(own)))]
    # A lesson's sentences are one thought. A bullet's replacement is asked for whole.
    is_a_list_of_facts = item.form is BlockKind.BULLET and item.kind is ItemKind.FACT and not new
    if not item.parts and (item.form is BlockKind.PARAGRAPH or is_a_list_of_facts):
        return _sentences_with(item, without_marks(words), new) or whole
    return whole


def _sentences_with(item: Item, words: str, new: str) -> list[Named]:
    """Each shortest run of sentences that has the words. None if that is all of them."""
    text, spans = item.written, _statements_in(item.blocks[0].text)

    def said(first: int, last: int) -> str:
        return text[spans[first].start : spans[last].stop]

    end = len(spans) - 1
    runs = [(at, at) for at in range(end + 1) if has_words(said(at, at), words)]
    if not runs:
        first = max(at for at in range(end + 1) if not at or has_words(said(at, end), words))
        lasts = (at for at in range(first, end) if has_words(said(first, at), words))
        runs = [(first, next(lasts, end))]
    found = []
    for first, last in runs:
        # What the new text repeats would otherwise stand twice.
        while first and has_words(new, said(first - 1, first - 1)):
            first -= 1
        while last < end and has_words(new, said(last + 1, last + 1)):
            last += 1
        if (first, last) == (0, end):
            return []
        start = spans[first].start
        if not first and (label := re.match(SUBJECT, text)):  # which holds for the others too
            if has_words(label[0], words):
                return []
            start = label.end() + 1
        found.append(Named(item, range(start, spans[last].stop)))
    return found


def _statements_in(written: str) -> list[range]:
    """Its sentences, less its marker and date. One like "It is slow" goes with the one before."""
    marker = BULLET.match(written) or re.match(r"\s*>[ \t]*", written)
    start = marker.end() if marker else 0
    text = split_day(written[start:])[0]
    if BULLET.match(written):  # whose lines are only ever wrapped
        text = text.replace("\n", " ")
    spans: list[range] = []
    for span in sentences(text):
        first = start + span.start
        if spans and re.match(_LEANS_ON_THE_LAST, text[span.start : span.stop]):
            first = spans.pop().start
        spans.append(range(first, start + span.stop))
    return spans


def _explains_its_parent(part: Item) -> bool:
    """True of a reason, a heading or a code block, which is nothing by itself."""
    parent = part.parent
    assert parent
    if part.kind is ItemKind.OTHER or part.form is BlockKind.CODE or is_an_aspect(part.written):
        return True
    if not parent.is_section:
        return part.form is BlockKind.PARAGRAPH
    is_under_an_aspect = any(is_an_aspect(f"{heading}:") for heading in part.headings[-1:])
    is_a_field = parent.kind is not ItemKind.FACT and bool(label_of(part.written))
    return is_under_an_aspect or is_a_field


def _own_statements(item: Item) -> list[Item]:
    """The parts that may be true whatever becomes of the line above them. Steps are not."""
    parts = (part for part in item.parts if not _explains_its_parent(part))
    return [part for part in parts if not part.written.lstrip()[0].isdigit()]


def _parts_can_stay(parent: Item, new: str) -> bool:
    if not _own_statements(parent):
        return False
    if leads_in(parent.title):
        return leads_in(new)
    only_names_them = ":" not in parent.title and len(parent.title.split()) <= _WORDS_IN_A_LABEL
    return bool(new) or not only_names_them


def says_more(old: Named, words: str, new: str) -> bool:
    """Whether some of the old text, of which the new doesn't speak, would be called untrue."""
    if _is_all_of(old.item, words):
        return False
    if "\n" in new and not _own_statements(old.item):  # a process, written out anew
        return False
    said = old.text
    if old.item.kind is ItemKind.DECISION and not old.is_a_part:
        # All else, in a row too, is its date or its reason.
        said = next((cell for cell in old.title.split(" | ") if has_words(cell, words)), "")
    clauses, new = _clauses(without_holding(said), old.item.kind), without_holding(new)
    if len(clauses) <= len(_clauses(new, old.item.kind)):
        return False
    return not all(_is_covered(clause, words, new) for clause in clauses)


def _clauses(text: str, kind: ItemKind) -> list[str]:
    found = []
    for line in map(statement, text.split("\n")):
        if kind is ItemKind.FACT:  # in which an aside is another term, and not a remark
            line = re.sub(_AN_ASIDE, r"; \1", line)
        for span in sentences(line):
            found += re.split(_BETWEEN_CLAUSES, line[span.start : span.stop])
    said = (clause for clause in found if re.search(r"[^\W_]", clause))
    return [clause for clause in said if not re.match(_DEPENDENT_CLAUSE, clause)]


def _is_covered(clause: str, words: str, new: str) -> bool:
    if has_words(clause, words) or has_words(words, clause):
        return True
    starts = word_starts(clause)
    return 2 * len(starts & word_starts(f"{new} {words}")) > len(starts)


def word_starts(text: str) -> set[str]:
    return {word[:5] for word in words_of(text).split() if len(word) > 2}
