"""Where a project stands in its git clone, read from `.git` without starting git.

The fastest hooks need this, so it imports next to nothing.
"""

import os


def repository_top(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def _first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline().strip())
    except OSError:
        return ""


class Clone:
    """A repository's main checkout and its linked worktrees, seen from the project at `root`."""

    def __init__(self, root: str, top: str) -> None:
        self.top = top
        inside = os.path.relpath(root, top).replace(os.sep, "/")
        self.subfolder = "" if inside == "." else inside
        pointer = _first_line(f"{top}/.git").removeprefix("gitdir: ")
        self._own_folder = os.path.join(top, pointer or ".git")
        common = _first_line(f"{self._own_folder}/commondir")
        self.is_linked = bool(common)  # a worktree that `git worktree add` made
        self.git_folder = os.path.realpath(os.path.join(self._own_folder, common))

    @property
    def main_root(self) -> str | None:
        """The same project in the main checkout. A bare repository has none."""
        top, name = os.path.split(self.git_folder)
        if name != ".git":
            return None
        return os.path.normpath(os.path.join(top, self.subfolder))

    @property
    def worktree_name(self) -> str:
        """What git calls a linked worktree. No two have the same name at once."""
        return os.path.basename(self._own_folder)

    @property
    def has_remote(self) -> bool:
        try:
            with open(f"{self.git_folder}/config", "rb") as file:
                return b'[remote "' in file.read()
        except OSError:
            return False

    @property
    def branch(self) -> str:
        """Empty where no branch is checked out."""
        _, is_branch, name = _first_line(f"{self._own_folder}/HEAD").partition("refs/heads/")
        if is_branch and name != ".invalid":  # a reftable's HEAD is a decoy
            return name
        return ""


def find_clone(root: str) -> Clone | None:
    top = repository_top(root)
    clone = Clone(root, top) if top else None
    # A container may see a worktree without the repository that it points to.
    if clone and os.path.isdir(clone.git_folder):
        return clone
    return None
