"""How a message names the next step: as a command, or as a tool for a model with no shell."""

import os
import re
from contextvars import ContextVar

from pmm import COMMAND, IN_POWERSHELL

# The MCP server sets this for each call. So word a hint when it is needed, not on import.
names_tools: ContextVar[bool] = ContextVar("names_tools", default=False)

# Each command's tool, and the `action` that the tool then takes.
TOOLS = {
    "wake": ("wake", ""),
    "search": ("search", ""),
    "read": ("search", "read"),  # no command: whoever has a shell can read a file
    "thread list": ("search", "threads"),
    "thread list --due": ("search", "due"),
    "thread list --all": ("search", "all_threads"),
    "log": ("search", "log"),
    "status": ("search", "status"),
    "tidy": ("search", "tidy"),
    "lint": ("search", "lint"),
    "reflect": ("search", "reflect"),
    "route list": ("search", "routes"),
    "remember": ("remember", ""),
    "forget": ("remember", "forget"),
    "tidy --done": ("remember", "settle"),
    "undo": ("remember", "undo"),
    "thread add": ("thread", "add"),
    "thread edit": ("thread", "edit"),
    "thread close": ("thread", "close"),
    "thread reopen": ("thread", "reopen"),
    "thread renumber": ("thread", "renumber"),
    "close": ("close", ""),
    "init": ("set_up", ""),
    "route add": ("set_up", "add_route"),
    "route remove": ("set_up", "remove_route"),
    "route rename": ("set_up", "rename_route"),
    "view": ("set_up", "view"),
    "lint --fix": ("set_up", "fix"),
    "gather": ("set_up", "gather"),
    "resolve": ("set_up", "resolve"),
    "restore": ("set_up", "restore"),
    "restore --discard": ("set_up", "discard"),
    "erase": ("set_up", "erase"),
}
ADOPT = f"{COMMAND} adopt --dry-run"  # which has no tool
_WITHOUT_A_FLAG = ("id", "text", "words", "name", "resolution")


def how_to(command: str, /, **arguments: str) -> str:
    """`how_to("thread edit", id="OT-007", due="none")`. Empty arguments are left out."""
    if names_tools.get():
        return in_short(command, **arguments)
    if command == "init":  # before which there is no bundle
        return "pmm init ."
    return f"{COMMAND} {in_short(command, **arguments)}"


def in_short(command: str, /, **arguments: str) -> str:
    """The same without the program's name."""
    tool, action = TOOLS[command]
    if names_tools.get():
        given = {"action": action, **arguments}
        return f"{tool}({', '.join(f'{k}={_in_json(v)}' for k, v in given.items() if v)})"
    words = [command]
    for key, text in arguments.items():
        if text and key in _WITHOUT_A_FLAG:
            words.append(_in_shell(text))
        elif text:
            words += [option(key), _in_shell(text)]
    return " ".join(words)


def option(key: str) -> str:
    if names_tools.get():
        return key
    return "--" + {"file": "in"}.get(key, key).replace("_", "-")


def _in_json(text: str) -> str:
    import json

    from pmm.text.secrets.scan import mask

    # Masked first, since the escapes would hide where a secret starts.
    return json.dumps(mask(text), ensure_ascii=False)


def _in_shell(text: str) -> str:
    """One argument. Its single quotes keep it safe even after a price has been typed into it."""
    if text.startswith("-"):  # or it would be taken for an option
        text = f" {text}"
    if re.fullmatch(r"[\w./-]+", text):
        return text
    if os.environ.get(IN_POWERSHELL):  # where curly quotes count too
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"
    return "'" + text.replace("'", "'\\''") + "'"
