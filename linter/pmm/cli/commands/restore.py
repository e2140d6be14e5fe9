"""`restore`."""

import click

from pmm.cli.terminal import here, say
from pmm.project import safekeeping
from pmm.project.project import open_project
from pmm.system.lock import locked
from pmm.wording import count, some_of


@click.command()
@click.option("--discard", is_flag=True, help="Delete their copies instead, to start afresh.")
def restore(discard: bool) -> None:
    """Bring back private files that `git clean` or a switch of branches has taken."""
    root = here()
    with locked(root):
        safekeeping.set_aside_namesakes(open_project(root, others=False).private)
        project = open_project(root, others=False)
        paths = (safekeeping.discard if discard else safekeeping.restore)(project.private)
        safekeeping.keep_safe(project)
    done = "Discarded the copies of" if discard else "Restored"
    say(
        f"{done} {count(len(paths), 'file')}: {some_of(paths)}"
        if paths
        else "No private file is missing."
    )
