"""The items that best answer a question. Lines are ranked, and then read in their place."""

import heapq
import re
from bisect import bisect_right
from collections import Counter
from datetime import timedelta
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from pmm.errors import CannotRunError
from pmm.memory.formats.archive import age_order
from pmm.memory.formats.layout import ARCHIVED, HISTORY, FileKind
from pmm.memory.formats.reading import statement, statement_keys
from pmm.memory.items import KNOWLEDGE, Item, ItemKind, State
from pmm.memory.memory import Memory
from pmm.memory.replaced import Replaced
from pmm.text.blocks import BlockKind, headings_above
from pmm.text.dates import read_date
from pmm.text.periods import Period, find_period
from pmm.text.ranking import Corpus, Ranking, count_in
from pmm.text.words import PART, Term, WordKind, literal_terms, terms

# What the lines around it lend to a line, nearest first, and what its heading lends.
_FROM_ABOVE, _FROM_BELOW, _FROM_HEADING = (0.5, 0.2), (0.35, 0.2), 0.35
_LONGEST_SECTION = 40
# The best line scores 1. These are added to a score, or multiply it.
_FOR_ITS_FILE, _FOR_THE_PERIOD = 0.3, 1.0
_IF_RETIRED, _IF_PAST, _IF_OLDEST, _IF_A_TITLE = 0.4, 0.85, 0.92, 0.6
_IF_AN_OLD_HANDOFF = 0.55  # it only ever held until the next one
_WRITTEN_UP_WITHIN = timedelta(7)
_SCORED, _READ = 120, 10  # how many lines get a closer look, and how many are then read in place
_SHORT = 4  # words
_BELOW_A_HEADING = 12  # lines
_MOST_COPIES, _MOST_ROWS = 8, 20_000
_MOST_TERMS = 60


class _Source(IntEnum):
    """Whose words were found. This comes before any score."""

    FORM = 0
    LABEL = 1  # of a field that the user has filled
    USER = 2
    CURRENT = 3  # a lesson, fact or decision that holds, and is about all that was asked


class Hit(NamedTuple):
    item: Item
    line: int  # the one that has the words
    replaced: Item | None  # what has ended that it is, or repeats
    weight: float  # 1 for what is so now; less for what happened, and least for what is retired
    copies: list["Hit"]  # other places that say the same


class Results(NamedTuple):
    hits: list[Hit]
    total: int  # of lines that hold any of the words
    terms: list[Term]


def _paths(memory: Memory) -> list[str]:
    """The past first and oldest first, so that a later row wins a tie."""

    def precedence(path: str) -> tuple[int, str]:
        kind = memory.kinds.get(path)
        if kind in ARCHIVED:
            return 0, age_order(path)[0]
        if kind is FileKind.DIARY:
            return 0, path.rpartition("/")[2]
        if kind in (FileKind.LOG, FileKind.THREADS, FileKind.INSTRUCTIONS):
            return 1, ""
        return 2, ""

    return sorted([*memory.kinds, *(draft.path for draft in memory.drafts())], key=precedence)


def _corpus(memory: Memory) -> Corpus:
    return Corpus(memory.text_of(path) for path in memory.cached(_paths))


def search(memory: Memory, query: str, limit: int) -> Results:
    return _Search(memory, query).results(limit)


class _Search:
    def __init__(self, memory: Memory, query: str) -> None:
        self.memory = memory
        self.paths, self.corpus = memory.cached(_paths), memory.cached(_corpus)
        self.period: Period | None = None
        self.subject = self.terms = terms(query)[:_MOST_TERMS] or literal_terms(query)[:_MOST_TERMS]
        if found := find_period(query, memory.today):
            self.period = Period(found.first, found.last)
            self.subject = terms(f"{query[: found.start]} {query[found.end :]}")[:_MOST_TERMS]
            # "February" may also be a word in memory, but "last week" meant another week there.
            named = terms(query[found.start : found.end])
            self.terms = self.subject + [term for term in named if _names_a_date(term)]
        self.ranking = Ranking(self.corpus, self.terms)

    def results(self, limit: int) -> Results:
        rough = self.ranking.rough_scores()
        if self.period:
            rough = self._favour_period(rough)
        rows = self._best(rough, _SCORED + 3 * limit)
        beside = {other for row in rows[: 3 * limit] for other in self._around(row)}
        current = self._current(rows, limit)
        scores = self._scores({*rows, *current, *(beside & rough.keys())})
        best = [*self._best(scores, _READ + 3 * limit), *current]
        hits = self._hits({row: scores[row] for row in best})
        return Results(hits[:limit], max(len(rough), len(hits)), self.terms)

    def _current(self, rows: list[int], limit: int) -> list[int]:
        """Rows of live files that have all of a name, or that stand below a heading that has."""
        found: list[int] = []
        for row in rows if self._is_a_name else ():
            index = self.corpus.place(row)[0]
            path = self.paths[index]
            is_live = self.memory.kind_of(path) not in HISTORY
            if not is_live or self.memory.contents_of(path) not in KNOWLEDGE:
                continue
            if len(found) < 2 * limit and len(self.ranking.shared(row)) == len(self.terms):
                found.append(row)
                if self.corpus.line(row).startswith("#"):
                    stop = min(self.corpus.rows_of(index).stop, row + _BELOW_A_HEADING)
                    below = self._filled(range(row + 1, stop))
                    found += (other for other in below if self._is_current(self._item(other)[0]))
        return found

    @property
    def _is_a_name(self) -> bool:
        return not self.period and 0 < len(self.terms) < _SHORT

    def _is_current(self, item: Item) -> bool:
        if not self._is_a_name or item.kind not in KNOWLEDGE or item.state is not State.CURRENT:
            return False
        above = (heading.title for heading in headings_above(item.file.document, item.line))
        text = " ".join([item.written, *above])
        return all(count_in(text, term) for term in self.terms)

    def _item(self, row: int) -> tuple[Item, int]:
        """The item that holds a row, and the row's line."""
        index, line = self.corpus.place(row)
        file = self.memory.file(self.paths[index])
        if not file or not file.items:
            raise CannotRunError(f"{self.paths[index]} changed during the search; try again")
        return file.statement_at(line), line

    def _fit(self, row: int) -> float:
        """1 for a line from the period, and less for one from the week after."""
        if not self.period:
            return 0
        day = self._item(row)[0].day
        if not day or day < self.period.first:
            return 0
        if day <= self.period.last:
            return 1
        if day - self.period.last <= _WRITTEN_UP_WITHIN:
            return 0.6
        return 0

    def _favour_period(self, rough: dict[int, float]) -> dict[int, float]:
        assert self.period
        if all(term.kind is WordKind.GENERIC for term in self.subject):  # "what did I do in May?"
            line = self.corpus.line
            dated = [row for row in self.corpus.rows if self.period.holds(read_date(line(row)))]
            entries = [row for row in dated if line(row).startswith("#")]
            rough = dict.fromkeys(entries or dated, 0.0) | rough
        best = max(rough.values(), default=0) or 1
        # Reading a row's item takes its whole file, so only files that may fit are read.
        may_fit = cache(self._may_fit)
        for row in rough:
            if may_fit(self.corpus.place(row)[0]):
                rough[row] += best * self._fit(row)
        return rough

    def _may_fit(self, index: int) -> bool:
        """Whether a file, or its name, has a year of the period."""
        assert self.period
        path, last = self.paths[index], self.period.last
        text = f"{path} {self.memory.text_of(path)}"
        years = map(int, re.findall(r"(?<!\d)\d{4}", text))
        return any(
            self.period.first.year <= year <= last.year + (last.month == 12) for year in years
        )

    def _best(self, scores: dict[int, float], number: int) -> list[int]:
        """The best rows. A line that stands in every entry mustn't crowd out the others."""
        seen: Counter[str] = Counter()
        rows: list[int] = []
        likeliest = heapq.nlargest(_MOST_ROWS + number, zip(scores.values(), scores, strict=True))
        for _, row in likeliest:
            seen[self.corpus.line(row)] += 1
            if seen[self.corpus.line(row)] <= _MOST_COPIES:
                rows.append(row)
            if len(rows) == number:
                break
        return rows

    def _scores(self, rows: set[int]) -> dict[int, float]:
        scores = {row: self.ranking.score(row, self._around(row)) for row in rows}
        best, of_file = max(scores.values(), default=0) or 1, self.ranking.text_scores()
        return {
            row: score / best
            + _FOR_ITS_FILE * of_file.get(self.corpus.place(row)[0], 0)
            + _FOR_THE_PERIOD * self._fit(row)
            for row, score in scores.items()
        }

    def _around(self, row: int) -> dict[int, float]:
        """The rows of its section that lend a row their words, each with its share."""
        line, index = self.corpus.line, self.corpus.place(row)[0]
        rows, path = self.corpus.rows_of(index), self.paths[index]
        above = self._filled(range(row - 1, max(rows.start - 1, row - _LONGEST_SECTION), -1))
        below = self._filled(range(row + 1, min(rows.stop, row + 5)))
        if line(row).startswith("#"):
            above = []
        heading = {other: _FROM_HEADING for other in above[-1:] if line(other).startswith("#")}
        # One lesson has nothing to do with the next, nor has one row of a table.
        is_list = self.memory.contents_of(path) is ItemKind.LESSON or "lessons" in path.lower()
        if is_list or line(row).startswith("|"):
            return heading
        below = [other for other in below if not line(other).startswith("#")]
        shares = [*zip(above, _FROM_ABOVE, strict=False), *zip(below, _FROM_BELOW, strict=False)]
        return dict(shares) | heading

    def _filled(self, rows: range) -> list[int]:
        """Those of `rows` that aren't blank, up to and including the first heading."""
        filled = []
        for row in rows:
            if line := self.corpus.line(row):
                filled.append(row)
                if line[0] == "#":
                    break
        return filled

    def _hits(self, scores: dict[int, float]) -> list[Hit]:
        found = {row: self._item(row) for row in scores}
        days = sorted({item.day for item, _ in found.values() if item.day})
        ranked = []
        for row, (item, line) in found.items():
            replaced = self.memory.cached(Replaced).why_untrue(item)
            weight = _weight(item, replaced)
            newer = 0.5
            if item.day:
                newer = 1 - bisect_right(days, item.day) / len(days)
            score = scores[row] * weight * (1 - (1 - _IF_OLDEST) * newer)
            order = (self._source(row, item), score, row)
            ranked.append((order, Hit(item, line, replaced, weight, [])))
        return _one_per_fact([hit for _, hit in sorted(ranked, reverse=True)])

    def _source(self, row: int, item: Item) -> _Source:
        if item.is_form:
            return _Source.FORM
        if self._is_current(item):
            return _Source.CURRENT
        _, is_field, value = item.in_one_line.partition(":**")
        if not is_field or not item.in_one_line.startswith("- **") or self.period:
            return _Source.USER
        said = Corpus([value])
        is_in_value = any(said.find(term) for term in self.ranking.shared(row, PART))
        is_own_label = statement(item.written).startswith("**")  # ours would have been taken off
        if is_in_value or is_own_label:
            return _Source.USER
        return _Source.LABEL


def _names_a_date(term: Term) -> bool:
    return term.kind is WordKind.TELLING or (term.kind is WordKind.NUMBER and len(term.word) > 4)


def _weight(item: Item, replaced: Item | None) -> float:
    weight = 1.0
    if item.file.kind is FileKind.OLD_HANDOFFS:
        weight = _IF_AN_OLD_HANDOFF
    elif item.file.kind in (*HISTORY, FileKind.LOG, FileKind.THREADS):
        weight = _IF_PAST
    if replaced:
        return weight * _IF_RETIRED
    is_a_title = item.form is BlockKind.HEADING and item.kind is ItemKind.OTHER
    if is_a_title and not item.day:
        return _IF_A_TITLE
    return weight


def _one_per_fact(ranked: list[Hit]) -> list[Hit]:
    """Joins the copies of each fact, at the rank of the first and shown where it stands best."""
    hits: list[Hit] = []
    seen: set[Item] = set()
    position_of: dict[tuple[str, bool], int] = {}
    for hit in ranked:
        if hit.item in seen:  # another of its lines
            continue
        seen.add(hit.item)
        keys = [(key, hit.replaced is None) for key in sorted(statement_keys(hit.item.in_one_line))]
        is_a_copy = all(key in position_of for key in keys)
        if is_a_copy and not _stand_apart(hit.item, hits[position_of[keys[0]]].item):
            position = position_of[keys[0]]
            hits[position] = _joined(hits[position], hit)
            continue
        for key in keys:
            position_of.setdefault(key, len(hits))
        hits.append(hit)
    return hits


def _joined(first: Hit, copy: Hit) -> Hit:
    says_the_same = statement_keys(first.item.in_one_line) == statement_keys(copy.item.in_one_line)
    if says_the_same and copy.weight > first.weight:
        return copy._replace(copies=[first, *first.copies])
    return first._replace(copies=[*first.copies, copy])


def _stand_apart(item: Item, other: Item) -> bool:
    """`Rate: 900` under two clients' headings is two facts."""
    titles = {" ".join(each.context) for each in (item, other)}
    subjects = {title for title in titles if title and not read_date(title)}
    return len(statement(item.in_one_line).split()) < _SHORT and len(subjects) == 2
