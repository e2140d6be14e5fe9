"""`view`."""

from pathlib import Path

import click

from pmm.cli.opening import current_project
from pmm.cli.terminal import say


@click.command()
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Write a copy to share, without the diary, to this .html file.",
)
@click.option("--no-open", is_flag=True, help="Only write the page.")
def view(output: Path | None, no_open: bool) -> None:
    """Show the whole memory as one page in the browser."""
    import webbrowser

    from pmm.views.page.page import memory_page
    from pmm.views.page.saving import own_place, save_page, shared_place

    project = current_project()
    project.base = "HEAD"  # so that the findings are those of `lint`
    to_share = output is not None
    place = shared_place(output) if output else own_place(project)
    save_page(place, memory_page(project, to_share), private=not to_share)
    say(f"Wrote {place}")
    if to_share:
        say("It has no diary entries. Look through the rest before you share it.")
    if not no_open and not webbrowser.open(place.as_uri()):
        say("No browser could be started here; open that file in one.")
