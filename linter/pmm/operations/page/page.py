"""`view`: what the page holds, and in which order."""

import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from pmm.edit.editable import Editor, open_editor
from pmm.formats.layout import FileKind
from pmm.lint.engine import check
from pmm.operations.call import Call, Result, result_of
from pmm.operations.page import decisions, health, lessons, notes, present, timeline
from pmm.operations.page.frame import framed
from pmm.operations.page.parts import spell
from pmm.operations.page.saving import own_place, save_page, shared_place
from pmm.project.project import Project
from pmm.secrets import mask

_FOOTER = (
    "This page is a snapshot. To correct something, tell Claude, or edit the file that is named "
    "under it; then ask for the page again."
)


def view(call: Call, output: Path | None = None) -> Result:
    """The data is the page's path. With an `output`, it is a copy for other people."""
    project = open_editor(call.root, "HEAD")  # so that the findings are those of `lint`
    place = shared_place(output) if output else own_place(project)
    save_page(place, _page(project, to_share=bool(output)), private=not output)
    said = [f"Wrote {place}"]
    if output:
        said.append("It has no diary entries. Look through the rest before you share it.")
    return result_of(project, *said, data=str(place))


def _page(project: Editor, to_share: bool) -> Iterator[str]:
    """Hides text by an unsaved edit, so `project` must not be saved afterwards."""
    personal = _personal_files(project) if to_share else set()
    findings = [finding for finding in check(project) if finding.path not in personal]
    budgets = health.budgets(project)
    _hide(project, personal)
    first = [
        present.handoff(project),
        present.due(project),
        present.threads(project),
        timeline.sessions(project),
        lessons.lessons(project),
        decisions.decisions(project),
    ]
    last = [lessons.retired(project), timeline.diary_entries(project)]
    rest = notes.Rest(project, first + last, present.handoff_path(project))
    sections = [*first, rest.workspaces(), rest.others(), *last, budgets, health.findings(findings)]
    name = project.config.answers.get("project_name") or os.path.basename(project.tree.root)
    subtitle = f"What Claude remembers\nas of {spell(date.today())}"
    return framed(mask(name), subtitle, sections, _FOOTER)


def _personal_files(project: Project) -> set[str]:
    """The diary, drafts, CLAUDE.local.md, and other files that git ignores and that aren't ours."""
    diary = {path for path, kind in project.kinds.items() if kind is FileKind.DIARY}
    others = (path for path in project.kinds if not path.lower().startswith("memory/"))
    diary.update(path for path in project.kinds if path.lower().endswith(".local.md"))
    diary.update(draft.path for draft in project.drafts())
    return diary | project.git.ignored(set(others) - set(project.core.values()))


def _hide(project: Editor, personal: set[str]) -> None:
    """Empties the personal files and masks the others, so that no section can show too much.

    Files are masked whole, since a secret can span lines, or be known only by its column.
    """
    for document in [file.document for file in (*project.files(), *project.drafts())]:
        shown = "" if document.path in personal else mask(document.text)
        if shown != document.text:
            project.write(document.path, shown)
