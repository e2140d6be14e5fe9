"""`lint`."""

import os
import sys
from typing import NoReturn

import click

from pmm.analysis.baseline import changed_files
from pmm.cli.terminal import say
from pmm.errors import CannotRunError
from pmm.lint.engine import check
from pmm.lint.report import FORMATS, Report
from pmm.project.project import Project
from pmm.project.root import find_root
from pmm.rules.rule import ERROR
from pmm.system.tree import Tree
from pmm.wording import some_of


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(exists=True))
@click.option(
    "--format",
    "output",
    type=click.Choice(list(FORMATS)),
    help="Default: text, or github in GitHub Actions.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--base", metavar="REF", help="Look for entries lost since the merge base with REF.")
@click.option("--fix", is_flag=True, help="Make the repairs that are safe.")
@click.option("--diff", is_flag=True, help="Show those repairs, and change nothing.")
@click.option("--auto-memory", is_flag=True, help="Check Claude Code's own memory of this project.")
def lint(
    folder: str,
    output: str | None,
    strict: bool,
    base: str | None,
    fix: bool,
    diff: bool,
    auto_memory: bool,
) -> None:
    """Check the memory files."""
    start = folder if os.path.isdir(folder) else os.path.dirname(folder)
    project = Project(Tree(find_root(start or ".")))
    if base is not None:
        from pmm.lint.base import merge_base

        project.base = merge_base(project.git, base)
    if auto_memory and (fix or diff):
        raise click.UsageError("--auto-memory only checks; leave out --fix and --diff")
    if auto_memory:
        report = _auto_memory_report(project)
    elif not project.kinds and not project.config.present:
        root = project.tree.root
        raise CannotRunError(f"nothing to check: {root} has no CLAUDE.md or other memory file")
    elif diff:
        _show_repairs(project)
    else:
        report = _report(_repaired(project) if fix else project)
    say(FORMATS[output or _default_format()](report))
    sys.exit(any(strict or finding.severity == ERROR for finding in report.findings))


def _default_format() -> str:
    return "github" if os.environ.get("GITHUB_ACTIONS") == "true" else "text"


def _report(project: Project) -> Report:
    findings, git = check(project), project.git
    note = ""
    if not git.top:
        note = "No git repository here, so the history rules were skipped."
    elif project.config.present and project.derive(changed_files) is None:
        note = "No git commit to compare with, so the history rules were skipped."
    return Report(findings, len(project.kinds), note, f"{git.subfolder}/" if git.subfolder else "")


def _auto_memory_report(project: Project) -> Report:
    from pmm.claude.auto_memory import auto_memory_folder
    from pmm.lint.auto_memory import check_auto_memory, open_auto_memory

    memory = open_auto_memory(auto_memory_folder(project.tree, project.git))
    return Report(check_auto_memory(memory), len(memory.kinds), f"They are in {memory.tree.root}")


def _repaired(project: Project) -> Project:
    from pmm.edit.fix import fix
    from pmm.edit.transaction import editing

    edited, _ = editing(project.tree.root, fix, lambda root: Project(Tree(root), project.base))
    if edited.tree.changes:
        say(f"Repaired {some_of(list(edited.tree.changes), 20)}", err=True)
    return Project(Tree(project.tree.root), project.base)


def _show_repairs(project: Project) -> NoReturn:
    from pmm.edit.fix import fix
    from pmm.views.diff import unsaved_changes

    fix(project)
    say(unsaved_changes(project) or "There is nothing that --fix would change.")
    sys.exit(bool(project.tree.changes))
