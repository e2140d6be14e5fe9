"""What memory has to say about a prompt without being asked. Usually it is nothing.

A scan finds the lines that share words with the prompt. The items that hold them are then scored
whole, on one scale for every project, so that a fixed mark can say when to speak.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from math import log
from typing import NamedTuple

from pmm.memory.formats.cues import read_cues, without_cues
from pmm.memory.formats.holding import without_holding
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.reading import statement, statement_keys
from pmm.memory.formats.sections import description
from pmm.memory.formats.threads import Thread, read_threads
from pmm.memory.items import KNOWLEDGE, Item
from pmm.memory.memory import Memory
from pmm.memory.recall.matching import matching_threads
from pmm.memory.recall.nearby import item_near
from pmm.memory.startup import loaded_at_start
from pmm.text.blocks import BlockKind, headings_above
from pmm.text.ranking import Corpus, count_in
from pmm.text.request import request_terms
from pmm.text.words import RELATED, Term, WordKind, lower_plain, split_words, stem

_ENOUGH = 0.78
_OF_THE_BEST = 0.75
_CONSIDERED = 60  # lines
# How many mentions in an item of the usual length a word is worth in each place.
_IN_THE_TITLE, _IN_THE_CONTEXT, _IN_THE_CUES = 2, 1, 8
_USUAL_LENGTH, _LENGTH_MATTERS = 300, 0.9
_FOR_A_PHRASE, _MOST_PHRASES = 0.1, 2
# In a longer prompt, some word is bound to turn up somewhere.
_SHORT_PROMPT, _USUAL_PROMPT, _PROMPT_MATTERS = 3, 6, 0.3
_SMALL_MEMORY = 1_000  # lines; in fewer, any word would seem common
_WORTH = {WordKind.EVERYDAY: 0.55, WordKind.NUMBER: 0.3, WordKind.PAIR: 0.4, WordKind.FOREIGN: 0.7}
_TITLE = 100  # characters of an item that has no heading and no bold opening


class _Fit(NamedTuple):
    score: float
    shared: set[str]  # stems


def open_thread_for(memory: Memory, prompt: str) -> Thread | None:
    document = memory.layout_document(FileKind.THREADS)
    threads = []
    if document:
        threads = [t for t in document.cached(read_threads) if t.is_open]
    return next(iter(matching_threads(prompt, threads)), None)


def recall(memory: Memory, wanted: Sequence[Term]) -> list[Item]:
    """The lessons, facts and decisions that a prompt is surely about, best first."""
    paths = [*memory.paths(FileKind.RETIRED), *memory.paths_holding(*KNOWLEDGE)]
    corpus = Corpus(memory.text_of(path) for path in paths)
    rows = corpus.find_all(wanted, unless_common=True)
    size = max(_SMALL_MEMORY, corpus.size)
    rarity = {t: log(size / (len(rows[t]) + 0.5)) / log(size / 1.5) for t in rows if rows[t]}
    rough: dict[int, float] = {}
    for term in rarity:
        for row, weight in rows[term].items():
            rough[row] = rough.get(row, 0) + rarity[term] * _WORTH.get(term.kind, 1) * weight
    fits: dict[Item, _Fit] = {}
    for row in nlargest(_CONSIDERED, rough, key=lambda row: (rough[row], row)):
        index, line = corpus.place(row)
        found = _knowledge_at(memory, paths[index], line)
        if found and found not in fits:
            fits[found] = _fit(found, wanted, rarity)
    return _best(memory, fits)


def _knowledge_at(memory: Memory, path: str, line: int) -> Item | None:
    """For the words of a heading or of front matter, the first item below it."""
    file = memory.file(path)
    if not file or not file.document.line(line):
        return None
    item = item_near(file, line)
    if item.form in (BlockKind.HEADING, BlockKind.FRONT_MATTER):
        for below in range(item.lines.stop, min(item.lines.stop + 5, len(file.document.lines) + 1)):
            if item.kind not in KNOWLEDGE:
                item = item_near(file, below)
    return item if item.kind in KNOWLEDGE else None


def _best(memory: Memory, fits: dict[Item, _Fit]) -> list[Item]:
    """Each subject gets one before any gets two.

    In place of what has ended comes what replaced it: "Use Tally", when asked for Typeform.
    """
    first, more, covered, enough = [], [], set[str](), _ENOUGH
    for found, fit in sorted(fits.items(), key=lambda pair: -pair[1].score):
        if fit.score < _ENOUGH:
            break
        ending = found.ending
        current = _holder_of(memory, statement(ending.successor)) if ending else found
        if not current:
            continue
        if covered.isdisjoint(fit.shared):
            first.append(current)
        elif fit.score >= enough:
            more.append(current)
        covered |= fit.shared
        enough = max(enough, _OF_THE_BEST * fit.score)
    return list(dict.fromkeys(first + more))


def _holder_of(memory: Memory, successor: str) -> Item | None:
    for path in memory.paths_holding(*KNOWLEDGE) if successor else ():
        if successor not in (text := memory.text_of(path)):
            continue
        for number, line in enumerate(text.split("\n"), 1):
            found = successor in line and _knowledge_at(memory, path, number)
            if found and not found.ending:
                return found
    return None


def _fit(item: Item, wanted: Sequence[Term], rarity: dict[Term, float]) -> _Fit:
    body, cues = without_holding(without_cues(item.written)), _cues(item)
    if item.ending:  # less the record of its end
        body = item.text
    title, context, cued = without_holding(_title(item)), " ".join(_context(item)), ", ".join(cues)
    length = 1 - _LENGTH_MATTERS + _LENGTH_MATTERS * len(body) / _USUAL_LENGTH
    called = _in_a_whole_cue(cues, wanted)
    score, shared = 0.0, set()
    for term in rarity:
        mentions = (
            count_in(body, term) / length
            + _IN_THE_TITLE * min(1, count_in(title, term))
            + _IN_THE_CONTEXT * min(1, count_in(context, term))
            + _IN_THE_CUES * min(1, count_in(cued, term))
        )
        worth = 1 if term.stem in called else _WORTH.get(term.kind, 1)
        score += rarity[term] * worth * mentions / (mentions + 1)
        if mentions >= RELATED:
            shared.add(term.stem)
    score /= (max(_SHORT_PROMPT, len(wanted)) / _USUAL_PROMPT) ** _PROMPT_MATTERS
    pairs = {pair for pair in pairwise(term.stem for term in wanted) if shared.issuperset(pair)}
    if pairs and score > _ENOUGH / 2:
        pairs.intersection_update(pairwise(_stems(f"{cued} {body[:3000]}", shared)))
        score *= 1 + _FOR_A_PHRASE * min(_MOST_PHRASES, len(pairs))
    return _Fit(score, shared)


def _stems(text: str, wanted: Collection[str]) -> Iterator[str]:
    """Only of the words that may be wanted, since stemming is slow."""
    starts = {each[:2] for each in wanted}
    words = (word for word, _ in split_words(text) if len(word) > 2 or word in wanted)
    return (stem(word) if word[:2] in starts else word for word in words)


def _in_a_whole_cue(cues: list[str], wanted: Sequence[Term]) -> set[str]:
    """However ordinary these words are, someone has said that they call for the item."""
    stems = {term.stem for term in wanted}
    phrases = ({term.stem for term in request_terms(cue)} for cue in cues)
    return {word for phrase in phrases if phrase <= stems for word in phrase}


def _cues(item: Item) -> list[str]:
    """Its own, and those of its headings and its front matter. A process's name is one too."""
    document = item.file.document
    cues = []
    if document.holds("<!--"):
        above = [document.line(heading.line) for heading in headings_above(document, item.line)]
        texts = [item.written, document.text[: document.front_matter_end], *above]
        cues = read_cues("\n".join(texts))
    if item.home.lower().endswith("/processes.md"):
        cues.append(re.split(r"(?i)[:(]|\b(?:process|steps)\b", item.title)[0])
    return cues


def _title(item: Item) -> str:
    if item.is_section:
        return item.title
    marked = re.match(r".{0,30}?\*\*.+?\*\*|\[.+?\]", item.title)
    return marked[0] if marked else item.title[:_TITLE]


def _context(item: Item) -> Iterator[str]:
    yield from item.context
    document = item.file.document
    if document.front_matter_end:
        yield item.path.rpartition("/")[2]
        if item.line > 1:
            yield description(document.text[: document.front_matter_end])


def not_in_context(memory: Memory, found: list[Item], has_read: Collection[str]) -> list[Item]:
    """Less what Claude has: the files that load at start, and those that it has read."""
    if not found:
        return []
    documents = [*memory.cached(loaded_at_start), *filter(None, map(memory.document, has_read))]
    lines = lower_plain("\n".join(document.text for document in documents)).split("\n")
    return [each for each in found if not _is_in(lines, each)]


def _is_in(context: list[str], item: Item) -> bool:
    """Whether a line of the context says the same, or is the first line of the same item."""
    whole = lower_plain(item.in_one_line)
    start = statement(whole)[:12]
    keys = statement_keys(whole)
    lines = (without_cues(line) for line in context if start in line)
    return any(whole.startswith(line.strip()) or keys <= statement_keys(line) for line in lines)
