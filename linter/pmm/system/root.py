"""Finds a project's root from any folder inside it."""

import os

from pmm import CONFIG

_INSTRUCTIONS = ("CLAUDE.md", "AGENTS.md")


def find_root(start: str) -> str:
    """The nearest folder with a pmm.toml, else with instructions, else the repository's top.

    The search stays inside the repository, except that a submodule shares the memory around it.
    """
    folders = _up_to_repository_top(os.path.realpath(start))
    return (
        _nearest(folders, CONFIG)
        or _root_around_submodule(folders[-1])
        or _nearest(folders, *_INSTRUCTIONS)
        or _nearest(folders, ".git")
        or folders[0]
    )


def _nearest(folders: list[str], *markers: str) -> str | None:
    for folder in folders:
        is_home_above = folder != folders[0] and folder == os.path.expanduser("~")
        if is_home_above or os.path.basename(folder) == ".claude":
            continue
        if any(os.path.lexists(os.path.join(folder, marker)) for marker in markers):
            return folder
    return None


def _root_around_submodule(top: str) -> str | None:
    around = _up_to_repository_top(os.path.dirname(top))
    if os.path.relpath(top, around[-1]).replace(os.sep, "/") not in _submodules(around[-1]):
        return None
    return _nearest(around, CONFIG) or _root_around_submodule(around[-1])


def _submodules(top: str) -> list[str]:
    """The paths in .gitmodules, read without git because hooks can't wait for it."""
    try:
        with open(os.path.join(top, ".gitmodules"), encoding="utf-8") as file:
            settings = [line.partition("=") for line in file]
    except (OSError, ValueError):
        return []
    paths = [value.strip().strip('"') for key, _, value in settings if key.strip() == "path"]
    return [path for path in paths if path != "."]


def _up_to_repository_top(folder: str) -> list[str]:
    folders = [folder]
    while not os.path.exists(os.path.join(folder, ".git")) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        folders.append(folder)
    return folders
