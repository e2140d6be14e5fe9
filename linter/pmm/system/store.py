"""Saves a tree's changes so that a crash may duplicate text, but never loses any."""

import contextlib
import os
import shutil
import stat
from collections.abc import Iterator, Sequence

from pmm.errors import CannotRunError, RefusedError
from pmm.system.cache import project_cache
from pmm.system.tree import Tree

STAGING = ".pmm-staging"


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
    if not paths:
        return
    targets = {path: _checked_target(tree, path, boundary or tree.root) for path in paths}
    staging = os.path.join(tree.root, STAGING)
    undo = contextlib.ExitStack()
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
        shutil.rmtree(staging, ignore_errors=True)
        with contextlib.suppress(OSError):
            undo.close()
        raise RefusedError(
            f"{path} can't be written: {error.strerror}. Nothing was saved"
        ) from None
    shutil.rmtree(staging, ignore_errors=True)
    for path in paths:
        if tree.changes[path] is None:
            with contextlib.suppress(OSError):
                os.removedirs(os.path.dirname(targets[path]))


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


def _make_folders(folder: str, undo: contextlib.ExitStack) -> None:
    if not os.path.isdir(folder):
        _make_folders(os.path.dirname(folder), undo)
        os.mkdir(folder)
        undo.callback(os.rmdir, folder)


def _write(path: str, data: bytes) -> None:
    with open(path, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _apply(staged: str, target: str, data: bytes | None, undo: contextlib.ExitStack) -> None:
    _make_folders(os.path.dirname(target), undo)
    before = None
    if os.path.exists(target):
        with open(target, "rb") as file:
            before = file.read()
    if data is None:
        os.unlink(target)
    else:
        if before is not None:
            shutil.copymode(target, staged)
        try:
            os.replace(staged, target)
        except PermissionError:
            # Where nothing may be deleted, nothing may be renamed over. The staged copy stays
            # whole until this write has finished.
            _write(target, data)
    if before is None:
        undo.callback(os.unlink, target)
    else:
        undo.callback(_write, target, before)
