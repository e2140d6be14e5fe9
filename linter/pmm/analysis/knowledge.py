"""What memory holds to be true: its lessons, facts and decisions. And what it has retired."""

from collections.abc import Iterator
from datetime import date
from enum import Enum
from typing import NamedTuple

from pmm.analysis.history import archived_documents
from pmm.formats.archive import Kind
from pmm.formats.decisions import decision_day, decision_title, read_decisions, read_supersession
from pmm.formats.handoff import key_decisions
from pmm.formats.items import Item, read_statements
from pmm.formats.layout import OLDER_LESSONS, SESSIONS, WORKSPACE_INDEX, Role
from pmm.formats.lessons import read_lesson
from pmm.formats.retired import Retired, read_retired
from pmm.markdown.document import Document
from pmm.project.project import Project


class Sort(Enum):
    LESSON = "lesson"
    FACT = "fact"
    DECISION = "decision"


class Known(NamedTuple):
    """One lesson, fact or decision."""

    sort: Sort
    path: str
    item: Item  # its lines, word for word
    text: str  # what it says, without the bullet and the date
    day: date | None

    @property
    def line(self) -> int:
        return self.item.line


def sort_of(project: Project, path: str) -> Sort | None:
    """What the items of a file are, if they are knowledge at all."""
    role, name = project.files.get(path), path.rpartition("/")[2].lower()
    if role is Role.DECISIONS:
        return Sort.DECISION
    if role is Role.HANDOFF:
        has_decisions = project.layout.state_has_sections and project.is_ours(path)
        return Sort.DECISION if has_decisions else None
    if role is Role.LESSONS or path.lower() == OLDER_LESSONS:
        return Sort.LESSON
    if role is not Role.NOTE or not path.lower().startswith("memory/"):
        return None
    if name == WORKSPACE_INDEX.lower() or path.lower().startswith(f"{SESSIONS}/"):
        return None
    return Sort.LESSON if name == "lessons.md" else Sort.FACT


def knowledge_documents(project: Project) -> Iterator[Document]:
    for path in project.files:
        if sort_of(project, path) and (document := project.document(path)):
            yield document


def known_in(project: Project, document: Document) -> list[Known]:
    """The live items of one file. A superseded decision is not among them."""
    path, sort = document.path, sort_of(project, document.path)
    if sort is None:
        return []
    if project.files[path] is Role.DECISIONS:
        return [
            Known(sort, path, item, _decision_text(item), decision_day(item))
            for item in document.read_as(read_decisions)
            if not read_supersession(item)
        ]
    items = document.read_as(key_decisions if sort is Sort.DECISION else read_statements)
    return [Known(sort, path, item, *read_lesson(item.text)) for item in items]


def _decision_text(decision: Item) -> str:
    body = decision.text.partition("\n")[2].strip()
    return f"{decision_title(decision)}\n{body}".strip()


def retired_knowledge(project: Project) -> list[Retired]:
    """Oldest first."""
    documents = archived_documents(project, Kind.RETIRED)
    return [retired for document in documents for retired in document.read_as(read_retired)]
