"""`route`."""

import click

from pmm.analysis.startup import all_routes
from pmm.cli.opening import current_project, edit_project
from pmm.cli.terminal import say
from pmm.edit.routes import add_route, remove_route
from pmm.scaffold.answers import parse_route
from pmm.wording import count


@click.group()
def route() -> None:
    """Edit the routing table, which tells Claude what to read for which task."""


@route.command()
@click.argument("name")
@click.argument("tasks", nargs=-1, required=True)
def add(name: str, tasks: tuple[str, ...]) -> None:
    """Add a row and its folder: route add legal "contracts, disputes -> templates.md"."""
    new = parse_route(name, " ".join(tasks))
    project, created = edit_project(lambda project: add_route(project, new))
    folder = project.tree.respelled(f"memory/{new.name}")
    say(f"Added the route {new.name}, and {count(len(created), 'file')} in {folder}/")


@route.command("list")
def list_routes() -> None:
    """List the routes."""
    routes = all_routes(current_project(others=False))
    lines = (f"{r.workspace or '-'}: {r.task}\n  {' + '.join(r.paths)}" for r in routes)
    say("\n".join(lines) or "No routes.")


@route.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a row, and move its folder to the archive."""
    _, home = edit_project(lambda project: remove_route(project, name))
    say(f"Removed the route {name}." + (f" Its files are in {home}/" if home else ""))
