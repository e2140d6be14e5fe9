"""`init`'s questions on a terminal. A bad answer is explained and asked for again."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import click

from pmm.errors import PmmError, RefusedError
from pmm.front.cli.terminal import say
from pmm.install.questions import Questions, label_of, read_answer
from pmm.memory.formats.answers import (
    NewRoute,
    check_slug,
    format_routes,
    parse_route,
    parse_routes,
)

Answer = TypeVar("Answer")


def interview(questions: Questions) -> bool:
    """Fills in `questions`. Returns whether to start a git repository."""
    say("This gives Claude a memory of your project. Enter takes the answer in brackets.")
    if not questions.folder:
        say("The project gets a new folder. For the one that you are in, run `pmm init .` instead.")
    _ask_about(questions, "project_name")
    if questions.is_open("project_slug") and _is_taken(questions["project_slug"]):
        label = f"There is a folder {questions['project_slug']} already. Name of the new one"
        questions.given["project_slug"] = _ask(label, "", _new_folder)
    if questions.layout.is_own and "layout" not in questions.given:
        say("\nThis project has a memory already. Its files can stay in use as they are.")
        carries_on = click.confirm("Carry on with them, and add no others?", True)
        questions.given["layout"] = "own" if carries_on else "full"
    _ask_about(questions, "preset")
    if questions.is_open("routes") and (suggested := parse_routes(questions["routes"])):
        questions.given["routes"] = format_routes(_ask_routes(suggested))
    has_git = questions.existing().git.top is not None
    starts_git = not has_git and _offer_git(questions.root())
    is_software = questions["preset"] == "software"
    if not questions.layout.is_own:
        questions.suggested["ci"] = _fitting_ci(questions, is_software and (has_git or starts_git))
    if click.confirm("\nMore settings? Most people need none", False):
        _ask_more(questions, has_git or starts_git, is_software)
    say("")
    return starts_git


def _ask_more(questions: Questions, with_git: bool, is_software: bool) -> None:
    if questions.is_open("project_slug"):
        label = f"\n{label_of('project_slug')}"
        questions.given["project_slug"] = _ask(label, questions["project_slug"], _new_folder)
    for key in ("description", "layout", "session_window", "claude_hooks"):
        _ask_about(questions, key)
    if with_git:
        _ask_about(questions, "sharing")
    if is_software:
        _ask_about(questions, "agents_md")
    if is_software and with_git:
        _ask_about(questions, "ci")


def _ask_about(questions: Questions, key: str) -> None:
    if not questions.is_open(key):
        return
    say("")
    default, label = questions[key], label_of(key)
    if isinstance(default, bool):
        answer: Any = click.confirm(label, default)
    elif isinstance(label, dict):
        answer = _choose(label, default)
    else:
        answer = _ask(label, default, partial(read_answer, key))
    questions.given[key] = answer


def _ask(label: str, default: str, read: Callable[[str], Answer]) -> Answer:
    suffix = ": "
    if label.endswith("?") and not default:
        suffix = " "
    while True:
        try:
            typed = click.prompt(label, default, show_default=bool(default), prompt_suffix=suffix)
            return read(typed.strip())
        except PmmError as error:
            say(f"  That won't work: {error}")


def _choose(labels: dict[str, str], default: str) -> str:
    names = [name for name in labels if name != "__prompt__"]
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    say(labels["__prompt__"])
    for number, name in by_number.items():
        say(f"  {number}. {labels[name]}")

    def chosen(typed: str) -> str:
        name = by_number.get(typed.rstrip("."), typed.lower())
        if name not in names:
            raise RefusedError(f"type a number from 1 to {len(names)}")
        return name

    return _ask("Type a number", str(names.index(default) + 1), chosen)


def _is_taken(folder: str) -> bool:
    if os.path.isdir(folder):
        return bool(os.listdir(folder))
    return os.path.lexists(folder)


def _new_folder(typed: str) -> str:
    if _is_taken(check_slug(typed)):
        raise RefusedError(f"{typed} is there already")
    return typed


def _offer_git(root: str) -> bool:
    # A repository in the home folder would take in everything that the user has.
    if not shutil.which("git") or root == os.path.realpath(os.path.expanduser("~")):
        return False
    say("\nGit can keep earlier versions of the project's files, so that a mistake can be undone.")
    return click.confirm("Start a git repository for it?", True)


def _fitting_ci(questions: Questions, likely_pushed: bool) -> str:
    """Where the project is pushed, so that nobody gets a CI file that will never run."""
    project = questions.existing()
    remotes = project.git.text("remote", "-v").lower()
    if "github" in remotes:
        return "github"
    if "gitlab" in remotes or project.tree.exists(".gitlab-ci.yml"):
        return "gitlab"
    if not likely_pushed:
        return "none"
    return "github"


def _ask_routes(routes: list[NewRoute]) -> list[NewRoute]:
    say("\nClaude keeps separate notes for each area of work, and reads only those a task needs.")
    say("Each area is called a route. You can change them at any time.")
    while True:
        width = max((len(route.name) for route in routes), default=0)
        rows = [f"  {route.name:<{width}}  {route.tasks}" for route in routes]
        say("\n".join(rows) or "  (no routes)")
        if click.confirm("Do these routes fit?", True):
            return routes
        routes = [route for route in routes if click.confirm(f"  Keep {route.name}?", True)]
        while route := _ask_route(routes):
            routes.append(route)
        say("\nThe routes are now:")


def _ask_route(routes: list[NewRoute]) -> NewRoute | None:
    def new_name(typed: str) -> str:
        name = typed and parse_route(typed, "any task").name
        if any(route.name == name for route in routes):
            raise RefusedError(f"there is a route {name} already")
        return name

    def with_files(files: str) -> NewRoute:
        return parse_route(name, f"{tasks} -> {_with_commas(files)}")

    if not (name := _ask("  Add a route, such as legal (Enter if you are done)", "", new_name)):
        return None
    tasks = _ask(
        "    Which tasks is it for?",
        name.replace("-", " "),
        lambda typed: parse_route(name, _with_commas(typed)).tasks,
    )
    label = "    Lists to keep for it, such as contacts, prices (Enter for none)"
    return _ask(label, "", with_files)


def _with_commas(typed: str) -> str:
    """In a list of routes, a semicolon would end this one, and an arrow would start its files."""
    return typed.replace(";", ",").replace("；", ",").replace("->", "→")
