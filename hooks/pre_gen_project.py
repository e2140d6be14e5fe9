"""Rendered by Jinja, then run in the new project's folder."""

import json
import sys
from pathlib import Path

home, template, answers = json.loads(r"""{{ (pmm.paths + [cookiecutter]) | tojson }}""")
sys.path.insert(0, home)

from pmm.errors import PmmError  # noqa: E402
from pmm.install.generation import guard  # noqa: E402

try:
    guard(Path(template), Path.cwd(), answers)
except PmmError as error:
    sys.exit(f"Error: {error}")
