"""`search`."""

import click

from pmm.cli.opening import current_project
from pmm.cli.terminal import format_option, say, say_json


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True)
@format_option
def search(words: tuple[str, ...], limit: int, output: str) -> None:
    """Search all memory, the archive and the diary included."""
    from pmm.views import search

    hits, total = search.search(current_project(), " ".join(words), limit)
    if output == "json":
        say_json({"total": total, "results": [hit._asdict() for hit in hits]})
    else:
        say(search.search_text(hits, total))
