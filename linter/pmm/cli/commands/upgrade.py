"""`upgrade`."""

import click

from pmm.cli.template_check import require_template
from pmm.cli.terminal import here, say


@click.command()
def upgrade() -> None:
    """Refresh what the tool owns. Memory, routes and your edits stay."""
    require_template("upgrade")
    from pmm.install import maintain
    from pmm.install.first_run import prepare
    from pmm.install.outcome import outcome_lines

    root = here()
    lines = outcome_lines(maintain.upgrade(root))
    say("\n".join(lines) or "Everything is up to date.")
    if trouble := prepare(root):
        say(trouble)
