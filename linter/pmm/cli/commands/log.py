"""`log`."""

import click

from pmm.cli.opening import current_project
from pmm.cli.terminal import format_option, say, say_json


@click.command()
@click.argument("period", metavar="[last N | MONTH | from DATE to DATE]", nargs=-1)
@format_option
def log(period: tuple[str, ...], output: str) -> None:
    """List the sessions of a period, oldest first.

    Archived sessions count too. The default is the last 10. A period can be `February`,
    `2027-02`, `last week`, `yesterday`, one date, or `since` any of those.
    """
    from pmm.analysis.sessions import all_sessions
    from pmm.recall.replaced import Replaced
    from pmm.views.log import log_data, log_text
    from pmm.views.selection import read_selection

    selection = read_selection(" ".join(period))
    project = current_project(others=False)
    sessions = all_sessions(project)
    if output == "json":
        say_json(log_data(sessions, selection, Replaced(project)))
    else:
        say(log_text(sessions, selection, Replaced(project)))
