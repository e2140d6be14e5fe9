"""The files for Codex and Gemini, through `init`, `upgrade` and `uninstall`."""

import json

import pytest

CODEX, GEMINI = ".codex/hooks.json", ".gemini/settings.json"
THEIR_HOOK = {"hooks": [{"type": "command", "command": "echo mine"}]}


def for_others(project):
    return {n for n in project.snapshot() if n.startswith((".codex/", ".gemini/", ".agents/"))}


def test_they_cost_nothing_unless_asked_for(project):
    assert not for_others(project)


def test_they_follow_claudes(make):
    project = make("agents_md=yes")
    skills = {name for name in project.snapshot() if name.startswith(".claude/skills/")}
    assert for_others(project) == {CODEX, GEMINI} | {
        s.replace(".claude", ".agents") for s in skills
    }
    close = project.read(".agents/skills/close/SKILL.md")
    assert close.startswith("---\nname: close\n") and "close '.pmm/inbox/wrap-up.toml'" in close
    for name in for_others(project):
        assert not [
            w for w in ("CLAUDE_", "allowed-tools", "Write tool") if w in project.read(name)
        ]
    allowed = json.loads(project.read(GEMINI))["tools"]["allowed"]
    assert "run_shell_command(.pmm/run close)" in allowed and "erase" not in str(allowed)


def test_no_hooks_means_none_for_any_agent(make):
    project = make("agents_md=yes", "claude_hooks=no")
    assert CODEX not in for_others(project) and "hooks" not in project.read(GEMINI)


def test_their_settings_are_extended_and_then_given_back(empty):
    theirs = {
        CODEX: {"hooks": {"SessionStart": [THEIR_HOOK]}},
        GEMINI: {"context": {"fileName": ["CLAUDE.md"]}, "tools": {"allowed": ["glob"]}},
    }
    for name, settings in theirs.items():
        empty.write(name, json.dumps(settings))
    assert "/hooks there" in empty.ok("init", ".", "agents_md=yes")
    assert json.loads(empty.read(CODEX))["hooks"]["SessionStart"][0] == THEIR_HOOK
    assert "hook codex" in empty.read(CODEX) and "hook gemini" in empty.read(GEMINI)
    assert "up to date" in empty.ok("upgrade")
    empty.ok("uninstall")
    assert {name: json.loads(empty.read(name)) for name in for_others(empty)} == theirs


@pytest.mark.parametrize("text", ['\ufeff{\r\n\t"ui": "é"\r\n}\r\n', '{"ui": "é"}', "", "\n"])
def test_settings_as_editors_save_them(empty, text):
    empty.write(GEMINI, text).write(CODEX, text).ok("init", ".", "agents_md=yes")
    for name in (CODEX, GEMINI):
        after = empty.read(name)
        assert "SessionEnd" in json.loads(after.lstrip("\ufeff"))["hooks"]
        assert [mark for mark in "\ufeff\r\té" if (mark in after) != (mark in text)] == []


def test_one_file_name_becomes_a_list(empty):
    empty.write(GEMINI, '{"context": {"fileName": "MINE.md"}}').ok("init", ".", "agents_md=yes")
    assert {"MINE.md", "CLAUDE.md"} < set(json.loads(empty.read(GEMINI))["context"]["fileName"])


@pytest.mark.parametrize("text", ["// mine\n{}", '{"tools": {"allowed": 1}}', '{"context": []}'])
def test_settings_that_cant_be_edited_are_named_and_kept(empty, text):
    assert f"{GEMINI}:1" in empty.write(GEMINI, text).ok("init", ".", "agents_md=yes")
    assert empty.read(GEMINI) == text and CODEX in for_others(empty)
    empty.write(GEMINI, "{}").ok("upgrade")
    assert "hook gemini" in empty.read(GEMINI)


def test_upgrade_switches_them_on_and_off(make):
    project = make(bundle=True)
    project.replace("pmm.toml", "agents_md = false", "agents_md = true").ok("upgrade")
    assert {CODEX, GEMINI} < for_others(project)
    project.append(".agents/skills/wake/SKILL.md", "Greet me.\n")
    project.replace("pmm.toml", "agents_md = true", "agents_md = false").ok("upgrade")
    assert for_others(project) == {".agents/skills/wake/SKILL.md"}


def test_upgrade_rewords_the_pointer_of_the_last_release(make):
    project = make("agents_md=yes", bundle=True)
    current = project.read("AGENTS.md")
    project.replace("AGENTS.md", ", unless you have been given them", "").ok("upgrade")
    assert project.read("AGENTS.md") == current
