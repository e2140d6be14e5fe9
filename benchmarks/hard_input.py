"""Checks that awkward input takes linear time: `python benchmarks/hard_input.py [CHARACTERS]`.

Each shape goes into each kind of file, at a tenth of the size and at the full size (1 MB by
default). Ten times the text should take about ten times as long, and never the square's hundred.
"""

import contextlib
import gc
import sys
import tempfile
import time
from collections.abc import Callable

from pmm.edit.close import close_session
from pmm.edit.wrap_up import read_wrap_up
from pmm.errors import RefusedError
from pmm.install.adopt import adopt
from pmm.install.questions import Questions
from pmm.lint.engine import check
from pmm.project.project import Project
from pmm.system.tree import Tree
from pmm.views.briefing import briefing
from pmm.views.search import search

LIMIT = 50
ROUTES = "\n| Task Type | Workspace | Load Path |\n|---|---|---|\n"
# (what comes once, what repeats)
SHAPES = [
    *(
        ("", unit)
        for unit in (
            "x",
            " ",
            "\n",
            "`",
            "` ",
            "[",
            "](",
            "[a]({n}.md) ",
            "@",
            "@{n}.md ",
            "|",
            "\\|",
        )
    ),
    *(
        ("", unit)
        for unit in ("<!--", "<!-- a -->", "> ", "- ", "OT-9", "OT-999999999 ", "sk-", "://a:", "1")
    ),
    *(
        ("", unit)
        for unit in (
            "## a\n",
            "### 2020-01-01 | {n}\n",
            "- {n}\n",
            "```\n",
            "<<<<<<< a\n",
            "a\n===\n",
        )
    ),
    *(
        ("```\n```\n", unit)
        for unit in ("> ", "- ", " ", "- a\n", "> a\n", "  - a\n    - b\n", "<a ")
    ),
    ("", "| OT-{n} | a | 2020-01-01 | 2020-01-01 | A row of fifty |\n"),
    ("", "<!-- pmm: ignore secret -->\n"),
    ("---\na: b\n", "c\n"),
    ("## ", "a "),
    ("", "## D-{n}\n"),
    ("a ", "` `` ``` @a.md "),
    ("### 2020-01-01 | a\n- Threads closed: ", ", "),
    ("| a |\n|---|\n| a", " "),
    (ROUTES, "| a | b | `{n}/d.md` |\n"),
    (f"{ROUTES}| a | b | ", "`{n}/d.md` "),
]
FILES = (
    "CLAUDE.md",
    "MEMORY.md",
    "memory/sessions/session-log.md",
    "memory/sessions/open-threads.md",
    "memory/code/decisions.md",
)


def in_file(path: str) -> Callable[[Project, str], None]:
    def use(project: Project, text: str) -> None:
        project.write(path, project.saved_text(path) + text)
        check(project)
        briefing(project, "a task")
        search(project, "a", 10)
        close_session(project, read_wrap_up(project, {"title": "a", "now": "b", "lessons": ["c"]}))

    return use


def in_wrap_up(project: Project, text: str) -> None:
    data = {"title": "a", "now": f"b\n{text}", "worked_on": text, "diary": {"context": text}}
    close_session(project, read_wrap_up(project, data))


def repeated(unit: str, size: int) -> str:
    return "".join(
        unit.replace("{n}", f"{n:06}") for n in range(size // len(unit.replace("{n}", "000000")))
    )


def seconds(root: str, use: Callable[[Project, str], None], text: str) -> float:
    project = Project(Tree(root), base=None)
    gc.collect()
    start = time.perf_counter()
    with contextlib.suppress(RefusedError):
        use(project, text)
    return time.perf_counter() - start


def main(size: int) -> None:
    gc.disable()  # as in the command itself
    worst = 0.0
    with tempfile.TemporaryDirectory() as root:
        adopt(root, Questions(root, {}).answers(), dry_run=False)
        for name, use in {**{path: in_file(path) for path in FILES}, "wrap-up": in_wrap_up}.items():
            for once, unit in SHAPES:
                small, large = (
                    seconds(root, use, once + repeated(unit, n)) for n in (size // 10, size)
                )
                worst = max(worst, large / small)
                print(f"{large / small:6.1f}× {large:6.2f} s  {name}: {once + unit!r}", flush=True)
    print(f"Worst ratio: {worst:.1f}")
    sys.exit(worst > LIMIT)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
