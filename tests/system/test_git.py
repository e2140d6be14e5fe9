"""Git's answers don't depend on the user's settings, and cost no download."""

import re
import shlex

import pytest

from pmm.system.git import Git
from support import THREADS, Folder

QUESTIONS = [
    ("grep", "-l", "-F", "OT-"),
    ("grep", "-F", "OT-"),
    ("diff", "--name-only", "HEAD^", "HEAD"),
    ("log", "--format=%s", "--name-only", "--", ":(icase)*.MD"),
    ("show", "--format=%s"),
    ("status", "--porcelain", "--", "new.md"),
]
SETTINGS = """
[color]\nui = always\ngrep = always\ndiff = always
[grep]\nfullName = true\nlineNumber = true\ncolumn = true
[diff]\nnoprefix = true\nrelative = true\nrenames = false
[log]\nshowRoot = false\nfollow = true
[status]\nshowUntrackedFiles = no
[i18n]\nlogOutputEncoding = latin1
"""


@pytest.mark.parametrize("change", ["settings", "GIT_DIR", "GIT_LITERAL_PATHSPECS"])
def test_the_answers_stay_the_same(empty, monkeypatch, change):
    empty.write("app/a.md", "OT-001\n").commit().git("mv", "app/a.md", "app/b.md")
    empty.write("app/c.md", "c\n").commit("Café").write("app/new.md", "new")
    git = Git(str(empty.path / "app"))
    before = [git.text(*question) for question in QUESTIONS]
    if change == "settings":
        empty.append(".git/config", SETTINGS)
    else:
        monkeypatch.setenv(change, str(empty.path / ".git") if change == "GIT_DIR" else "1")
    assert all(before) and [git.text(*question) for question in QUESTIONS] == before


def test_a_partial_clone_fetches_only_for_a_base_that_is_asked_for(project, tmp_path):
    project.ok("thread", "add", "First")
    project.commit().git("config", "uploadpack.allowFilter", "true")
    project.write(THREADS, re.sub(r"\| OT-001.*\n", "", project.read(THREADS))).commit()
    project.git("clone", "--filter=blob:none", project.path.as_uri(), tmp_path / "partial")
    clone = Folder(tmp_path / "partial")
    packs = set(clone.path.glob(".git/objects/pack/*"))
    assert len(Git(str(clone.path)).versions_of(THREADS, 5)) == 1
    assert "partial clone" in clone.ok("erase", "Nobody", "--yes")
    assert set(clone.path.glob(".git/objects/pack/*")) == packs
    assert "lost-entry" in clone.rules("--base", "HEAD^")


@pytest.mark.parametrize("is_sparse", [True, False])
def test_the_advice_on_a_missing_file_works(project, is_sparse):
    project.commit()
    if is_sparse:
        project.git("sparse-checkout", "set", ".claude")
    else:
        project.remove(THREADS)
    [advice] = re.findall("`git (.*?)`", project.refused("thread", "add", "First"))[:1]
    project.git(*shlex.split(advice))
    project.ok("thread", "add", "First")
