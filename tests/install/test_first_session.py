"""The real Claude Code client on a computer where nobody has prepared anything."""

import json
import shutil
import sys

import pytest

from machines import Machine, link, needs, python_of, script
from pmm import INBOX
from pmm.launch.libraries import base_python, pins
from support import REPOSITORY, Folder, run, wrap_up

if sys.platform != "linux":
    pytest.skip("the client is isolated with Linux's namespaces", allow_module_level=True)

from claude_harness import UNSHARE, call, new_text, run_session, say, text_of, why_unavailable

pytestmark = [
    pytest.mark.skipif(bool(why_unavailable()), reason=why_unavailable()),
    pytest.mark.xdist_group("first session"),
]

# No heredoc may hold these spaces, or be this long, without approval.
WRAP_UP = wrap_up("Devis", "Prix\u00a0: 5\u202f000 €\u3000次へ") + "\n# Long." * 2000


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """pip's settings for a folder that stands in for PyPI, as the client has no network."""
    folder = tmp_path_factory.mktemp("wheels")
    wanted = ["cookiecutter==2.7.1", *(name + pin for name, pin in pins().items())]
    run(base_python(), "-m", "pip", "download", "--only-binary=:all:", *wanted, cwd=folder)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder.as_uri()}


@pytest.fixture
def clone(make, tmp_path):
    make(bundle=True).write("src/a.txt", "a").commit().git("clone", ".", tmp_path / "Bob's café")
    return Folder(tmp_path / "Bob's café")


def computer(folder, wheels):
    """Its cache is empty, and its python3 is a stub. A good Python has another name."""
    script(folder / "bin/python3", "exit 49")
    link(folder / "bin/python", base_python())
    return wheels | {"PATH": f"{folder}/bin:/usr/bin:/bin", "XDG_CACHE_HOME": f"{folder}/cache"}


def wrapping_up(project, shell):
    return [
        call("Skill", skill="close"),
        call("Write", file_path=str(project.path / INBOX / "one.toml"), content=WRAP_UP),
        call(shell, command=f".pmm/run close {INBOX}/one.toml"),
    ]


def assert_wrapped_up(session, project):
    assert "Session 1 (memory briefing)" in new_text(session.requests[0])
    assert session.denials == []
    assert "Session 1 saved" in text_of(session.requests[-1]["messages"])
    assert "次へ" in project.read("NOW.md") and not list((project.path / INBOX).iterdir())


def test_with_python_3_9_first_it_wraps_up_from_a_submodule(clone, empty, wheels, tmp_path):
    library = empty.write("a.txt", "a").commit()
    clone.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "lib")
    env = computer(tmp_path, wheels)
    old = link(tmp_path / "old/python3", python_of("3.9"))
    env["PATH"] = f"{old.parent}:{env['PATH']}"
    replies = [
        call("Bash", command="python3 .pmm/run.py status"),
        call("Bash", command="cd lib"),
        *wrapping_up(clone, "Bash"),
    ]
    session = run_session(clone.path, ["Let's wrap up"], replies, env=env)
    assert "NOW.md" in new_text(session.requests[1])
    assert_wrapped_up(session, clone)


@needs("bwrap", "socat")
def test_in_the_sandbox_commands_run_from_the_read_only_cache(clone, wheels, tmp_path):
    sandbox = {"enabled": True, "failIfUnavailable": True, "autoAllowBashIfSandboxed": False}
    clone.write(".claude/settings.local.json", json.dumps({"sandbox": sandbox}))
    replies = [call("Bash", command="cd src"), *wrapping_up(clone, "Bash")]
    session = run_session(clone.path, ["Let's wrap up"], replies, env=computer(tmp_path, wheels))
    assert_wrapped_up(session, clone)


@needs("pwsh")
def test_it_wraps_up_in_powershell(clone, wheels, tmp_path):
    # What the client does on Windows without Git Bash.
    clone.replace(
        ".claude/settings.json", '"type": "command"', '"type": "command", "shell": "powershell"'
    )
    env = computer(tmp_path, wheels) | {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}
    # PowerShell tries every python3 before any python, and the wheels may not fit the system's.
    good = link(tmp_path / "good/python3", base_python())
    env["PATH"] = env["PATH"].replace(":/usr/bin", f":{good.parent}:/usr/bin")
    env["PATH"] += ":" + shutil.which("pwsh").rpartition("/")[0]
    session = run_session(clone.path, ["Let's wrap up"], wrapping_up(clone, "PowerShell"), env=env)
    assert_wrapped_up(session, clone)


def test_offline_the_session_goes_on_and_is_told_once(clone, tmp_path):
    env = computer(tmp_path, {}) | Machine(tmp_path / "home", clone).offline().env
    session = run_session(clone.path, ["One", "Two"], env=env)
    assert text_of(session.requests[1]["messages"]).count("could not set itself up") == 1


def test_the_plugin_sets_a_project_up_and_then_the_hooks_take_over(empty, wheels, tmp_path):
    market, config = Folder(tmp_path / "the market"), tmp_path / "claude"
    for name in run(
        "git", "ls-files", "-co", "--exclude-standard", cwd=REPOSITORY
    ).stdout.splitlines():
        if (REPOSITORY / name).exists():
            market.write(name, (REPOSITORY / name).read_bytes())
    isolated = {"HOME": str(config), "CLAUDE_CONFIG_DIR": str(config)}
    isolated["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    for arguments in (
        ["validate", market.path],
        ["marketplace", "add", market.path],
        ["install", "pmm@cookiecutter-pmm"],
    ):
        run(*UNSHARE, "claude", "plugin", *arguments, cwd=tmp_path, env=isolated)
    [installed] = config.glob("plugins/cache/*/pmm/*")

    env = computer(tmp_path, wheels)
    runner = f'sh "{installed}/skills/init/pmm.sh"'
    answers = "project_name='Corner Shop' preset=business routes='sales: quotes, prices'"
    replies = [call("Bash", command=f"{runner} init . --no-input {answers}"), say("Done")]
    with_plugin = env | {"CLAUDE_CODE_PLUGIN_DIRS": str(installed)}
    session = run_session(empty.path, ["/pmm:init"], replies, env=with_plugin)
    assert runner in new_text(session.requests[0]) and session.denials == []
    assert empty.read("CLAUDE.md").startswith("# Corner Shop") and empty.rules() == []

    env["PIP_FIND_LINKS"] = ""
    opening = new_text(run_session(empty.path, ["Hello"], env=env).requests[0])
    assert opening.count("Session 1 (memory briefing)") == 1
