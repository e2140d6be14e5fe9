"""`wake`."""

import click

from pmm.cli.terminal import here, say
from pmm.project.project import open_project


@click.command()
@click.argument("task", nargs=-1)
def wake(task: tuple[str, ...]) -> None:
    """Brief a new session, with what matches TASK first."""
    from pmm.claude.events import current_session
    from pmm.views import wake

    say(wake.wake(open_project(here(), others=False), current_session(), " ".join(task)))
