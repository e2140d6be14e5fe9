"""The ways in which the template and the linter reach a user, outside the checkout."""

import os
import re
import shutil
import socket
import sys

import pytest
import yaml

from support import LOG, REPOSITORY, THREADS, Folder, active, run

pytestmark = pytest.mark.xdist_group("distribution")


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
        trees[name] = Folder(tmp_path / name).snapshot()
        assert not list((tmp_path / name).rglob("*.pyc"))
    assert f"my-project/{LOG}" in trees["wheel"]
    for tree in trees.values():
        assert tree == trees["wheel"]


def ci_script(project, ci):
    if ci == "github":
        workflow = yaml.safe_load(project.read(".github/workflows/memory.yml"))
        assert workflow["permissions"] == {"contents": "read"}
        return workflow["jobs"]["lint"]["steps"][-1]["run"]
    return "\n".join(yaml.safe_load(project.read(".gitlab-ci.yml"))["memory"]["script"])


@pytest.mark.parametrize("ci", ["github", "gitlab"])
def test_the_generated_ci_passes_then_fails_on_a_fault(make, bare, tmp_path, ci):
    origin = make(f"ci={ci}", bundle=True).add_active(active("OT-001")).commit()
    origin.git("clone", ".", tmp_path / "clone")
    clone = Folder(tmp_path / "clone")

    def job(base):
        env = bare | {"BASE": base, "CI_COMMIT_BEFORE_SHA": base, "PROJECT": "."}
        return run("sh", "-ec", ci_script(clone, ci), cwd=clone.path, env=env, check=False)

    assert job("0" * 40).returncode == 0
    assert clone.git("status", "--porcelain").stdout == ""
    base = clone.git("rev-parse", "HEAD").stdout.strip()
    result = job(clone.replace(THREADS, active("OT-001"), "").commit() and base)
    assert result.returncode == 1 and "lost-entry" in result.stdout and result.stderr == ""


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
def test_actionlint_accepts_the_workflow(project):
    assert run("actionlint", cwd=project.commit().path).stdout == ""


def test_offline_the_bundle_points_to_the_manual_protocol(make, bare, tmp_path):
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{nobody_listens.getsockname()[1]}"
        pip = {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": index,
            "PIP_EXTRA_INDEX_URL": "",
            "PIP_FIND_LINKS": "",
        }
        env = bare | pip | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NO_PROXY": "127.0.0.1"}
        result = run(
            "python3", ".pmm/run.py", "wake", cwd=make(bundle=True).path, env=env, check=False
        )
    assert (
        result.returncode == 2 and "by hand" in result.stderr and "Traceback" not in result.stderr
    )


def test_hooks_never_install(make, bare, tmp_path):
    project, env = make(bundle=True), bare | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    said = {
        event: run(
            "python3",
            ".pmm/run.py",
            "hook",
            cwd=project.path,
            env=env,
            input=f'{{"hook_event_name": "{event}"}}',
        ).stdout
        for event in ("SessionStart", "PreCompact")
    }
    assert "python3 .pmm/run.py wake" in said["SessionStart"] and said["PreCompact"] == ""
    assert not (tmp_path / "cache").exists()


def test_the_bundle_leaves_init_and_upgrade_to_the_installed_command(make, bare):
    result = run(
        "python3", ".pmm/run.py", "upgrade", cwd=make(bundle=True).path, env=bare, check=False
    )
    assert result.returncode == 2 and "pmm upgrade" in result.stderr


def test_the_bundle_is_invisible_to_the_hosts_tools(make):
    project = (
        make(bundle=True).write("ruff.toml", 'line-length = 40\nlint.select = ["E", "D"]').commit()
    )
    run(sys.executable, "-m", "ruff", "check", "--no-cache", cwd=project.path)
    assert (
        "no tests ran" in run(sys.executable, "-m", "pytest", cwd=project.path, check=False).stdout
    )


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


def test_the_readmes_first_command_starts_a_project(source, bare, tmp_path):
    source.git("clone", ".", tmp_path / "clone")
    command = re.search(r"```sh\n(.*)\n", source.read("README.md"))[1]
    run("sh", "-c", command, cwd=tmp_path / "clone", env=bare, input="")
    result = run(
        "python3", ".pmm/run.py", "lint", "--strict", cwd=tmp_path / "my-project", env=bare
    )
    assert "all clear" in result.stdout
