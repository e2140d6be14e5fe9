"""Builds the workloads, installs the wheel and the peers, and times whole processes side by side.

Writes results.md and chart.svg beside this file. Needs Python, pip and git, on Linux.
"""

import argparse
import contextlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jobs import LARGEST_PROJECTS, PEER_SETTINGS, PEERS, PROJECTS, SESSION, Job, Jobs
from report import Measurement, chart, table

HERE = Path(__file__).resolve().parent
RELEASED = "d07a806"  # the commit of 0.1.0
ROUNDS = 11
SECONDS_PER_JOB = 2.5  # a slow job gets fewer rounds


class JobFailedError(Exception):
    """A job didn't do its work, so its time would mean nothing."""


def call(*command: str | Path, cwd: Path = HERE.parent) -> bytes:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE).stdout


def install(folder: Path, packages: list[str]) -> None:
    if not folder.exists():
        call(sys.executable, "-m", "venv", folder)
    call(folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *packages)


def prepare(work: Path, projects: list[str], seed: str) -> None:
    """Builds what `work` lacks, and brings the rest up to this checkout."""
    work.mkdir(parents=True, exist_ok=True)
    for name, text in PEER_SETTINGS.items():
        (work / name).write_text(text, "utf-8")
    call("git", "archive", "--output", work / "released.tar", "--prefix=released/", RELEASED)
    environments = {
        "released": [str(work / "released.tar")],
        "peers": [f"{name}=={peer.version}" for name, peer in PEERS.items()],
        "bare": ["pip"],
    }
    missing = {name: wanted for name, wanted in environments.items() if not (work / name).exists()}
    missing["ours"] = [str(HERE.parent)]
    build = (work / "ours/bin/python", HERE / "workloads.py", seed)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda name: install(work / name, missing[name]), missing))
        list(pool.map(lambda name: call(*build, work / "projects" / name), projects))
    # The bundle's first run installs its libraries.
    call(work / "bare/bin/python", ".pmm/run.py", "lint", cwd=work / "projects/fresh")


def measure(job: Job) -> Measurement:
    session = str(uuid.uuid4())
    with undone(job.folder) if job.writes else contextlib.nullcontext():
        for step in job.before:
            time_process(step, session)
        measurement = time_process(job, session)
    # Left running, the sessions of earlier rounds would slow each later start.
    shutil.rmtree(job.folder / ".git/pmm/top/notes/started", ignore_errors=True)
    return measurement


def time_process(job: Job, session: str) -> Measurement:
    settings = os.environ | {"CLAUDE_PROJECT_DIR": str(job.folder)}
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(job.stdin.replace(SESSION, session).encode())
        given.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(
            job.command, cwd=job.folder, env=settings, stdin=given, stdout=output, stderr=output
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        said = output.read(100_000).decode(errors="replace")
    # A hook exits with 0 whatever happens, so what it says counts too.
    is_expected = job.says is None or (job.says in said and bool(job.says) == bool(said))
    if os.waitstatus_to_exitcode(status) not in job.exit_codes or not is_expected:
        raise JobFailedError(f"it said {said[-500:]!r}")
    return Measurement(seconds, usage.ru_maxrss / 1024)


@contextlib.contextmanager
def undone(folder: Path) -> Iterator[None]:
    """Puts a project back as it was, and insists that there was something to put back."""
    before = unseen_by_git(folder)
    try:
        yield
    finally:
        changes = call("git", "status", "--porcelain", cwd=folder)
        added = unseen_by_git(folder) - before
        for path in added:
            os.unlink(path)
        for undo in ("checkout -q .", "clean -ffdq", "status"):
            call("git", *undo.split(), cwd=folder)
    if not changes and not any("/diary/" in path for path in added):
        raise JobFailedError("it wrote nothing")


def unseen_by_git(folder: Path) -> set[str]:
    places = (folder / "memory/diary", folder / ".git/pmm")
    return {f"{top}/{name}" for p in places for top, _, names in os.walk(p) for name in names}


def best_of_rounds(jobs: dict[str, Job], rounds: int) -> dict[str, Measurement]:
    """Jobs take turns, so that a busy moment on the machine doesn't fall on one of them."""
    runs: dict[str, list[Measurement]] = {name: [] for name in jobs}
    spent = dict.fromkeys(jobs, 0.0)
    for _ in range(rounds):
        for name in [name for name in runs if wants_more(runs[name], spent[name])]:
            start = time.perf_counter()
            try:
                runs[name].append(measure(jobs[name]))
            except JobFailedError as error:
                print(f"{name} failed: {error}", file=sys.stderr)
                del runs[name]
            spent[name] += time.perf_counter() - start
    return {name: min(measurements) for name, measurements in runs.items()}


def wants_more(runs: list[Measurement], spent: float) -> bool:
    """The first run may fill caches, so only the very slowest jobs stop after one."""
    return spent < SECONDS_PER_JOB * (2 if len(runs) < 2 else 1)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument(
        "--reuse", action="store_true", help="keep the last build, and upgrade it to this checkout"
    )
    parser.add_argument(
        "--quick", action="store_true", help="only see that the quicker jobs run; write no results"
    )
    return parser.parse_args()


def main() -> None:
    options = read_options()
    work = (HERE / ".work").resolve()
    os.environ.update(DO_NOT_TRACK="1", AGNIX_TELEMETRY="0", XDG_CACHE_HOME=str(work / "cache"))
    # Hooks and run.py find a Python that has none of our libraries, as they do for users.
    os.environ["PATH"] = f"{work}/bare/bin{os.pathsep}{os.environ['PATH']}"
    if not options.reuse:
        shutil.rmtree(work, ignore_errors=True)
    projects = [name for name in PROJECTS if not (options.quick and name in LARGEST_PROJECTS)]
    prepare(work, projects, options.seed)

    jobs = Jobs(work, HERE.parent).for_projects(projects, slow_peers=not options.quick)
    results = best_of_rounds(jobs, 2 if options.quick else ROUNDS)
    for name, (seconds, megabytes) in results.items():
        print(f"{name:<40}{seconds * 1000:>8.0f} ms{megabytes:>6.0f} MB")
    machine = f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores"
    ratios = table(results, f"{machine}, seed {options.seed}")
    print(f"\n{ratios}")
    if len(results) < len(jobs):
        sys.exit("Some jobs failed, so no results were written.")
    if not options.quick:
        (HERE / "results.md").write_text(ratios, "utf-8")
        (HERE / "chart.svg").write_text(chart(results), "utf-8")


if __name__ == "__main__":
    main()
