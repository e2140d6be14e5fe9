"""What the commands share. All output passes through here, and so is masked."""

import json
import os
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from pmm.project.root import find_root
from pmm.secrets import mask

Command = TypeVar("Command", bound=Callable[..., Any])

# Text from a file must not move the cursor or retitle the window. Only colours pass.
_CONTROL_CHARACTER = re.compile(r"(?!\x1b\[[\d;]*m)[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def say(text: str, err: bool = False) -> None:
    """Prints `text`. Its colours, from `click.style`, only reach a terminal that wants them."""
    no_colour = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    shown = _CONTROL_CHARACTER.sub("\ufffd", mask(text))
    click.echo(shown, err=err, color=False if no_colour else None)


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
    """Adds `--format text|json`, as the argument `output`."""
    choice = click.Choice(["text", "json"])
    command = click.option("--json", "output", flag_value="json", hidden=True)(command)
    return click.option("--format", "output", type=choice, default="text")(command)


def here() -> str:
    """The root of the project that holds the working folder."""
    return find_root(".")
