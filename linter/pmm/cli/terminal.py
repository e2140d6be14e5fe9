"""All output passes through here, and so is masked."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import click

from pmm.project.root import find_root
from pmm.secrets import mask

Command = TypeVar("Command", bound=Callable[..., Any])


def say(text: str, err: bool = False) -> None:
    click.echo(mask(text), err=err)


def say_json(data: object) -> None:
    # Strings are masked first, since JSON's escapes would hide where a secret starts.
    click.echo(json.dumps(_masked(data), indent=2, ensure_ascii=False))


def _masked(value: object) -> object:
    if isinstance(value, dict):
        return {mask(key): _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    return mask(value) if isinstance(value, str) else value


def format_option(command: Command) -> Command:
    choice = click.Choice(["text", "json"])
    command = click.option("--json", "output", flag_value="json", hidden=True)(command)
    return click.option("--format", "output", type=choice, default="text")(command)


def here() -> str:
    return find_root(".")
