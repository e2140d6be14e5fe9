"""`uninstall`."""

import click

from pmm.cli.terminal import here, say


@click.command()
def uninstall() -> None:
    """Take out what the tool owns, and leave the memory."""
    from pmm.install import maintain
    from pmm.install.outcome import outcome_lines

    for line in outcome_lines(maintain.uninstall(here())):
        say(line)
    say("Your memory, routes and pmm.toml stay. `pmm upgrade` puts the rest back.")
