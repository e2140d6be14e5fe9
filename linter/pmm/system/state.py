"""The folder for what pmm keeps beside the memory: copies of private files, notes on sessions.

It lies in the clone's `.git`, which every worktree shares, a sandbox may write to, and `git clean`
leaves alone. A project without git has it at its root.

Below a repository's top, a sandbox leaves `.git` read-only. What a command can't put there goes to
a spare folder at the project's root, and the next hook, which isn't sandboxed, takes it in.
"""

import os

from pmm import CONFIG
from pmm.system.clone import find_clone
from pmm.system.ownership import make_folders

WITHOUT_GIT = ".pmm-local"
SPARE = ".pmm-sandbox"


class State:
    def __init__(self, root: str) -> None:
        self.root = root
        self.clone = find_clone(root)
        self.folder = os.path.join(root, WITHOUT_GIT)
        if self.clone:
            name = self.clone.subfolder.replace("%", "%25").replace("/", "%2F")
            self.folder = os.path.join(
                self.clone.git_folder, "pmm", f"in-{name}" if name else "top"
            )
        self.spare = os.path.join(root, SPARE)
        self.is_read_only = bool(self.clone and not os.access(self.clone.git_folder, os.W_OK))

    @property
    def is_linked(self) -> bool:
        return bool(self.clone and self.clone.is_linked)

    def left_behind(self) -> list[str]:
        """The folders of projects in this clone that are gone, as this one is after a move."""
        if not self.clone:
            return []
        parent, top = os.path.dirname(self.folder), self.clone.top
        found = []
        for name in os.listdir(parent) if os.path.isdir(parent) else ():
            subfolder = name.partition("-")[2].replace("%2F", "/").replace("%25", "%")
            if not os.path.exists(os.path.join(top, subfolder, CONFIG)):
                found.append(os.path.join(parent, name))
        return found

    def path(self, *parts: str) -> str:
        return os.path.join(self.folder, *parts)

    def readable(self, *parts: str) -> str:
        """The same, unless the spare folder has a newer file."""
        spare = os.path.join(self.spare, *parts)
        if self.is_read_only and os.path.exists(spare):
            return spare
        return self.path(*parts)

    @property
    def can_take_in_spare(self) -> bool:
        has_any = any(os.path.isdir(f"{self.spare}/{name}") for name in ("notes", "waiting"))
        return has_any and not self.is_read_only

    def make(self, *parts: str) -> str:
        """Creates a folder in here, and returns it."""
        folder = self.path(*parts)
        if make_folders(folder) and not self.clone:
            _hide(self.folder)  # git may come later
        return folder

    def make_writable(self, *parts: str) -> str:
        """The same, in the spare folder if need be."""
        if not self.is_read_only:
            return self.make(*parts)
        folder = os.path.join(self.spare, *parts)
        if make_folders(folder):
            _hide(self.spare)
        return folder


def _hide(folder: str) -> None:
    """Claude's searches heed `.ignore` even without git."""
    for name in (".gitignore", ".ignore"):
        with open(os.path.join(folder, name), "w", encoding="utf-8") as file:
            file.write("*\n")
