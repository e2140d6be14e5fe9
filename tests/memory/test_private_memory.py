"""Worktrees, `git clean` and old branches take nothing, and stage nothing private."""

import contextlib
import errno
import json
from datetime import date

import pytest

from pmm.system import store
from support import LOG, PMM, THREADS, Folder, run, wrap_up

DIARY = f"memory/diary/{date.today()}-session-"


@pytest.fixture
def main(make):
    project = make("sharing=private").commit()
    project.close("Main", "Main's next step", open_threads=["Main thread"])
    return project


def worktree(project, name="feature"):
    project.git("worktree", "add", "-b", name, f"../{name}")
    return Folder(project.path.parent / name)


@pytest.fixture
def sandboxed(monkeypatch):
    """Within it, nothing can be written to a checkout, but for its `.git`."""

    @contextlib.contextmanager
    def away_from(checkout):
        real = store._make_staging

        def staging(folder):
            if folder.startswith(str(checkout.path)) and ".git" not in folder:
                raise OSError(errno.EROFS, "Read-only file system")
            real(folder)

        with monkeypatch.context() as patch:
            patch.setattr(store, "_make_staging", staging)
            yield

    return away_from


def hook(project, name, **payload):
    event = {"hook_event_name": name, "session_id": "s", "cwd": str(project.path), **payload}
    return run(*PMM, "hook", cwd=project.path, input=json.dumps(event)).stdout


def test_every_worktree_reads_and_writes_one_memory(main):
    feature = worktree(main)
    briefing = hook(feature, "SessionStart")
    assert all(text in briefing for text in ("Main's next step", "Main thread", "point first"))
    assert "Opened OT-002" in feature.close(
        "Work", "Feature's step", open_threads=["Two"], worked_on="Kiln"
    )
    assert feature.git("status", "--porcelain", "--ignored").stdout == ""
    main.git("worktree", "remove", feature.path)
    assert "Two" in main.read(THREADS) and "Kiln" in main.read(f"{DIARY}2.md")
    briefing = main.ok("wake")
    assert briefing.index("Feature's step") < briefing.index("own last one:\nMain's next step")
    assert main.rules() == []


def test_what_a_sandbox_keeps_from_the_main_checkout_counts_and_arrives(main, sandboxed):
    feature = worktree(main)
    with sandboxed(main):
        feature.close("Work", "Feature's step", open_threads=["Two"])
        assert "Opened OT-003" in feature.ok("thread", "add", "Three")
    assert "Two" not in main.read(THREADS)
    main.git("worktree", "remove", feature.path)
    main.replace(THREADS, "# Open Threads", "# Open Threads\n\nBy hand")
    assert "Three" in main.ok("thread", "list")
    assert "Feature's step" in hook(main, "SessionStart")  # which the import had missed
    assert all(text in main.read(THREADS) for text in ("By hand", "Two", "Three"))
    assert "Feature's step" in main.read("NOW.md") and main.rules() == []


def test_hooks_follow_claude_into_a_worktree(main, monkeypatch):
    feature = worktree(main)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(main.path))
    edited = feature.append("MEMORY.md", "[a](gone.md)").path / "MEMORY.md"
    assert "gone.md" in hook(feature, "PostToolUse", tool_input={"file_path": str(edited)})


def test_files_written_by_hand_in_a_worktree_are_taken_in(main):
    main.close("Diary", worked_on="The first")
    feature = worktree(main)
    feature.write("NOW.md", "By hand\n").write(f"{DIARY}2.md", "Own diary").write(LOG, "Own log\n")
    feature.write(THREADS, main.read(THREADS))
    hook(feature, "SessionEnd")
    main.git("worktree", "remove", "--force", feature.path)
    assert main.read("NOW.md") == "By hand\n" and main.read(f"{DIARY}3.md") == "Own diary"
    assert all(text in main.all_text() for text in ("The first", "Own log", "Next: more"))
    assert main.all_text().count("| Main thread |") == 1


def test_session_files_that_git_tracks_stay_with_their_branch(make):
    project = make().commit().replace("pmm.toml", '"shared"', '"private"').commit()
    feature = worktree(project)
    feature.close(now="Here")
    assert "Here" in feature.read("NOW.md") and "Here" not in project.read("NOW.md")


def test_a_bare_repository_keeps_it_for_its_worktrees(make, tmp_path):
    make("sharing=private").commit().git("clone", "--bare", ".", tmp_path / "bare.git")
    bare = Folder(tmp_path / "bare.git")
    one, two = worktree(bare, "one"), worktree(bare, "two")
    one.close(open_threads=["First"]), bare.git("worktree", "remove", one.path)
    assert "OT-002" in two.ok("thread", "add", "Second") and "First" in two.ok("wake")


@pytest.mark.parametrize("sharing", ["shared", "private"])
def test_nothing_private_is_staged_on_a_branch_from_before_init(empty, sharing):
    empty.write("a.txt", "x").commit().git("branch", "old")
    empty.ok("init", ".", f"sharing={sharing}"), empty.commit().close(worked_on="Private")
    empty.write("planning/drafts/plan.md", "x").commit().git("switch", "old")
    assert empty.git("status", "--porcelain").stdout == ""


def test_going_back_to_shared_takes_the_rules_out(main):
    main.replace("pmm.toml", '"private"', '"shared"').remove(".gitignore").close("Shared")
    assert "NOW.md" in main.commit().git("ls-files").stdout.split()


def test_what_git_clean_takes_is_missed_and_comes_back_only_when_asked(main):
    main.close("Diary", worked_on="Kiln")
    before = main.remove("memory/sessions/archive/.gitkeep").snapshot()
    main.git("clean", "-fdx")
    assert "restore` brings them back" in main.refused("wake", code=0)
    assert "restore" in main.refused("close", "-", stdin=wrap_up())
    main.ok("remember", "A save in between")
    assert "Restored" in main.ok("restore")
    assert main.snapshot() | {"MEMORY.md": ""} == before | {"MEMORY.md": ""}
    assert "restore" not in main.ok("wake") and "No private file" in main.ok("restore")


def test_one_can_start_afresh(main):
    main.git("clean", "-fdx"), main.ok("restore", "--discard")
    assert "Session 1 saved" in main.close()


def test_a_diary_entry_deleted_on_purpose_leaves_no_copy(project):
    project.commit().close(worked_on="x", diary={"context": "Regretted words"})
    assert "restore" not in project.remove(f"{DIARY}1.md").ok("wake")
    project.close("Later")
    files = (path for path in project.path.rglob("*") if path.is_file())
    assert not [path for path in files if b"Regretted" in path.read_bytes()]


def test_a_wiped_diary_outlives_later_saves(project):
    project.commit().close(diary={"context": "Old words"})
    project.commit().git("clean", "-fdx")
    project.close("Second", diary={"context": "New"}), project.close("Third"), project.ok("restore")
    assert "Old words" in project.read(f"{DIARY}1.md")


def test_a_plan_drafted_in_a_worktree_outlives_it(main):
    feature = worktree(main)
    for text in ("First", "Second"):
        draft = feature.write("planning/drafts/plan.md", text).path / "planning/drafts/plan.md"
        assert hook(feature, "PostToolUse", tool_input={"file_path": str(draft)}) == ""
    main.git("worktree", "remove", feature.path)
    assert main.read("planning/drafts/worktree-feature/plan.md") == "Second"
    assert main.git("status", "--porcelain").stdout == ""
