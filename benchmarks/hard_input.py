"""Checks that awkward input takes linear time.

    python benchmarks/hard_input.py [CHARACTERS [PLACE]]

Each shape goes into each kind of file, at a tenth of the size and at the full size (1 MB by
default), and the everyday commands are run. Ten times the text should take about ten times as
long, and never the square's hundred. PLACE keeps to the files with that in their name.
"""

import gc
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from click.testing import CliRunner

from pmm.front.cli.main import cli

LIMIT = 50
FENCE = "```\n```\n"
NESTED_FENCE = "- a\n  ```\n  ```\n"
ROUTES = "\n| Task Type | Workspace | Load Path |\n|---|---|---|\n"

# From what comes once to the things that then repeat. `{n}` counts up.
SHAPES = {
    "": [
        *("x", " ", "\n", "`", "` ", "[", "](", '](a "', "[a]({n}.md) ", "[a]: ", "@", "@{n}.md "),
        *("|", "\\|", "<!--", "<!-- a -->", "> ", "- ", "OT-9", "OT-999999999 ", "1"),
        *("## a\n", "### 2020-01-01 | {n}\n", "## D-{n}\n", "- {n}\n", "```\n", "a\n===\n"),
        *("<<<<<<< a\n", "[... the rest {n}\n", "<!-- pmm: ignore secret -->\n"),
        "| OT-{n} | a | 2020-01-01 | 2020-01-01 | A row of fifty |\n",
        # What may start a secret.
        *("sk-", "-eyJ", "://a:", "://a:b@", "Bearer ", "pass=", "token: a{n} ", "key for a "),
        *("| password ", "| pwd |\n|-|\n", "-----BEGIN PRIVATE KEY-----\n"),
    ],
    FENCE: ["> ", "- ", " ", "- a\n", "1. a\n", "> a\n", "  - a\n    - b\n", "<a "],
    NESTED_FENCE: ["- a\n", NESTED_FENCE],
    f"{FENCE}<div>\n": ["- a\n"],
    "| Password |\n|---|\n": ["| a{n} |\n"],
    "---\na: b\n": ["c\n"],
    "## ": ["a "],
    "a ": ["` `` ``` @a.md "],
    "### 2020-01-01 | a\n- Threads closed: ": [", "],
    "| a |\n|---|\n| a": [" "],
    ROUTES: ["| a | b | `{n}/d.md` |\n"],
    f"{ROUTES}| a | b | ": ["`{n}/d.md` "],
}
FILES = (
    "CLAUDE.md",
    "MEMORY.md",
    "memory/sessions/session-log.md",
    "memory/sessions/open-threads.md",
    "memory/code/decisions.md",
)


def pmm(*arguments: str, stdin: str = "") -> None:
    """Runs a command in this process. It may refuse, but not crash."""
    CliRunner().invoke(cli, arguments, input=stdin, catch_exceptions=False)


def in_file(path: str, text: str) -> None:
    with open(path, "a", encoding="utf-8") as file:
        file.write(text)
    pmm("lint")
    pmm("wake", "a task")
    pmm("search", "task")
    pmm("close", "--title=a", "--now=b", "--lesson=c")


def in_wrap_up(text: str) -> None:
    quoted = json.dumps(f"b\n{text}")
    keys = ("title = 'a'", f"now = {quoted}", f"worked_on = {quoted}", f"diary.context = {quoted}")
    pmm("close", "-", stdin="\n".join(keys))


def repeated(unit: str, size: int) -> str:
    times = size // len(unit.replace("{n}", "000000"))
    return "".join(unit.replace("{n}", f"{n:06}") for n in range(times))


def seconds(fresh: Path, use: Callable[[str], None], text: str) -> float:
    """The processor time that `use` takes in a copy of the fresh project."""
    copy = shutil.copytree(fresh, fresh.with_name("copy"))
    os.chdir(copy)
    gc.collect()
    start = time.process_time()
    use(text)
    taken = time.process_time() - start
    os.chdir(Path.home())
    shutil.rmtree(copy)
    return taken


def main(size: int, only: str) -> None:
    gc.disable()  # as in the command itself
    places = {path: partial(in_file, path) for path in FILES} | {"wrap-up": partial(in_wrap_up)}
    shapes = [(once, unit) for once, units in SHAPES.items() for unit in units]
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        fresh = Path(folder, "fresh")
        pmm("init", str(fresh), "--no-input")
        for name in (name for name in places if only in name):
            for once, unit in shapes:
                small = seconds(fresh, places[name], once + repeated(unit, size // 10))
                large = seconds(fresh, places[name], once + repeated(unit, size))
                worst = max(worst, large / small)
                print(f"{large / small:6.1f}× {large:6.2f} s  {name}: {once + unit!r}", flush=True)
    print(f"Worst ratio: {worst:.1f}")
    sys.exit(worst > LIMIT)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, "".join(sys.argv[2:]))
