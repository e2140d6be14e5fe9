"""Opens the project that a command is run in, and says what the command would otherwise hide."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import click

from pmm.cli.terminal import here, say
from pmm.project.project import Project, open_project

Result = TypeVar("Result")


def current_project(others: bool = True) -> Project:
    """For reading. When the command ends, each file that it couldn't read is named."""
    return _with_remarks(open_project(here(), others=others))


def edit_project(
    change: Callable[[Project], Result], others: bool = True
) -> tuple[Project, Result]:
    from pmm.edit.transaction import editing

    project, result = editing(here(), change, partial(open_project, others=others))
    return _with_remarks(project), result


def _with_remarks(project: Project) -> Project:
    click.get_current_context().call_on_close(partial(_say_remarks, project))
    return project


def _say_remarks(project: Project) -> None:
    for remark in dict.fromkeys(project.remarks):
        say(remark)
    for line in project.left_out():
        say(line, err=True)
