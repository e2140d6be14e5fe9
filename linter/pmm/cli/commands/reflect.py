"""`reflect`."""

import click

from pmm.cli.opening import current_project
from pmm.cli.terminal import say


@click.command()
@click.argument("period", metavar="[last N | MONTH | from DATE to DATE]", nargs=-1)
def reflect(period: tuple[str, ...]) -> None:
    """Print the diary's preferences and decisions. The default is the last 10 entries."""
    from pmm.views.reflect import reflection
    from pmm.views.selection import read_selection

    selection = read_selection(" ".join(period))
    say(reflection(current_project(), selection))
