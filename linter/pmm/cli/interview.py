"""`init`'s questions on a terminal. A bad answer is explained and asked for again."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from pmm.cli.terminal import say
from pmm.errors import PmmError, RefusedError
from pmm.formats.routes import COLUMNS
from pmm.install.questions import Questions, read_answer
from pmm.markdown.tables import format_header
from pmm.scaffold.answers import NewRoute, format_routes, parse_route, parse_routes
from pmm.scaffold.workspace import route_row


def interview(questions: Questions) -> None:
    for key in questions.open_keys():
        default, label = questions.default(key), questions.labels[key]
        if key == "routes":
            answer: Any = _ask_routes(parse_routes(default))
        elif isinstance(default, bool):
            answer = click.confirm(label, default)
        elif isinstance(label, dict):
            answer = _choose(key, label, default)
        else:
            answer = _ask(label, default, partial(read_answer, key))
        questions.given[key] = answer


def _ask(label: str, default: str, read: Callable[[str], Any]) -> Any:
    while True:
        try:
            return read(click.prompt(label, default, show_default=bool(default)))
        except PmmError as error:
            say(f"  That won't work: {error}")


def _choose(key: str, labels: dict[str, str], default: str) -> Any:
    numbered = {str(n): name for n, name in enumerate(list(labels)[1:], 1)}
    say(
        "\n".join(
            [labels["__prompt__"], *(f"  {n}. {labels[name]}" for n, name in numbered.items())]
        )
    )
    return _ask("Choose", default, lambda text: read_answer(key, numbered.get(text.strip(), text)))


def _ask_routes(suggested: list[NewRoute]) -> str:
    say("A route tells Claude what to read for one kind of task.")
    while True:
        routes = [r for r in suggested if click.confirm(f"  Keep {r.name} ({r.tasks})?", True)]
        while route := _ask_route(routes):
            routes.append(route)
        say("\n".join(["", format_header(COLUMNS), *map(route_row, routes), ""]))
        if click.confirm("Use this routing table?", True):
            return format_routes(routes)
        suggested = routes


def _ask_route(routes: list[NewRoute]) -> NewRoute | None:
    def checked(name: str, rest: str) -> NewRoute:
        route = parse_route(name, rest)
        if len(parse_routes(format_routes([*routes, route]))) != len(routes) + 1:
            raise RefusedError("separate tasks with commas, not semicolons")
        return route

    name = _ask(
        "  Name of another route, or Enter to go on",
        "",
        lambda t: t.strip() and checked(t, "x").name,
    )
    if not name:
        return None
    tasks = _ask("    Which tasks is it for?", "", lambda text: checked(name, text) and text)
    label = "    Files to create and load for it, such as contacts.md, or Enter for none"
    route: NewRoute = _ask(
        label, "", lambda text: checked(name, f"{tasks} -> {text}" if text else tasks)
    )
    return route
