"""A search's hits. One fact that stands in several places is one hit."""

from typing import NamedTuple

from pmm.markdown.dates import read_date
from pmm.recall.passages import Passage, statement_keys
from pmm.recall.replaced import Replaced

_SHORT = 4  # words


class Hit(NamedTuple):
    passage: Passage
    replaced: Replaced | None
    standing: float  # 1 for what is so now; less for what happened, and least for what is retired
    copies: list[Passage]  # other places that say the same


def one_per_fact(ranked: list[Hit]) -> list[Hit]:
    """Joins the copies of each fact, at the rank of the first and shown where it stands best."""
    hits: list[Hit] = []
    position_of: dict[tuple[str, bool], int] = {}
    for hit in ranked:
        keys = [(key, hit.replaced is None) for key in sorted(statement_keys(hit.passage.text))]
        is_a_copy = all(key in position_of for key in keys)
        if is_a_copy and not _stand_apart(hit.passage, hits[position_of[keys[0]]].passage):
            position = position_of[keys[0]]
            hits[position] = _joined(hits[position], hit)
            continue
        for key in keys:
            position_of.setdefault(key, len(hits))
        hits.append(hit)
    return hits


def _joined(first: Hit, copy: Hit) -> Hit:
    if (first.passage.path, first.passage.first) == (copy.passage.path, copy.passage.first):
        return first  # two lines of one item
    says_the_same = statement_keys(first.passage.text) == statement_keys(copy.passage.text)
    if says_the_same and copy.standing > first.standing:
        return copy._replace(copies=[first.passage, *first.copies])
    return first._replace(copies=[*first.copies, copy.passage])


def _stand_apart(passage: Passage, other: Passage) -> bool:
    """`Rate: 900` under two clients' headings is two facts."""
    titles = {each.heading for each in (passage, other) if not read_date(each.heading)}
    return len(passage.statement.split()) < _SHORT and len(titles - {""}) == 2
