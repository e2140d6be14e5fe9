"""`upgrade` and `uninstall`."""

import contextlib
import re
from collections.abc import Iterator

from pmm import CONFIG, __version__
from pmm.edit.editor import Editor, open_editor
from pmm.errors import CannotRunError, RefusedError
from pmm.install.inherited import keep_green
from pmm.install.instructions import add_switched_on, remove_pointer
from pmm.install.manifest import MANIFEST, Outcome
from pmm.install.owned import read_manifest, update_owned
from pmm.install.questions import Questions
from pmm.install.template import as_spelled_here, render
from pmm.memory.safekeeping import keep_safe
from pmm.system.lock import locked
from pmm.system.store import save


def upgrade(root: str) -> Outcome:
    with _maintaining(root) as project:
        version = read_manifest(project.tree).version
        if _numbers(version) > _numbers(__version__):
            raise RefusedError(
                f"this project has pmm {version}, and you are running {__version__}; "
                "install a newer cookiecutter-pmm. Nothing was changed"
            )
        generated = _as_if_new(project)
        switched_on = add_switched_on(project, generated)
        outcome = {path: what for path, what in switched_on.items() if what != "kept"}
        if ".gitignore" in outcome:
            outcome[".gitignore"] += ", but what git tracks already needs `git rm --cached`"
        outcome |= update_owned(project, generated)
        if _numbers(version) < _numbers(__version__):
            outcome |= keep_green(project)
        return outcome


def uninstall(root: str) -> Outcome:
    with _maintaining(root) as project:
        if not project.tree.exists(MANIFEST):
            raise RefusedError(f"there is no {MANIFEST}, so nothing here is known to be pmm's")
        return update_owned(project, {}) | remove_pointer(project)


@contextlib.contextmanager
def _maintaining(root: str) -> Iterator[Editor]:
    with locked(root):
        project = open_editor(root)
        if not project.config.present:
            raise CannotRunError(
                f"there is no {CONFIG} in {root}; `pmm init .` sets the project up"
            )
        yield project
        # The manifest comes last: until it changes, the command can be run again.
        paths = sorted(project.tree.changes, key=lambda path: path == MANIFEST)
        save(project.tree, paths, project.git.top)
        keep_safe(project)


def _as_if_new(project: Editor) -> dict[str, str]:
    """The files that this release generates from the project's recorded answers."""
    # Routes are memory, and the slug only names a scratch folder here.
    fixed = {"routes": "", "project_slug": "project", "layout": project.layout.name}
    answers = Questions(project.tree.root, project.config.answers | fixed).answers()
    return as_spelled_here(project.tree, render(answers, project.git.subfolder))


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
