"""The store when a save goes wrong half way, and the order in which it saves."""

import contextlib
import errno
import os
import time

import pytest

from pmm.edit.saving import save
from pmm.errors import RefusedError
from pmm.system import files
from pmm.system.lock import locked
from pmm.system.ownership import make_folders
from pmm.system.store import ChangedError, save_tree
from pmm.system.tree import Tree
from support import ARCHIVE, LOG


def changed(folder, changes):
    tree = Tree(str(folder.path))
    for path, data in changes.items():
        tree.change(path, data)
    return tree, list(changes)


@pytest.fixture
def failing_save(empty, monkeypatch):
    """Saves a.md, lets someone else act, and fails at b.md. Returns the message."""

    def fail_after(meanwhile):
        real = files.put

        def put(staged, target, data):
            if target.endswith("b.md"):
                meanwhile()
                raise OSError(errno.ENOSPC, "No space left on device")
            real(staged, target, data)

        monkeypatch.setattr(files, "put", put)
        with pytest.raises(RefusedError, match=r"b\.md can't be written") as refusal:
            save_tree(*changed(empty, {"a.md": b"new\n", "b.md": b"new\n"}))
        return str(refusal.value)

    return fail_after


def test_undoing_keeps_a_line_added_meanwhile(empty, failing_save):
    empty.write("a.md", "old\n")
    assert "Nothing was saved" in failing_save(lambda: empty.append("a.md", "by hand\n"))
    assert empty.snapshot() == {"a.md": b"old\nby hand\n"}


def test_undoing_leaves_a_file_rewritten_meanwhile(empty, failing_save):
    empty.write("a.md", "old\n")
    assert "Run the command again" in failing_save(lambda: empty.write("a.md", "by hand\n"))
    assert empty.snapshot() == {"a.md": b"by hand\n"}


def test_undoing_leaves_a_new_file_that_was_added_to(empty, failing_save):
    assert "Run the command again" in failing_save(lambda: empty.append("a.md", "by hand\n"))
    assert empty.snapshot() == {"a.md": b"new\nby hand\n"}


def test_a_removal_takes_emptied_folders_but_never_the_project(empty):
    save_tree(*changed(empty.write("a/b/c.md", "x"), {"a/b/c.md": None}))
    assert list(empty.path.iterdir()) == []


def test_saving_nothing_is_no_error(empty):
    save_tree(*changed(empty, {}))
    assert empty.snapshot() == {}


def test_a_read_only_file_is_left(empty):
    (empty.write("a.md", "old").path / "a.md").chmod(0o444)
    with pytest.raises(RefusedError, match="read-only"):
        save_tree(*changed(empty, {"a.md": b"new"}))
    assert empty.read("a.md") == "old"


def test_a_folder_that_another_writer_has_just_made_is_not_ours_to_undo(tmp_path, monkeypatch):
    real = os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda folder: (real(folder), real(folder)))
    assert make_folders(str(tmp_path / "new")) == []


def test_what_receives_text_is_saved_before_what_gives_it_up(project, monkeypatch):
    shrinking, removed = f"{ARCHIVE}/old.md", "memory/topics/gone.md"
    project.write(shrinking, "# Old\n\nText\n").write(removed, "# Gone\n")
    order = [f"{ARCHIVE}/.gitignore", f"{ARCHIVE}/new.md", "memory/topics/new.md", "MEMORY.md"]
    order += [shrinking, LOG, removed]
    real, saved = files.put, []
    monkeypatch.setattr(files, "put", lambda *put: (saved.append(put[1]), real(*put)))

    def change(loaded):
        for path in reversed(order):
            loaded.tree.change(path, None if path == removed else b"#\n")

    save(str(project.path), change, guarded=False)
    names = [os.path.relpath(path, project.path).replace(os.sep, "/") for path in saved]
    assert [name for name in names if name in order] == order


@pytest.mark.skipif(os.name != "posix", reason="Windows replaces no open file")
@pytest.mark.parametrize("typed", ["by hand\n", "typed by hand\n"])
def test_what_an_editor_saves_in_the_last_instant_stays(empty, monkeypatch, typed):
    real, edits = files.put, [typed]

    def put(*arguments):
        if edits:
            empty.write("a.md", edits.pop())
        real(*arguments)

    monkeypatch.setattr(files, "put", put)
    with pytest.raises(ChangedError):
        save_tree(*changed(empty.write("a.md", "old\n"), {"a.md": b"new\n"}))
    assert empty.read("a.md") == typed


def test_a_writer_waits_for_its_turn(empty, monkeypatch):
    with contextlib.ExitStack() as first:
        first.enter_context(locked(str(empty.path)))
        pauses = []
        monkeypatch.setattr(time, "sleep", lambda pause: (pauses.append(pause), first.close()))
        with locked(str(empty.path)):
            assert pauses


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_a_file_that_takes_in_closed_text_is_closed_too(empty):
    empty.write("source.md", "x").write("a.md", "old")
    (empty.path / "source.md").chmod(0o600), (empty.path / "a.md").chmod(0o644)
    tree, paths = changed(empty, {"a.md": b"new"})
    tree.note_source("a.md", "source.md")
    save_tree(tree, paths)
    assert (empty.path / "a.md").stat().st_mode & 0o777 == 0o600


def test_the_guard_says_what_to_do(project):
    with pytest.raises(RefusedError, match="Reword it"):
        save(str(project.path), lambda loaded: loaded.write("MEMORY.md", "[a](gone.md)\n"))
