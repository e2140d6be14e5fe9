"""Lock, edit, check, save."""

import contextlib
from collections import Counter
from collections.abc import Iterator

from pmm.errors import RefusedError
from pmm.formats.layout import ARCHIVE, TOPICS, Role
from pmm.lint.engine import Finding, errors
from pmm.project.project import Project, open_project
from pmm.system.store import locked, save
from pmm.system.tree import Tree


@contextlib.contextmanager
def editing(root: str, base: str | None = None, any_layout: bool = False) -> Iterator[Project]:
    """Saves the block's edits, or nothing if it raises."""
    with locked(root):
        project = Project(Tree(root), base) if any_layout else open_project(root, base)
        yield project
        save(project.tree, _safe_order(project))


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


def refuse_new_errors(edited: Project) -> None:
    """A command never adds a lint error, and old ones never stop it. This is the last guard."""
    touched = edited.tree.changes.keys()
    after = _errors_in(edited, set(touched)) if touched else []
    if not after:
        return
    before = _errors_in(Project(Tree(edited.tree.root), base=None), set(touched))
    grown = Counter(f.rule for f in after) - Counter(f.rule for f in before)
    known = {(finding.rule, finding.message) for finding in before}
    for finding in sorted(after, key=lambda f: (f.rule, f.message) in known):
        if finding.rule in grown:
            raise RefusedError(
                f"this would leave an error in {finding.path}: {finding.message} "
                f"[{finding.rule}]. Reword it; nothing was written"
            )


def _errors_in(project: Project, paths: set[str]) -> list[Finding]:
    project.focus = paths
    return errors(project)
