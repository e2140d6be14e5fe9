"""Claude Code's settings.json: the value types that the client insists on."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

# A type, a one-item list for "list of", or a dict in which "*" is any event name. This runs on
# every lint, where importing jsonschema would double the time.
_HOOK = {"type": str, "command": str, "timeout": (int, float), "args": [str]}
_SHAPE = {
    "permissions": {
        "allow": list,
        "ask": list,
        "deny": list,
        "additionalDirectories": [str],
        "defaultMode": str,
    },
    "hooks": {"*": [{"matcher": str, "hooks": [_HOOK]}]},
    "env": dict,
    "model": str,
    "outputStyle": str,
    "statusLine": dict,
    "enabledPlugins": dict,
    "plansDirectory": str,
    "autoMemoryDirectory": str,
    "autoMemoryEnabled": bool,
    "disableAllHooks": bool,
    "includeCoAuthoredBy": bool,
    "enableAllProjectMcpServers": bool,
    "cleanupPeriodDays": (int, float),
}
_NAMES = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


class Fault(NamedTuple):
    line: int
    cause: str
    skipped: str = "the whole file"


def settings_fault(text: str) -> Fault | None:
    try:
        settings = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        return Fault(error.lineno, f"this is not valid JSON: {error.msg}")
    except (RecursionError, ValueError):
        return Fault(1, "this is not valid JSON: it is too deep or too large")
    for keys, expected in _wrong_types(settings, _SHAPE, ()):
        position = 0
        for key in keys:
            position = max(position, text.find(f'"{key}"', position))
        skipped = "that hook" if keys[:1] == ("hooks",) and keys[1:] else "the whole file"
        name = f"`{'.'.join(keys)}`" if keys else "the top level"
        return Fault(text.count("\n", 0, position) + 1, f"{name} must be {expected}", skipped)
    return None


def _wrong_types(
    value: Any, shape: Any, keys: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], str]]:
    kind = type(shape) if isinstance(shape, dict | list) else shape
    if not isinstance(value, kind):
        yield keys, _NAMES.get(kind, "a number")
    elif isinstance(shape, list):
        for item in value:
            yield from _wrong_types(item, shape[0], keys)
    elif isinstance(shape, dict) and isinstance(value, dict):
        for key, item in value.items():
            if inner := shape.get(key, shape.get("*") if key[:1].isupper() else None):
                yield from _wrong_types(item, inner, (*keys, key))
