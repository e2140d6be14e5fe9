"""Folders of code in the cache. Each appears whole, compiled and with an inventory, or not at all.

A command in a sandbox can read the cache but not write to it, so nothing is left to do later.
"""

import compileall
import contextlib
import os
import shutil
import stat
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from pmm.launch.launcher import INVENTORY, cache_folder, is_whole

_NEVER_IMPORTED = ("bin", "*/tests", "*/benchmarks")


def unpack(archive: str, name: str) -> str:
    def extract(folder: Path) -> None:
        with zipfile.ZipFile(archive) as package:
            package.extractall(folder)

    return provide(name, extract)


def provide(name: str, fill: Callable[[Path], None]) -> str:
    """The folder of this name. Unless it is whole, `fill` is given an empty one to replace it."""
    folder = _writable_cache() / name
    if is_whole(str(folder)):
        return str(folder)
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        staged = Path(scratch, "new")
        staged.mkdir()
        fill(staged)
        _finish(staged)
        _put_in_place(staged, folder)
    return str(folder)


def _writable_cache() -> Path:
    """The cache folder or, where that is read-only, this user's own in the temporary folder."""
    with contextlib.suppress(OSError):
        os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
        # Not tempfile, which on Windows tries names for ever in a folder that it may not write to.
        Path(cache_folder(), "writable").touch()
        return Path(cache_folder())
    if sys.platform == "win32":  # where the temporary folder is private already
        spare = Path(tempfile.gettempdir(), "cookiecutter-pmm")
        spare.mkdir(exist_ok=True)
        return spare
    spare = Path(tempfile.gettempdir(), f"cookiecutter-pmm-{os.getuid()}")
    spare.mkdir(mode=0o700, exist_ok=True)
    found = spare.lstat()
    if found.st_uid != os.getuid() or found.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError(f"{cache_folder()} is read-only, and others can write to {spare}")
    return spare


def _finish(staged: Path) -> None:
    for pattern in _NEVER_IMPORTED:
        for folder in list(staged.glob(pattern)):
            shutil.rmtree(folder)
    compileall.compile_dir(staged, quiet=2)
    # Python makes up for a missing .pyc by itself.
    files = (path for path in staged.rglob("*") if path.is_file() and path.suffix != ".pyc")
    lines = [f"{path.stat().st_size} {path.relative_to(staged).as_posix()}\n" for path in files]
    (staged / INVENTORY).write_text("".join(lines), encoding="utf-8")


def _put_in_place(staged: Path, folder: Path) -> None:
    for attempts_left in reversed(range(20)):
        if is_whole(str(folder)):  # another first run has won the race
            return
        try:
            if folder.exists():
                folder.rename(staged.with_name(f"damaged-{attempts_left}"))
            staged.rename(folder)
            return
        except OSError:
            if not attempts_left:
                raise
            time.sleep(0.1)  # on Windows, a virus scanner holds new files open for a moment
