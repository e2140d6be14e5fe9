"""`status`."""

import click

from pmm.cli.terminal import format_option, here, say, say_json
from pmm.project.project import open_project


@click.command()
@format_option
def status(output: str) -> None:
    """Show budgets, what loads when, and open threads."""
    from pmm.views.status import status_data, status_text

    project = open_project(here())
    if output == "json":
        say_json(status_data(project))
    else:
        say(status_text(project))
