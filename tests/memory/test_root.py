"""Which project a folder belongs to."""

import pytest

from pmm.system.root import find_root
from support import Folder


def add_submodule(around, source, path):
    around.git("-c", "protocol.file.allow=always", "submodule", "add", source.path, path)
    return Folder(around.path / path)


@pytest.fixture
def library(empty):
    return empty.write("CLAUDE.md", "# Library\n").write("src/a.txt", "a").commit()


def test_a_submodule_shares_the_memory_around_it(project, library):
    inside = add_submodule(project.commit(), library, "vendor/our lib")
    deeper = add_submodule(inside, library, "deeper")
    for folder in (inside.path, inside.path / "src", deeper.path):
        assert Folder(folder).ok("wake").startswith("Session 1")


def test_a_submodule_with_a_memory_of_its_own_keeps_to_it(project, library):
    inside = add_submodule(project.commit(), library, "lib").write("pmm.toml", "")
    assert find_root(str(inside.path / "src")) == str(inside.path)


def test_another_clone_inside_the_project_is_not_part_of_it(project, library):
    add_submodule(project.commit(), library, "lib")
    project.git("clone", library.path, "other")
    assert find_root(str(project.path / "other/src")) == str(project.path / "other")
