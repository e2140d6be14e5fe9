"""`status`."""

import click

from pmm.cli.opening import current_project
from pmm.cli.terminal import format_option, say, say_json


@click.command()
@format_option
def status(output: str) -> None:
    """Show what is due, what is open, and how full each file is."""
    from pmm.views.status import status_data, status_text

    project = current_project(others=False)
    if output == "json":
        say_json(status_data(project))
    else:
        say(status_text(project))
