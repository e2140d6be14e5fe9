"""`search`: the best-matching lines in all of memory."""

import heapq
import math
import re
from collections import Counter
from typing import NamedTuple

from pmm.documents.dates import read_date
from pmm.documents.document import Document
from pmm.memory.layout import DRAFTS, HISTORY
from pmm.memory.project import Project
from pmm.secrets import mask
from pmm.views.matching import contains, fold, terms
from pmm.wording import count

_EXCERPT = 300


class Hit(NamedTuple):
    path: str
    line: int
    date: str | None
    text: str


def search(project: Project, query: str, limit: int) -> tuple[list[Hit], int]:
    """The best hits, and how many lines match in all."""
    wanted, phrase = terms(query), fold(query).strip()
    drafts = [path for path in project.tree.walk(DRAFTS) if path.lower().endswith(".md")]
    matches: list[tuple[Document, int, str, list[str]]] = []
    for document in filter(None, map(project.document, [*project.files, *drafts])):
        folded = fold(document.text)
        if present := [term for term in wanted if term in folded]:
            for number, line in enumerate(folded.split("\n"), 1):
                if found := [term for term in present if term in line and contains(line, term)]:
                    matches.append((document, number, line, found))
    lines_with = Counter(term for *_, found in matches for term in found)
    weights = {term: math.log(1 + len(matches) / lines) for term, lines in lines_with.items()}

    def rank(match: tuple[Document, int, str, list[str]]) -> tuple[float, bool, bool, str]:
        document, _, line, found = match
        live = project.files.get(document.path) not in HISTORY
        return sum(weights[term] for term in found), phrase in line, live, document.path

    best = heapq.nlargest(limit, matches, key=rank)
    return [_hit(document, number, found[0]) for document, number, _, found in best], len(matches)


def _masked(document: Document) -> Document:
    return Document(document.path, mask(document.text))


def _hit(document: Document, number: int, term: str) -> Hit:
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
