"""What the commands share. All output passes through here, and so is masked."""

import json
import os
import re
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from pmm.front.agents import current_session
from pmm.operations.call import Call, Result
from pmm.operations.table import perform
from pmm.system.root import find_root
from pmm.text.secrets.scan import mask

Command = TypeVar("Command", bound=Callable[..., Any])

# Text from a file must not move the cursor or retitle the window. Only colours pass.
_CONTROL_CHARACTER = re.compile(r"(?!\x1b\[[\d;]*m)[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def run(operation: str, folder: str = ".", as_json: bool = False, **arguments: object) -> Result:
    """Performs an operation on the project that holds `folder`, and prints what comes of it."""
    root = find_root(folder)
    result = perform(operation, Call(root, current_session(root)), **arguments)
    if as_json:
        _say_json(result.data() if callable(result.data) else result.data)
    else:
        say(result.text)
    for aside in result.asides:
        say(aside, err=True)
    if result.has_failed:
        sys.exit(1)
    return result


def say(text: str, err: bool = False) -> None:
    """Prints `text`. Its colours, from `click.style`, only reach a terminal that wants them."""
    no_colour = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    shown = _CONTROL_CHARACTER.sub("\ufffd", mask(text))
    click.echo(shown, err=err, color=False if no_colour else None)


def _say_json(data: object) -> None:
    # Strings are masked first, since JSON's escapes would hide where a secret starts.
    click.echo(json.dumps(_masked(data), indent=2, ensure_ascii=False))


def _masked(value: object) -> object:
    if isinstance(value, dict):
        return {mask(key): _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    if isinstance(value, str):
        return mask(value)
    return value


def format_option(command: Command) -> Command:
    """Adds `--format text|json`, as the argument `output`."""
    choice = click.Choice(["text", "json"])
    command = click.option("--json", "output", flag_value="json", hidden=True)(command)
    return click.option("--format", "output", type=choice, default="text")(command)


def can_ask() -> bool:
    """Whether standard input is a terminal."""
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # To Windows, NUL is a terminal too. Only a real one has a console mode.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def confirms(question: str) -> bool:
    try:
        return click.confirm(question)
    except click.Abort:
        say("")
        return False
