"""A clone's one private memory: the diary, and under `sharing = "private"` the session files.

They live in the main checkout, where people and imports find them. The state folder has two more
places for each:

- `saved/` is a copy, out of reach of `git clean` and of a switch of branches.
- `waiting/` is a newer version from a linked worktree, which a sandbox keeps from writing to the
  main checkout. It counts as the file, and the next writer that can delivers it.

`ignored/` has copies of the other memory that git ignores, such as plan drafts.
"""

import os
import posixpath
from functools import cached_property, partial

from pmm import CONFIG
from pmm.memory.config import Config
from pmm.memory.formats.layout import DIARY
from pmm.memory.formats.toml_input import InvalidInputError, parse_toml
from pmm.system.git import Git
from pmm.system.state import State
from pmm.system.tree import Tree, UnreadableError

# The diary's names at the last save, and after a slash each other ignored file. Git ignores this
# list too, so it goes when git takes them all, and stays when a person deletes one.
DIARY_LIST = f"{DIARY}/.entries"
WAS_SHARED = "was-shared"  # marks a clone that has had its session files from git


class PrivateMemory:
    def __init__(self, root: str, config: Config) -> None:
        self.state = State(root)
        self._config = config
        self.places = []
        if config.private:
            self.places = config.layout.private_paths
        if config.present:  # in any layout, a session that ends unsaved goes to the diary
            self.places = [*self.places, f"{DIARY}/"]
        self._prefixes = tuple(place.lower().rstrip("/") + "/" for place in self.places)
        folder = self.state.folder
        has_spare = self.state.is_read_only or os.path.isdir(f"{self.state.spare}/waiting")
        if self.state.is_linked and has_spare and self.home:
            folder = self.state.spare
        self.saved = Tree(f"{folder}/saved")
        self.waiting = Tree(f"{folder}/waiting")
        self.ignored = Tree(self.state.path("ignored"))
        self.read_at_home: dict[str, bytes] = {}

    def covers(self, path: str) -> bool:
        is_private = f"{path.lower()}/".startswith(self._prefixes) and "/." not in path
        return is_private and path not in self._tracked_here

    @cached_property
    def _tracked_here(self) -> set[str]:
        """What git has put into a worktree belongs to its branch, whatever pmm.toml says."""
        if not self.state.is_linked or not self._walk(Tree(self.state.root)):
            return set()
        places = (f":(icase){place}" for place in self.places)
        return set(Git(self.state.root).paths("ls-files", "--", *places))

    def _walk(self, tree: Tree) -> list[str]:
        found: list[str] = []
        for place in self.places:
            path = tree.existing_path(place.rstrip("/"))
            if path:
                found += tree.walk(path) if place.endswith("/") else [path]
        return [path for path in found if "/." not in path]

    def files_in(self, tree: Tree) -> list[str]:
        return [path for path in self._walk(tree) if path not in self._tracked_here]

    @cached_property
    def home(self) -> Tree | None:
        """The main checkout, unless there is none or its branch keeps memory another way."""
        clone = self.state.clone
        if not clone or not clone.is_linked:
            return Tree(self.state.root)
        if not clone.main_root:
            return None
        main = Tree(clone.main_root)
        try:
            answers = parse_toml(main.read(CONFIG)).get("answers", {})
        except (UnreadableError, InvalidInputError):
            return None
        alike = all(
            answers.get(key) == self._config.answers.get(key) for key in ("sharing", "layout")
        )
        if not alike:
            return None
        return main

    def show_in(self, tree: Tree) -> None:
        """Lets `tree` see the files that aren't in its own folder, or not in their latest form."""
        if not self.state.clone or not self.places:
            return
        places = dict.fromkeys(self.files_in(self.waiting), self.waiting)
        if self.state.is_linked:
            older = self.home or self.saved
            places = dict.fromkeys(self.files_in(older), older) | places
        if not places:
            return
        for path in places.keys() - self.vanished:
            tree.show(path, places[path].on_disk(path), partial(self.read, path))

    def read(self, path: str) -> bytes:
        """The latest text. Where both places have changed since the last copy, it has both's."""
        older = self.home or self.saved
        if older.exists(path):
            self.read_at_home.setdefault(path, older.read_bytes(path))
        at_home = self.read_at_home.get(path)
        if at_home is not None and not self.waiting.exists(path):
            return at_home
        waiting = self.waiting.read_bytes(path)
        copy = b""
        if self.saved.exists(path):
            copy = self.saved.read_bytes(path)
        if at_home is None or at_home in (copy, waiting):
            return waiting
        if self.saved.exists(path):
            base = self.saved.on_disk(path)
        else:
            base = os.devnull
        sides = (older.on_disk(path), base, self.waiting.on_disk(path))
        return Git(self.state.root).run("merge-file", "-p", "--union", *sides) or at_home + waiting

    @cached_property
    def taken_by_git(self) -> dict[str, bytes]:
        """The session files that a commit has deleted here, by making them private."""
        home, layout = self.home, self._config.layout
        if not self._config.private or not home or self.state.is_linked:
            return {}
        if not os.path.exists(self.state.path(WAS_SHARED)):
            return {}
        own = (path for path in layout.files.values() if self.covers(path))
        if not (gone := [f":(icase){path}" for path in own if not home.existing_path(path)]):
            return {}
        git = Git(self.state.root)
        commit = git.text("rev-list", "-1", "HEAD", "--", *gone)
        paths = git.paths("ls-tree", "-r", "--name-only", f"{commit}^")
        lost = [path for path in paths if self.covers(path) and not home.existing_path(path)]
        return git.files_at(f"{commit}^", lost)

    @cached_property
    def _absent(self) -> dict[str, Tree]:
        """Each file that isn't in its place, and the folder that has its copy."""
        home, copies = self.home, dict.fromkeys(self.files_in(self.saved), self.saved)
        if not self.state.is_linked:
            copies = dict.fromkeys(self.ignored.walk(""), self.ignored) | copies
        return {p: tree for p, tree in copies.items() if home and not home.existing_path(p)}

    def copy_of(self, path: str) -> bytes:
        """Of a file that has vanished."""
        if path in self.taken_by_git:
            return self.taken_by_git[path]
        return self._absent[path].read_bytes(path)

    @cached_property
    def listed(self) -> set[str]:
        """The lower-case paths that were here at the last save, unless git has cleaned since."""
        try:
            names = ""
            if self.home:
                names = self.home.read(self.home.in_disk_case(DIARY_LIST))
        except UnreadableError:
            return set()
        return {posixpath.join(DIARY, name).lstrip("/").lower() for name in names.splitlines()}

    @cached_property
    def deleted_on_purpose(self) -> dict[str, Tree]:
        return {path: tree for path, tree in self._absent.items() if path.lower() in self.listed}

    @cached_property
    def vanished(self) -> list[str]:
        """The files of which only the copy is left."""
        return sorted((self._absent.keys() - self.deleted_on_purpose) | self.taken_by_git.keys())
