"""`init`: adds what a folder lacks, and replaces nothing. A new folder lacks everything."""

import posixpath
import subprocess
from typing import NamedTuple

from pmm import CONFIG, SETTINGS
from pmm.edit.editable import Editor
from pmm.errors import RefusedError
from pmm.formats.layout import LAYOUTS
from pmm.install.clashes import refuse_clashes
from pmm.install.first_run import prepare
from pmm.install.inherited import current_errors, record_as_warnings
from pmm.install.instructions import add_instructions
from pmm.install.outcome import Outcome
from pmm.install.owned import update_owned
from pmm.install.spelling import as_spelled_here
from pmm.install.switches import add_switched_on
from pmm.install.template import render
from pmm.lint.engine import Finding
from pmm.project.project import Project
from pmm.project.safekeeping import keep_safe
from pmm.scaffold.generation import Answers, check_answers
from pmm.scaffold.manifest import MANIFEST, is_owned
from pmm.system.lock import locked
from pmm.system.store import save
from pmm.system.tree import Tree

_ADDED_ELSEWHERE = ("CLAUDE.md", "AGENTS.md", ".gitignore", CONFIG, SETTINGS, MANIFEST)
_NOT_CONTENT = {".git", ".DS_Store", "desktop.ini", "Thumbs.db"}


class Adoption(NamedTuple):
    """What `init` did to a folder, or would do."""

    project: Editor
    outcome: Outcome
    was_empty: bool
    had: list[str]  # the memory files that were there before
    inherited: list[Finding]  # their errors, which are now warnings
    remarks: list[str]  # on the steps that follow the saving


def adopt(root: str, answers: Answers, dry_run: bool, start_git: bool = False) -> Adoption:
    check_answers(answers)
    with locked(root):
        tree = Tree(root)
        adoption = _plan(tree, answers)
        if dry_run:
            return adoption
        # pmm.toml comes last: until it is there, running `init` again finishes the job.
        save(tree, sorted(tree.changes, key=lambda path: path == CONFIG), adoption.project.git.top)
        if start_git:
            adoption.remarks.append(_start_git(root))
        keep_safe(Project(Tree(root)))
    if trouble := prepare(root):
        adoption.remarks.append(trouble)
    return adoption


def _start_git(root: str) -> str:
    started = subprocess.run(["git", "init", "--quiet"], cwd=root, capture_output=True, check=False)
    if started.returncode:
        reason = started.stderr.decode(errors="replace").strip().partition("\n")[0]
        return f"The memory works without git, which couldn't start a repository: {reason}"
    return 'Started a git repository. To keep a version, tell Claude "commit this".'


def _plan(tree: Tree, answers: Answers) -> Adoption:
    """Makes every change in memory."""
    if tree.exists(CONFIG):
        raise RefusedError(f"{tree.root} has its memory already")
    found = Project(tree, base=None)
    refuse_clashes(found, LAYOUTS[answers["layout"]])
    was_empty, had = tree.listing("").keys() <= _NOT_CONTENT, list(found.named_files)

    generated = as_spelled_here(tree, render(answers, found.git.subfolder))
    tree.change(CONFIG, generated[CONFIG].encode())
    if tree.links_outside("CLAUDE.md") and not tree.spelling(".claude/CLAUDE.md"):
        tree.change(".claude/CLAUDE.md", b"")  # the file at the root is not ours to extend
    project = Editor(tree, base=None)
    outcome = {CONFIG: "created"} | add_instructions(project, generated["CLAUDE.md"])
    outcome |= add_switched_on(project, generated)
    outcome |= _add_memory(project, generated)
    outcome = update_owned(project, generated) | outcome
    inherited = record_as_warnings(project, current_errors(project))
    return Adoption(project, outcome, was_empty, had, inherited, [])


def _add_memory(project: Editor, generated: dict[str, str]) -> Outcome:
    outcome = Outcome()
    for path, text in generated.items():
        if is_owned(path) or path in _ADDED_ELSEWHERE:
            continue
        if path.endswith(".gitkeep") and project.tree.spelling(posixpath.dirname(path)):
            continue
        if theirs := _their_own(project.tree, path):
            outcome[theirs] = "kept"
        else:
            project.write(path, text)
            outcome[path] = "created"
    return outcome


def _their_own(tree: Tree, path: str) -> str | None:
    """The file that the folder has in place of the one at `path`."""
    if path == "README.md":
        return next((name for name in tree.listing("") if name.lower().startswith("readme")), None)
    return tree.spelling(path)
