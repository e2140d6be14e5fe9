"""The lines of all memory that best answer a question."""

import heapq
from bisect import bisect_right
from collections import Counter
from datetime import date, timedelta
from enum import IntEnum
from typing import NamedTuple

from pmm.formats.archive import Kind as ArchiveKind
from pmm.formats.archive import age_order, archive_kind
from pmm.formats.layout import DRAFTS, Role
from pmm.formats.periods import Period, find_period
from pmm.markdown.dates import read_date
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.recall.hits import Hit, one_per_fact
from pmm.recall.passages import Passage, day_of, is_boilerplate, passage_at
from pmm.recall.ranking import Corpus, Ranking
from pmm.recall.replaced import PAST, Replaced, replacement_of
from pmm.recall.words import PART, Kind, Term, literal_terms, terms

# What the lines around it lend to a line, nearest first, and what its heading lends.
_FROM_ABOVE, _FROM_BELOW, _FROM_HEADING = (0.5, 0.2), (0.35, 0.2), 0.35
_LONGEST_SECTION = 40
# The best line scores 1. These are added to a score, or multiply it.
_FOR_ITS_FILE, _FOR_THE_PERIOD = 0.3, 1.0
_IF_RETIRED, _IF_PAST, _IF_OLDEST, _IF_A_TITLE = 0.4, 0.85, 0.92, 0.6
_IF_AN_OLD_HANDOFF = 0.55  # it only ever held until the next one
_WRITTEN_UP_WITHIN = timedelta(7)
_SCORED, _READ = 120, 10  # how many lines get a closer look, and how many are then read in place
_POINTS_ON = ("Replaced by", "Superseded")
_MOST_COPIES = 8
_MOST_TERMS = 60


class _Source(IntEnum):
    """Whose words were found. This comes before any score."""

    FORM = 0
    LABEL = 1  # of a field that the user has filled
    USER = 2


class Results(NamedTuple):
    hits: list[Hit]
    total: int  # of lines that hold any of the words
    terms: list[Term]


def _documents(project: Project) -> list[Document]:
    """The past first and oldest first, so that a later row wins a tie."""

    def precedence(path: str) -> tuple[int, str]:
        role = project.files.get(path)
        if role is Role.ARCHIVE:
            return 0, age_order(path)[0]
        if role is Role.DIARY:
            return 0, path.rpartition("/")[2]
        return (1, "") if role in (*PAST, Role.INSTRUCTIONS) else (2, "")

    drafts = (path for path in project.tree.walk(DRAFTS) if path.lower().endswith(".md"))
    paths = sorted(dict.fromkeys([*project.files, *drafts]), key=precedence)
    return list(filter(None, map(project.document, paths)))


def _corpus(project: Project) -> Corpus:
    return Corpus(document.text for document in project.derive(_documents))


def search(project: Project, query: str, limit: int, today: date | None = None) -> Results:
    return _Search(project, query, today or date.today()).results(limit)


class _Search:
    def __init__(self, project: Project, query: str, today: date) -> None:
        self.project = project
        self.documents, self.corpus = project.derive(_documents), project.derive(_corpus)
        self.period: Period | None = None
        self.subject = self.terms = terms(query)[:_MOST_TERMS] or literal_terms(query)[:_MOST_TERMS]
        if found := find_period(query, today):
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
        scores = self._scores({*rows, *(beside & rough.keys())})
        hits = self._hits({row: scores[row] for row in self._best(scores, _READ + 3 * limit)})
        return Results(hits[:limit], max(len(rough), len(hits)), self.terms)

    def _place(self, row: int) -> tuple[Document, int]:
        index, number = self.corpus.place(row)
        return self.documents[index], number

    def _fit(self, row: int) -> float:
        """1 for a line from the period, and less for one from the week after."""
        day = day_of(*self._place(row)) if self.period else None
        if not self.period or not day or day < self.period.first:
            return 0
        if day <= self.period.last:
            return 1
        return 0.6 if day - self.period.last <= _WRITTEN_UP_WITHIN else 0

    def _favour_period(self, rough: dict[int, float]) -> dict[int, float]:
        assert self.period
        if all(term.kind is Kind.GENERIC for term in self.subject):  # "what did I do in May?"
            lines = self.corpus.lines
            dated = [row for row, line in enumerate(lines) if self.period.holds(read_date(line))]
            entries = [row for row in dated if lines[row].startswith("#")]
            rough = dict.fromkeys(entries or dated, 0.0) | rough
        best = max(rough.values(), default=0) or 1
        return {row: score + best * self._fit(row) for row, score in rough.items()}

    def _best(self, scores: dict[int, float], number: int) -> list[int]:
        """The best rows. A line that stands in every entry mustn't crowd out the others."""
        seen: Counter[str] = Counter()
        queue, rows = [(-score, -row) for row, score in scores.items()], list[int]()
        heapq.heapify(queue)
        while queue and len(rows) < number:
            row = -heapq.heappop(queue)[1]
            seen[self.corpus.lines[row]] += 1
            if seen[self.corpus.lines[row]] <= _MOST_COPIES:
                rows.append(row)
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
        lines, index = self.corpus.lines, self.corpus.place(row)[0]
        rows, path = self.corpus.rows_of(index), self.documents[index].path
        above = self._filled(range(row - 1, max(rows.start - 1, row - _LONGEST_SECTION), -1))
        below = self._filled(range(row + 1, min(rows.stop, row + 5)))
        if lines[row].startswith("#"):
            above = []
        heading = {other: _FROM_HEADING for other in above[-1:] if lines[other].startswith("#")}
        # One lesson has nothing to do with the next, nor has one row of a table.
        is_list = self.project.files.get(path) is Role.LESSONS or "lessons" in path.lower()
        if is_list or lines[row].startswith("|"):
            return heading
        below = [other for other in below if not lines[other].startswith("#")]
        shares = [*zip(above, _FROM_ABOVE, strict=False), *zip(below, _FROM_BELOW, strict=False)]
        return dict(shares) | heading

    def _filled(self, rows: range) -> list[int]:
        """Those of `rows` that aren't blank, up to and including the first heading."""
        filled = []
        for row in rows:
            if line := self.corpus.lines[row]:
                filled.append(row)
                if line[0] == "#":
                    break
        return filled

    def _hits(self, scores: dict[int, float]) -> list[Hit]:
        passages = {row: passage_at(*self._place(row)) for row in scores}
        days = sorted({passage.day for passage in passages.values() if passage.day})
        ranked = []
        for row, passage in passages.items():
            replaced = replacement_of(self.project, passage)
            if replaced and replaced.holds(passage) and passage.text.startswith(_POINTS_ON):
                passage = self._old_text(row, replaced)
            standing = self._standing(passage, replaced)
            newer = 1 - bisect_right(days, passage.day) / len(days) if passage.day else 0.5
            score = scores[row] * standing * (1 - (1 - _IF_OLDEST) * newer)
            order = (self._source(row, passage), score, row)
            ranked.append((order, Hit(passage, replaced, standing, [])))
        return one_per_fact([hit for _, hit in sorted(ranked, reverse=True)])

    def _standing(self, passage: Passage, replaced: Replaced | None) -> float:
        standing = _IF_PAST if self.project.files.get(passage.path) in PAST else 1
        if archive_kind(passage.path) is ArchiveKind.HANDOFFS:
            standing = _IF_AN_OLD_HANDOFF
        if replaced:
            return standing * _IF_RETIRED
        return _IF_A_TITLE if passage.text.startswith("#") and not passage.day else standing

    def _old_text(self, row: int, replaced: Replaced) -> Passage:
        """Shown in place of the line that names its successor, which the label would belie."""
        document = self._place(row)[0]
        own = (number for number in replaced.lines if not is_boilerplate(document, number))
        return passage_at(document, next(own, replaced.lines[0]))

    def _source(self, row: int, passage: Passage) -> _Source:
        if is_boilerplate(*self._place(row)):
            return _Source.FORM
        _, is_field, value = passage.text.partition(":**")
        if not is_field or not passage.text.startswith("- **") or self.period:
            return _Source.USER
        said = Corpus([value])
        is_in_value = any(said.find(term) for term in self.ranking.shared(row, PART))
        is_own_label = passage.statement.startswith("**")  # ours would have been taken off
        return _Source.USER if is_in_value or is_own_label else _Source.LABEL


def _names_a_date(term: Term) -> bool:
    return term.kind is Kind.TELLING or (term.kind is Kind.NUMBER and len(term.word) > 4)
