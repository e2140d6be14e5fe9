"""Commands in a sandbox like Claude Code's on Linux, with the hooks outside it."""

import json

import pytest

from machines import needs
from support import PMM, Folder, run

pytestmark = needs("bwrap")


def boxed(project, *arguments, binds=()):
    box = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", project.path, project.path]
    env = {"CLAUDE_CODE_SESSION_ID": "s1"}
    return run(*box, *binds, *PMM, *arguments, cwd=project.path, env=env).stdout


def hook(project, name, **payload):
    event = {"hook_event_name": name, "session_id": "s1", "cwd": str(project.path), **payload}
    project.ok("hook", stdin=json.dumps(event))


def test_a_placeholder_is_no_broken_file(project):
    placeholder = project.path / ".claude/settings.local.json"
    assert "settings" not in boxed(project, "lint", binds=["--ro-bind", "/dev/null", placeholder])


@pytest.mark.parametrize("in_a_worktree", [False, True])
def test_a_wrap_up_below_the_top_counts(generated, empty, tmp_path, in_a_worktree):
    project = main = generated(empty.path / "apps/web", "sharing=private")
    empty.commit()
    main.close(open_threads=["One"])
    if in_a_worktree:
        empty.git("worktree", "add", tmp_path / "tree")
        project = Folder(tmp_path / "tree/apps/web")
    hook(project, "SessionStart")
    hook(project, "PostToolUse", tool_input={"file_path": "a.py"})
    assert "OT-002" in boxed(project, "close", "--title", "A", "--now", "Rest", "--open", "Two")
    assert "OT-003" in boxed(project, "thread", "add", "Three")
    boxed(project, "view", "--no-open")
    assert project.git("status", "--porcelain").stdout == ""
    if in_a_worktree:
        main.close("Meanwhile", "Go on", lessons=["Kept"])
    hook(project, "UserPromptSubmit", prompt="Thanks")
    assert [thread["id"] for thread in main.threads()] == ["OT-001", "OT-002", "OT-003"]
    assert ("Meanwhile" in main.read("memory/sessions/session-log.md")) == in_a_worktree
    hook(project, "SessionEnd")
    assert "without a wrap-up" not in main.ok("wake")
    assert not [path for path in project.path.glob(".pmm-sandbox/*") if path.is_dir()]


def test_the_first_save_in_a_clone_needs_no_writable_git_folder(project):
    git = project.commit().path / ".git"
    (git / "pmm/top").mkdir(parents=True)
    said = boxed(project, "remember", "Use oak", binds=["--ro-bind", git, git])
    assert "Added a lesson" in said


def test_the_first_session_in_a_clone_hides_the_diary_on_every_branch(project):
    hook(project.commit(), "SessionStart")
    assert "memory/diary" in project.read(".git/info/exclude")
