"""Keeps files their owner's when someone else writes, such as root in a container."""

import os
import sys


def take_owner(path: str, model: str) -> bool:
    """Gives `path` the owner and group of `model`. False if that isn't allowed."""
    if sys.platform == "win32":
        return True
    wanted, has = os.stat(model), os.stat(path)
    try:
        if (wanted.st_uid, wanted.st_gid) != (has.st_uid, has.st_gid):
            os.chown(path, wanted.st_uid, wanted.st_gid)
    except OSError:
        return False
    return True


def make_folders(folder: str) -> list[str]:
    """Creates a folder and its parents, for the owner of the one above. Returns the new ones."""
    parent = os.path.dirname(folder)
    if os.path.isdir(folder) or parent == folder:
        return []
    made = make_folders(parent)
    try:
        os.mkdir(folder)
    except FileExistsError:
        if not os.path.isdir(folder):
            raise
        return made
    take_owner(folder, parent)
    return [*made, folder]
