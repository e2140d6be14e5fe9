"""`resolve`."""

import sys

import click

from pmm.cli.terminal import here, say
from pmm.merge import resolve as merging
from pmm.wording import some_of


@click.command()
def resolve() -> None:
    """Settle git's conflicts in memory files, keeping both sides."""
    staged, notes, disputed, others = merging.resolve(here())
    lines = [f"Merged and staged {path}" for path in staged] + notes
    lines += [
        f"Still in conflict: {path}. One sentence was changed two ways; choose, then `git add` it."
        for path in disputed
    ]
    if others:
        lines.append(f"Not memory, so left for you: {some_of(others)}")
    elif staged and not disputed:
        lines.append("Now go on with git: commit, or --continue.")
    say("\n".join(lines) or "No memory file is in conflict.")
    sys.exit(bool(disputed))
