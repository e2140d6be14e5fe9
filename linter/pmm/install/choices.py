"""Changes the table `[own]` in pmm.toml, and leaves every other line as it is."""

import json
import re

from pmm import CONFIG
from pmm.edit.editor import Editor, editable
from pmm.errors import RefusedError
from pmm.memory.formats.toml_input import InvalidInputError, parse_toml
from pmm.text.document import Document, Splice

Choices = dict[str, str | list[str]]

_TABLE = r"\s*\[\s*own\s*\]"


def record_choices(editor: Editor, choices: Choices) -> None:
    """An empty path takes the choice back."""
    for key, value in choices.items():
        config = editable(editor, CONFIG)
        if parse_toml(config.text).get("own", {}).get(key, "") == value:
            continue
        line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
        if value == "":
            line = f'# {key} = "FILE.md"'
        old = _lines_of(config, key)
        editor.splice(config, Splice(old.start, len(old), [line]))


def _lines_of(config: Document, key: str) -> range:
    """Those of the setting, or else of the comment that stands in for it. Or none, at the top."""
    tables = [n for n, line in enumerate(config.lines, 1) if re.match(_TABLE, line)]
    if not tables:
        raise RefusedError(f"{CONFIG} has no line [own]; put it back. Nothing was changed")
    below = range(tables[0] + 1, len(config.lines) + 1)
    end = next((n for n in below if config.line(n).lstrip().startswith("[")), below.stop)
    for opening in (rf"\s*[\"']?{key}[\"']?\s*=", f"# {key} ="):
        for first in (n for n in range(below.start, end) if re.match(opening, config.line(n))):
            last = next(n for n in range(first, end) if _is_complete(config.between(first, n)))
            return range(first, last + 1)
    return range(below.start, below.start)


def _is_complete(setting: str) -> bool:
    """A list may go on for several lines."""
    try:
        parse_toml(setting)
    except InvalidInputError:
        return False
    return True
