"""`reflect`."""

import click

from pmm.cli.opening import current_project
from pmm.cli.terminal import say


@click.command()
@click.argument("selection", metavar="[last N | from DATE to DATE]", nargs=-1)
def reflect(selection: tuple[str, ...]) -> None:
    """Print the diary's preferences and decisions. The default is the last 10 entries."""
    from pmm.views.reflect import reflection

    say(reflection(current_project(), " ".join(selection)))
