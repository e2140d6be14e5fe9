"""`wake`, `search`, `status` and `reflect`: the commands that change no file."""

import click

from pmm.cli.terminal import format_option, here, say, say_json
from pmm.memory.project import open_project


@click.command()
@click.argument("task", nargs=-1)
def wake(task: tuple[str, ...]) -> None:
    """Brief a new session, with what matches TASK first."""
    from pmm.system.sessions import current_session_id
    from pmm.views import wake

    say(wake.wake(open_project(here()), current_session_id(), " ".join(task)))


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True)
@format_option
def search(words: tuple[str, ...], limit: int, output: str) -> None:
    """Search all memory, the archive and the diary included."""
    from pmm.views import search

    hits, total = search.search(open_project(here()), " ".join(words), limit)
    if output == "json":
        say_json({"total": total, "results": [hit._asdict() for hit in hits]})
    else:
        say(search.search_text(hits, total))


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


@click.command()
@click.argument("selection", metavar="[last N | from DATE to DATE]", nargs=-1)
def reflect(selection: tuple[str, ...]) -> None:
    """Print the diary's preferences and decisions. The default is the last 10 entries."""
    from pmm.views.reflect import reflection

    say(reflection(open_project(here()), " ".join(selection)))
