"""Rendered by Jinja, then run in the new project's folder."""

import json
import sys
from pathlib import Path

home, template, answers = json.loads(r"""{{ (pmm.paths + [cookiecutter]) | tojson }}""")
sys.path.insert(0, home)

from pmm.install.generation import finish  # noqa: E402

finish(Path(template), Path.cwd(), answers)
print("Done. Open the new folder in Claude Code, and say what you want to work on.")
