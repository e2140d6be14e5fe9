"""Replaces one file at a stroke, with its owner and its mode."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pmm.system.ownership import take_owner

# On Windows, an editor or a virus scanner that has a file open blocks it for a moment.
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.5) if sys.platform == "win32" else ()


def content(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def hash_of(data: bytes | None) -> int | None:
    if data is None:
        return None
    return hash(data)


def stage(staged: str, data: bytes, target: str, sources: Sequence[str]) -> None:
    """Writes what will become `target`, which is readable by nobody who can't read `sources`."""
    modes = [stat.S_IMODE(os.stat(p).st_mode) for p in (target, *sources) if os.path.exists(p)]
    with open(staged, "wb") as file:
        if modes:
            mode = modes[0] | stat.S_IWUSR
            for limit in modes[1:]:
                mode &= limit | ~(stat.S_IRGRP | stat.S_IROTH)
            for source in sources:
                mode &= ~_shut_out(os.path.dirname(source), target)
            with contextlib.suppress(OSError):  # some disks have no modes
                os.chmod(staged, mode)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if models := [p for p in (*sources, os.path.dirname(staged)) if os.path.exists(p)]:
        take_owner(staged, models[0])


def _shut_out(folder: str, target: str) -> int:
    """The read bits of those who can't enter `folder`, by way of folders that `target` isn't in."""
    bits = 0
    while os.path.isdir(folder) and not target.startswith(os.path.join(folder, "")):
        mode = os.stat(folder).st_mode
        bits |= 0 if mode & stat.S_IXGRP else stat.S_IRGRP
        bits |= 0 if mode & stat.S_IXOTH else stat.S_IROTH
        if folder == os.path.dirname(folder):
            break
        folder = os.path.dirname(folder)
    return bits


def put(staged: str, target: str, data: bytes | None) -> None:
    """Makes `target` hold `data`, which is staged already, or removes it."""
    if data is None:
        _patiently(partial(os.unlink, target))
        return
    # A new file in its place would have another owner, or part from its hard links.
    if not os.path.exists(target) or (take_owner(staged, target) and os.stat(target).st_nlink < 2):
        with contextlib.suppress(PermissionError):  # some folders let nothing be renamed over
            _patiently(partial(os.replace, staged, target))
            return
    with open(target, "r+b" if os.path.exists(target) else "wb") as file:
        file.write(data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def _patiently(step: Callable[[], None]) -> None:
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return step()
        time.sleep(pause)
    return step()


@contextlib.contextmanager
def watching(path: str) -> Iterator[Callable[[], bytes | None]]:
    """Gives a way to read this very file after another has taken its name."""
    if sys.platform == "win32" or not os.path.isfile(path):  # Windows replaces no open file
        yield lambda: None
        return
    with open(path, "rb") as file:
        yield file.read
