"""What memory has to say about a prompt or a file without being asked. Usually it is nothing."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from pmm.analysis.history import live_entries
from pmm.analysis.startup import loaded_at_start
from pmm.formats.archive import Kind as ArchiveKind
from pmm.formats.archive import archive_kind
from pmm.formats.items import read_bullets
from pmm.formats.layout import WORKSPACE_INDEX, Role
from pmm.formats.threads import Thread, read_threads
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.recall.matching import matching_threads
from pmm.recall.passages import Passage, is_boilerplate, passage_at, statement, statement_keys
from pmm.recall.ranking import Corpus, Ranking
from pmm.recall.replaced import PAST, replaced_about, replacement_of
from pmm.recall.words import SAME, Kind, Term, fold, terms, total_weight

# A line comes back if the words that it shares with the prompt weigh this much: one telling word,
# three ordinary ones, or two that stand side by side in both.
_ENOUGH = 0.95
_FOR_A_PHRASE = 0.3
_LONG_PROMPT, _ENOUGH_IF_LONG = 25, 1.35  # in so many terms, one is bound to turn up somewhere
# A word that is on more lines than this says less and less.
_RARE_IN_KNOWLEDGE, _RARE_IN_THE_PAST = 10, 25
_OF_THE_BEST = 0.7
_CONSIDERED = 20
_KNOWLEDGE = (Role.LESSONS, Role.DECISIONS, Role.NOTE, Role.HANDOFF)


class _Candidate(NamedTuple):
    strength: float
    passage: Passage
    shared: set[Term]


def open_thread_for(project: Project, prompt: str) -> Thread | None:
    document = project.core_document(Role.THREADS)
    threads = [t for t in document.read_as(read_threads) if t.is_open] if document else []
    return next(iter(matching_threads(prompt, threads)), None)


def recall(project: Project, wanted: Sequence[Term], has_read: Collection[str]) -> list[Passage]:
    """What is known about a prompt's terms, best first, and then what happened with the others."""
    known = _candidates(project, _knowledge(project), wanted, _RARE_IN_KNOWLEDGE)
    past = _candidates(project, _past(project), wanted, _RARE_IN_THE_PAST)
    strong = _OF_THE_BEST * max((candidate.strength for candidate in known + past), default=0)
    # First one line for each subject, then more lessons and decisions about the same. Where one
    # of those speaks of a word, the story behind it would only be noise.
    first: list[Passage] = []
    covered: set[Term] = set()
    for strength, passage, shared in known + past:
        is_news = any(term.kind is Kind.TELLING for term in shared - covered)
        if is_news or (strength >= strong and not shared & covered):
            first.append(passage)
            covered |= shared
    more = [c.passage for c in known if c.strength >= strong and c.passage not in first]
    names = [term for term in wanted if term.kind is Kind.TELLING and term not in covered]
    found = [*_successors(project, names), *_processes(project, wanted), *first, *more]
    return not_in_context(project, list(dict.fromkeys(found)), has_read)


def _processes(project: Project, wanted: Sequence[Term]) -> Iterator[Passage]:
    """The processes that a prompt names, in however ordinary a word: no route loads them."""
    stems = {term.stem for term in wanted}
    for path in project.files:
        document = project.document(path) if path.lower().endswith("/processes.md") else None
        if not document or project.files[path] is not Role.NOTE:
            continue
        for item in document.read_as(read_bullets):
            name = re.split(r"(?i)[:(]|\b(?:process|steps)\b", item.title)[0]
            words = {term.stem for term in terms(name) if term.kind is not Kind.GENERIC}
            if words and words <= stems:
                yield passage_at(document, item.line)


def _successors(project: Project, names: list[Term]) -> Iterator[Passage]:
    """What holds now, where only retired text has a word: "Use Tally", when asked for Typeform."""
    successors = (statement(old.successor) for old in replaced_about(project, names)[:2])
    for successor in filter(None, successors):
        for document in _knowledge(project):
            numbers = (n for n, line in enumerate(document.lines, 1) if successor in line)
            for passage in (passage_at(document, number) for number in numbers):
                if not replacement_of(project, passage):
                    yield passage


def not_in_context(
    project: Project, passages: list[Passage], has_read: Collection[str]
) -> list[Passage]:
    """Less what Claude has: files that load at start or that it has read, and the briefing."""
    if not passages:
        return []
    read = (document for path in has_read if (document := project.document(path)))
    texts = [document.text for document in [*project.derive(loaded_at_start), *read]]
    if project.layout.log:
        texts += [e.text for e in live_entries(project)[: project.layout.log.briefed_entries]]
    context = Corpus(texts)
    return [passage for passage in passages if not _is_in(context, passage)]


def _is_in(context: Corpus, passage: Passage) -> bool:
    """Whether a line of the context says the same, or is the first line of the same item."""
    whole, start = fold(passage.text), fold(passage.statement)[:12]
    keys = statement_keys(whole)
    lines = (line for line in context.lines if start in line)
    return any(whole.startswith(line.strip()) or keys <= statement_keys(line) for line in lines)


def _knowledge(project: Project) -> list[Document]:
    documents = project.documents(*_KNOWLEDGE)
    return [document for document in documents if not document.path.endswith(WORKSPACE_INDEX)]


def _past(project: Project) -> list[Document]:
    no_longer_so = (ArchiveKind.RETIRED, ArchiveKind.NOTES)
    documents = project.documents(*PAST)
    return [
        document
        for document in documents
        if project.files[document.path] is not Role.ARCHIVE
        or archive_kind(document.path) not in no_longer_so
    ]


def _candidates(
    project: Project, documents: list[Document], wanted: Sequence[Term], rare: int
) -> list[_Candidate]:
    """The current lines that share enough with the prompt, best first and then newest first."""
    corpus = Corpus(document.text for document in documents)
    ranking = Ranking(corpus, [term for term in wanted if not corpus.is_everywhere(term)])
    weights = {
        term: total_weight([term]) * min(1, sqrt(rare / sum(rows.values())))
        for term, rows in ranking.found.items()
        if rows
    }
    enough = _ENOUGH_IF_LONG if len(wanted) > _LONG_PROMPT else _ENOUGH
    rough = ranking.rough_scores(weights)
    found = []
    rows = set(sorted(rough, key=lambda row: (rough[row], row))[-_CONSIDERED:])
    rows.update(row for term in weights if weights[term] >= enough for row in ranking.found[term])
    for row in sorted(rows):
        shared = ranking.shared(row)
        strength = sum(weights[term] * _firmness(term, weight) for term, weight in shared.items())
        if strength + _FOR_A_PHRASE >= enough:
            strength += _FOR_A_PHRASE * _shares_a_phrase(wanted, shared, corpus.lines[row])
        index, number = corpus.place(row)
        if strength >= enough and _may_be_told(documents[index], number):
            passage = passage_at(documents[index], number)
            if not replacement_of(project, passage):
                found.append(_Candidate(strength, passage, set(shared)))
    return sorted(found, key=lambda c: (round(c.strength, 2), c.passage.day or date.min))[::-1]


def _firmness(term: Term, weight: float) -> float:
    """Postgres is as good as PostgreSQL, but an ordinary word has to be the same word."""
    return SAME if term.kind is Kind.TELLING and len(term.word) > 4 else weight


def _shares_a_phrase(wanted: Sequence[Term], shared: Collection[Term], line: str) -> bool:
    pairs = {(a.stem, b.stem) for a, b in pairwise(wanted) if a in shared and b in shared}
    said = (term.stem for term in terms(line[:1000])) if pairs else iter(())
    return not pairs.isdisjoint(pairwise(said))


def _may_be_told(document: Document, number: int) -> bool:
    """Not the form, not a bare title, and not an open thread, which has its own way of matching."""
    line = document.line(number)
    if is_boilerplate(document, number) or line.startswith("# "):
        return False
    if re.match(r"\W*(?:Open threads created|Files created):", line):
        return False
    if line.startswith("|") and "OT-" in line:
        return not any(t.is_open and t.line == number for t in document.read_as(read_threads))
    return True
