"""Times what 50,000 commits add to `lint`: `python benchmarks/long_history.py [SEED]`.

Two projects hold the same files. One has them in a single commit. The other got there through a
history in which every commit changes one of 2,000 source files, and one in fifty renames or deletes
it. MEMORY.md names twenty of the first paths that went.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from workloads import Builder

COMMITS, ROUNDS, NAMED = 50_000, 5, 20
SOURCES = [f"src/m{n // 100}/p{n // 10 % 10}/f{n}.py" for n in range(2_000)]


def changes(seed: int) -> Iterator[str]:
    """Each commit's changes, in the language of `git fast-import`."""
    chance, paths = random.Random(seed), list(SOURCES)

    def write(path: str, version: int) -> str:
        text = f"# {path}, version {version}\n" * 5
        return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"

    yield "".join(write(path, 0) for path in paths)
    for number in range(1, COMMITS):
        index = chance.randrange(len(paths))
        if number % 50:
            yield write(paths[index], number)
        elif number % 100:
            yield f"D {paths.pop(index)}\n"
        else:
            old, paths[index] = paths[index], paths[index].replace(".py", "x.py")
            yield f"R {old} {paths[index]}\n"


def build_long(root: Path, seed: int) -> None:
    builder, history = Builder(root, seed), list(changes(seed))
    builder.start()
    gone = [change.split()[1] for change in history if change[0] in "DR"]
    builder.append("MEMORY.md", "".join(f"- The logic is in `{path}`\n" for path in gone[:NAMED]))
    builder.commit()
    branch = subprocess.check_output(["git", "symbolic-ref", "HEAD"], cwd=root, text=True).strip()
    stream = [f"reset {branch}\nfrom {branch}^0\n"]
    for number, change in enumerate(history):
        when = int(time.time()) + number
        stream.append(
            f"commit {branch}\ncommitter T <t@example.com> {when} +0000\ndata 0\n{change}"
        )
    data = "".join(stream).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=data, check=True)
    builder.run("git", "reset", "--hard")


def build_short(root: Path, long: Path, seed: int) -> None:
    builder = Builder(root, seed)
    builder.start()
    shutil.copytree(long, root, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
    builder.commit()


def timed_lint(root: Path) -> tuple[float, float, int]:
    """Seconds on the clock, seconds of CPU with git's, and the number of stale paths."""
    before = os.times()
    output = subprocess.check_output([sys.executable, "-m", "pmm", "lint"], cwd=root, text=True)
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return after.elapsed - before.elapsed, cpu, output.count("[stale-path]")


def main(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        long, short = Path(folder, "long"), Path(folder, "short")
        build_long(long, seed)
        build_short(short, long, seed)
        rounds = [(timed_lint(long), timed_lint(short)) for _ in range(ROUNDS)]
    assert all(with_history[2] == NAMED for with_history, _ in rounds), rounds
    for position, clock in enumerate(("on the clock", "of CPU")):
        slow, quick = (min(run[position] for run in runs) for runs in zip(*rounds, strict=True))
        print(f"{COMMITS:,} commits add {slow - quick:.2f} s {clock} to {quick:.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
