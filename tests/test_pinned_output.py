"""What each command and hook prints on a fixed day. A change here is one that users will see.

To accept one, run with PMM_REPIN=1 and read the diff of tests/pinned/.
"""

import json
import os
import shlex
import shutil
from datetime import datetime

import pytest
import time_machine

from support import LOG, REPOSITORY, Folder, active

COMMANDS = [
    "wake",
    "wake 'book the room for Globex'",
    "status",
    "status --format json",
    "log",
    "log --format json",
    "reflect",
    "lint",
    "thread list --all",
    "route list",
    "search Globex",
    "search first lesson --format json",
    "search Zapmail",
    "remember 'Globex pays 1,050 a day' --in sales/terms.md",
    "remember 'Sieve three times' --replaces 'sieve the glaze'",
    "forget 'first lesson'",
    "thread add 'Send the quote' --due 2027-03-03",
    "close --title Quotes --now 'Next: send it' --decision 'Bill weekly' --close 3 Done",
    "wake",
    "lint",
]
EVENTS = [
    {"hook_event_name": "SessionStart"},
    {"hook_event_name": "UserPromptSubmit", "prompt": "Send Globex the quote with Zapmail"},
    {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "tax.py"}},
    {"hook_event_name": "PostToolUse", "tool_input": {"file_path": "MEMORY.md"}},
    {"hook_event_name": "PreCompact"},
    {"hook_event_name": "PostCompact", "compact_summary": "We priced the quote"},
    {"hook_event_name": "SessionEnd"},
]


def edit_by_hand(project):
    project.append("MEMORY.md", "\n## Studio\n\n* Sieve the glaze\n  twice (4 March 2026)\n")
    project.append("MEMORY.md", "* See [the kiln notes](memory/topics/kiln.md)\n")
    project.append(
        "memory/sales/lessons.md",
        "\n- Never send a quote through\nZapmail before finance has seen it (2026-03-04)\n"
        "- Round last in tax.py\n  1. Add up\n  2. Round\n",
    )
    project.write(
        "memory/sales/terms.md",
        "# Terms\r\n\r\nGlobex pays 900 a day. Initech pays late.\r\n\r\n"
        "| Client | Contact |\r\n|---|---|\r\n| Globex | Purchasing |\r\n",
    )
    project.append(
        "memory/sales/decisions.md",
        "\n## 2026-01-05 | Quote through Zapmail\n\nWhy: cheap\n\n"
        "Superseded 2026-03-04 by: Quote by post\n\n## 2026-03-04 | Quote by post\n",
    )
    project.append(LOG, "\n### 5 Jan 2026 | Mail\n- **Decisions:** Quote through Zapmail\n")
    project.add_active(active("OT-004", "Book the room", "high"))


@pytest.mark.parametrize("name", ["stored", "by-hand"])
@time_machine.travel(datetime(2027, 3, 1, 12).astimezone(), tick=False)
def test_output_is_as_pinned(tmp_path, name):
    project = Folder(shutil.copytree(REPOSITORY / "tests/stored/format-1", tmp_path / "old"))
    if name == "by-hand":
        edit_by_hand(project)
    said = []
    for event in EVENTS:
        payload = json.dumps(event | {"session_id": "s"})
        said += [f"$ hook {payload}\n", project.ok("hook", stdin=payload)]
    for command in COMMANDS:
        said += [f"$ {command}\n", project.pmm(*shlex.split(command)).output]
    pinned = Folder(REPOSITORY / "tests/pinned")
    if os.environ.get("PMM_REPIN"):
        pinned.write(f"{name}.txt", "".join(said))
    assert "".join(said) == pinned.read(f"{name}.txt")
