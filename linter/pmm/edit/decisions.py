"""Adds to a decisions.md, and marks a decision there as superseded."""

from datetime import date

from pmm.edit.editable import append, editable, free_text
from pmm.formats.decisions import (
    format_decision,
    format_supersession,
    read_decisions,
    read_supersession,
)
from pmm.formats.items import Item
from pmm.formats.layout import DECISIONS
from pmm.markdown.document import Splice
from pmm.markdown.tables import format_row, split_row
from pmm.project.project import Project
from pmm.scaffold.workspace import workspace_starter


def file_decision(project: Project, path: str, text: str, why: str, day: date) -> str:
    """Returns the file's path, as it is spelled on disk."""
    document = editable(project, project.tree.respelled(path), workspace_starter(DECISIONS))
    block = free_text(project, document.path).block(format_decision(day, text, why))
    standing = (item for item in document.read_as(read_decisions) if not read_supersession(item))
    if not any(item.text == block for item in standing):
        append(project, document, block)
    return document.path


def supersede(project: Project, path: str, decision: Item, successor: str) -> None:
    """The decision stays where it is, in whichever form it has."""
    document = editable(project, path)
    mark = format_supersession(date.today(), free_text(project, path).inline(successor))
    if decision.is_row:
        *cells, last = split_row(decision.text)
        project.splice(
            document, Splice(decision.line, 1, [format_row([*cells, f"{last} · {mark}"])])
        )
    elif any(heading.line == decision.line for heading in document.headings):
        project.splice(document, document.paragraph_after(decision.end, mark))
    else:
        project.splice(document, Splice(decision.end + 1, 0, [f"  {mark}"]))
