"""`forget`."""

import click

from pmm.cli.opening import edit_project
from pmm.cli.terminal import say


@click.command()
@click.argument("words", nargs=-1, required=True)
def forget(words: tuple[str, ...]) -> None:
    """Retire the one lesson or fact that has these words. It goes to the archive."""
    from pmm.analysis.picking import Request, find_one
    from pmm.edit.retiring import retire

    _, done = edit_project(
        lambda project: list(retire(project, find_one(project, Request(" ".join(words)))))
    )
    say("\n".join(done) or "That is retired already; nothing changed.")
