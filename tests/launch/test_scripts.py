"""`.pmm/run` finds a Python and passes on what it is given, in each shell."""

import shutil
import sys

import pytest

from machines import WINDOWS, Machine, event, link, needs, needs_sh, python_of, script, told
from support import Folder, wrap_up

AWKWARD = "Réglé: \"quoted\" 'too' $HOME %PATH% *.md ~ 営業 \\"


@pytest.fixture
def machine(generated, tmp_path):
    project = generated(tmp_path / "Bob's $5 café", bundle=True)
    return Machine(tmp_path / "a home", project).with_libraries()


@pytest.fixture
def bare(machine):
    """Its PATH has a stub for python3, and its only Pythons are those that a test adds."""
    folder = machine.home / "bin"
    script(folder / "python3", "echo Python was not found; exit 49")
    for program in ("grep", "dirname"):
        link(folder / program, shutil.which(program))
    machine.env |= {"PATH": str(folder), "HOME": str(machine.home)}
    for place in ("/opt/homebrew", "/usr/local/bin", "/opt/local", "/Library", "/opt/*conda*"):
        machine.project.replace(".pmm/run", place, f"/nowhere{place}")
    return machine


def sh_hook(machine, name="SessionStart", shell="/bin/sh", **options):
    return machine.run(shell, "-c", machine.hook_line(name), input=event(name), **options)


@needs_sh
@pytest.mark.parametrize(
    "place",
    [
        "bin/python",
        "bin/python3.27",
        "bin/py.exe",
        "later/python3",
        ".pyenv/versions/3.12.1/bin/python3",
        ".local/share/uv/python/cpython-3.13/bin/python3",
        "AppData/Local/Programs/Python/Python312/python",
    ],
)
def test_a_good_python_is_found_behind_a_stub(bare, place):
    link(bare.home / place, bare.python)
    bare.env["PATH"] += f":{bare.home}/later"
    assert "Session 1" in told(sh_hook(bare))[0]


@needs_sh
def test_the_python_that_ran_init_is_found_anywhere(bare):
    bare.run(sys.executable, "-m", "pmm", "init", "other", "--no-input", cwd=bare.home)
    assert "Session 1" in told(sh_hook(bare))[0]


@needs_sh
def test_a_remembered_python_that_has_broken_is_replaced(bare):
    link(bare.home / "bin/python", bare.python)
    broken = script(bare.home / "broken", "exit 1")
    (bare.cache / "python").write_text(f"{broken}\n", encoding="utf-8")
    assert "Session 1" in told(sh_hook(bare))[0]
    assert (bare.cache / "python").read_text("utf-8") == f"{bare.python}\n"


@needs_sh
def test_a_command_that_fails_runs_once_and_keeps_its_exit_code(machine):
    machine.pmm("wake")
    result = machine.run(".pmm/run", "thread", "close", "OT-9", "Done", check=False)
    assert result.returncode == 1 and result.stderr.count("OT-009") == 1


@needs_sh
def test_git_bash_is_told_to_convert_only_the_arguments_that_are_files(bare):
    script(bare.home / "bin/python", 'echo "$MSYS2_ARG_CONV_EXCL"')
    result = bare.run(".pmm/run", "remember", "/api is slow", bare.home, env={"MSYSTEM": "MINGW64"})
    assert result.stdout == "--;remember;/api is slow\n"


@needs_sh
def test_a_python_in_the_project_is_not_run_through_a_relative_path(bare):
    script(bare.project.path / "python3", ": >ran")
    bare.run(".pmm/run", "wake", env={"PATH": f".::{bare.home}/bin"}, check=False)
    assert not (bare.project.path / "ran").exists()


@needs_sh
def test_with_no_python_the_session_is_told_once(bare):
    to_model, to_user = told(sh_hook(bare))
    assert "Python 3.10 or newer" in to_user and "by hand" in to_model
    assert sh_hook(bare, "UserPromptSubmit").stdout == ""
    assert sh_hook(bare, env={"PMM_HOOKS": "off"}).stdout == ""
    assert bare.run(".pmm/run", "wake", check=False).returncode == 2


@needs_sh
def test_run_py_hands_over_from_an_old_python(bare):
    old = link(bare.home / "old/python3", python_of("3.9"))
    bare.env["PATH"] = f"{old.parent}:{bare.env['PATH']}"
    result = bare.run("python3", ".pmm/run.py", "wake", check=False)
    assert result.returncode == 2 and "Python 3.10 or newer" in result.stderr
    link(bare.home / "bin/python", bare.python)
    assert "saved" in bare.run("python3", ".pmm/run.py", "close", "-", input=wrap_up()).stdout


@needs_sh
@pytest.mark.parametrize("shell", ["dash", "bash"])
@pytest.mark.parametrize("missing", [".pmm/run", ".pmm/run.ps1"])
def test_a_missing_script_never_blocks_a_prompt(machine, shell, missing):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not on the PATH")
    assert "Session 1" in told(sh_hook(machine, shell=shell))[0]
    machine.project.remove(missing)
    result = sh_hook(machine, "UserPromptSubmit", shell, check=False)
    assert (result.returncode, result.stdout) == (0, "")


@needs_sh
@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_in_claudes_shell_the_command_works_from_any_folder(machine, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not on the PATH")
    start_up = machine.home / "start-up.sh"
    machine.env["CLAUDE_ENV_FILE"] = str(start_up)
    sh_hook(machine, "UserPromptSubmit")
    assert not start_up.exists()
    sh_hook(machine), sh_hook(machine)
    assert start_up.read_text("utf-8").count("function") == 1
    (machine.project.path / ".pmm/run").chmod(0o644)
    clone = Folder(machine.project.path / "another clone").write("a.txt", "a").commit()
    for number, folder in enumerate([machine.project.path / "memory", clone.path], start=1):
        line = f'. "$CLAUDE_ENV_FILE"; .pmm/run close --title "Try {number}" --now "Go on {number}"'
        env = {"CLAUDE_CODE_SESSION_ID": str(number)}
        assert (
            f"Session {number} saved" in machine.run(shell, "-c", line, cwd=folder, env=env).stdout
        )


def test_arguments_are_never_expanded(machine):
    machine.env["SECRET"] = "hunter2"
    for command in ([machine.python, ".pmm/run.py"], [sys.executable, "-m", "pmm"]):
        now = f"Read $SECRET, %SECRET% and ~ with {command[-1]}"
        machine.run(*command, "close", "--title", "*.md", "--now", now)
        assert now in machine.project.read("NOW.md")


@pytest.mark.skipif(WINDOWS, reason="file names there are always Unicode")
def test_an_ascii_locale_changes_nothing(machine):
    machine.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    machine.pmm("route", "add", "営業", "提案")
    machine.run(sys.executable, "-m", "pmm", "route", "add", "café", "menus")
    assert {"営業", "café"} < {path.name for path in (machine.project.path / "memory").iterdir()}
    assert "Session 1" in told(machine.hook())[0]


@pytest.fixture
def powershell(machine):
    program = shutil.which("pwsh")

    def run(line, **options):
        flags = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass"]
        line = line.replace(
            "${CLAUDE_PROJECT_DIR}", "${env:CLAUDE_PROJECT_DIR}"
        )  # as the client does
        if not WINDOWS:  # there, a relative path to a file with no suffix leads on to the script
            line = line.replace(".pmm/run ", ".pmm/run.ps1 ")
        return machine.run(program, *flags, "-Command", line, **options)

    return run


@needs_sh
@needs("pwsh")
def test_the_same_hook_line_works_in_powershell(bare, powershell):
    line = bare.hook_line("SessionStart")
    (bare.project.path / ".pmm/run").chmod(0o644)  # Windows can't run it either
    assert "Python 3.10 or newer" in told(powershell(line, input=event()))[1]
    link(bare.home / "bin/python", bare.python)
    assert "Session 1" in told(powershell(line, input=event()))[0]
    assert powershell(line, input=event(), env={"PMM_HOOKS": "off"}).stdout == ""


@needs("pwsh")
def test_powershell_passes_on_text_and_exit_codes(machine, powershell):
    as_in_5_1 = (
        "$PSNativeCommandArgumentPassing = 'Legacy'; $OutputEncoding = [Text.Encoding]::ASCII"
    )
    machine.env |= {"NOW": AWKWARD, "WRAP_UP": wrap_up("Piped", "Déjà 営業")}
    powershell(f"{as_in_5_1}; .pmm/run close --title 007 --now $env:NOW")
    assert AWKWARD in machine.project.read("NOW.md") and "| 007" in machine.project.all_text()
    powershell(f"{as_in_5_1}; $env:WRAP_UP | .pmm/run close -")
    assert "Déjà 営業" in machine.project.read("NOW.md")
    for arguments in ("nonsense", "close --title Price --now 1,050"):
        assert powershell(f".pmm/run {arguments}; exit $LASTEXITCODE", check=False).returncode == 2


@needs_sh
def test_a_checkout_that_converts_line_endings_leaves_the_hook_working(machine):
    project = machine.project.write(".gitattributes", "*.ps1 text eol=crlf\n").commit()
    for name in (".pmm/run", ".pmm/run.ps1", "NOW.md"):
        project.remove(name).git("-c", "core.autocrlf=true", "checkout", name)
    assert "\r\n" in project.read("NOW.md") and "\r" not in project.read(".pmm/run.ps1")
    assert "Session 1" in told(sh_hook(machine))[0]
