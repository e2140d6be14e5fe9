"""Builds the workloads, installs the wheel and the peers, and times whole processes side by side.

    python benchmarks/run.py [--seed N] [--reuse]

Writes results.md and chart.svg beside this file. Needs Python, pip and git, on Linux.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from report import Measurement, chart, table

HERE = Path(__file__).resolve().parent
WORK = HERE / ".work"
PEERS = ["rumdl==0.3.5", "agnix==0.59.3", "agsync==0.1.1", "memory-lint==0.1.0", "skillsaw==0.22.0"]
PEER_SETTINGS = {
    "memory-lint.yaml": "version: 1\ncorpus_root: .\n"
    "profiles: {all: {include: ['**/*.md'], "
    "checks: {links: true, structure: {max_line_length: 9999}}}}\n",
    "skillsaw.yaml": "content-paths: ['memory/**/*.md', NOW.md, MEMORY.md]\n",
}
ENVIRONMENT = {"DO_NOT_TRACK": "1", "AGNIX_TELEMETRY": "0", "XDG_CACHE_HOME": str(WORK / "cache")}
WRAP_UP = "title = 'Timed'\nnow = 'Next'\nlessons = ['New']\n[[open_threads]]\nthread = 'New'\n"
ROUNDS, SLOW_ROUNDS = 20, 4


class Job(NamedTuple):
    project: str
    command: list[str]
    stdin: str = ""
    writes: bool = False


def install(name: str, *packages: str) -> None:
    subprocess.run([sys.executable, "-m", "venv", WORK / name], check=True)
    subprocess.run([WORK / name / "bin/pip", "install", "--quiet", *packages], check=True)


def jobs() -> dict[str, Job]:
    python, pmm, peers = f"{WORK}/ours/bin/python", f"{WORK}/ours/bin/pmm", f"{WORK}/peers/bin"
    # The bundle runs on a Python that has none of its libraries, as it does for users.
    bundle = [f"{WORK}/bare/bin/python", ".pmm/run.py"]

    def event(name: str, edited: str = "") -> str:
        return json.dumps(
            {"hook_event_name": name, "session_id": "1", "tool_input": {"file_path": edited}}
        )

    found = {
        "python": Job("fresh", [python, "-c", "pass"]),
        "click, mistune": Job("fresh", [python, "-c", "import click, mistune"]),
        "click, mistune, jsonschema": Job(
            "fresh", [python, "-c", "import click, mistune, jsonschema"]
        ),
        "run.py lint": Job("fresh", [*bundle, "lint"]),
        "SessionStart": Job("fresh", [*bundle, "hook"], event("SessionStart")),
        "PostToolUse, memory": Job("fresh", [*bundle, "hook"], event("PostToolUse", "NOW.md")),
        "PostToolUse, other": Job("fresh", [*bundle, "hook"], event("PostToolUse", "src/a.py")),
        "import cookiecutter": Job("fresh", [python, "-c", "import cookiecutter.cli"]),
        "cookiecutter": Job(
            "fresh", [python, "-m", "cookiecutter", str(HERE.parent), "--no-input"], writes=True
        ),
        "init": Job("fresh", [pmm, "init", "new", "--no-input"], writes=True),
    }
    for project in (path.name for path in sorted((WORK / "projects").iterdir())):
        for command in ("lint", "wake pricing", "status", "search pricing redis"):
            found[f"{command.split()[0]}, {project}"] = Job(project, [pmm, *command.split()])
        found[f"close, {project}"] = Job(project, [pmm, "close", "-"], WRAP_UP, writes=True)
    for project in ("20 files", "2,000 files"):
        for name, arguments in {
            "rumdl": "check --no-cache --disable MD013 .",
            "agnix": "--target claude-code .",
            "agsync": "check",
            "memory-lint": "--config ../../memory-lint.yaml --corpus-root .",
            "skillsaw": "lint -c ../../skillsaw.yaml",
        }.items():
            found[f"{name}, {project}"] = Job(project, [f"{peers}/{name}", *arguments.split()])
    return found


def measure(job: Job) -> Measurement:
    folder, quiet = WORK / "projects" / job.project, subprocess.DEVNULL
    start = time.perf_counter()
    with subprocess.Popen(
        job.command, cwd=folder, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    ) as process:
        assert process.stdin
        process.stdin.write(job.stdin.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    # A peer exits with 1 when it has findings.
    if os.waitstatus_to_exitcode(status) not in (0, int("/peers/" in job.command[0])):
        sys.exit(f"{' '.join(job.command)} failed in {folder}")
    if job.writes:
        for undo in ("checkout -q .", "clean -fdq", "status"):
            subprocess.run(["git", *undo.split()], cwd=folder, check=True, stdout=quiet)
    return Measurement(seconds, usage.ru_maxrss / 1024)


def best_of_rounds(timed: dict[str, Job]) -> dict[str, Measurement]:
    """Jobs take turns, so that a busy moment on the machine doesn't fall on one of them."""
    best = {name: measure(job) for name, job in timed.items()}
    for round_number in range(ROUNDS):
        for name, job in timed.items():
            if round_number < SLOW_ROUNDS or best[name].seconds < 1.5:
                best[name] = min(best[name], measure(job))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--reuse", action="store_true", help="time what the last run built")
    options = parser.parse_args()
    os.environ.update(ENVIRONMENT)
    if not options.reuse:
        shutil.rmtree(WORK, ignore_errors=True)
        install("ours", str(HERE.parent))
        install("peers", *PEERS)
        install("bare", "pip")
        build = [WORK / "ours/bin/python", HERE / "workloads.py", WORK / "projects"]
        subprocess.run([*build, options.seed], check=True)
        for name, text in PEER_SETTINGS.items():
            (WORK / name).write_text(text)
    results = best_of_rounds(jobs())
    machine = f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores"
    (HERE / "results.md").write_text(table(results, f"{machine}, seed {options.seed}"), "utf-8")
    (HERE / "chart.svg").write_text(chart(results), "utf-8")
    for name, (seconds, megabytes) in results.items():
        print(f"{name:<32}{seconds * 1000:>8.0f} ms{megabytes:>6.0f} MB")


if __name__ == "__main__":
    main()
