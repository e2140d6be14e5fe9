"""What `.pmm/` holds, and how it gets along with the project around it."""

import io
import os
import re
import shutil
import sys
import zipfile

import pytest

from machines import needs, needs_sh
from pmm.install import bundle
from support import REPOSITORY, Folder, run

PACKAGE = REPOSITORY / "linter/pmm"


def test_the_zip_holds_the_source_and_nothing_else():
    listed = run("git", "ls-files", "-co", "--exclude-standard", cwd=PACKAGE).stdout.splitlines()
    listed = [name for name in listed if not name.startswith("front/mcp/")]
    source = {f"pmm/{n}": (PACKAGE / n).read_bytes() for n in listed if (PACKAGE / n).exists()}
    with zipfile.ZipFile(io.BytesIO(bundle.bundle_files()[bundle.ARCHIVE])) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == source


def test_dates_line_endings_and_stray_files_do_not_change_the_zip(tmp_path, monkeypatch):
    usual = bundle.bundle_files()
    copy = Folder(shutil.copytree(PACKAGE, tmp_path / "pmm", copy_function=shutil.copyfile))
    copy.replace("errors.py", "\n", "\r\n").replace("launch/run.sh", "\n", "\r\n")
    copy.write(".DS_Store", "x").write("__pycache__/x.pyc", "x").write("template/x.md", "x")
    monkeypatch.setattr(bundle, "_PACKAGE", copy.path)
    assert bundle.bundle_files.__wrapped__() == usual


def test_a_new_project_is_small_and_a_search_of_it_misses_our_source(make):
    project = make(bundle=True).commit()
    assert len(project.snapshot()) <= 50
    assert project.git("grep", "-l", "RefusedError", check=False).stdout == ""


def test_the_bundle_survives_the_projects_git_settings(make, tmp_path):
    project = make(bundle=True).write(".gitignore", "*.zip\nrun*\n").write(".pmm/inbox/a.toml", "")
    project.write(".gitattributes", "* text eol=crlf\n").commit().git(
        "clone", ".", tmp_path / "clone"
    )
    cloned = Folder(tmp_path / "clone").snapshot()
    assert {name: cloned[name] for name in bundle.bundle_files()} == bundle.bundle_files()
    assert ".pmm/inbox/a.toml" not in cloned


def test_the_bundle_is_invisible_to_the_projects_tools(make):
    pytest.importorskip("ruff")
    project = (
        make(bundle=True)
        .write("ruff.toml", 'include = ["*.py"]\nline-length = 40\nlint.select = ["ALL"]')
        .commit()
    )
    run(sys.executable, "-m", "ruff", "check", "--no-cache", cwd=project.path)
    run(sys.executable, "-m", "ruff", "format", "--no-cache", "--check", cwd=project.path)
    assert (
        "no tests ran" in run(sys.executable, "-m", "pytest", cwd=project.path, check=False).stdout
    )


@needs_sh
@needs("diff")
def test_the_manuals_check_of_the_zip_finds_a_change(make, tmp_path):
    manual = (REPOSITORY / "docs/platforms.md").read_text("utf-8")
    commands = re.search(r"(?s)## Checking the bundle.*?```sh\n(.*?)```", manual)[1]
    project = make(bundle=True)
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]

    def check():
        env = {"SOURCE": str(REPOSITORY), "PATH": path, "TMPDIR": str(tmp_path)}
        return run("sh", "-ec", commands, cwd=project.path, env=env, check=False)

    assert check().returncode == 0
    with zipfile.ZipFile(project.path / bundle.ARCHIVE, "a") as archive:
        archive.writestr("pmm/extra.py", "")
    assert "extra.py" in check().stdout
