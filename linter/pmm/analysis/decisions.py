"""Every decision that was ever recorded, those since superseded included."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pmm.analysis.history import archived_documents
from pmm.analysis.knowledge import known_in
from pmm.formats.archive import Kind
from pmm.formats.decisions import (
    Supersession,
    decision_day,
    decision_title,
    read_decisions,
    read_supersession,
)
from pmm.formats.layout import Role
from pmm.formats.lessons import read_lesson
from pmm.formats.retired import read_retired
from pmm.project.project import Project


class Decision(NamedTuple):
    day: date | None
    title: str
    detail: str  # the lines below the title
    path: str
    line: int
    supersession: Supersession | None = None


def all_decisions(project: Project) -> list[Decision]:
    """Oldest first."""
    decisions = [
        Decision(
            decision_day(item),
            decision_title(item),
            item.text.partition("\n")[2].strip(),
            document.path,
            item.line,
            read_supersession(item),
        )
        for document in project.documents(Role.DECISIONS)
        for item in document.read_as(read_decisions)
    ]
    if project.layout.state_has_sections:
        decisions += _from_state(project)
    return sorted(decisions, key=lambda decision: decision.day or date.min)


def _from_state(project: Project) -> Iterator[Decision]:
    """The state holds only the decisions that stand. The others have been retired from it."""
    state = project.core_document(Role.HANDOFF)
    if not state:
        return
    for archive in archived_documents(project, Kind.RETIRED):
        for retired in archive.read_as(read_retired):
            if retired.source != state.path:
                continue
            text, day = read_lesson(retired.text)
            title, _, detail = text.partition("\n")
            supersession = Supersession(retired.day, retired.successor)
            yield Decision(day, title, detail, archive.path, retired.line, supersession)
    for known in known_in(project, state):
        title, _, detail = known.text.partition("\n")
        yield Decision(known.day, title, detail, known.path, known.line)
