"""`upgrade`, from this release to a later one and from the real 0.1.0 and 0.2.0 to this one."""

import json
import os
import shutil
import sys
import zipfile
from functools import partial

import pytest

from machines import needs_links
from pmm import __version__
from pmm.install import maintain
from pmm.install.bundle import bundle_files
from pmm.install.manifest import BY_HAND, END, MANIFEST
from pmm.install.template import render
from support import REPOSITORY, Folder, run, sweep, wrap_up

SETTINGS = ".claude/settings.json"
WAKE = ".claude/skills/wake/SKILL.md"
WORKFLOW = ".github/workflows/memory.yml"
RELEASES = {"0.1.0": "d07a806", "0.2.0": "2ecea8a"}


@pytest.fixture
def newer_release(monkeypatch):
    def changed(*arguments):
        files = render(*arguments)
        for name in (WAKE, WORKFLOW):
            files[name] += "# new\n"
        files["CLAUDE.md"] = files["CLAUDE.md"].replace(END, f"New.\n{END}")
        files[SETTINGS] = files[SETTINGS].replace('"timeout": 20', '"timeout": 21')
        return files

    monkeypatch.setattr(maintain, "render", changed)


def test_upgrade_refreshes_only_what_the_tool_owns(make, newer_release):
    project = make(bundle=True)
    project.close(), project.ok("route", "add", "legal", "contracts")
    before = project.write(WAKE, project.read(WAKE).replace("\n", "\r\n")).snapshot()
    project.ok("upgrade")
    after = project.snapshot()
    assert {name for name in before if before[name] != after.get(name)} == {
        WAKE, WORKFLOW, SETTINGS, "CLAUDE.md", MANIFEST
    }  # fmt: skip
    assert after["CLAUDE.md"] == before["CLAUDE.md"].replace(END.encode(), f"New.\n{END}".encode())
    assert '"timeout": 20' not in project.read(SETTINGS)
    project.refused("upgrade", code=0)


def test_upgrade_keeps_and_names_what_was_edited(make, newer_release):
    project = make(bundle=True).append(WAKE, "Mine").replace("CLAUDE.md", END, f"Mine.\n{END}")
    project.replace(SETTINGS, '"timeout": 20', '"timeout": 5')
    edited = {name: project.read(name) for name in (WAKE, "CLAUDE.md", SETTINGS)}
    output = project.ok("upgrade")
    for name, text in edited.items():
        assert project.read(name) == text and f"kept      {name}, as you have edited" in output


def test_upgrade_follows_the_recorded_answers_and_never_downgrades(make):
    project = make(bundle=True).replace("pmm.toml", "claude_hooks = true", "claude_hooks = false")
    project.replace("pmm.toml", 'ci = "github"', 'ci = "gitlab"').ok("upgrade")
    assert "hooks" not in project.read(SETTINGS) and not (project.path / ".github").exists()
    shutil.rmtree(project.path / ".pmm")
    project.ok("upgrade")
    assert "pmm 99.0.0" in project.replace(MANIFEST, __version__, "99.0.0").refused("upgrade")


def test_upgrade_switches_on_privacy_and_agents_md(make):
    project = make(bundle=True).replace("pmm.toml", '"shared"', '"private"')
    project.replace("pmm.toml", "agents_md = false", "agents_md = true").ok("upgrade")
    tracked = project.commit().git("ls-files").stdout.split()
    assert "AGENTS.md" in tracked and "NOW.md" not in tracked
    assert "up to date" in project.ok("upgrade")
    project.ok("uninstall"), project.ok("lint", "--strict")


def test_an_edited_or_damaged_bundle_is_replaced_and_other_files_beside_it_stay(make):
    project = make(bundle=True).write(".pmm/inbox/a.toml", "Unsaved").write(".pmm/mine.txt", "Mine")
    before = project.snapshot()
    project.append(".pmm/run.py", "# edited").write(".pmm/pmm.zip", b"\0").remove(".pmm/run")
    assert project.ok("upgrade").split() == ["updated", ".pmm/"]
    assert project.snapshot() == before and os.access(project.path / ".pmm/run", os.X_OK)


@needs_links
def test_a_link_in_place_of_the_loose_package_is_not_emptied(make):
    project = make(bundle=True).write("src/app.py", "Mine")
    (project.path / ".pmm/pmm").symlink_to("../src")
    project.ok("upgrade")
    assert project.read("src/app.py") == "Mine"


def released(version, folder):
    """Runs that release, taken from this repository's history."""
    archive = ["git", "archive", "-o", folder / "old.zip", RELEASES[version]]
    if run(*archive, cwd=REPOSITORY, check=False).returncode:
        pytest.skip(f"this clone is shallow, so it lacks release {version}")
    with zipfile.ZipFile(folder / "old.zip") as release:
        release.extractall(folder)

    def pmm(project, *arguments, **options):
        env = {"PYTHONPATH": str(folder / "linter")}
        return run(sys.executable, "-m", "pmm", *arguments, cwd=project.path, env=env, **options)

    assert pmm(Folder(folder), "--version").stdout == f"pmm {version}\n"
    return pmm


@pytest.fixture(scope="module")
def old_pmm(tmp_path_factory):
    pytest.importorskip("filelock", reason="0.1.0 needs filelock")
    return released("0.1.0", tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def second_pmm(tmp_path_factory):
    return released("0.2.0", tmp_path_factory.mktemp("release"))


OLD_WRAP_UPS = {
    "full": {"lessons": ["Globex pays late"], "open_threads": [{"thread": "Chase Globex"}]},
    "handoff": {"lessons": ["Globex pays late"]},
    "two-file": {"worked_on": "Globex pays late"},
}
OLD_COMMANDS = [
    "wake pricing",
    "status --format json",
    "lint --strict",
    "lint --fix",
    "explain lost-entry",
]
OLD_COMMANDS_OF_THE_FULL_LAYOUT = [
    "thread close OT-001 Paid",
    "route add legal contracts",
    "reflect last 3",
]


@pytest.mark.parametrize("layout", sweep(OLD_WRAP_UPS, quick=1))
def test_a_project_of_the_first_release_opens_whole(old_pmm, empty, layout):
    project = empty
    old_pmm(project, "init", ".", "--no-input", f"layout={layout}")
    old_pmm(project, "close", "-", input=wrap_up("One", "Quote Initech", **OLD_WRAP_UPS[layout]))
    old_pmm(project, "close", "--title", "Two", "--now", "Invoice Umbrella")
    # As an editor, a formatter and Python leave the loose files.
    project.append(".pmm/pmm/wording.py", "# edited\n").append(".pmm/run.py", "# edited\n")
    for name in (".pmm/pmm/memory/config.schema.json", MANIFEST, SETTINGS):
        project.write(name, json.dumps(json.loads(project.read(name)), indent=3))
    project.write(".pmm/pmm/__pycache__/wording.pyc", b"\0")
    before = project.commit().snapshot()

    said = project.ok("upgrade")
    assert "kept" not in said and said.count(".pmm/") == 1
    after = project.snapshot()
    in_bundle = {f".pmm/{path.name}" for path in (project.path / ".pmm").iterdir()}
    assert in_bundle == {*bundle_files(), MANIFEST, BY_HAND}
    memory = [n for n in before if not n.startswith((".pmm/", ".claude/", ".github/", "CLAUDE.md"))]
    assert [name for name in memory if after[name] != before[name]] == []
    assert project.read(SETTINGS).count('"SessionStart"') == 1
    assert 'run.py\\" hook' not in project.read(SETTINGS)
    assert "up to date" in project.ok("upgrade")

    def bundled(*arguments, **options):
        return run(sys.executable, ".pmm/run.py", *arguments, cwd=project.path, **options).stdout

    assert bundled("wake").count("Invoice Umbrella") >= 1
    assert "Quote Initech" in bundled("search", "initech")
    assert "pays late" in bundled("search", "globex")
    for command in OLD_COMMANDS + (OLD_COMMANDS_OF_THE_FULL_LAYOUT if layout == "full" else []):
        assert project.ok(*command.split())
    assert "saved" in bundled("close", "-", input=wrap_up("Three"))
    assert project.rules() == []


def test_a_hook_that_the_user_took_out_of_the_first_release_stays_out(old_pmm, empty):
    old_pmm(empty, "init", ".", "--no-input")
    settings = json.loads(empty.read(SETTINGS))
    del settings["hooks"]["PostToolUse"]
    empty.write(SETTINGS, json.dumps(settings)).ok("upgrade")
    empty.ok("upgrade")
    hooks = json.loads(empty.read(SETTINGS))["hooks"]
    assert "PostToolUse" not in hooks and "UserPromptSubmit" in hooks


@pytest.mark.parametrize("sharing", sweep(["shared", "private"], quick=1))
@pytest.mark.parametrize("layout", sweep(OLD_WRAP_UPS, quick=1))
def test_a_project_of_the_second_release_opens_whole(second_pmm, empty, layout, sharing):
    project, old = empty.commit(), partial(second_pmm, empty)
    old("init", ".", "--no-input", f"layout={layout}", f"sharing={sharing}", "agents_md=yes")
    old("close", "-", input=wrap_up("One", "Quote Initech", **OLD_WRAP_UPS[layout]))
    old("remember", "The day rate is 900")
    old("remember", "The day rate is 1,050", "--replaces", "is 900")
    if layout == "full":
        old("thread", "add", "Renew the licence", "--due", "2020-06-30")
    old("close", "--title", "Two", "--now", "Invoice Umbrella")
    for name, more in (("SessionStart", {}), ("UserPromptSubmit", {"prompt": "Hooli has moved"})):
        old("hook", input=json.dumps({"hook_event_name": name, "session_id": "old"} | more))
    edit = {"session_id": "old", "tool_name": "Write", "tool_input": {"file_path": "app.py"}}
    for name in ("PostToolUse", "SessionEnd"):
        old("hook", input=json.dumps({"hook_event_name": name} | edit))
    before = project.commit().snapshot()

    def assert_whole():
        briefing = project.ok("wake")
        assert "Invoice Umbrella" in briefing and "Hooli has moved" in briefing
        assert ("Renew the licence" in briefing) == (layout == "full")
        assert "Quote Initech" in project.ok("search", "initech")
        assert "pays late" in project.ok("search", "globex")
        rates = json.loads(project.ok("search", "day rate", "--format", "json"))["results"]
        assert [hit["text"] for hit in rates if "900" in hit["text"] and not hit["retired"]] == []
        assert any("1,050" in hit["text"] and not hit["retired"] for hit in rates)
        assert project.rules() == []

    assert_whole()
    assert "kept" not in project.ok("upgrade")
    after = project.snapshot()
    ours = (".pmm/", ".claude/", ".github/", "CLAUDE.md", "AGENTS.md", ".gitignore")
    assert [n for n in before if not n.startswith(ours) and after[n] != before[n]] == []
    assert set(before.get(".gitignore", b"").split()) <= set(after.get(".gitignore", b"").split())
    assert project.read(SETTINGS).count('"SessionStart"') == 1 and ".codex/hooks.json" in after
    assert "up to date" in project.ok("upgrade")
    assert_whole()
    project.close()
    assert project.rules() == []


def test_an_error_that_the_last_release_knew_stays_one(make):
    project = make(bundle=True).append("MEMORY.md", "\n@memory/gone.md\n")
    project.replace(MANIFEST, __version__, "0.2.0").ok("upgrade")
    assert "broken-import" in project.refused("lint")
