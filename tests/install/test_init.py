"""`init` in a new folder, with and without a terminal."""

import os
import subprocess
import sys

from support import PMM, REPOSITORY, Folder, run
from terminal import at_a_terminal

NO_GIT, NO_MORE = "n", ""


def test_it_ends_with_what_to_do_next(empty):
    output = empty.ok("init", "my shop")
    quote = '"' if os.name == "nt" else "'"
    assert f"  cd {quote}my shop{quote}\n  claude\n" in output and "wake" not in output
    assert empty.read("my shop/CLAUDE.md").startswith("# My Shop\n")


def test_without_git_it_says_nothing_of_git(empty):
    assert "git" not in empty.ok("init", "shop")
    assert not (empty.path / "shop/.git").exists()


def test_a_folder_elsewhere_is_named_in_full(tmp_path):
    """On Windows the repository is often on another drive than the temporary folder."""
    assert str(tmp_path.resolve()) in Folder(REPOSITORY).ok("init", str(tmp_path))


def test_with_no_input_to_read_it_asks_nothing(empty):
    run(*PMM, "init", "shop", cwd=empty.path, stdin=subprocess.DEVNULL)
    answers = empty.read("shop/pmm.toml")
    assert 'preset = "software"' in answers and 'ci = "github"' in answers


def test_the_first_session_has_nothing_to_install(empty, tmp_path):
    offline = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
    run(*PMM, "init", ".", "--no-input", cwd=empty.path, env=offline)
    woken = run(sys.executable, ".pmm/run.py", "wake", cwd=empty.path, env=offline)
    assert "Session 1" in woken.stdout and not woken.stderr


def test_without_a_folder_it_makes_one(empty):
    empty.ok("init", "project_name=C{# notes {{ 1 + 1 }}")
    assert empty.read("c-notes-1-1/CLAUDE.md").startswith("# C{# notes {{ 1 + 1 }}\n")


def test_a_mistyped_key_or_value_names_the_right_one(empty):
    assert "did you mean 'layout'" in empty.refused("init", "x", "layuot=full", code=2)
    assert "did you mean 'handoff'" in empty.refused("init", "x", "layout=handof")
    assert "did you mean 'yes'" in empty.refused("init", "x", "agents_md=yse")
    assert not list(empty.path.iterdir())


def test_three_questions_and_two_offers(empty):
    output = at_a_terminal(empty, ["Corner Bakery", "2", "", "", NO_MORE])
    project = Folder(empty.path / "corner-bakery")
    assert "| sales |" in project.read("CLAUDE.md") and (project.path / ".git").is_dir()
    assert "What git will commit" in output and not (project.path / ".github").exists()
    project.ok("lint", "--strict")


def test_a_business_user_is_never_asked_about_other_agents_or_pushes(empty):
    more = ["y", "bakery", "Bread and cakes", "", "0", "5", ""]
    output = at_a_terminal(empty, ["Corner Bakery", "business", "", NO_GIT, *more])
    assert "such as 10" in output
    for jargon in ("AGENTS", "push", "commit", "into git"):
        assert jargon not in output
    assert "session_window = 5" in empty.read("bakery/pmm.toml")
    assert not (empty.path / "bakery/.git").exists()


def test_a_programmer_is_offered_every_setting(empty):
    empty.commit().git("remote", "add", "origin", "https://gitlab.example.com/a/b.git")
    more = ["y", "", "9", "2", "", "", "y", ""]
    output = at_a_terminal(empty, ["", "", "", *more], ".")
    assert "from 1 to 3" in output and "Start a git" not in output
    for answer in ('"handoff"', 'routes = ""', '"private"', "agents_md = true", '"gitlab"'):
        assert answer in empty.read("pmm.toml")


def test_routes_are_changed_one_by_one(empty):
    keep = ["n", "y", "n", "n"]
    add = ["sessions", "sales", "Legal Work", "contracts; disputes", "a/b", "nda", ""]
    output = at_a_terminal(empty, ["Shop", "2", *keep, *add, "y", NO_GIT, NO_MORE], "shop")
    for said in ("reserved name", "a route sales already", "not a plain"):
        assert said in output
    project = Folder(empty.path / "shop")
    files = "`memory/legal-work/CONTEXT.md` + `memory/legal-work/nda.md`"
    assert f"| contracts, disputes | legal-work | {files} |" in project.read("CLAUDE.md")
    assert "marketing" not in project.read("CLAUDE.md")
    project.ok("lint", "--strict")


def test_a_name_never_leads_into_a_folder_that_has_other_things(empty):
    empty.write("shop/prices.txt", "")
    output = at_a_terminal(empty, ["Shop", "shop", "shop-notes", "", "", NO_GIT, NO_MORE])
    assert "shop is there already" in output and (empty.path / "shop-notes/pmm.toml").exists()
    assert os.listdir(empty.path / "shop") == ["prices.txt"]


def test_a_dry_run_starts_no_repository(empty):
    at_a_terminal(empty, ["", "", "", "y", NO_MORE], ".", "--dry-run")
    assert not list(empty.path.iterdir())
