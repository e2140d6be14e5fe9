"""`search`: the best hits, as text and as JSON."""

from typing import NamedTuple

from pmm.commands import option
from pmm.memory.excerpts import excerpt, masked, standing_over
from pmm.memory.memory import open_memory
from pmm.memory.other_branches import with_other_branches
from pmm.memory.recall import search as finder
from pmm.memory.recall.search import Hit
from pmm.memory.replaced import label
from pmm.operations.call import Call, Result, result_of
from pmm.text.words import Term, starts_of
from pmm.wording import count, shorten, some_of

_EXCERPT = 300


class Row(NamedTuple):
    """One hit. The fields are the keys of `--format json`."""

    path: str
    line: int
    date: str | None
    text: str
    heading: str | None  # of its entry or section
    retired: str | None  # when, and what replaced it
    also: list[str]  # other places that say the same
    branch: str | None  # for a note that only another branch has


def search(call: Call, words: str, limit: int = 10) -> Result:
    memory = open_memory(call.root)
    branches: dict[str, str] = {}
    if memory.config.branch_notes:
        memory, branches = with_other_branches(memory)
    found = finder.search(memory, words, limit)
    rows = [_row(_own_first(hit, branches), found.terms, branches) for hit in found.hits]
    data = {"total": found.total, "results": [row._asdict() for row in rows]}
    return result_of(memory, _text(rows, found.total), data=data)


def _own_first(hit: Hit, branches: dict[str, str]) -> Hit:
    """What this branch has too is shown from here alone."""
    first, *copies = [h for h in (hit, *hit.copies) if h.item.path not in branches] or [hit]
    return first._replace(copies=copies)


def _row(hit: Hit, terms: list[Term], branches: dict[str, str]) -> Row:
    item = hit.item
    day = item.day
    if item.ending and item.file.home != item.home:  # the archive has the day that it came
        day = day or item.ending.day
    return Row(
        item.path,
        hit.line,
        str(day) if day else None,
        excerpt(item, starts_of(terms), _EXCERPT),
        shorten(" › ".join(standing_over(item)), 100) or None,
        shorten(label(masked(hit.replaced)), _EXCERPT) if hit.replaced else None,
        [f"{copy.item.path}:{copy.line}" for copy in hit.copies],
        branches.get(item.path),
    )


def _text(rows: list[Row], total: int) -> str:
    blocks = [_block(row) for row in rows]
    if total > sum(1 + len(row.also) for row in rows):
        matches = count(total, "line")
        blocks.append(f"Showing the best {len(rows)} of {matches}; {option('limit')} shows more.")
    return "\n".join(blocks) or "Nothing in memory matches."


def _block(row: Row) -> str:
    place = f"{row.path}:{row.line} ({row.date or 'undated'})"
    title = (row.heading or "").removeprefix(row.date or "").strip(" |—:")
    lines = [f"{place} {title}".rstrip(), row.text]
    if row.branch:
        lines.append(f"Only on the branch {row.branch}, and perhaps not reviewed")
    if row.retired:
        lines.append(f"No longer true: {row.retired}")
    if row.also:
        lines.append(f"Also in {some_of(row.also, 2)}")
    return "\n  ".join(lines)
