"""The ways in which the template and the linter reach a user, outside the checkout."""

import json
import os
import re
import sys

import pytest
from packaging.requirements import Requirement

from machines import Machine, needs, needs_sh
from pmm import __version__
from pmm.launch.libraries import pins
from pmm.memory.formats.toml_input import parse_toml
from support import LOG, REPOSITORY, Folder, run

pytestmark = [needs_sh, pytest.mark.xdist_group("distribution")]


def new_python(folder, *packages):
    run(sys.executable, "-m", "venv", folder, cwd=folder.parent)
    if packages:
        run(folder / "bin/pip", "install", *packages, cwd=folder)
    return folder / "bin"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree as a repository of its own."""
    copy = Folder(tmp_path_factory.mktemp("source") / "cookiecutter-pmm")
    for name in run(
        "git", "ls-files", "-co", "--exclude-standard", cwd=REPOSITORY
    ).stdout.splitlines():
        if (REPOSITORY / name).exists():
            copy.write(name, (REPOSITORY / name).read_bytes())
    return copy.commit()


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """The environment of a machine that has only Python and pip."""
    return {"PATH": f"{new_python(tmp_path_factory.mktemp('bare') / 'venv')}:/usr/bin:/bin"}


@pytest.mark.slow
def test_every_route_gives_the_same_tree(source, tmp_path):
    source.git("archive", "--prefix=template/", "-o", tmp_path / "template.zip", "HEAD")
    run(sys.executable, "-m", "build", "--wheel", "-o", tmp_path, source.path, cwd=tmp_path)
    cookiecutter = new_python(tmp_path / "plain", "cookiecutter") / "cookiecutter"
    url = f"git+file://{source.path}"
    commands = {
        "relative": [cookiecutter, os.path.relpath(source.path, tmp_path / "relative")],
        "url": [cookiecutter, url],
        "zip": [cookiecutter, tmp_path / "template.zip"],
        "wheel": [
            new_python(tmp_path / "a", *tmp_path.glob("*.whl")) / "pmm",
            "init",
            "my-project",
        ],
        "pip": [new_python(tmp_path / "b", url) / "pmm", "init"],
    }
    trees = {}
    for name, command in commands.items():
        (tmp_path / name).mkdir()
        run(*command, "--no-input", cwd=tmp_path / name)
        trees[name] = Folder(tmp_path / name / "my-project").snapshot()
        assert os.access(tmp_path / name / "my-project/.pmm/run", os.X_OK)
        assert not list((tmp_path / name).rglob("*.pyc"))
    assert LOG in trees["wheel"]
    for tree in trees.values():
        assert tree == trees["wheel"]


@needs("uvx")
@pytest.mark.slow
def test_uvx_starts_a_project_that_then_runs_without_it(source, tmp_path):
    machine = Machine(tmp_path / "home", Folder(tmp_path / "shop"))
    uvx = ["uvx", "--no-cache", "--python", sys.executable, "--from", f"git+{source.path.as_uri()}"]
    machine.run(*uvx, "pmm", "init", "shop", "--no-input", cwd=tmp_path)
    result = machine.offline().run(".pmm/run", "wake", env={"PATH": str(machine.home)})
    assert result.stdout.startswith("Session 1")


@needs("uv")
def test_uv_runs_the_bundle_and_leaves_the_project_alone(make):
    project = make(bundle=True).write("pyproject.toml", '[project]\nname = "a"\nversion = "1"\n')
    before = project.snapshot()
    result = run("uv", "run", "--python", sys.executable, ".pmm/run.py", "wake", cwd=project.path)
    assert result.stdout.startswith("Session 1") and project.snapshot() == before


def test_the_plugin_has_the_packages_version():
    plugin = json.loads((REPOSITORY / ".claude-plugin/plugin.json").read_text("utf-8"))
    assert plugin["version"] == __version__  # users get nothing new until it changes


def test_the_bundle_pins_what_the_package_needs():
    project = parse_toml((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    pinned = {name: pin[2:] for name, pin in pins().items()}
    for needed in map(Requirement, project["dependencies"]):
        if needed.name != "cookiecutter" and (not needed.marker or needed.marker.evaluate()):
            assert pinned[needed.name] in needed.specifier


@pytest.mark.slow
def test_the_pre_commit_hooks_stop_a_fault(make, bare, source):
    project = make(bundle=True)
    local = re.search(r"```yaml\n(.*?)```", project.read("README.md"), re.DOTALL)[1]
    head = source.git("rev-parse", "HEAD").stdout.strip()
    for config in (local, f"repos: [{{repo: '{source.path}', rev: '{head}', hooks: [id: pmm]}}]"):
        project.write(".pre-commit-config.yaml", config).write("NOW.md", "Fine\n").commit()
        command = [sys.executable, "-m", "pre_commit", "run", "--all-files"]
        run(*command, cwd=project.path, env=bare)
        result = run(*command, cwd=project.write("NOW.md", "x\n" * 15).path, env=bare, check=False)
        assert result.returncode == 1 and "line-budget" in result.stdout


@pytest.mark.slow
def test_the_readmes_first_command_starts_a_project(source, bare, tmp_path):
    source.git("clone", ".", tmp_path / "clone")
    command = re.search(r"```sh\n(.*)\n", source.read("README.md"))[1]
    run("sh", "-c", command, cwd=tmp_path / "clone", env=bare, input="")
    result = run(
        "python3", ".pmm/run.py", "lint", "--strict", cwd=tmp_path / "my-project", env=bare
    )
    assert "all clear" in result.stdout
