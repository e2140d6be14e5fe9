"""Stand-ins for the computers that people have: their PATH, their Pythons and their shells."""

import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pmm.install.bundle import prepare
from pmm.launch.libraries import base_python, libraries_name
from pmm.system.cache import cache_path
from support import run

WINDOWS = sys.platform == "win32"
needs_sh = pytest.mark.skipif(WINDOWS, reason="it needs a POSIX shell")
needs_links = pytest.mark.skipif(WINDOWS, reason="symlinks need special rights on Windows")


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not on the PATH: {', '.join(missing)}")


@functools.cache
def _runs(program):
    return subprocess.run([program, "-c", ""], capture_output=True).returncode == 0


def python_of(version):
    """The Python of that version on the PATH. Skips the test where there is none."""
    found = shutil.which(f"python{version}")
    if not found or not _runs(found):
        pytest.skip(f"python{version} is not on the PATH")
    return run(found, "-c", "import sys; print(sys.executable)", cwd=".").stdout.strip()


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


def event(name="SessionStart", **fields):
    return json.dumps({"hook_event_name": name, "session_id": "one", **fields})


def told(result):
    """What a hook said: to the model, and to the user."""
    answer = json.loads(result.stdout)
    return answer["hookSpecificOutput"]["additionalContext"], answer.get("systemMessage", "")


class Machine:
    """A computer with a home and a cache of its own, on which a project's bundle runs."""

    def __init__(self, folder, project):
        self.home, self.project = Path(folder), project
        self.cache = self.home / "cache/cookiecutter-pmm"
        self.python = base_python()
        self.env = {
            "XDG_CACHE_HOME": str(self.cache.parent),
            "CLAUDE_PROJECT_DIR": str(project.path),
        }
        self.home.mkdir(exist_ok=True)

    def with_libraries(self):
        """As after a first run, except that no Python is remembered. Copied, as that is quicker."""
        assert prepare(self.project.path) == ""
        run(self.python, ".pmm/run.py", "--version", cwd=self.project.path)
        name = libraries_name()
        for folder in (*Path(cache_path()).glob("pmm-*"), Path(cache_path(name))):
            shutil.copytree(folder, self.cache / folder.name)
        return self

    def run(self, *command, env=None, cwd=None, **options):
        return run(*command, cwd=cwd or self.project.path, env=self.env | (env or {}), **options)

    def pmm(self, *arguments, **options):
        return self.run(self.python, ".pmm/run.py", *arguments, **options)

    def hook(self, name="SessionStart", env=None, **fields):
        return self.pmm("hook", input=event(name, cwd=str(self.project.path), **fields), env=env)

    def hook_line(self, name):
        hooks = json.loads(self.project.read(".claude/settings.json"))["hooks"]
        return hooks[name][0]["hooks"][0]["command"]

    def offline(self):
        """pip has no index, and an empty folder to find wheels in."""
        self.env |= {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull}
        self.env["PIP_FIND_LINKS"] = self.home.as_uri()
        return self
