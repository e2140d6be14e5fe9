"""Many writers, crashes, full disks and long histories."""

import errno
import itertools
import os
import subprocess
import sys

import pytest

from machines import needs_links
from support import ARCHIVE, LOG, PMM, THREADS, active, closed, entry, run, sweep, wrap_up

# Dies without any clean-up at the Nth time that a file is flushed, renamed or removed.
KILLED_AT = """
import itertools, os, sys
from pmm.__main__ import main
last, calls = int(sys.argv.pop(1)), itertools.count()
def fatal(call):
    return lambda *arguments: os._exit(9) if next(calls) == last else call(*arguments)
from pmm.system import files
files.os = type(os)("os")
vars(files.os).update(vars(os))
for name in ("fsync", "replace", "unlink"):
    setattr(files.os, name, fatal(getattr(os, name)))
main()
"""
WRAP_UP = wrap_up(
    "Crash test",
    "The new handoff",
    lessons=["The new lesson"],
    decisions=[{"text": "The new decision", "workspace": "sales"}],
    open_threads=[{"thread": "The new thread", "priority": "high"}],
    close_threads=[{"id": 1, "resolution": "Done"}],
    diary={"context": "The new diary"},
)


def filled(project):
    """Every window is full, so that a wrap-up has to move text."""
    project.append(LOG, "".join(entry(f"2020-01-{day:02}") for day in range(10, 0, -1)))
    project.add_active(active("OT-001")).append(
        THREADS, "".join(closed(f"OT-{n:03}") for n in range(3, 23))
    )
    project.write(f"{ARCHIVE}/threads-2019-01.md", closed("OT-002", "Archived job"))
    return project.write("MEMORY.md", "".join(f"- Lesson {n}.\n" for n in range(199)))


@pytest.mark.slow
def test_sixteen_processes_close_at_once(project):
    closing = [
        subprocess.Popen(
            [
                *PMM,
                "close",
                "--title",
                f"Job {n}.",
                "--now",
                f"Handoff {n}.",
                "--open",
                f"Thread {n}",
            ],
            cwd=project.path,
            stdout=subprocess.DEVNULL,
        )
        for n in range(16)
    ]
    assert [process.wait() for process in closing] == [0] * 16
    assert sorted(thread["id"] for thread in project.threads()) == [
        f"OT-{n:03}" for n in range(1, 17)
    ]
    text = project.all_text()
    assert all(text.count(f"| Job {n}.") == 1 and f"Handoff {n}." in text for n in range(16))
    assert project.rules() == []


@pytest.mark.parametrize(
    "command",
    sweep(["thread reopen 2", "close -", "thread close 1 Done", "route remove sales"], quick=1),
)
def test_a_kill_at_any_write_loses_nothing(generated, tmp_path, command):
    whole = filled(generated(tmp_path / "whole"))
    whole.ok(*command.split(), stdin=WRAP_UP)
    for step in itertools.count():
        project = filled(generated(tmp_path / str(step)))
        result = run(
            sys.executable,
            "-c",
            KILLED_AT,
            step,
            *command.split(),
            cwd=project.path,
            input=WRAP_UP,
            check=False,
        )
        if result.returncode == 0:
            break
        assert result.returncode == 9
        for kept in (
            "Lesson 0.",
            "### 2020-01-01",
            "OT-022",
            "Archived job",
            "Book the room",
            "Nothing in progress",
            "Never agree to",
        ):
            assert kept in project.all_text()
        project.pmm(*command.split(), stdin=WRAP_UP)
        assert project.rules() == []
        assert project.snapshot().keys() == whole.snapshot().keys()
        assert len(project.all_text()) == len(whole.all_text())
    assert step > 3


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_full_disk_changes_nothing(project, monkeypatch, call):
    real, calls = getattr(os, call), itertools.count()

    def full_at_the_fourth(*arguments):
        if next(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(os, call, full_at_the_fourth)
    assert "No space left" in filled(project).refused("close", "-", stdin=WRAP_UP)
    project.ok("close", "-", stdin=WRAP_UP)
    assert project.rules() == []


def test_a_read_only_file_is_named(project):
    (filled(project).path / LOG).chmod(0o444)
    assert f"{LOG} is read-only" in project.refused("close", "-", stdin=WRAP_UP)


def test_it_works_where_nothing_can_be_deleted(project, monkeypatch):
    def denied(*arguments, **options):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    filled(project).commit()
    with monkeypatch.context() as patch:
        for call in ("replace", "unlink", "rmdir"):
            patch.setattr(os, call, denied)
        project.ok("close", "-", stdin=WRAP_UP)
        project.close("Again")
    assert project.rules() == [] and "staging" not in project.git("status", "--porcelain").stdout


@needs_links
def test_nothing_is_written_outside_the_project(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    project.remove(f"{ARCHIVE}/.gitkeep")
    (project.path / ARCHIVE).rmdir()
    (project.path / ARCHIVE).symlink_to(tmp_path / "elsewhere")
    assert "out of the project" in project.refused("close", "-", stdin=wrap_up())
    assert not list((tmp_path / "elsewhere").iterdir())


@pytest.mark.parametrize("number", sweep([40, 1000], quick=1))
def test_many_wrap_ups(project, number):
    for n in range(1, number + 1):
        closing = [{"id": n - 3, "resolution": "Done"}] if n > 3 else []
        worked_on = "Tried Redis: too slow" if n == number // 2 else f"Part {n}"
        project.close(
            f"Job {n}",
            worked_on=worked_on,
            lessons=[f"Lesson {n}"],
            open_threads=[{"thread": f"Thread {n}"}],
            close_threads=closing,
        )
    briefing = project.ok("wake")
    assert briefing.startswith(f"Session {number + 1}\n") and len(briefing) <= 4000
    assert f"OT-{number:03}" in briefing
    assert project.rules() == []
    assert "Tried Redis: too slow" in project.ok("search", "Did we already try Redis?")
    assert (
        max(len(data) for name, data in project.snapshot().items() if name.startswith(ARCHIVE))
        < 52_000
    )
