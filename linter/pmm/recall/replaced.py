"""Tells text that is no longer true: retired, superseded, or a past entry that repeats either."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from pmm.formats.archive import Kind as ArchiveKind
from pmm.formats.archive import archive_kind
from pmm.formats.decisions import decision_title, read_decisions, read_supersession
from pmm.formats.layout import HISTORY, Role
from pmm.formats.retired import read_retired
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.recall.passages import Passage, statement
from pmm.recall.ranking import Corpus, Ranking
from pmm.recall.words import SAME, Term, terms, total_weight
from pmm.wording import shorten

PAST = (*HISTORY, Role.LOG, Role.THREADS)  # files that tell what happened, not what is so
_SAME_FACT = 0.6  # the share of its weight that a repetition has in common with a fact


class Replaced(NamedTuple):
    text: str
    day: date | None
    successor: str
    path: str
    lines: range

    def label(self) -> str:
        """It quotes the old text, since a past entry may say other things that still hold."""
        when = f" {self.day}" if self.day else ""
        successor = f", replaced by: {self.successor}" if self.successor else ""
        return f'"{shorten(self.text, 80)}" was retired{when}{successor}'

    def holds(self, passage: Passage) -> bool:
        return passage.path == self.path and passage.line in self.lines


def _replaced_in(document: Document) -> list[Replaced]:
    path = document.path
    if archive_kind(path) is ArchiveKind.RETIRED:
        return [
            Replaced(statement(r.text), r.day, r.successor, path, range(r.line, r.end + 1))
            for r in document.read_as(read_retired)
        ]
    if "superseded" not in document.text.lower():
        return []
    return [
        Replaced(decision_title(decision), found.day, found.successor, path, decision.lines)
        for decision in document.read_as(read_decisions)
        if (found := read_supersession(decision))
    ]


def _all_replaced(project: Project) -> list[Replaced]:
    paths = (path for path in project.files if _may_hold_replaced(project, path))
    documents = filter(None, map(project.document, paths))
    return [replaced for document in documents for replaced in document.read_as(_replaced_in)]


def _may_hold_replaced(project: Project, path: str) -> bool:
    role = project.files.get(path)
    if role is Role.ARCHIVE:
        return archive_kind(path) is ArchiveKind.RETIRED
    return role is Role.DECISIONS or (role is Role.NOTE and "decision" in path.lower())


def _replaced_corpus(project: Project) -> Corpus:
    return Corpus(" ".join(replaced.text.split()) for replaced in project.derive(_all_replaced))


def replaced_about(project: Project, names: Sequence[Term]) -> list[Replaced]:
    """The retired facts and superseded decisions that hold one of the words, the latest first."""
    replaced = project.derive(_all_replaced)
    ranking = Ranking(project.derive(_replaced_corpus), names)
    found = [replaced[row] for row in ranking.rough_scores() if ranking.shared(row, SAME)]
    return sorted(found, key=lambda each: each.day or date.min, reverse=True)


def replacement_of(project: Project, passage: Passage) -> Replaced | None:
    """The retired fact or superseded decision that a passage is, or only repeats."""
    replaced = project.derive(_all_replaced)
    for candidate in replaced:
        if candidate.holds(passage):
            return candidate
    if not replaced or project.files.get(passage.path) not in (*PAST, Role.HANDOFF):
        return None
    said = terms(passage.statement[:1000])
    scores = Ranking(project.derive(_replaced_corpus), said).rough_scores()
    for row in sorted(scores, key=lambda row: (scores[row], row), reverse=True)[:5]:
        candidate = replaced[row]
        if not _was_written_since(passage, candidate) and _repeats(said, candidate):
            return candidate
    return None


def _was_written_since(passage: Passage, replaced: Replaced) -> bool:
    if archive_kind(passage.path) is ArchiveKind.HANDOFFS:
        return False  # it bears the day on which it was archived, not that on which it was written
    return bool(passage.day and replaced.day and passage.day > replaced.day)


def _repeats(said: list[Term], replaced: Replaced) -> bool:
    """Whether some words are much those of the old text, and nearer to it than to the new one."""
    old, new = terms(replaced.text), terms(statement(replaced.successor))
    stems, old_stems, new_stems = ({term.stem for term in text} for text in (said, old, new))
    shared = [term for term in old if term.stem in stems]
    if len(shared) < min(2, len(old)):
        return False
    if total_weight(shared) < _SAME_FACT * min(total_weight(old), total_weight(said)):
        return False
    only_old, only_new = old_stems - new_stems, new_stems - old_stems
    if not only_new:
        return not new or stems != new_stems
    old_share = len(only_old & stems) / max(1, len(only_old))
    new_share = len(only_new & stems) / len(only_new)
    return new_share < 0.5 and (old_share > 0 or stems >= old_stems)
