"""The folder for what pmm keeps beside the memory: copies of private files, notes on sessions.

It lies in the clone's `.git`, which every worktree shares, a sandbox may write to, and `git clean`
leaves alone. A project without git has it at its root.
"""

import os

from pmm import CONFIG
from pmm.system.clone import find_clone
from pmm.system.ownership import make_folders

WITHOUT_GIT = ".pmm-local"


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

    def make(self, *parts: str) -> str:
        """Creates a folder in here, and returns it."""
        folder = self.path(*parts)
        if make_folders(folder) and not self.clone:
            # Git may come later, and Claude's searches heed `.ignore` without it.
            for name in (".gitignore", ".ignore"):
                with open(self.path(name), "w", encoding="utf-8") as file:
                    file.write("*\n")
        return folder
