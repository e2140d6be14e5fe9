"""Saves a tree's changes so that a crash may duplicate text, but never loses any."""

import contextlib
import os
import shutil
import stat
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pmm.errors import CannotRunError, RefusedError
from pmm.system.cache import project_cache
from pmm.system.tree import Tree

STAGING = ".pmm-staging"

Undo = list[Callable[[], None]]


@contextlib.contextmanager
def locked(root: str) -> Iterator[None]:
    """The lock lives in the cache folder, since some project folders never let go of a file."""
    from filelock import FileLock, Timeout

    path = project_cache(root, "lock")
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        held = FileLock(path).acquire(timeout=120, poll_interval=0.02)
    except Timeout:
        raise RefusedError("another pmm command is still writing here; try again") from None
    except OSError as error:
        raise CannotRunError(
            f"{path}: {error.strerror}; set XDG_CACHE_HOME to a writable folder"
        ) from None
    with held:
        yield


def save(tree: Tree, paths: Sequence[str], boundary: str | None = None) -> None:
    """Stages every change, then puts them in place in the order of `paths`."""
    staging = os.path.join(tree.root, STAGING)
    if not paths:
        shutil.rmtree(staging, ignore_errors=True)  # a crash may have left it
        return
    targets = {path: _checked_target(tree, path, boundary or tree.root) for path in paths}
    undo: Undo = []
    path = STAGING
    try:
        _make_folders(tree.root, undo)
        _make_staging(staging)
        for number, path in enumerate(paths):
            if (data := tree.changes[path]) is not None:
                _write(f"{staging}/{number}", data)
        for number, path in enumerate(paths):
            _apply(f"{staging}/{number}", targets[path], tree.changes[path], undo)
    except OSError as error:
        outcome = "Nothing was saved" if _roll_back(undo, staging) else "Run the command again"
        raise RefusedError(f"{path} can't be written: {error.strerror}. {outcome}") from None
    shutil.rmtree(staging, ignore_errors=True)
    for path in paths:
        if tree.changes[path] is None:
            with contextlib.suppress(OSError):
                os.removedirs(os.path.dirname(targets[path]))


def _roll_back(undo: Undo, staging: str) -> bool:
    """Stops at the first failure: going on could remove the only copy of some text."""
    try:
        for step in reversed(undo):
            shutil.rmtree(staging, ignore_errors=True)
            step()
    except OSError:
        return False
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return True


def _checked_target(tree: Tree, path: str, boundary: str) -> str:
    folder, name = os.path.split(os.path.join(tree.root, path))
    # A write goes through a symlink to its file. A removal takes only the link.
    target = os.path.join(os.path.realpath(folder), name)
    target = target if tree.changes[path] is None else os.path.realpath(target)
    if not target.startswith(os.path.join(boundary, "")):
        raise RefusedError(f"{path} leads out of the project, so nothing was written")
    if os.path.exists(target):
        if not os.path.isfile(target):
            raise RefusedError(f"{path} is not a file, so nothing was written")
        if not os.access(target, os.W_OK) or not os.stat(target).st_mode & stat.S_IWUSR:
            raise RefusedError(f"{path} is read-only, so nothing was written")
    return target


def _make_staging(staging: str) -> None:
    # What a crash left here is never written through: it could be a link to anywhere.
    if os.path.islink(staging):
        os.unlink(staging)
    shutil.rmtree(staging, ignore_errors=True)
    os.makedirs(staging, exist_ok=True)
    with open(f"{staging}/.gitignore", "w", encoding="utf-8") as ignore:
        ignore.write("*\n")


def _make_folders(folder: str, undo: Undo) -> None:
    if not os.path.isdir(folder):
        _make_folders(os.path.dirname(folder), undo)
        os.mkdir(folder)
        undo.append(partial(os.rmdir, folder))


def _write(path: str, data: bytes) -> None:
    with open(path, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _apply(staged: str, target: str, data: bytes | None, undo: Undo) -> None:
    _make_folders(os.path.dirname(target), undo)
    way_back: Callable[[], None] = partial(os.unlink, target)
    if os.path.exists(target):
        with open(target, "rb") as file:
            way_back = partial(_restore, staged, target, file.read())
    if data is None:
        os.unlink(target)
    else:
        _put_in_place(staged, target, data)
    undo.append(way_back)


def _restore(staged: str, target: str, data: bytes) -> None:
    _make_staging(os.path.dirname(staged))
    _write(staged, data)
    _put_in_place(staged, target, data)


def _put_in_place(staged: str, target: str, data: bytes) -> None:
    if os.path.exists(target):
        shutil.copymode(target, staged)
    try:
        os.replace(staged, target)
    except PermissionError:
        # Where nothing may be deleted, nothing may be renamed over either.
        _write(target, data)
