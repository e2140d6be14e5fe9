"""What the page holds, and in which order."""

import os
from collections.abc import Iterator
from datetime import date

from pmm.analysis.history import session_number
from pmm.formats.layout import Role
from pmm.lint.engine import check
from pmm.project.project import Project
from pmm.secrets import mask
from pmm.views.page import decisions, health, lessons, notes, present, timeline
from pmm.views.page.frame import framed
from pmm.views.page.parts import spell

_FOOTER = (
    "This page is a snapshot. To correct something, tell Claude, or edit the file that is named "
    "under it; then ask for the page again."
)


def memory_page(project: Project, with_diary: bool) -> Iterator[str]:
    """Masks the project's text as an unsaved edit, so `project` must not be saved afterwards."""
    findings = [
        finding
        for finding in check(project)
        if with_diary or project.files.get(finding.path) is not Role.DIARY
    ]
    closing = [health.budgets(project), health.findings(findings)]
    _mask_secrets(project)
    sections = [
        present.handoff(project),
        present.due(project),
        present.threads(project),
        timeline.sessions(project),
        lessons.lessons(project),
        decisions.decisions(project),
        notes.workspace_files(project),
        notes.other_notes(project),
        lessons.retired(project),
    ]
    if with_diary:
        sections.append(timeline.diary_entries(project))
    name = project.config.answers.get("project_name") or os.path.basename(project.tree.root)
    subtitle = (
        f"What Claude remembers on {spell(date.today())}, at session {session_number(project):,}"
    )
    return framed(mask(name), subtitle, [*sections, *closing], _FOOTER)


def _mask_secrets(project: Project) -> None:
    """Masks whole files, since a secret can span lines, or be known only by its column."""
    documents = [document for path in project.files if (document := project.document(path))]
    for document in documents:
        if (masked := mask(document.text)) != document.text:
            project.write(document.path, masked)
