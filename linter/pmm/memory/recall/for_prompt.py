"""What memory has to say about a prompt or a file without being asked. Usually it is nothing."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.reading import statement, statement_keys
from pmm.memory.formats.threads import Thread, read_threads
from pmm.memory.history import briefed_sessions
from pmm.memory.items import KNOWLEDGE, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.recall.matching import matching_threads
from pmm.memory.replaced import Replaced
from pmm.memory.startup import loaded_at_start
from pmm.text.document import Document
from pmm.text.ranking import Corpus, Ranking
from pmm.text.words import SAME, Term, WordKind, lower_plain, terms, total_weight

# A line comes back if the words that it shares with the prompt weigh this much: one telling word,
# three ordinary ones, or two that stand side by side in both.
_ENOUGH = 0.95
_FOR_A_PHRASE = 0.3
_LONG_PROMPT, _ENOUGH_IF_LONG = 25, 1.35  # in so many terms, one is bound to turn up somewhere
# A word that is on more lines than this says less and less.
_RARE_IN_KNOWLEDGE, _RARE_IN_THE_PAST = 10, 25
_OF_THE_BEST = 0.7
_CONSIDERED = 20
_KNOWLEDGE = (FileKind.LESSONS, FileKind.DECISIONS, FileKind.NOTE, FileKind.HANDOFF)
_PAST = (
    FileKind.LOG,
    FileKind.THREADS,
    FileKind.DIARY,
    FileKind.OLD_LOG,
    FileKind.OLD_THREADS,
    FileKind.OLD_HANDOFFS,
    FileKind.OLD_NOTE,
)


class _Candidate(NamedTuple):
    strength: float
    item: Item
    shared: set[Term]


def open_thread_for(memory: Memory, prompt: str) -> Thread | None:
    document = memory.layout_document(FileKind.THREADS)
    threads = []
    if document:
        threads = [t for t in document.cached(read_threads) if t.is_open]
    return next(iter(matching_threads(prompt, threads)), None)


def recall(memory: Memory, wanted: Sequence[Term], has_read: Collection[str]) -> list[Item]:
    """What is known about a prompt's terms, best first, and then what happened with the others."""
    known = _candidates(memory, list(memory.documents(*_KNOWLEDGE)), wanted, _RARE_IN_KNOWLEDGE)
    past = _candidates(memory, list(memory.documents(*_PAST)), wanted, _RARE_IN_THE_PAST)
    strong = _OF_THE_BEST * max((candidate.strength for candidate in known + past), default=0)
    # First one line for each subject, then more lessons and decisions about the same. Where one
    # of those speaks of a word, the story behind it would only be noise.
    first: list[Item] = []
    covered: set[Term] = set()
    for strength, item, shared in known + past:
        is_news = any(term.kind is WordKind.TELLING for term in shared - covered)
        if is_news or (strength >= strong and not shared & covered):
            first.append(item)
            covered |= shared
    more = [c.item for c in known if c.strength >= strong and c.item not in first]
    names = [term for term in wanted if term.kind is WordKind.TELLING and term not in covered]
    found = [*_successors(memory, names), *_processes(memory, wanted), *first, *more]
    return not_in_context(memory, list(dict.fromkeys(found)), has_read)


def _processes(memory: Memory, wanted: Sequence[Term]) -> Iterator[Item]:
    """The processes that a prompt names, in however ordinary a word: no route loads them."""
    stems = {term.stem for term in wanted}
    for path in memory.paths(FileKind.NOTE):
        if not path.lower().endswith("/processes.md"):
            continue
        file = memory.file(path)
        for item in file.items_of(ItemKind.FACT) if file else ():
            name = re.split(r"(?i)[:(]|\b(?:process|steps)\b", item.title)[0]
            words = {term.stem for term in terms(name) if term.kind is not WordKind.GENERIC}
            if words and words <= stems and not item.ending:
                yield item


def _successors(memory: Memory, names: list[Term]) -> Iterator[Item]:
    """What holds now, where only retired text has a word: "Use Tally", when asked for Typeform."""
    endings = (old.ending for old in memory.cached(Replaced).about(names)[:2])
    successors = (statement(ending.successor) for ending in endings if ending)
    for successor in filter(None, successors):
        for file in memory.knowledge_files():
            if successor in file.document.text:
                holders = (item for item in file.items_of(*KNOWLEDGE) if successor in item.written)
                yield from (item for item in holders if not item.ending)


def not_in_context(memory: Memory, items: list[Item], has_read: Collection[str]) -> list[Item]:
    """Less what Claude has: files that load at start or that it has read, and the briefing."""
    if not items:
        return []
    read = (document for path in has_read if (document := memory.document(path)))
    texts = [document.text for document in [*memory.cached(loaded_at_start), *read]]
    texts += (session.written for session in briefed_sessions(memory))
    context = Corpus(texts)
    return [item for item in items if not _is_in(context, item)]


def _is_in(context: Corpus, item: Item) -> bool:
    """Whether a line of the context says the same, or is the first line of the same item."""
    whole = lower_plain(item.in_one_line)
    start = statement(whole)[:12]
    keys = statement_keys(whole)
    lines = (line for line in context.lines if start in line)
    return any(whole.startswith(line.strip()) or keys <= statement_keys(line) for line in lines)


def _candidates(
    memory: Memory, documents: list[Document], wanted: Sequence[Term], rare: int
) -> list[_Candidate]:
    """The current lines that share enough with the prompt, best first and then newest first."""
    corpus = Corpus(document.text for document in documents)
    ranking = Ranking(corpus, [term for term in wanted if not corpus.is_everywhere(term)])
    weights = {
        term: total_weight([term]) * min(1, sqrt(rare / sum(rows.values())))
        for term, rows in ranking.found.items()
        if rows
    }
    if len(wanted) > _LONG_PROMPT:
        enough = _ENOUGH_IF_LONG
    else:
        enough = _ENOUGH
    rough = ranking.rough_scores(weights)
    found = []
    rows = set(sorted(rough, key=lambda row: (rough[row], row))[-_CONSIDERED:])
    rows.update(row for term in weights if weights[term] >= enough for row in ranking.found[term])
    for row in sorted(rows):
        shared = ranking.shared(row)
        strength = sum(weights[term] * _firmness(term, weight) for term, weight in shared.items())
        is_near = strength + _FOR_A_PHRASE >= enough
        if is_near and _shares_a_phrase(wanted, shared, corpus.lines[row]):
            strength += _FOR_A_PHRASE
        if strength >= enough:
            index, line = corpus.place(row)
            item = memory.as_file(documents[index]).statement_at(line)
            if _may_be_told(item) and not memory.cached(Replaced).why_untrue(item):
                found.append(_Candidate(strength, item, set(shared)))
    return sorted(found, key=lambda c: (round(c.strength, 2), c.item.day or date.min))[::-1]


def _firmness(term: Term, weight: float) -> float:
    """Postgres is as good as PostgreSQL, but an ordinary word has to be the same word."""
    if term.kind is WordKind.TELLING and len(term.word) > 4:
        return SAME
    return weight


def _shares_a_phrase(wanted: Sequence[Term], shared: Collection[Term], line: str) -> bool:
    pairs = {(a.stem, b.stem) for a, b in pairwise(wanted) if a in shared and b in shared}
    if not pairs:
        return False
    said = (term.stem for term in terms(line[:1000]))
    return not pairs.isdisjoint(pairwise(said))


def _may_be_told(item: Item) -> bool:
    """Not the form, not a bare title, and not an open thread, which has its own way of matching."""
    if item.kind is ItemKind.OTHER:
        return item.parent is not None and item.parent.kind is ItemKind.SESSION and not item.is_form
    if re.match(r"\W*(?:Open threads created|Files created):", item.written):
        return False
    return not (item.thread and item.thread.is_open)
