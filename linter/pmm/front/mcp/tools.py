"""Turns a call of a tool into an operation. All answers pass through here, and so are masked."""

import os
import webbrowser
from collections.abc import Callable, Mapping, Sequence
from contextvars import Context
from pathlib import Path
from typing import Any

from click import unstyle

from pmm.commands import TOOLS, how_to, names_tools
from pmm.errors import CannotRunError, PmmError, RefusedError, cause_of, suggestion
from pmm.front.mcp.definitions import definitions
from pmm.front.mcp.uses import USES
from pmm.memory.formats.toml_input import Data, InvalidInputError, validate
from pmm.operations.call import Call, Result
from pmm.operations.chat import chat_for
from pmm.operations.session import own_changes
from pmm.operations.table import perform
from pmm.text.secrets.scan import mask

_BLANKS: tuple[object, ...] = (None, "", [], {})
_COMMANDS = {tool_and_action: command for command, tool_and_action in TOOLS.items()}


def by_name(folders: Sequence[str]) -> dict[str, str]:
    """Each is a project's root as it is: the folders above it were not given."""
    roots = list(dict.fromkeys(os.path.realpath(os.path.expanduser(f)) for f in folders))
    projects = {os.path.basename(root): root for root in roots}
    if len(projects) < len(roots):
        return {root: root for root in roots}
    return projects


def answer(projects: Mapping[str, str], tool: str, arguments: Data) -> tuple[str, bool]:
    """The text, and whether it is an error. A project's own secrets stay in this call's context."""
    return Context().run(_answer, projects, tool, arguments)


def _answer(projects: Mapping[str, str], tool: str, arguments: Data) -> tuple[str, bool]:
    names_tools.set(True)
    try:
        result = _call(projects, tool, arguments)
        text, is_error = "\n".join([result.text, *result.asides]), False
    except InvalidInputError as error:
        text, is_error = f"Error: {error}. Nothing was written", True
    except PmmError as error:
        text, is_error = f"Error: {error}", True
    except Exception as error:
        text, is_error = f"Error: {cause_of(error)}", True
    # A file's name may not be valid Unicode.
    return mask(unstyle(text)).encode(errors="replace").decode(), is_error


def _call(projects: Mapping[str, str], tool: str, arguments: Data) -> Result:
    given = _checked(list(projects), tool, arguments)
    root = _root_of(projects, given.pop("project", ""))
    call = Call(root, chat_for(root, given.pop("session", ""), may_be_new=tool == "wake"))
    if tool == "close":
        return perform("close", call, wrap_up=given)
    command = _COMMANDS[tool, given.pop("action", "")]
    operation, named = USES[command].operation, _named(command, given)
    if command == "erase":
        named["agrees"] = _agreement(named.pop("confirm", False))
    if tool == "thread":
        with own_changes(call.notes):
            return perform(operation, call, **named)
    result = perform(operation, call, **named)
    if command == "view":
        webbrowser.open(Path(str(result.data)).as_uri())
    return result


def _checked(projects: Sequence[str], tool: str, arguments: Data) -> Data:
    schemas = {each["name"]: each["inputSchema"] for each in definitions(projects)}
    if tool not in schemas:
        raise CannotRunError(f"there is no tool '{tool}'; {suggestion(tool, schemas)}")
    schema = schemas[tool] | {"additionalProperties": False}
    given: Data = _as_meant(arguments)
    if tool == "wake":
        given.setdefault("request", "")
    # A model that is told to pass the session along may give it to any tool.
    schema["properties"] = {"session": {"type": "string"}} | schema["properties"]
    if tool == "close":  # which knows the project's layout, and takes a text for a table
        schema = {"properties": {key: {"type": "string"} for key in ("session", "project")}}
    elif type(given.get("id")) is int:
        given["id"] = str(given["id"])
    validate(given, schema)
    return given


def _as_meant(value: Any) -> Any:
    """Models fill unused arguments with blanks, and JSON doesn't tell 2 from 2.0."""
    if isinstance(value, dict):
        return {key: _as_meant(each) for key, each in value.items() if each not in _BLANKS}
    if isinstance(value, list):
        return [_as_meant(each) for each in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _root_of(projects: Mapping[str, str], name: str) -> str:
    if not name and len(projects) == 1:
        name = next(iter(projects))
    if name not in projects:
        raise InvalidInputError(f"say which project is meant; {suggestion(name, projects)}")
    if not os.path.isdir(projects[name]):
        raise CannotRunError(
            f"there is no folder {projects[name]}. Ask the user to choose one in the settings"
        )
    return projects[name]


def _named(command: str, given: Data) -> Data:
    """The operation's arguments. What it would ignore is refused, since that text would be lost."""
    use = USES[command]
    names = use.names
    for key in (each.partition("=")[0] for each in use.needs.split()):
        if not given.get(key, "").strip():
            raise InvalidInputError(f"{how_to(command)} needs '{key}'")
    for key, value in given.items():
        if value and key not in names:
            takes = ", ".join(names) or "nothing else"
            raise InvalidInputError(f"{how_to(command)} has no use for '{key}'; it takes {takes}")
    return {names[key]: value for key, value in given.items() if value} | dict(use.fixed)


def _agreement(is_confirmed: bool) -> Callable[[str], bool]:
    def agrees(plan: str) -> bool:
        if not is_confirmed:
            raise RefusedError(
                f"nothing was erased yet. {plan}\n"
                "This can't be undone. If the user agrees, call again with confirm=true"
            )
        return True

    return agrees
