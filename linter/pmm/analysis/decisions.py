"""Every decision that was ever recorded, those since superseded included."""

from collections import defaultdict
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
from pmm.formats.items import gist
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

    @property
    def warning(self) -> str:
        """What to say beside an old text that gives this decision as if it still stood."""
        if not self.supersession:
            return ""
        day, successor = self.supersession
        line = f'No longer stands: "{self.title}" was superseded'
        if day:
            line += f" on {day}"
        return f"{line} by: {successor}" if successor else line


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


def superseded_by_day(project: Project) -> dict[date | None, list[Decision]]:
    """The decisions that no longer stand, by the day on which they were made."""
    found = defaultdict(list)
    for decision in project.derive(all_decisions):
        if decision.supersession:
            found[decision.day].append(decision)
    return dict(found)


def superseded_in(project: Project, text: str, day: date | None) -> list[Decision]:
    """Those of that day that `text` gives word for word."""
    candidates = project.derive(superseded_by_day).get(day, [])
    return [d for d in candidates if f" {gist(d.title)} " in f" {gist(text)} "]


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
            title, detail = _title_and_detail(text)
            supersession = Supersession(retired.day, retired.successor)
            yield Decision(day, title, detail, archive.path, retired.line, supersession)
    for known in known_in(project, state):
        yield Decision(known.day, *_title_and_detail(known.text), known.path, known.line)


def _title_and_detail(text: str) -> tuple[str, str]:
    first, _, rest = text.partition("\n")
    title, _, why = first.partition(" (Why: ")
    return title, f"Why: {why.removesuffix(')')}\n{rest}".strip() if why else rest
