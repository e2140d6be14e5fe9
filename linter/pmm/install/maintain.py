"""`upgrade` and `uninstall`."""

import contextlib
import re
from collections.abc import Iterator

from pmm import __version__
from pmm.errors import CannotRunError, RefusedError
from pmm.formats.layout import CONFIG
from pmm.install.instructions import remove_pointer
from pmm.install.outcome import Outcome
from pmm.install.owned import update_owned
from pmm.install.questions import Questions
from pmm.install.switches import add_switched_on
from pmm.install.template import render
from pmm.project.project import Project, open_project
from pmm.scaffold.manifest import MANIFEST
from pmm.system.lock import locked
from pmm.system.store import save


@contextlib.contextmanager
def _maintaining(root: str) -> Iterator[Project]:
    with locked(root):
        project = open_project(root)
        if not project.config.present:
            raise CannotRunError(
                f"there is no {CONFIG} in {root}; `pmm init .` sets the project up"
            )
        yield project
        # The manifest comes last: until it changes, the command can be run again.
        save(project.tree, sorted(project.tree.changes, key=MANIFEST.__eq__), project.git.top)


def upgrade(root: str) -> Outcome:
    with _maintaining(root) as project:
        bundled = project.document(".pmm/pmm/__init__.py")
        found = re.search(r'__version__ = "(.*)"', bundled.text) if bundled else None
        if found and _numbers(found[1]) > _numbers(__version__):
            raise RefusedError(
                f"this project has pmm {found[1]}, and you are running {__version__}; "
                "install a newer cookiecutter-pmm. Nothing was changed"
            )
        # Routes are memory, and the slug only names a scratch folder here.
        recorded = project.config.answers | {
            "routes": "",
            "project_slug": "project",
            "layout": project.layout.name,
        }
        generated = render(Questions(root, recorded).answers(), project.git.subfolder)
        added = {
            p: what for p, what in add_switched_on(project, generated).items() if what != "kept"
        }
        if ".gitignore" in added:
            added[".gitignore"] += ", but what git tracks already needs `git rm --cached`"
        return added | update_owned(project, generated)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def uninstall(root: str) -> Outcome:
    with _maintaining(root) as project:
        if not project.tree.exists(MANIFEST):
            raise RefusedError(f"there is no {MANIFEST}, so nothing here is known to be pmm's")
        return update_owned(project, {}) | remove_pointer(project)
