"""Lock, edit, check, save."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from pmm.errors import RefusedError
from pmm.formats.layout import ARCHIVE, TOPICS, Role
from pmm.lint.engine import errors
from pmm.project.project import Project, open_project
from pmm.system.store import locked, save
from pmm.system.tree import Tree

Result = TypeVar("Result")


def editing(
    root: str,
    change: Callable[[Project], Result],
    load: Callable[[str], Project] = open_project,
    guarded: bool = True,
) -> tuple[Project, Result]:
    """Makes a change and saves it, or nothing if it raises or would add a lint error.

    `change` is run again if a file changes meanwhile, so it must do nothing but edit the project.
    Only a merge is not `guarded`: both sides' text must be kept, whatever it breaks.
    """
    with locked(root):
        project = load(root)
        result = change(project)
        if guarded:
            _refuse_new_errors(project)
        save(project.tree, _safe_order(project))
    return project, result


def _safe_order(project: Project) -> list[str]:
    """Whatever receives text is saved before whatever gives it up. Handoff and log end it."""
    on_disk = Tree(project.tree.root)

    def turn(path: str) -> int:
        data = project.tree.changes[path]
        if data is None:
            return 5
        if path.endswith("/.gitignore"):
            return 0
        if path.startswith((ARCHIVE, TOPICS)):
            shrinks = on_disk.exists(path) and len(data) < len(on_disk.read_bytes(path))
            return 3 if shrinks else 1
        return {project.core.get(Role.HANDOFF): 3, project.core.get(Role.LOG): 4}.get(path, 2)

    return sorted(project.tree.changes, key=turn)


def _refuse_new_errors(edited: Project) -> None:
    """A command never adds a lint error, and old ones never stop it. This is the last guard."""
    touched = edited.tree.changes.keys()
    after = errors(edited, touched) if touched else []
    if not after:
        return
    before = errors(Project(Tree(edited.tree.root), edited.base), touched)
    grown = Counter(f.rule for f in after) - Counter(f.rule for f in before)
    known = {(finding.rule, finding.message) for finding in before}
    for finding in sorted(after, key=lambda f: (f.rule, f.message) in known):
        if finding.rule in grown:
            raise RefusedError(
                f"this would leave an error in {finding.path}: {finding.message} "
                f"[{finding.rule}]. Reword it; nothing was written"
            )
