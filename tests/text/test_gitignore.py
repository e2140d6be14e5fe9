"""Before `git init`, the .gitignore files mean what they will mean to git."""

import random

import pytest

from pmm.system.gitignore import ignored_among
from pmm.system.tree import Tree
from support import Folder, sweep

FOLDERS = ["", "a/", "b/", "a/b/", "a/b/a/", "b/c d/"]
PATHS = [folder + name for folder in FOLDERS for name in ("a.md", "b.md", "ab.txt", "[a].md")]
PARTS = ["a", "b", "*", "**", "*.md", "a.*", "?.md", "[ab]", "[!a].md", "[a-c]*", "c d", r"\[a].md"]


def a_rule(chance):
    start, end = chance.choice(["", "", "/", "!", "!/", "#"]), chance.choice(["", "", "/", "  "])
    return start + "/".join(chance.choices(PARTS, k=chance.choice([1, 1, 2, 3]))) + end


@pytest.mark.parametrize("seed", sweep(range(10), quick=1))
def test_the_rules_are_read_as_git_reads_them(tmp_path, seed):
    chance, rules = random.Random(seed), {}
    paths = [f"{case}/{path}" for case in range(40) for path in PATHS]
    folder = Folder(tmp_path)
    for place in (f"{case}/{inner}.gitignore" for case in range(40) for inner in ("", "a/")):
        rules[place] = [a_rule(chance) for _ in range(3)]
        folder.write(place, "\ufeff" + "\r\n".join(rules[place]) + "\r\n")
    before = ignored_among(Tree(str(tmp_path)), paths)
    folder.git("init")
    assert before == ignored_among(Tree(str(tmp_path)), paths)
    assert 0 < len(before) < len(paths)
