import json
import os
import subprocess
import sys
from datetime import date, timedelta

import pytest

from support import PMM, THREADS, active


def with_deadlines(project, *cells):
    rows = "".join(f"| OT-00{n} | Job {n} | {cell} |\n" for n, cell in enumerate(cells, 1))
    return project.write(THREADS, f"## Active\n\n| ID | Thread | Due |\n|---|---|---|\n{rows}")


def in_days(days):
    return date.today() + timedelta(days)


def test_the_json_keeps_its_keys(project):
    project.add_active(active("OT-001", priority="low"), active("OT-002", priority="high"))
    status = json.loads(project.write("NOW.md", "x\n" * 7).ok("status", "--format=json"))
    assert list(status) == ["session", "budgets", "startup", "routes", "threads"]
    assert {"name": "NOW.md", "unit": "lines", "used": 7, "limit": 14} in status["budgets"]
    assert {"name": "NOW.md", "characters": 13, "estimated_tokens": 3} in status["startup"]["files"]
    assert [thread["id"] for thread in status["threads"]] == ["OT-002", "OT-001"]
    assert [route["name"] for route in status["routes"]] == ["sales", "marketing", "operations"]


@pytest.mark.parametrize(
    ("handoff", "shown"),
    [
        ("x\n" * 7, "████████░░░░░░░░  7 of 14 lines"),
        ("x" * 2001, "████████████████  2,001 of 2,000 characters: over"),
    ],
    ids=["lines", "characters"],
)
def test_a_file_has_one_bar_for_its_tightest_budget(project, handoff, shown):
    lines = project.write("NOW.md", handoff).ok("status").split("\n")
    (line,) = (line for line in lines if "NOW.md" in line)
    assert shown in line


def test_deadlines_come_first_and_soonest_first(project):
    with_deadlines(project, in_days(30), "end of March", in_days(-2), "—", in_days(1))
    assert project.ok("status").split("\n\n")[1:3] == [
        "Due\n"
        "  was due 2 days ago  OT-003 Job 3\n"
        "  due tomorrow        OT-005 Job 5\n"
        "  due in 30 days      OT-001 Job 1\n"
        "  due end of March    OT-002 Job 2",
        "1 other open thread\n  OT-004 [medium] Job 4",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_asks_for_none(project, no_color, coloured):
    with_deadlines(project, in_days(-2))
    assert "\x1b" not in project.ok("status")
    screen, terminal = os.openpty()
    settings = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*PMM, "status"], cwd=project.path, env=settings, stdout=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)
    assert "was due 2 days ago" in shown
    assert ("\x1b[31mwas due" in shown) == ("\x1b" in shown) == coloured
