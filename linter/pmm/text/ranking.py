"""The ranker: BM25 over lines. It scans the text for each term, so there is no index to keep."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from pmm.text.words import RELATED, Term, WordKind, lower_plain

_SATURATION = 1.2  # BM25's k1
_LENGTH_MATTERS = 0.15  # BM25's b; lines differ less in length than documents do
_PER_TERM = 0.15  # the bonus for each term that is on the line itself
_FEW = 200
_IF_GENERIC = 0.55  # what is left of the worth of a word such as "make"
_IF_THE_SUBJECT = 1.4  # for a line that starts with a term, as `Globex: 900 a day` does
_WORD_END = re.compile(r"[^\W_]{0,60}")


class Corpus:
    """Some texts, folded. Their lines are numbered in one run from 0, and called rows."""

    def __init__(self, texts: Iterable[str]) -> None:
        folded = [lower_plain(text) for text in texts]
        self._text = "\n".join(folded)
        self._first_rows = list(accumulate((text.count("\n") + 1 for text in folded), initial=0))
        self._found: dict[Term, dict[int, float]] = {}
        self.text_count = len(folded)
        del folded  # a large project would otherwise be held in memory once more
        self.lines = self._text.split("\n")
        self.size = max(1, len(self.lines) - self.lines.count(""))
        self.usual_length = max(1, len(self._text)) / self.size

    def place(self, row: int) -> tuple[int, int]:
        """The index of the text that holds a row, and the row's line number in it."""
        index = bisect_right(self._first_rows, row) - 1
        return index, row - self._first_rows[index] + 1

    def rows_of(self, index: int) -> range:
        return range(self._first_rows[index], self._first_rows[index + 1])

    def is_everywhere(self, term: Term) -> bool:
        """Whether a word is too common here to tell lines apart. Far quicker than `find`."""
        return self._text.count(f" {term.word}") > max(_FEW, self.size // 30)

    def find(self, term: Term) -> dict[int, float]:
        """The rows that hold `term`, each with the weight of its best form there."""
        if term not in self._found:
            rows: dict[int, float] = {}
            for beginning in term.beginnings():
                self._scan(term, beginning, rows)
            self._found[term] = rows
        return self._found[term]

    def _scan(self, term: Term, beginning: str, rows: dict[int, float]) -> None:
        text, weights = self._text, {beginning: 1.0} if term.kind is WordKind.PAIR else {}
        stands_alone = term.kind is WordKind.PAIR or not beginning[-1].isalnum()
        row = counted = 0
        position = text.find(beginning)
        while position >= 0:
            start, end = position, position + len(beginning)
            if not stands_alone:
                start, end = _word_around(text, start, end)
            word = text[start:end]
            if word not in weights:
                weights[word] = term.weight(word)
            if weight := weights[word]:
                row += text.count("\n", counted, position)
                counted = position
                if weight > rows.get(row, 0):
                    rows[row] = weight
            position = text.find(beginning, end)


def _word_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens a span to the whole word. A script without spaces ends a word of another script."""
    limit = max(0, start - 60)
    while start > limit and text[start - 1].isalnum() and text[start - 1] < "\u0900":
        start -= 1
    rest = _WORD_END.match(text, end)
    assert rest
    if rest[0].isascii():
        return start, rest.end()
    return start, end + next((i for i, c in enumerate(rest[0]) if c >= "\u0900"), len(rest[0]))


def _rarity(holders: float, size: int) -> float:
    return math.log(1 + (size - holders + 0.5) / (holders + 0.5))


class Ranking:
    """How well the rows of a corpus answer to some terms."""

    def __init__(self, corpus: Corpus, terms: Sequence[Term]) -> None:
        self.corpus = corpus
        self.found = {term: corpus.find(term) for term in terms}
        self._words = tuple(term.word for term in terms)
        self.rarity: dict[Term, float] = {}
        for term, rows in self.found.items():
            worth = 1.0
            if term.kind is WordKind.GENERIC:
                worth = _IF_GENERIC
            self.rarity[term] = worth * _rarity(sum(rows.values()), corpus.size)

    def shared(self, row: int, at_least: float = RELATED) -> dict[Term, float]:
        """The terms on a row, with their weights."""
        weights = {term: rows.get(row, 0) for term, rows in self.found.items()}
        return {term: weight for term, weight in weights.items() if weight >= at_least}

    def rough_scores(self, worth: Mapping[Term, float] | None = None) -> dict[int, float]:
        """Every row that holds a term, scored cheaply. It picks the rows worth a closer look."""
        scores: dict[int, float] = {}
        for term, value in (worth or self.rarity).items():
            for row, weight in self.found[term].items():
                scores[row] = scores.get(row, 0) + value * weight
        return scores

    def score(self, row: int, around: Mapping[int, float] | None = None) -> float:
        """A row's score. The terms of each row `around` it count too, by the share given."""
        length = len(self.corpus.lines[row]) / self.corpus.usual_length
        damping = _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * length)
        score = own = 0.0
        for term, rows in self.found.items():
            count = rows.get(row, 0)
            own += count
            for other, share in (around or {}).items():
                if other in rows:
                    count += share * rows[other]
            score += self.rarity[term] * count / (count + damping)
        if self.corpus.lines[row].lstrip("-*#|_ ").startswith(self._words):
            score *= _IF_THE_SUBJECT
        return score * (1 + _PER_TERM * own)

    def text_scores(self) -> dict[int, float]:
        """The score of each whole text that holds a term, by its index. The best has 1."""
        scores: dict[int, float] = {}
        for rows in self.found.values():
            counts: dict[int, float] = {}
            index, end = 0, -1
            for row in sorted(rows):
                if row >= end:
                    index = self.corpus.place(row)[0]
                    end = self.corpus.rows_of(index).stop
                counts[index] = counts.get(index, 0) + rows[row]
            rarity = _rarity(len(counts), self.corpus.text_count)
            for index, count in counts.items():
                scores[index] = scores.get(index, 0) + rarity * count / (count + _SATURATION)
        best = max(scores.values(), default=1)
        return {index: score / best for index, score in scores.items()}
