"""Runs the template into memory, so that nothing touches a project until all is decided."""

import json
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from pmm import CONFIG
from pmm.errors import CannotRunError
from pmm.install.generation import Answers, fit_to_answers
from pmm.system.tree import Tree

_PACKAGE = Path(__file__).resolve().parents[1]
# In the wheel the template is inside the package; in a checkout it is around it.
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]

_OUR_PATH = re.compile(
    r"""
    (?<![\w.-]) (?<!\w/)  # at the start of a path
    (?: (?: memory | planning )/[\w./-]* | NOW\.md | MEMORY\.md )
    """,
    re.VERBOSE,
)


@cache
def prompts() -> dict[str, Any]:
    return dict(json.loads((TEMPLATE / "cookiecutter.json").read_text("utf-8")))


def render(answers: Answers, subfolder: str) -> dict[str, str]:
    """A fresh project's files, less the bundle and the manifest."""
    from cookiecutter.generate import generate_files

    # Handed over this way, answers are never taken for Jinja.
    context = {**answers, "_subfolder": subfolder, "_extensions": prompts()["_extensions"]}
    sys.path.insert(0, str(TEMPLATE))
    try:
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(
                generate_files(TEMPLATE, {"cookiecutter": context}, scratch, accept_hooks=False)
            )
            return fit_to_answers(TEMPLATE, project, answers)
    finally:
        sys.path.remove(str(TEMPLATE))


def require_template(command: str) -> None:
    """A project's bundled copy lacks it."""
    if not (TEMPLATE / "cookiecutter.json").is_file():
        raise CannotRunError(
            f"the bundled copy has no template: install cookiecutter-pmm, and run `pmm {command}`"
        )


def as_spelled_here(tree: Tree, generated: dict[str, str]) -> dict[str, str]:
    """The same files, with our paths, in their names and their text, spelled as on disk.

    Where letter case counts, a route, an import or an ignore rule would otherwise miss its file.
    """

    def respelled(text: str) -> str:
        return _OUR_PATH.sub(lambda path: tree.in_disk_case(path[0]), text)

    return {
        respelled(path): text if path == CONFIG else respelled(text)
        for path, text in generated.items()
    }
