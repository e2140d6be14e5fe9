"""`wake`."""

import click

from pmm.cli.terminal import here, say
from pmm.project.project import open_project


@click.command()
@click.argument("task", nargs=-1)
def wake(task: tuple[str, ...]) -> None:
    """Brief a new session, with what matches TASK first."""
    from pmm.system.notes import current_session_id
    from pmm.views import wake

    say(wake.wake(open_project(here()), current_session_id(), " ".join(task)))
