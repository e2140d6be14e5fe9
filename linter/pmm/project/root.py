"""Finds a project's root from any folder inside it."""

import os
from collections.abc import Iterator

from pmm.formats.layout import CONFIG


def find_root(start: str) -> str:
    """The nearest folder with a pmm.toml, else with instructions, else the repository's top."""
    folders = list(_up_to_repository_top(os.path.realpath(start)))
    for markers in ((CONFIG,), ("CLAUDE.md", "AGENTS.md"), (".git",)):
        for folder in folders:
            shared = folder != folders[0] and folder == os.path.expanduser("~")
            if shared or os.path.basename(folder) == ".claude":
                continue
            if any(os.path.lexists(os.path.join(folder, marker)) for marker in markers):
                return folder
    return folders[0]


def _up_to_repository_top(folder: str) -> Iterator[str]:
    yield folder
    while not os.path.exists(os.path.join(folder, ".git")) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        yield folder
