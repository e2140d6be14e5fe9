"""What Claude is told where several people and branches share a project."""

import pytest

from support import Folder


def with_remote(folder):
    folder.commit().git("remote", "add", "origin", str(folder.path / "nowhere.git"))
    return folder


def test_anothers_handoff_has_its_author_and_branch_and_ends_with_the_merge(project):
    with_remote(project).git("switch", "-c", "glaze")
    project.close(now="Next: answer the review")
    assert "The handoff in" not in project.ok("wake")
    project.git("add", "-A")
    project.git("commit", "-m", "Glaze", "--author", "Teammate <mate@example.com>")
    project.git("switch", "-c", "stacked")
    assert "is by Teammate, from another branch, glaze.\n" in project.ok("wake")
    project.git("switch", "main")
    project.git("merge", "glaze")
    assert "glaze, which has been merged: that work is finished." in project.ok("wake")


@pytest.mark.parametrize("how", [["--no-ff", "--no-edit"], ["--squash"]])
def test_a_private_handoff_ends_with_the_merge_too(make, how):
    project = make("sharing=private").replace("pmm.toml", "# branch_notes", "branch_notes")
    project.commit().git("switch", "-c", "glaze")
    project.close(lessons=["Sieve the glaze twice"])
    project.commit().git("switch", "main")
    assert "from another branch, glaze.\n" in project.ok("wake")
    project.git("merge", *how, "glaze")
    assert "has been merged" in project.commit().ok("wake")


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_a_branch_keeps_its_own_handoff(project, how):
    project.commit().git("switch", "-c", "mine")
    project.close(now="Next: my step")
    project.commit().git("switch", "main")
    project.close("Theirs", now="Next: their step")
    project.replace("NOW.md", "Wrap-up of 2", "Wrap-up of 3").commit().git("switch", "mine")
    project.git(how, "main", check=False)
    project.ok("resolve")
    assert "my step" in project.read("NOW.md") and "their step" in project.all_text()


def test_a_wrap_up_says_what_waits_to_be_committed_where_there_is_a_remote(project):
    assert "committed" not in project.commit().close()
    assert "Waiting to be committed: NOW.md" in with_remote(project).close("More")


def test_a_newcomer_hears_of_a_stale_path_until_it_is_mended(project, tmp_path):
    project.write("src/wrap.py", "x").write("src/core.py", "y")
    project.ok("remember", "`src/wrap.py` wraps help text", "--in", "sales/terms.md")
    project.commit().remove("src/wrap.py").commit().close()
    project.commit().git("clone", ".", tmp_path / "clone")
    clone = Folder(tmp_path / "clone")
    for title in ("One", "Two"):
        assert "src/wrap.py (deleted" in clone.ok("wake")
        clone.close(title)
        clone.commit()
    clone.ok("forget", "wraps help text")
    assert "Memory still names" not in clone.ok("wake")


def test_a_newcomer_is_not_told_that_filled_routes_are_empty(make):
    project = make("sharing=private")
    project.ok("remember", "A mug costs 14", "--in", "sales/terms.md")
    assert "empty" not in project.ok("wake")


def test_init_turns_notes_on_where_there_is_a_remote_and_upgrade_only_says_how(empty):
    with_remote(empty).ok("init", ".", "--no-input")
    assert "\nbranch_notes = true\n" in empty.read("pmm.toml")
    assert "branch_notes" not in empty.ok("upgrade")
    before = empty.replace("pmm.toml", "branch_notes = true\n", "").snapshot()
    assert "`branch_notes = true`" in empty.ok("upgrade") and empty.snapshot() == before


def test_a_handoff_that_git_shares_stays_shared(empty):
    with_remote(empty.write("HANDOFF.md", "Next: order cobalt\n")).ok("init", ".", "--no-input")
    assert 'sharing = "shared"' in empty.read("pmm.toml")
