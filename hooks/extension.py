"""The Jinja extension through which the template reaches the `pmm` package.

Only `__file__` finds the package by every route: a path, a git URL, a zip, the wheel.
"""

import json
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment
from jinja2.ext import Extension

TEMPLATE = Path(__file__).resolve().parents[1]
# In the wheel, the template sits inside the package.
PACKAGE_HOME = TEMPLATE / "linter" if (TEMPLATE / "linter").is_dir() else TEMPLATE.parents[1]
if str(PACKAGE_HOME) not in sys.path:
    sys.path.insert(0, str(PACKAGE_HOME))

from pmm import COMMAND, FORMAT_VERSION, INBOX
from pmm.errors import PmmError
from pmm.install import generation
from pmm.memory import config
from pmm.memory.formats import answers, diary, layout, starters, wrap_up
from pmm.memory.formats.free_text import FreeText


def _in_one_line(check: Callable[[Any], object]) -> Callable[[Any], str]:
    """A filter that refuses a bad answer without cookiecutter's traceback."""

    def checked(answer: Any) -> str:
        try:
            check(answer)
        except PmmError as error:
            raise SystemExit(f"Error: {error}") from None
        return ""

    return checked


def _yaml_text(text: str) -> str:
    if re.fullmatch(r"\w[\w ./-]*", text):
        return text
    return json.dumps(text, ensure_ascii=False)


def _starter(role: str, chosen: generation.Answers) -> str:
    window = int(chosen["session_window"])
    return starters.starter(layout.FileKind(role), generation.layout_of(chosen), window).rstrip()


class Pmm(Extension):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        layouts = layout.LAYOUTS | {layout.OWN.name: layout.OWN}
        environment.filters.update(
            slug=answers.slugify,
            as_text=FreeText().inline,
            toml=lambda value: json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f"),
            yaml_text=_yaml_text,
            check_text=_in_one_line(answers.check_text),
            check_slug=_in_one_line(answers.check_slug),
            check_routes=_in_one_line(generation.routes_of),
            check_window=_in_one_line(answers.check_window),
        )
        environment.globals["pmm"] = {
            "paths": [str(PACKAGE_HOME), str(TEMPLATE)],
            "command": COMMAND,
            "shell_line": shlex.join,
            "format": FORMAT_VERSION,
            "presets": answers.PRESETS,
            "budgets": config.DEFAULT_BUDGETS,
            "diary_sections": diary.SECTIONS,
            "diary_ignore": diary.IGNORE_RULES.rstrip(),
            "ignore_rules": lambda name: layouts[name].ignore_rules,
            "wrap_up_form": lambda name: wrap_up.example(layouts[name]),
            "layouts": layouts,
            "inbox": INBOX,
            "closed_window": config.CLOSED_WINDOW,
            "starter": _starter,
            "route_rows": lambda chosen: map(starters.route_row, generation.routes_of(chosen)),
        }
