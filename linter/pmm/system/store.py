"""Saves a tree's changes so that a crash may duplicate text, but never loses any."""

import contextlib
import os
import shutil
import stat
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pmm.errors import RefusedError
from pmm.system import files
from pmm.system.ownership import make_folders
from pmm.system.tree import STAGING, Tree

Undo = list[Callable[[], None]]


class ChangedError(RefusedError):
    """A file changed between reading and saving."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} keeps changing while pmm works on it. Nothing was saved; try again"
        )


class Write(NamedTuple):
    name: str  # what messages call it
    base: str  # the folder in which it is staged, on the same disk as its target
    target: str
    data: bytes | None  # None removes the file
    expected: int | None  # the hash of what is there now, or None if nothing is
    sources: Sequence[str] = ()  # files whose text it takes in; it gets no more readable than they


def save_tree(tree: Tree, paths: Sequence[str], boundary: str | None = None) -> None:
    write_all([write_for(tree, path, boundary) for path in paths])
    clear_leftovers(tree.root)


def clear_leftovers(root: str) -> None:
    """A crash may have left its staging folder, which a save with no write there doesn't touch."""
    _clear({os.path.join(root, STAGING)})


def write_for(tree: Tree, path: str, boundary: str | None = None) -> Write:
    """How to save one change, or a refusal where that could do harm."""
    data = tree.changes[path]
    folder, name = os.path.split(tree.on_disk(path))
    # A write goes through a symlink to its file. A removal takes only the link.
    target = os.path.join(os.path.realpath(folder), name)
    if data is not None:
        target = os.path.realpath(target)
    if not target.startswith(os.path.join(boundary or tree.root, "")):
        raise RefusedError(f"{path} leads out of the project, so nothing was written")
    if namesake := tree.namesake(path):
        raise RefusedError(
            f"{path} would replace {namesake} where letter case is ignored, so nothing was "
            "written. Rename that file"
        )
    if os.path.exists(target):
        if not os.path.isfile(target):
            raise RefusedError(f"{path} is not a file, so nothing was written")
        if not os.access(target, os.W_OK) or not os.stat(target).st_mode & stat.S_IWUSR:
            raise RefusedError(f"{path} is read-only, so nothing was written")
    return Write(path, tree.root, target, data, tree.as_read.get(path), tree.sources_of(path))


def write_all(writes: Sequence[Write]) -> None:
    """Stages every write, then puts them in place in order. A failure undoes them."""
    stagings = {os.path.join(write.base, STAGING) for write in writes}
    undo: Undo = []
    name = writes[0].name if writes else ""
    try:
        for staging in stagings:
            _make_folders(os.path.dirname(staging), undo)
            _make_staging(staging)
        for number, write in enumerate(writes):
            name = write.name
            if write.data is not None:
                files.stage(_staged(write, number), write.data, write.target, write.sources)
        for write in writes:
            _as_expected(write)
        for number, write in enumerate(writes):
            name = write.name
            _apply(write, _staged(write, number), undo)
    except ChangedError:
        _roll_back(undo, stagings)
        raise
    except OSError as error:
        outcome = "Run the command again"
        if _roll_back(undo, stagings):
            outcome = "Nothing was saved"
        raise RefusedError(f"{name} can't be written: {error.strerror}. {outcome}") from None
    _clear(stagings)
    for write in writes:
        if write.data is None:
            _remove_empty_folders(os.path.dirname(write.target), write.base)


def _staged(write: Write, number: int) -> str:
    return os.path.join(write.base, STAGING, f"{os.getpid()}-{number}")


def _as_expected(write: Write) -> bytes | None:
    """What the target holds, provided that nobody has changed it since it was read."""
    found = files.content(write.target)
    if files.hash_of(found) != write.expected:
        raise ChangedError(write.name)
    return found


def _apply(write: Write, staged: str, undo: Undo) -> None:
    _make_folders(os.path.dirname(write.target), undo)
    with files.watching(write.target) as read_again:
        old = _as_expected(write)
        files.put(staged, write.target, write.data)
        latest = read_again()
    # An editor that had the old file open may have written to it in the instant between.
    if latest is not None and latest != old and latest != write.data:
        undo.append(partial(_restore, write, staged, latest))
        raise ChangedError(write.name)
    undo.append(partial(_restore, write, staged, old))


def _restore(write: Write, staged: str, old: bytes | None) -> None:
    found = files.content(write.target)
    if found != write.data:
        if old is None or found is None or write.data is None or not found.startswith(write.data):
            raise OSError("someone has built on this change")
        old += found[len(write.data) :]  # a line was added meanwhile
    if old is not None:
        _make_staging(os.path.dirname(staged))
        files.stage(staged, old, write.target, ())
    files.put(staged, write.target, old)


def _roll_back(undo: Undo, stagings: set[str]) -> bool:
    """Stops at the first failure: going on could remove the only copy of some text."""
    try:
        for step in reversed(undo):
            _clear(stagings)  # which makes room on a full disk
            step()
    except OSError:
        return False
    finally:
        _clear(stagings)
    return True


def _clear(stagings: set[str]) -> None:
    for staging in stagings:
        shutil.rmtree(staging, ignore_errors=True)


def _make_staging(staging: str) -> None:
    # What a crash left here is never written through: it could be a link to anywhere.
    if os.path.islink(staging):
        os.unlink(staging)
    shutil.rmtree(staging, ignore_errors=True)
    make_folders(staging)
    with open(f"{staging}/.gitignore", "w", encoding="utf-8") as ignore:
        ignore.write("*\n")


def _make_folders(folder: str, undo: Undo) -> None:
    undo.extend(partial(os.rmdir, made) for made in make_folders(folder))


def _remove_empty_folders(folder: str, base: str) -> None:
    with contextlib.suppress(OSError):
        while os.path.normpath(folder) != os.path.normpath(base):
            os.rmdir(folder)
            folder = os.path.dirname(folder)
