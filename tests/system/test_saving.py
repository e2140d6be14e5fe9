"""What a save must leave as it is: other people's edits, owners, modes and what git ignores."""

import os
import random
import re
import subprocess
import sys
import time
from datetime import date

import pytest

from pmm.edit.saving import save
from pmm.errors import RefusedError
from pmm.system import files
from pmm.system.lock import BusyError, locked
from support import ARCHIVE, LOG, PMM, THREADS, TOKEN, Folder, active, run, sweep, wrap_up

HANDOFFS = f"{ARCHIVE}/handoffs-{date.today():%Y-%m}"
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no modes or owners")


def add_line(project):
    project.write("MEMORY.md", project.document("MEMORY.md").raw + "- Ours\n")


def test_an_edit_is_redone_on_a_file_that_changed_meanwhile(project):
    def change(loaded):
        add_line(loaded)
        if "By hand" not in project.read("MEMORY.md"):
            project.append("MEMORY.md", "- By hand\n")

    save(str(project.path), change)
    assert project.read("MEMORY.md").endswith("- By hand\n- Ours\n")


def test_a_file_that_keeps_changing_is_named_and_left(project):
    with pytest.raises(RefusedError, match=r"MEMORY\.md keeps changing"):
        save(str(project.path), lambda p: (add_line(p), project.append("MEMORY.md", "- x\n")))
    assert "Ours" not in project.read("MEMORY.md")


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("name", ["MEMORY.md", "NOW.md"])
def test_an_edit_between_two_renames_survives(project, monkeypatch, name, after):
    real, edits = files.put, ["- By hand\n"]

    def put(staged, target, data):
        is_the_moment = target.endswith("MEMORY.md") and edits and (os.name == "posix" or after)
        if is_the_moment and not after:
            project.append(name, edits.pop())
        real(staged, target, data)
        if is_the_moment and after:
            project.append(name, edits.pop())

    monkeypatch.setattr(files, "put", put)
    project.close(lessons=["Ours"])
    assert project.all_text().count("By hand") == 1 - len(edits)
    assert project.all_text().count("- Ours") == 1


def test_a_new_file_never_replaces_a_namesake_in_another_case(project):
    project.write("memory/sales/Notes.md", "Mine")
    with pytest.raises(RefusedError, match=r"Notes\.md"):
        save(str(project.path), lambda p: p.write("memory/sales/notes.md", "Ours"))
    assert project.read("memory/sales/Notes.md") == "Mine"


def test_a_folder_in_another_case_is_used_as_it_is(make):
    project = make("layout=two-file").write("Memory/mine.md", "x")
    for number in range(4):
        project.close(f"Job {number}", f"State {number}")
    assert "memory" not in os.listdir(project.path)
    assert all(f"State {number}" in project.all_text() for number in range(4))


def test_decomposed_names_and_apple_double_files(project):
    project.ok("route", "add", "caf\u00e9", "menus")
    (project.path / "memory/caf\u00e9").rename(project.path / "memory/cafe\u0301")
    project.write("memory/sales/._terms.md", b"\0\5\26\7")
    project.ok("remember", "Soup", "--in", "caf\u00e9/rules.md")
    assert "Soup" in project.read("memory/cafe\u0301/rules.md") and project.rules() == []


def test_worktrees_share_the_lock(project):
    project.commit().git("worktree", "add", "../other")
    with (
        locked(project.path),
        pytest.raises(BusyError),
        locked(project.path.parent / "other", 0.05),
    ):
        pass
    with locked(project.path.parent / "other", 0):
        assert project.rules() == []


def test_no_cache_is_needed(project, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(project.path / "README.md"))
    assert "saved" in project.close()


@posix_only
def test_the_archive_is_no_more_readable_than_its_source(project):
    (project.path / "NOW.md").chmod(0o600)
    project.close()
    for name in ("NOW.md", f"{HANDOFFS}.md"):
        assert (project.path / name).stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can give files away")
def test_root_leaves_everything_its_owners(project):
    run("chown", "-R", "1234:1234", project.path, cwd=project.path)
    project.close(worked_on="x", lessons=["y"], open_threads=["z"])
    assert [p for p in project.path.rglob("*") if p.stat().st_uid != 1234] == []


@posix_only
def test_a_hard_link_stays_one(project, tmp_path):
    os.link(project.path / "MEMORY.md", tmp_path / "twin.md")
    project.ok("remember", "Shared")
    assert "Shared" in (tmp_path / "twin.md").read_text()


def test_text_that_git_ignores_stays_ignored_in_the_archive(project):
    project.close(now="Public"), project.commit().git("rm", "--cached", "NOW.md")
    (
        project.write(".gitignore", "/NOW.md\n").close(now="Private one"),
        project.close(now="Private two"),
    )
    assert "Private one" not in project.commit().git("log", "-p").stdout
    assert "Private one" in project.read(f"{HANDOFFS}-2.md")


def test_a_removed_route_keeps_its_modes_its_ignored_files_and_its_links(project):
    project.write("memory/sales/.env", "A=1").write(".gitignore", "/memory/sales/.env\n")
    (project.path / "memory/sales/.env").chmod(0o600)
    project.append("MEMORY.md", "- See [it](memory/sales/terms.md#prices)\n").commit()
    project.ok("route", "remove", "sales")
    assert ".env" not in project.commit().git("ls-files").stdout and project.rules() == []
    assert f"({ARCHIVE}/workspaces/sales/terms.md#prices)" in project.read("MEMORY.md")
    mode = (project.path / ARCHIVE / "workspaces/sales/.env").stat().st_mode
    assert os.name != "posix" or mode & 0o777 == 0o600


def test_a_removal_that_would_add_an_error_is_refused(project):
    project.append("CLAUDE.md", "\n@memory/sales/terms.md\n")
    assert "broken-import" in project.refused("route", "remove", "sales")


def test_no_edit_can_skip_the_guard(project):
    with pytest.raises(RefusedError, match="broken-link"):
        save(str(project.path), lambda p: p.write("NOW.md", "[a](gone.md)"))
    assert "gone" not in project.read("NOW.md")


@pytest.mark.parametrize(
    "command", ["thread list", "search call", "status", "wake", "thread add x"]
)
def test_an_unreadable_file_is_named(project, command):
    project.write(
        THREADS, project.add_active(active("OT-001", "Café")).read(THREADS).encode("cp1252")
    )
    assert f"{THREADS} is not UTF-8" in project.pmm(*command.split()).output


def test_a_secret_or_erased_text_is_not_archived(project):
    project.add_active(active("OT-001", context="Log in with hunter2")).append("NOW.md", TOKEN)
    project.ok("thread", "edit", "1", "--context", "Log in with [removed]"), project.close()
    assert TOKEN not in project.all_text() and "hunter2" not in project.all_text()


@pytest.mark.parametrize("known_to", ["git", "the log", "the last save"])
def test_a_deleted_threads_id_is_not_given_out_again(project, known_to):
    stale = project.read(THREADS)
    if known_to != "the last save":
        project.commit()
    project.close(open_threads=["Order clay"]) if known_to == "the log" else project.ok(
        "thread", "add", "Order clay"
    )
    if known_to == "git":
        project.commit().write(THREADS, stale).commit().commit()
    output = project.write(THREADS, stale).ok("thread", "add", "Print labels")
    assert "Opened OT-002" in output and "Order clay" in output and project.rules() == []


def test_a_different_wrap_up_is_no_repeat(project):
    project.close("Work", "Continue A", worked_on="one"), project.close("Other", "Do B")
    project.close("Work", "Continue A", worked_on="two")
    assert project.read("NOW.md").endswith("Continue A\n")
    project.close("v1 --> v2")
    assert "saved already" in project.close("v1 --> v2")


@pytest.mark.parametrize("seed", sweep(range(3), quick=1))
@pytest.mark.slow
def test_whatever_was_reported_saved_outlives_kills(make, tmp_path, seed):
    """Worktrees, caches, hand edits and kills, all at once."""
    chance, main = random.Random(seed), make("sharing=private", "session_window=2").commit()
    main.close()
    saved = []
    for round_number in range(3):
        main.git("worktree", "add", f"../tree{round_number}")
        places = [main, Folder(tmp_path / f"tree{round_number}")]
        running = {}
        for job in range(4):
            word = f"w{round_number}{job}z"
            text = wrap_up(
                f"t{word}", f"n{word}", open_threads=[f"o{word}"], diary={"context": f"d{word}"}
            )
            (tmp_path / word).write_text(text)
            running[word] = subprocess.Popen(
                [*PMM, "close", tmp_path / word],
                cwd=chance.choice(places).path,
                env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / f"cache{job}")},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        victim, patience = chance.choice(list(running.values())), chance.randint(0, 3)
        while any(process.poll() is None for process in running.values()):
            if (main.path / ".pmm-staging").exists() and (patience := patience - 1) < 0:
                victim.kill()
            if chance.random() < 0.02 and sys.platform != "win32":
                saved.append(f"h{len(saved)}z")
                with open(main.path / THREADS, "a", encoding="utf-8") as file:
                    file.write(f"\n{saved[-1]}\n")
            time.sleep(0.003)
        for word, process in running.items():
            output = process.communicate()[0]
            assert "Traceback" not in output
            saved += [kind + word for kind in "tnod"] * ("saved:" in output)
        main.git("worktree", "remove", "--force", places[1].path)
    main.close("Last")
    everything = main.all_text()
    assert len(saved) > 20 and [word for word in saved if word not in everything] == []
    assert len({thread["id"] for thread in main.threads()}) == len(main.threads())
    assert re.match(r"# Session Log", main.read(LOG))
