"""The six tools as a model reads them. Every character is paid for in every chat."""

from collections.abc import Sequence
from typing import Any

from pmm.commands import TOOLS
from pmm.front.mcp.uses import THREAD_DETAILS, USES
from pmm.memory.formats.answers import PRESETS
from pmm.memory.formats.layout import FULL
from pmm.memory.formats.toml_input import Data
from pmm.memory.formats.wrap_up import Field, Shape, fields_for

# Some clients drop this, so the descriptions don't count on it.
INSTRUCTIONS = (
    "This is the user's memory across chats. Call wake before your first reply in every chat. "
    "Nothing signals the end of a chat, so save as you go."
)

_TEXT = {"type": "string"}
_NUMBER = {"type": "integer", "minimum": 1}


def definitions(projects: Sequence[str]) -> list[Data]:
    tools = [_wake(), _search(), _remember(), _thread(), _close(), _set_up()]
    if len(projects) > 1:
        for tool in tools:
            tool["inputSchema"]["properties"]["project"] = _TEXT
        tools[0]["inputSchema"]["properties"]["project"] = {"enum": list(projects)}
    return tools


def _wake() -> Data:
    tool = _tool(
        "wake",
        "Load memory",
        "Call this first in EVERY chat, before you reply, whatever the message is, even a greeting "
        "or a task that looks self-contained. It gives what you know from earlier chats with this "
        "user: their work, preferences, prices, people, deadlines and past mistakes. Without it "
        "your answer may be wrong. Call it again for each new topic, with session, to get only "
        "what is new.",
        {
            "request": _text("The user's message"),
            "session": _text("From this chat's first wake; pass it to every tool that takes it"),
        },
        required=["request"],
        readOnlyHint=True,
    )
    return tool | {"_meta": {"anthropic/alwaysLoad": True}}  # or a client may show only its name


def _search() -> Data:
    return _tool(
        "search",
        "Look in memory",
        "Search all memory for words, before you say that you don't know. Or give an action: read "
        "(file, from line), log (past sessions) or reflect (preferences seen), both with a period "
        "such as 'last 5' in words; tidy (what needs a look); or another list or check.",
        {"words": _TEXT, "action": _actions("search"), "file": _TEXT}
        | {"line": _NUMBER, "limit": _NUMBER},
        readOnlyHint=True,
    )


def _remember() -> Data:
    return _tool(
        "remember",
        "Remember or correct",
        "Save one thing at once, unasked, when the user gives a lasting fact, preference, lesson "
        "or change: a chat can end at any time. Without file it is a lesson, loaded in every "
        "chat. A task or deadline goes in thread. forget retires the line with the words in text; "
        "undo takes back the last save.",
        {
            "text": _text("In a table, a row: | Acme | | 900 |"),
            "file": _text("For a fact, such as sales/terms.md"),
            "section": _TEXT,
            "replaces": _text("Words from the line that is now untrue"),
            "when": _text("Other words one would say when it matters"),
            "from": _text("YYYY-MM-DD"),
            "until": _text("Its last day, as of an offer"),
            "action": _actions("remember"),
            "id": _text("To settle: tidy's keys"),
            "session": _TEXT,
        },
        destructiveHint=False,
    )


def _thread() -> Data:
    remarks = {"due": "YYYY-MM-DD or none", "every": "week, month, 3 months", "wait": "Until a day"}
    details = {field.key: _schema(field) for field in THREAD_DETAILS}
    details |= {key: _text(remark) for key, remark in remarks.items() if key in details}
    return _tool(
        "thread",
        "Track a task or deadline",
        "Save a task, follow-up, open question or deadline as soon as it comes up, and close it "
        "when it is done. search lists them.",
        {"action": _actions("thread"), "id": _TEXT, "text": _text("Its title"), **details}
        | {"resolution": _TEXT, "session": _TEXT},
        required=["action"],
        destructiveHint=False,
    )


def _close() -> Data:
    fields = fields_for(FULL)  # a model fills in all that it is offered
    return _tool(
        "close",
        "Save where we are",
        "Save a handoff for the next chat, unasked, when a piece of work is finished or the user "
        "thanks you or leaves. Don't wait for a goodbye. now: where we are and the next step, in "
        "a few lines. Leave out what is saved already. Inner values are text; row maps columns "
        "to cells.",
        {field.key: _schema(field) for field in fields} | {"session": _TEXT},
        required=[field.key for field in fields if field.required],
        destructiveHint=False,
    )


def _set_up() -> Data:
    return _tool(
        "set_up",
        "Set up or maintain memory",
        "Set up the memory: name, preset, and any routes in text ('sales: quotes, prices; legal: "
        "contracts'). Or give an action: a route's takes name, with its tasks or new name in text; "
        "view opens the memory in the user's browser; erase destroys text in every copy.",
        {"name": _TEXT, "preset": {"enum": list(PRESETS)}, "text": _TEXT}
        | {"action": _actions("set_up"), "confirm": {"type": "boolean"}}
        | {"layout": _text("Only if a refusal names one")},
        destructiveHint=True,
    )


def _tool(
    name: str, title: str, text: str, arguments: Data, required: Sequence[str] = (), **hints: bool
) -> Data:
    schema: Data = {"type": "object", "properties": arguments}
    if required:
        schema["required"] = list(required)
    return {
        "name": name,
        "title": title,
        "description": text,
        "inputSchema": schema,
        "annotations": {"readOnlyHint": False, **hints},
    }


def _text(description: str) -> Data:
    return _TEXT | {"description": description}


def _actions(tool: str) -> Data:
    pairs = (TOOLS[command] for command in USES)
    return {"enum": [action for name, action in pairs if name == tool and action]}


def _schema(field: Field) -> dict[str, Any]:
    """A table's keys are only named, in a third of the room. The operation checks them."""
    keys = ",".join(key.key for key in field.keys)
    if field.choices:
        return {"enum": list(field.choices)}
    if field.shape is Shape.TABLES:
        return {"type": "array", "items": {"type": "object"}, "description": f"{{{keys}}}"}
    if field.shape is Shape.TABLE:
        return {"type": "object", "description": f"{{{keys}}}"}
    if field.shape is Shape.TEXTS:
        return {"type": "array", "items": _TEXT}
    return _TEXT
