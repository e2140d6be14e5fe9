"""What is no longer true, and the records of the past that still repeat it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from pmm.memory.formats.archive import age_order
from pmm.memory.formats.holding import without_holding
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.log import read_fields
from pmm.memory.formats.reading import statement
from pmm.memory.history import archived_files
from pmm.memory.items import KNOWLEDGE, MAY_HAVE_ENDED, RECORDS, File, Item, ItemKind, State
from pmm.memory.memory import Memory
from pmm.text.compare import has_words, words_of
from pmm.text.dates import read_date
from pmm.text.document import Document
from pmm.wording import shorten

if TYPE_CHECKING:
    from pmm.text.words import Term

_SAME_FACT = 0.6  # the share of its weight that a repetition has in common with a fact
_CONSIDERED = 5


def label(old: Item) -> str:
    """It quotes the old text, since a record may say other things that still hold."""
    assert old.ending
    said = f'"{shorten(statement(old.title) or old.in_one_line, 80)}" was retired'
    if old.ending.day:
        said += f" {old.ending.day}"
    if old.ending.successor:
        said += f", replaced by: {old.ending.successor}"
    return said


def warning(old: Item) -> str:
    """What to say beside a record that gives this as if it still held."""
    assert old.ending
    if old.kind is not ItemKind.DECISION:
        return f"No longer true: {label(old)}"
    said = f'No longer stands: "{old.title}" was superseded'
    if old.ending.day:
        said += f" on {old.ending.day}"
    if old.ending.successor:
        said += f" by: {old.ending.successor}"
    return said


class Replaced:
    """The retired lessons and facts, and the superseded decisions.

    A record can only repeat what ended after it was written. So whoever has only recent records
    says `since` when, and reads no more as the archive grows.
    """

    def __init__(self, memory: Memory, since: date = date.min) -> None:
        self._memory, self._since = memory, since

    @cached_property
    def items(self) -> list[Item]:
        found = (item for file in self._files() for item in file.items_of(*KNOWLEDGE))
        return [item for item in found if item.ending and self._is_recent(item.ending.day)]

    def _is_recent(self, day: date | None) -> bool:
        return day is None or day >= self._since

    def _files(self) -> Iterator[File]:
        memory = self._memory
        for archive in archived_files(memory, FileKind.RETIRED):
            month = age_order(archive.path)[0]
            if not month or month >= self._since.isoformat()[:7]:
                yield archive
        for file in memory.files_holding(ItemKind.DECISION):
            if self._may_have_one(file.document):
                yield file

    def _may_have_one(self, decisions: Document) -> bool:
        text = re.sub(r"<!--.*?-->", "", decisions.text.lower())  # the starter's has the word
        marks = re.finditer(MAY_HAVE_ENDED, text)
        lines = (text[mark.end() : mark.end() + 30].partition("\n")[0] for mark in marks)
        return any(self._is_recent(read_date(line)) for line in lines)

    @cached_property
    def _by_stem(self) -> dict[str, list[Item]]:
        by_stem = defaultdict(list)
        for item in self.items:
            for term in _terms(item.title):
                by_stem[term.stem].append(item)
        return by_stem

    def why_untrue(self, item: Item) -> Item | None:
        """The item itself if it has ended, or else one that has and that it only repeats."""
        if item.ending:
            return item
        return next(self._repeated_by(item), None)

    def repeated_in(self, record: Item) -> list[Item]:
        """What a record, in any of its parts, gives as if it still held."""
        if not self.items:
            return []
        parts = (part for part in record.parts or [record] if part.kind is not ItemKind.OTHER)
        found = [old for part in parts for old in self._repeated_by(part)]
        text = f" {words_of(record.text)} "
        found += (
            old for old in self._decided.get(record.saved, ()) if f" {words_of(old.title)} " in text
        )
        return _without_copies(found)

    def in_sessions(self, sessions: Sequence[Item]) -> dict[Item, list[Item]]:
        """The same for each. A decision also goes to the session of its day that is most alike."""
        found = {session: self.repeated_in(session) for session in sessions}
        by_day = defaultdict(list)
        for session in sessions:
            by_day[session.saved].append(session)
        for day, decisions in self._decided.items():
            for decision in decisions:
                likeness = {session: _likeness(decision, session) for session in by_day[day]}
                best = max(likeness, key=likeness.__getitem__, default=None)
                if best and likeness[best] >= 0.5:
                    found[best] = _without_copies([decision, *found[best]])
        return found

    @cached_property
    def _decided(self) -> dict[date | None, list[Item]]:
        """The decisions among them, by the day on which they were made."""
        by_day = defaultdict(list)
        for item in self.items:
            if item.kind is ItemKind.DECISION:
                by_day[item.saved].append(item)
        return dict(by_day)

    def _repeated_by(self, item: Item) -> Iterator[Item]:
        tells_what_happened = item.kind in (*RECORDS, ItemKind.THREAD) or item.state is State.PAST
        if not tells_what_happened or not self.items:
            return
        said = _terms(item.in_one_line)
        shared = Counter(old for term in said for old in self._by_stem.get(term.stem, ()))
        likeliest = sorted(shared, key=lambda old: (shared[old], _day_of_ending(old)), reverse=True)
        for old in likeliest[:_CONSIDERED]:
            if _was_written_since(item, old) or not _repeats(said, old):
                continue
            if not self._may_mean_what_holds(item, old):
                yield old

    def _may_mean_what_holds(self, item: Item, old: Item) -> bool:
        """The same words may have become true again, or be true under another heading."""
        successor = old.ending.successor if old.ending else ""
        if has_words(item.written, successor) and not has_words(item.written, old.title):
            return True
        home = self._memory.document(old.home) or Document(old.home, "")
        files = (f for f in self._memory.with_waiting(home) if old.title in f.document.text)
        twins = [t for file in files for t in file.items if t.title == old.title and not t.ending]
        names_its_heading = any(has_words(item.written, heading) for heading in old.context)
        return any(twin.context == old.context or not names_its_heading for twin in twins)


@lru_cache(maxsize=4096)
def _terms(text: str) -> "list[Term]":
    from pmm.text.words import terms

    return terms(without_holding(statement(text))[:1000])


def _day_of_ending(old: Item) -> date:
    return (old.ending and old.ending.day) or date.min


def _without_copies(items: Iterable[Item]) -> list[Item]:
    """A lesson that stood in two files has been retired from each."""
    unique: dict[str, Item] = {}
    for item in items:
        unique.setdefault(words_of(item.title), item)
    return list(unique.values())


def _was_written_since(item: Item, old: Item) -> bool:
    if item.file.kind is FileKind.OLD_HANDOFFS:
        return False  # it may bear the day on which it was archived, not that of its writing
    return bool(item.day and old.ending and old.ending.day and item.day > old.ending.day)


def _likeness(decision: Item, session: Item) -> float:
    """The share of the decision's words that the session has. More, if it has them in order."""
    _, fields = read_fields(session.title, session.body)
    decided = [text for name, text in fields if name.lower().startswith("decision")]
    said, title = words_of(" ".join(decided) or session.body), words_of(decision.title)
    words = set(title.split())
    share = len(words.intersection(said.split())) / max(1, len(words))
    return share + (f" {title} " in f" {said} ") + bool(decided and share >= 0.5)


def _repeats(said: "list[Term]", replaced: Item) -> bool:
    """Whether some words are much those of the old text, and nearer to it than to the new one."""
    from pmm.text.words import total_weight

    assert replaced.ending
    old, new = _terms(replaced.title), _terms(replaced.ending.successor)
    stems, old_stems, new_stems = ({term.stem for term in text} for text in (said, old, new))
    shared = [term for term in old if term.stem in stems]
    if len(shared) < min(2, len(old)):
        return False
    if total_weight(shared) < _SAME_FACT * min(total_weight(old), total_weight(said)):
        return False
    only_old, only_new = old_stems - new_stems, new_stems - old_stems
    if not only_new:
        return not new or stems != new_stems
    old_share = len(only_old & stems) / max(1, len(only_old))
    new_share = len(only_new & stems) / len(only_new)
    return new_share < 0.5 and (old_share > 0 or stems >= old_stems)
