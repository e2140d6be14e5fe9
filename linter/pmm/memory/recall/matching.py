"""Which open threads a task continues, and which route it belongs to."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pmm.memory.formats.ids import find_mentions
from pmm.memory.formats.routes import Route
from pmm.memory.formats.threads import Thread
from pmm.text.ranking import Corpus, Ranking
from pmm.text.request import own_words, request_terms
from pmm.text.words import SAME, Term, WordKind, split_words, terms, total_weight

_IN_THE_DETAILS = 0.5  # what a word counts when it isn't in the title
_OF_THE_TASK = 0.3  # the share of the task's weight that a thread must hold
_OF_THE_BEST = 0.75
_OF_THE_TITLE = 0.25


def matching_threads(task: str, threads: Sequence[Thread]) -> list[Thread]:
    """The threads worth asking the user about, best first. An ID in the task settles it."""
    by_number = {thread.number: thread for thread in threads}
    named = dict.fromkeys(mention.number for mention in find_mentions(task.upper()))
    if found := [by_number[number] for number in named if number in by_number]:
        return found
    wanted = request_terms(task) if threads else []
    corpus = Corpus(_two_lines(thread) for thread in threads)
    ranking = Ranking(corpus, wanted)
    scores = {}
    for index in sorted({row // 2 for row in ranking.rough_scores()}):
        title, details = corpus.rows_of(index)
        if _is_about(ranking, title, details, threads[index]):
            scores[index] = ranking.score(title, {details: _IN_THE_DETAILS})
    best = sorted(scores, key=lambda index: -scores[index])
    return [threads[index] for index in best if scores[index] >= _OF_THE_BEST * scores[best[0]]]


def _two_lines(thread: Thread) -> str:
    parts = (thread.title, f"{thread.cell('context')} {thread.cell('next action')}")
    return "\n".join(" ".join(part.split()) for part in parts)


def _is_about(ranking: Ranking, title: int, details: int, thread: Thread) -> bool:
    """Whether the words in common are a good part of the task, and more than chance."""
    in_title = ranking.shared(title, 0.1)
    shared = {**ranking.shared(details), **in_title}
    weight = total_weight(shared)
    if weight < _OF_THE_TASK * total_weight(ranking.found):
        return False
    if any(term.kind is WordKind.TELLING for term in shared) or (in_title and len(shared) > 1):
        return True
    # One ordinary word will do only if it is most of the task, and much of the title.
    is_the_task = weight > 0.5 * total_weight(ranking.found)
    of_the_title = total_weight(in_title) / (total_weight(_subject(thread.title)) or 1)
    return is_the_task and of_the_title >= _OF_THE_TITLE


def _ends_a_phrase(task: str, some_terms: Collection[Term]) -> bool:
    """Whether one of the terms is a thing itself. "The pricing page" is a page, not pricing."""
    words = [word for word, _ in split_words(own_words(task))]
    own = {term.word for term in some_terms}
    followers = (after for word, after in pairwise([*words, ""]) if word in own)
    return any(not _subject(after) or not after.isascii() for after in followers)


def _subject(text: str) -> list[Term]:
    return [term for term in terms(text) if term.kind is not WordKind.GENERIC]


def route_for(task: str, routes: Sequence[Route]) -> Route | None:
    """The route, if the task names one of its kinds of work in full and hints at no other."""
    wanted = request_terms(task)
    touched = Ranking(Corpus(f"{route.workspace} {route.task}" for route in routes), wanted)
    rows = [row for row in touched.rough_scores() if touched.shared(row, SAME)]
    if len(rows) != 1:
        return None
    route = routes[touched.corpus.place(rows[0])[0]]
    if not _ends_a_phrase(task, touched.shared(rows[0], SAME)):
        return None
    stems = {term.stem for term in wanted}
    kinds = [route.workspace, *route.task.replace(" and ", ",").replace(";", ",").split(",")]
    is_named = any(words and {t.stem for t in words} <= stems for words in map(_subject, kinds))
    if not is_named:
        return None
    return route
