"""The bundle sets its libraries up by itself, or says why it can't."""

import os
import shutil
import socket
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions

import pytest

from machines import WINDOWS, Machine, needs, needs_sh, python_of, script, told
from pmm.launch import launcher, libraries
from pmm.system.cache import cache_path

OTHER_EVENTS = ("UserPromptSubmit", "PostToolUse", "PreCompact", "PostCompact", "SessionEnd")


@pytest.fixture
def machine(make, tmp_path):
    return Machine(tmp_path / "a home", make(bundle=True))


def installed(machine):
    [folder] = machine.cache.glob("libraries-*")
    found = distributions(path=[str(folder)])
    return {d.name.lower().replace("_", "-"): f"=={d.version}" for d in found}


def test_the_first_session_sets_up_exactly_the_pins_and_gives_the_briefing(machine):
    to_model, to_user = told(machine.hook())
    assert "Session 1" in to_model and "set itself up" in to_user
    assert installed(machine) == libraries.pins()
    assert "set itself up" not in told(machine.offline().hook())[1]


@pytest.mark.slow
def test_pips_own_settings_do_not_break_it(machine):
    (machine.home / "old.txt").write_text("click<8\n", encoding="utf-8")
    (machine.home / "pip.conf").write_text(
        "[global]\nrequire-virtualenv = true\n[install]\nuser = true\nno-binary = :all:\n",
        encoding="utf-8",
    )
    settings = {
        "PIP_CONFIG_FILE": str(machine.home / "pip.conf"),
        "PIP_PREFIX": str(machine.home / "prefix"),
        "PIP_CONSTRAINT": "old.txt",
        "PIP_REQUIRE_HASHES": "1",
        "PIP_DRY_RUN": "1",
    }
    machine.project.write("pip.py", "raise SystemExit('the project has a pip.py')")
    assert machine.pmm("wake", env=settings).stdout.startswith("Session 1")


def test_pip_is_still_told_where_to_fetch_from_and_the_cause_is_named(machine):
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{nobody_listens.getsockname()[1]}"
        (machine.home / "pip.conf").write_text(
            f"[install]\nindex-url = {index}\n", encoding="utf-8"
        )
        machine.offline().env |= {"PIP_CONFIG_FILE": str(machine.home / "pip.conf")}
        machine.env |= {"PIP_NO_INDEX": "", "PIP_INDEX_URL": "", "PIP_EXTRA_INDEX_URL": ""}
        result = machine.pmm("wake", env={"NO_PROXY": "127.0.0.1"}, check=False)
    assert result.returncode == 2 and result.stderr.count("\n") == 1
    assert "NewConnectionError" in result.stderr and "object at" not in result.stderr
    assert "Connect this computer" in result.stderr and "by hand" in result.stderr


@pytest.mark.parametrize(
    ("settings", "said"),
    [("quiet = 1\ndefault-timeout = 0.25", "timeout=0.25"), ("[", "can't read its settings")],
)
def test_the_users_index_and_timeout_hold_or_nothing_is_fetched(machine, settings, said):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        url, file = f"http://127.0.0.1:{port}", machine.home / "pip.conf"
        file.write_text(f"[global]\nindex-url = {url}/mine\n{settings}\n", encoding="utf-8")
        sources = ("NO_INDEX", "INDEX_URL", "EXTRA_INDEX_URL", "FIND_LINKS")
        unset = (*sources, "TIMEOUT", "DEFAULT_TIMEOUT")
        env = {f"PIP_{name}": "" for name in unset} | {"PIP_CONFIG_FILE": str(file)}
        env |= {"https_proxy": url, "no_proxy": "127.0.0.1"}  # so that no request leaves
        result = machine.pmm("wake", env=env, check=False)
    assert result.returncode == 2 and said in result.stderr
    assert ("/mine/" in result.stderr) == ("quiet" in settings)


@pytest.mark.slow
def test_a_failure_is_said_at_the_start_and_no_other_event_tries_again(machine):
    to_model, to_user = told(machine.offline().hook())
    assert "could not set itself up" in to_user and "by hand" in to_model
    online = Machine(machine.home, machine.project)
    said = [online.hook(name) for name in OTHER_EVENTS] + [online.hook(source="compact")]
    assert [result.stdout + result.stderr for result in said] == [""] * 6
    assert not list(machine.cache.glob("libraries-*"))


@pytest.fixture
def without_pip(machine):
    """Like Debian's python3."""
    machine.python = machine.home / "bin/python3"
    stand_in = (
        "import runpy, sys; sys.argv.pop(0); sys.executable = sys._base_executable = "
        f"'{machine.python}'; runpy.run_path(sys.argv[0], run_name='__main__')"
    )
    real = f"'{libraries.base_python()}' -S"
    script(
        machine.python,
        f'[ "$1" = .pmm/run.py ] && exec {real} -c "{stand_in}" "$@"\nexec {real} "$@"',
    )
    machine.env |= {"HOME": str(machine.home), "UV": ""}
    return machine


@needs_sh
@needs("uv")
@pytest.mark.slow
def test_with_no_pip_it_uses_uv(without_pip):
    assert without_pip.pmm("wake").stdout.startswith("Session 1")
    assert installed(without_pip) == libraries.pins()
    [folder] = without_pip.cache.glob("libraries-*")
    assert list(folder.glob("click/__pycache__/core.*.pyc"))  # a sandbox couldn't add it later


@needs_sh
@pytest.mark.skipif(
    any(os.path.exists(f"{folder}/uv") for folder in ("/opt/homebrew/bin", "/usr/local/bin")),
    reason="this computer has uv in a usual place",
)
def test_with_neither_it_names_both(without_pip):
    _, to_user = told(without_pip.hook(env={"PATH": str(without_pip.home)}))
    assert "no working pip" in to_user and "no uv" in to_user and "internet" not in to_user


@pytest.mark.parametrize("version", ["3.10", "3.15"])
@pytest.mark.slow
def test_the_pins_install_on_the_oldest_and_newest_python(machine, version):
    machine.python = python_of(version)
    assert "saved" in machine.pmm("close", "--title", "A", "--now", "B").stdout


def test_a_python_newer_than_the_pins_may_take_a_newer_compiled_library(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 30, 0))
    assert [name for name, pin in libraries.pins().items() if not pin.startswith("==")] == [
        "rpds-py"
    ]


def test_init_sets_up_ahead_of_time_without_the_network(machine):
    machine.offline().run(
        sys.executable, "-m", "pmm", "init", "new", "--no-input", cwd=machine.home
    )
    to_model, to_user = told(machine.hook())
    assert "Session 1" in to_model and "set itself up" not in to_user
    assert (machine.cache / "python").read_bytes() == os.fsencode(machine.python) + b"\n"
    assert os.access(machine.home / "new/.pmm/run", os.X_OK)


def test_a_damaged_package_mends_itself_offline(machine):
    for package in machine.with_libraries().offline().cache.glob("pmm-*"):
        (package / "pmm/bundled.py").write_bytes(b"")
    assert machine.pmm("wake").stdout.startswith("Session 1")


@pytest.mark.slow
def test_damaged_libraries_mend_themselves(machine):
    machine.with_libraries()
    [folder] = machine.cache.glob("libraries-*")
    (folder / "jsonschema/validators.py").unlink()
    assert "saved" in machine.pmm("close", "--title", "A", "--now", "B").stdout


@pytest.mark.slow
def test_first_runs_at_the_same_time_all_work(machine):
    for package in machine.with_libraries().cache.glob("pmm-*"):
        shutil.rmtree(package)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(machine.pmm, ["wake"] * 3))
    assert all(result.stdout.startswith("Session 1") for result in results)
    assert (
        len([path for path in machine.cache.iterdir() if path.name.startswith(("pmm-", "tmp"))])
        == 1
    )


@pytest.fixture
def without_cache(machine):
    (machine.home / "cache").write_bytes(b"")  # unlike a mode, this stops root too
    (machine.home / "temp").mkdir()
    machine.env["TMPDIR"] = str(machine.home / "temp")
    return machine


@pytest.mark.slow
def test_where_the_cache_cannot_be_written_it_uses_the_temporary_folder(without_cache):
    assert "saved" in without_cache.pmm("close", "--title", "A", "--now", "B").stdout
    to_model, to_user = told(without_cache.offline().hook())
    assert "Session 2" in to_model and "set itself up" not in to_user


@pytest.mark.skipif(WINDOWS, reason="there, the temporary folder is private")
def test_code_is_never_taken_from_a_folder_that_others_can_write_to(without_cache):
    shared = without_cache.home / f"temp/cookiecutter-pmm-{os.getuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    result = without_cache.pmm("wake", check=False)
    assert result.returncode == 2 and "others can write" in result.stderr


def test_with_hooks_off_nothing_is_said_or_set_up(machine):
    machine.env["PMM_HOOKS"] = "off"
    before = machine.project.snapshot()
    for command in ([machine.python, ".pmm/run.py"], [sys.executable, "-m", "pmm"]):
        result = machine.run(*command, "hook", input='{"hook_event_name": "SessionStart"}')
        assert result.stdout + result.stderr == ""
    assert not machine.cache.exists() and machine.project.snapshot() == before


@pytest.mark.parametrize("content", [None, b"version https://git-lfs"])
def test_a_missing_or_damaged_zip_is_named(machine, content):
    machine.project.remove(".pmm/pmm.zip")
    if content:
        machine.project.write(".pmm/pmm.zip", content)
    result = machine.pmm("wake", check=False)
    assert (
        result.returncode == 2 and "pmm.zip" in result.stderr and "Traceback" not in result.stderr
    )
    assert "pmm upgrade" in machine.hook().stdout and machine.hook("PostToolUse").stdout == ""


def test_a_changed_zip_takes_effect_at_once(machine):
    machine.with_libraries().pmm("--version")
    path = machine.project.path / ".pmm/pmm.zip"
    with zipfile.ZipFile(shutil.copy(path, machine.home)) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'__version__ = "', b'__version__ = "9'))
    assert machine.pmm("--version").stdout.startswith("pmm 9")


def test_a_module_left_beside_run_py_is_not_imported(machine):
    machine.with_libraries().project.write(".pmm/json.py", "raise SystemExit('imported')")
    assert machine.pmm("status").stdout


def test_the_bundle_leaves_init_and_upgrade_to_the_installed_command(machine):
    result = machine.with_libraries().pmm("upgrade", check=False)
    assert result.returncode == 2 and "pmm upgrade" in result.stderr


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_run_py_and_the_package_agree_on_the_cache(monkeypatch, platform):
    assert launcher.cache_folder() == cache_path()
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setattr(sys, "platform", platform)
    assert launcher.cache_folder() == cache_path()
