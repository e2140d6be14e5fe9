"""The private memory beside an odd main checkout, and the upkeep of its copies."""

import os
from datetime import date

import pytest

from pmm.memory.memory import open_memory
from support import ARCHIVE, LOG, THREADS, Folder, active

DIARY = f"memory/diary/{date.today()}-session-"
SAVED, WAITING = ".git/pmm/top/saved", ".git/pmm/top/waiting"


@pytest.fixture
def main(make):
    project = make("sharing=private").commit()
    project.close("Main", "Main's step", worked_on="Glaze")
    return project


@pytest.fixture
def feature(main):
    main.git("worktree", "add", "../feature")
    return Folder(main.path.parent / "feature")


@pytest.mark.parametrize("config", [b"\xff", b"[answers"])
def test_a_worktree_saves_while_the_main_checkouts_settings_are_broken(main, feature, config):
    sound = main.read("pmm.toml")
    main.write("pmm.toml", config)
    feature.close("Work", "Feature's step")
    assert "Feature's step" in main.write("pmm.toml", sound).ok("wake")


def test_without_gits_merge_both_versions_are_kept(main, monkeypatch, tmp_path):
    main.write(f"{WAITING}/NOW.md", "Waiting\n").write("NOW.md", "At home\n")
    private = open_memory(str(main.path)).private
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    assert private.read("NOW.md") == b"At home\nWaiting\n"


def test_a_waiting_version_does_not_bring_a_cleaned_file_back(main):
    main.write(f"{WAITING}/NOW.md", "Waiting\n").git("clean", "-fdx")
    assert not open_memory(str(main.path)).tree.exists("NOW.md")
    main.ok("restore")
    assert main.read("NOW.md") == "Waiting\n"


def test_the_copy_follows_each_save(main):
    main.close("Second", "A later step"), main.git("clean", "-fdx"), main.ok("restore")
    assert "A later step" in main.read("NOW.md")


def test_a_later_diary_entry_can_be_deleted_on_purpose_too(main):
    main.close("Second", worked_on="Kiln")
    assert "restore" not in main.remove(f"{DIARY}2.md").ok("wake")


def test_the_copy_of_a_moved_file_goes(project):
    copy = project.path / ".pmm-local/saved/memory/sales/lessons.md"
    project.close()
    assert copy.exists()
    project.ok("route", "remove", "sales"), project.close("Later")
    assert not copy.exists()


def test_a_worktrees_own_files_are_filed_by_kind(main, feature):
    feature.write(f"{DIARY}1.md", "Own diary\n").write(LOG, "Own log\n").ok("remember", "Sieve")
    assert "Glaze" in main.read(f"{DIARY}1.md") and main.read(f"{DIARY}2.md") == "Own diary\n"
    assert main.read(f"{ARCHIVE}/worktrees/{date.today()}-session-log.md") == "Own log\n"


def test_a_worktrees_mere_copy_is_dropped(main, feature):
    feature.write(THREADS, main.read(THREADS).replace(str(date.today()), "2020-01-01"))
    assert "of its own" not in feature.ok("remember", "Sieve")
    assert not os.path.exists(feature.path / THREADS)


def test_a_thread_deleted_by_hand_comes_back_at_the_next_save(main):
    main.add_active(active("OT-001"), active("OT-002", "Pay")).ok("remember", "Sieve")
    output = main.replace(THREADS, active("OT-001"), "").ok("remember", "Stir")
    assert "Lost since the last save" in output and "Book the room" in main.all_text()


@pytest.mark.parametrize("fault", ["[Plan](gone.md)", "Step\n" * 20])
def test_a_worktrees_own_handoff_is_taken_in_whatever_lint_says(main, feature, fault):
    feature.write("NOW.md", f"By hand\n{fault}\n").ok("remember", "Sieve")
    assert "By hand" in main.read("NOW.md") and "Main's step" in main.all_text()
