"""The ranker: BM25 over lines. It scans the text for each term, so there is no index to keep."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from pmm.text.words import RELATED, SAME, Term, WordKind, lower_plain

_SATURATION = 1.2  # BM25's k1
_LENGTH_MATTERS = 0.15  # BM25's b; lines differ less in length than documents do
_PER_TERM = 0.15  # the bonus for each term that is on the line itself
_FEW = 200
_CHUNK = 30_000  # characters
_HUMP = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_IF_GENERIC = 0.55  # what is left of the worth of a word such as "make"
_IF_THE_SUBJECT = 1.4  # for a line that starts with a term, as `Globex: 900 a day` does
_WORD_END = re.compile(r"[^\W_]{0,60}")


class Corpus:
    """Some texts. Their lines are numbered in one run from 0, and called rows.

    They are kept once, as UTF-8, and folded a chunk at a time, so a large project takes little
    more memory than its size on disk.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._first_rows = [0]
        self._chunks: list[bytes] = []
        self._chunk_rows = [0]
        self._found: dict[Term, dict[int, float]] = {}
        self._lines_of = lru_cache(maxsize=64)(self._folded_lines)
        filled = characters = 0
        for chunk in self._in_chunks(texts):
            lines = chunk.split("\n")
            filled, characters = filled + len(lines) - lines.count(""), characters + len(chunk)
            self._chunks.append(chunk.encode(errors="replace"))
            self._chunk_rows.append(self._first_rows[-1])
        self.text_count, self.rows = len(self._first_rows) - 1, range(self._first_rows[-1])
        self.size = max(1, filled)
        self.usual_length = max(1, characters) / self.size

    def _in_chunks(self, texts: Iterable[str]) -> Iterator[str]:
        waiting, length = [], 0
        for text in texts:
            self._first_rows.append(self._first_rows[-1] + text.count("\n") + 1)
            waiting.append(text)
            length += len(text)
            if length > _CHUNK:
                yield "\n".join(waiting)
                waiting, length = [], 0
        if waiting:
            yield "\n".join(waiting)

    def _folded_lines(self, index: int) -> list[str]:
        return lower_plain(self._chunks[index].decode()).split("\n")

    def line(self, row: int) -> str:
        """Without case or accents."""
        index = bisect_right(self._chunk_rows, row) - 1
        return self._lines_of(index)[row - self._chunk_rows[index]]

    def place(self, row: int) -> tuple[int, int]:
        """The index of the text that holds a row, and the row's line number in it."""
        index = bisect_right(self._first_rows, row) - 1
        return index, row - self._first_rows[index] + 1

    def rows_of(self, index: int) -> range:
        return range(self._first_rows[index], self._first_rows[index + 1])

    def find(self, term: Term) -> dict[int, float]:
        """The rows that hold `term`, each with the weight of its best form there."""
        return self.find_all([term])[term]

    def find_once(self, terms: Sequence[Term]) -> dict[Term, dict[int, float]]:
        """The same for each term, kept for the next question that has it."""
        if new := [term for term in terms if term not in self._found]:
            self._found |= self.find_all(new)
        return {term: self._found[term] for term in terms}

    def find_all(
        self, terms: Sequence[Term], unless_common: bool = False
    ) -> dict[Term, dict[int, float]]:
        """The same afresh. A term that is too common to tell lines apart may be left out."""
        found: dict[Term, dict[int, float]] = {term: {} for term in terms}
        most = max(_FEW, self.size // 30) if unless_common else math.inf
        for chunk, first_row in zip(self._chunks, self._chunk_rows, strict=False):
            written = chunk.decode()
            text = lower_plain(written)
            for term, rows in list(found.items()):
                for line, weight in _mentions(term, text, written):
                    if weight > rows.get(first_row + line, 0):
                        rows[first_row + line] = weight
                    if len(rows) > most:
                        del found[term]
                        break
        return found


def count_in(text: str, term: Term) -> float:
    """How often a text has a term. A related form counts for less, and a part of a word not."""
    weights = (weight for _, weight in _mentions(term, _folded(text), text))
    return sum(weight for weight in weights if weight >= RELATED)


_folded = lru_cache(maxsize=8)(lower_plain)
_weight: Callable[[Term, str], float] = lru_cache(maxsize=20_000)(Term.weight)


def _mentions(term: Term, text: str, written: str) -> Iterator[tuple[int, float]]:
    """The line, from 0, and the weight of each word that counts. `text` is `written`, folded."""
    weights: dict[str, float] = {}
    for beginning in term.beginnings():
        stands_alone = term.kind is WordKind.PAIR or not beginning[-1].isalnum()
        line = counted = 0
        position = text.find(beginning)
        while position >= 0:
            start, end = position, position + len(beginning)
            if not stands_alone:
                start, end = _word_around(text, start, end)
            line, counted = line + text.count("\n", counted, position), position
            word = text[start:end]
            if word not in weights:
                weights[word] = _weight(term, word)
                if weights[word] < SAME and len(word) > len(term.stem) + 1:
                    parts = _humps(word, written, start)
                    weights[word] = max([weights[word], *(_weight(term, p) for p in parts)])
            if weights[word]:
                yield line, weights[word]
            position = text.find(beginning, end)


def _humps(word: str, written: str, near: int) -> list[str]:
    """The parts of a word that is written as `getInvoiceTotal` is. Folding shifts it a little."""
    for reach in (0, 2_000):
        around = written[max(0, near - reach) : near + len(word) + reach]
        if (at := around.lower().find(word)) >= 0:
            return re.sub(_HUMP, " ", around[at : at + len(word)]).lower().split()
    return []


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
        self.found = corpus.find_once(terms)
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

    def rough_scores(self) -> dict[int, float]:
        """Every row that holds a term, scored cheaply. It picks the rows worth a closer look."""
        scores: dict[int, float] = {}
        for term, value in self.rarity.items():
            for row, weight in self.found[term].items():
                scores[row] = scores.get(row, 0) + value * weight
        return scores

    def score(self, row: int, around: Mapping[int, float] | None = None) -> float:
        """A row's score. The terms of each row `around` it count too, by the share given."""
        length = len(self.corpus.line(row)) / self.corpus.usual_length
        damping = _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * length)
        score = own = 0.0
        for term, rows in self.found.items():
            count = rows.get(row, 0)
            own += count
            for other, share in (around or {}).items():
                if other in rows:
                    count += share * rows[other]
            score += self.rarity[term] * count / (count + damping)
        if self.corpus.line(row).lstrip("-*#|_ ").startswith(self._words):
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
