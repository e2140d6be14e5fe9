"""Claude Code's settings.json: the values that the client insists on."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

_Keys = tuple[str, ...]


class _Value(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def _one_of(*choices: str) -> _Value:
    return _Value(" or ".join(f'"{choice}"' for choice in choices), choices.__contains__)


def _is_a_command(value: Any) -> bool:
    is_typed = isinstance(value, dict) and value.get("type") == "command"
    return is_typed and isinstance(value.get("command"), str)


def _is_an_attribution(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(value.get(key, ""), str) for key in ("commit", "pr"))
    return isinstance(value, bool)


_TEXT = _Value("text", lambda value: isinstance(value, str))
_SWITCH = _Value("true or false", lambda value: isinstance(value, bool))
_NUMBER = _Value("a number", lambda value: type(value) in (int, float))
_DAYS = _Value("a whole number above 0", lambda v: _NUMBER.accepts(v) and v > 0 and v % 1 == 0)
_LIST = _Value("a list", lambda value: isinstance(value, list))
_OBJECT = _Value("an object", lambda value: isinstance(value, dict))
_STATUS_LINE = _Value('an object with "type": "command" and a "command"', _is_a_command)
_ATTRIBUTION = _Value('an object with texts for "commit" and "pr", or false', _is_an_attribution)
_PLUGIN = _Value("true or false", lambda value: isinstance(value, bool | list))
_MODE = _one_of("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")

# A shape is a value, a one-item list for "a list of these", or a dict of the keys that are checked.
# This runs on every lint, where importing jsonschema would double the time.
_ANY_KEY, _ANY_EVENT = "*", "*Event"
_HOOK = {"type": _TEXT, "command": _TEXT, "timeout": _NUMBER, "args": [_TEXT]}
_SHAPE = {
    "permissions": {
        "allow": _LIST,
        "ask": _LIST,
        "deny": _LIST,
        "additionalDirectories": [_TEXT],
        "defaultMode": _MODE,
        "disableBypassPermissionsMode": _one_of("disable"),
    },
    "hooks": {_ANY_EVENT: [{"matcher": _TEXT, "hooks": [_HOOK]}]},
    "sandbox": {"enabled": _SWITCH, "excludedCommands": [_TEXT]},
    "attribution": _ATTRIBUTION,
    "enabledPlugins": {_ANY_KEY: _PLUGIN},
    "env": _OBJECT,
    "statusLine": _STATUS_LINE,
    "cleanupPeriodDays": _DAYS,
    "claudeMdExcludes": [_TEXT],
    "model": _TEXT,
    "language": _TEXT,
    "outputStyle": _TEXT,
    "apiKeyHelper": _TEXT,
    "plansDirectory": _TEXT,
    "autoMemoryDirectory": _TEXT,
    "autoMemoryEnabled": _SWITCH,
    "alwaysThinkingEnabled": _SWITCH,
    "disableAllHooks": _SWITCH,
    "includeCoAuthoredBy": _SWITCH,
    "respectGitignore": _SWITCH,
    "enableAllProjectMcpServers": _SWITCH,
}


class Fault(NamedTuple):
    line: int
    cause: str
    skipped: str = "the whole file"


# All that an edit of ours relies on. A newer client may well accept other values for the rest.
EDITED = {
    "permissions": {"allow": _LIST, "ask": _LIST},
    "hooks": {_ANY_EVENT: _LIST},
    # These are Gemini's.
    "tools": {"allowed": _LIST},
    "context": {"fileName": _Value("text or a list", lambda value: isinstance(value, str | list))},
}


def settings_fault(text: str, shape: Mapping[str, Any] = _SHAPE) -> Fault | None:
    """The first reason for which the client would skip the file, or a hook in it."""
    try:
        settings = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        return Fault(error.lineno, f"this is not valid JSON: {error.msg}")
    except (RecursionError, ValueError):
        return Fault(1, "this is not valid JSON: it is too deep or too large")
    for keys, wanted in _wrong_values(settings, shape, ()):
        if not keys:
            return Fault(1, f"the top level must be {wanted.description}")
        fault = Fault(_line_of(keys, text), f"`{'.'.join(keys)}` must be {wanted.description}")
        if keys[0] == "hooks" and len(keys) > 1:
            return fault._replace(skipped="that hook")
        return fault
    return None


def _line_of(keys: _Keys, text: str) -> int:
    position = 0
    for key in keys:
        position = max(position, text.find(f'"{key}"', position))
    return text.count("\n", 0, position) + 1


def _wrong_values(value: Any, shape: Any, keys: _Keys) -> Iterator[tuple[_Keys, _Value]]:
    if isinstance(shape, _Value):
        if not shape.accepts(value):
            yield keys, shape
    elif not isinstance(value, type(shape)):
        yield keys, _LIST if isinstance(shape, list) else _OBJECT
    elif isinstance(shape, list):
        for item in value:
            yield from _wrong_values(item, shape[0], keys)
    else:
        for key, item in value.items():
            if inner := _shape_of(key, shape):
                yield from _wrong_values(item, inner, (*keys, key))


def _shape_of(key: str, shape: dict[str, Any]) -> Any:
    if key[:1].isupper() and _ANY_EVENT in shape:
        return shape[_ANY_EVENT]
    return shape.get(key, shape.get(_ANY_KEY))
