"""One writer at a time, whatever its user, cache folder or worktree.

The lock is on the project's own folders, the one thing that all writers share. It leaves no file,
and the system releases it when its holder dies.
"""

import contextlib
import os
import sys
import time
from collections.abc import Iterator

from pmm.errors import RefusedError
from pmm.system.clone import find_clone
from pmm.system.tree import WINDOWS_LOCK

PATIENCE = 120.0  # seconds


class BusyError(RefusedError):
    """Another writer has held the lock for too long."""


@contextlib.contextmanager
def locked(root: str, patience: float = PATIENCE) -> Iterator[None]:
    folder = os.path.realpath(root)
    while not os.path.isdir(folder):  # `init` has yet to make it
        folder = os.path.dirname(folder)
    # Worktrees meet at the git folder, and a container that sees only the project at its root.
    clone = find_clone(folder)
    folders = dict.fromkeys([clone.git_folder, folder] if clone else [folder])
    deadline = time.monotonic() + patience
    with contextlib.ExitStack() as held:
        for folder in folders:
            while (descriptor := _try_to_lock(folder)) is None:
                if time.monotonic() > deadline:
                    raise BusyError("another pmm command is still writing here; try again")
                time.sleep(0.02)
            held.callback(os.close, descriptor)
        yield


if sys.platform == "win32":
    import msvcrt

    def _try_to_lock(folder: str) -> int | None:
        """Windows can't lock a folder, but it deletes this file when the last holder is gone."""
        path = os.path.join(folder, WINDOWS_LOCK)
        for _ in range(3):
            try:
                descriptor = os.open(path, os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
                break
            except PermissionError:
                if WINDOWS_LOCK in os.listdir(folder):  # held, and marked for deletion
                    return None
        else:
            raise RefusedError(f"{folder} can't be written to. Nothing was saved")
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:
            os.close(descriptor)
            return None
        return descriptor

else:
    import fcntl

    def _try_to_lock(folder: str) -> int | None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        return descriptor
