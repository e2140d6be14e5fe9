"""`search`: the best-matching lines in all of memory."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pmm.formats.layout import DRAFTS, HISTORY
from pmm.markdown.dates import read_date
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.secrets import mask
from pmm.views.matching import contains, fold, terms
from pmm.wording import count

_EXCERPT = 300


class Hit(NamedTuple):
    path: str
    line: int
    date: str | None
    text: str


class _Match(NamedTuple):
    """Among equal words, the whole phrase comes first, then live files, then later ones."""

    has_phrase: bool
    is_live: bool
    path: str
    line: int


def search(project: Project, query: str, limit: int) -> tuple[list[Hit], int]:
    """The best hits, and how many lines match in all. Rare words count for more."""
    tally: Counter[tuple[str, ...]] = Counter()
    best: dict[tuple[str, ...], list[_Match]] = defaultdict(list)
    for found, match in _matches(project, query):
        tally[found] += 1
        keep = heapq.heappush if tally[found] <= limit else heapq.heappushpop
        keep(best[found], match)
    total = tally.total()

    def weight(term: str) -> float:
        return math.log(1 + total / sum(lines for found, lines in tally.items() if term in found))

    ranked = ((sum(map(weight, found)), m, found[0]) for found in best for m in best[found])
    return [_hit(project, match, term) for _, match, term in heapq.nlargest(limit, ranked)], total


def _matches(project: Project, query: str) -> Iterator[tuple[tuple[str, ...], _Match]]:
    """Each line that holds any of the words, with those words."""
    wanted, phrase = terms(query), fold(query).strip()
    drafts = [path for path in project.tree.walk(DRAFTS) if path.lower().endswith(".md")]
    for document in filter(None, map(project.document, [*project.files, *drafts])):
        folded = fold(document.text)
        present = [term for term in wanted if term in folded]
        is_live = project.files.get(document.path) not in HISTORY
        for number, line in enumerate(folded.split("\n") if present else (), 1):
            if found := [term for term in present if term in line and contains(line, term)]:
                yield tuple(found), _Match(phrase in line, is_live, document.path, number)


def _masked(document: Document) -> Document:
    return Document(document.path, mask(document.text))


def _hit(project: Project, match: _Match, term: str) -> Hit:
    document, number = project.document(match.path), match.line
    assert document
    text = document.read_as(_masked).line(number).strip()
    start = max(0, fold(text).find(term) - _EXCERPT // 3) if len(text) > _EXCERPT else 0
    excerpt = (
        "…" * bool(start) + text[start : start + _EXCERPT] + "…" * (len(text) > start + _EXCERPT)
    )
    return Hit(document.path, number, _date_of(document, number), excerpt)


def _date_of(document: Document, number: int) -> str | None:
    """A row's own date, else that of the entry or wrap-up around the line, else the file's."""
    line = document.line(number)
    above = (text for text in reversed(document.lines[:number]) if re.match("#|<!-- Wrap-up", text))
    cells = reversed(line.split("|")) if line.startswith("|") else ()
    places = [*(cell for cell in cells if len(cell) < 22), next(above, ""), document.path, line]
    return next((str(day) for day in map(read_date, places) if day), None)


def search_text(hits: list[Hit], total: int) -> str:
    lines = [f"{hit.path}:{hit.line} ({hit.date or 'undated'})\n  {hit.text}" for hit in hits]
    if total > len(hits):
        lines.append(f"Showing the best {len(hits)} of {count(total, 'line')}; --limit shows more.")
    return "\n".join(lines) or "Nothing in memory matches."
