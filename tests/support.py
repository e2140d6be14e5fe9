"""A folder, and the things that a user does in one."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pmm.front.cli.main import cli

REPOSITORY = Path(__file__).resolve().parents[1]
PMM = [sys.executable, "-m", "pmm"]
LOG = "memory/sessions/session-log.md"
THREADS = "memory/sessions/open-threads.md"
ARCHIVE = "memory/sessions/archive"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"  # made up


def sweep(cases, quick):
    """Parameters of which the first few always run, and the others with the slow tests."""
    cases = list(cases)
    return cases[:quick] + [pytest.param(case, marks=pytest.mark.slow) for case in cases[quick:]]


def run(*command, cwd, check=True, env=None, **options):
    result = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def wrap_up(title="Work", now="Next: more", **keys):
    return "\n".join(
        f"{key} = {toml(value)}" for key, value in dict(title=title, now=now, **keys).items()
    )


def filled_in(form):
    """The example that `close` teaches, with the names of the business preset."""
    for placeholder, name in {
        "name/file": "sales/terms",
        "'name'": "'sales'",
        "OT-002": "OT-001",
    }.items():
        form = form.replace(placeholder, name)
    return form


def entry(day, title="Work", closed="none", created="none"):
    return (
        f"\n### {day} | {title}\n- **Worked on:** {title} of {day}\n- **Decisions:** none\n"
        "- **Files created:** none\n- **Contacts:** none\n"
        f"- **Open threads created:** {created}\n- **Threads closed:** {closed}\n"
    )


def active(name, title="Book the room", priority="medium", context="", opened="2020-01-01"):
    return f"| {name} | {title} | {context} | {opened} | {priority} | Call |\n"


def closed(name, title="Old job"):
    return f"| {name} | {title} | 2020-01-01 | 2020-01-02 | Done |\n"


class Folder:
    def __init__(self, path):
        self.path = Path(path)

    def pmm(self, *arguments, stdin=None, session=None):
        with contextlib.ExitStack() as stack:
            stack.callback(os.chdir, os.getcwd())
            os.chdir(self.path)
            env = {"CLAUDE_CODE_SESSION_ID": session}
            return CliRunner().invoke(cli, arguments, input=stdin, env=env, catch_exceptions=False)

    def ok(self, *arguments, **options):
        result = self.pmm(*arguments, **options)
        assert result.exit_code == 0, result.output
        return result.output

    def refused(self, *arguments, code=1, **options):
        """The message of a command that must fail and change nothing."""
        before = self.snapshot()
        result = self.pmm(*arguments, **options)
        assert result.exit_code == code, result.output
        assert self.snapshot() == before
        return result.output

    def close(self, *arguments, session=None, **keys):
        return self.ok("close", "-", stdin=wrap_up(*arguments, **keys), session=session)

    def findings(self, *arguments):
        return json.loads(self.pmm("lint", "--format=json", *arguments).stdout)["findings"]

    def rules(self, *arguments):
        return [finding["rule"] for finding in self.findings(*arguments)]

    def threads(self):
        return json.loads(self.ok("thread", "list", "--all", "--format=json"))["threads"]

    def git(self, *arguments, check=True):
        return run("git", *arguments, cwd=self.path, check=check)

    def commit(self, message="Work"):
        if not (self.path / ".git").exists():
            self.git("init")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def write(self, name, content):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def append(self, name, text):
        return self.write(name, self.read(name) + text)

    def replace(self, name, old, new):
        assert old in self.read(name)
        return self.write(name, self.read(name).replace(old, new))

    def remove(self, name):
        (self.path / name).unlink()
        return self

    def add_active(self, *rows):
        rule = "|---|---|---|---|---|---|\n"
        return self.replace(THREADS, rule, rule + "".join(rows))

    def snapshot(self):
        files = (path for path in self.path.rglob("*") if path.is_file())
        names = {path.relative_to(self.path).as_posix(): path for path in files}
        return {
            n: p.read_bytes()
            for n, p in names.items()
            if not n.startswith((".git/", ".pmm-local/")) and "__pycache__" not in n
        }

    def all_text(self):
        return "\n".join(
            data.decode() for name, data in self.snapshot().items() if name.endswith(".md")
        )
