"""A project's files by relative path, the same on every system, with unsaved changes on top."""

import os
import posixpath
from collections.abc import Callable, Iterator
from unicodedata import normalize

SIZE_LIMIT = 10_000_000
_DEPTH_LIMIT = 100  # no real path is deeper, and looking one up recurses


class UnreadableError(Exception):
    """Says why a file can't be read as text."""


class LinkedOutsideError(UnreadableError):
    """The file is a link out of the project, which people also do on purpose."""


def decode(data: bytes) -> str:
    if b"\0" in data:
        raise UnreadableError("is binary, or was saved as UTF-16")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"is not UTF-8 text (line {line})") from None


def leaves_project(path: str) -> bool:
    return path.startswith(("/", "../")) or path == ".."


class Tree:
    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self.changes: dict[str, bytes | None] = {}  # None removes the file
        self._known_folders = {""}
        self._linked_folders = {"": False}
        self._listings: dict[str, dict[str, os.DirEntry[str] | None]] = {}

    def listing(self, folder: str) -> dict[str, "os.DirEntry[str] | None"]:
        """A folder's entries by name. What exists only as an unsaved change has None."""
        if folder not in self._listings:
            try:
                with os.scandir(f"{self.root}/{folder}") as entries:
                    self._listings[folder] = {entry.name: entry for entry in entries}
            except (OSError, ValueError):
                self._listings[folder] = {}
        return self._listings[folder]

    def exists(self, path: str) -> bool:
        """Letter case counts, whatever this file system thinks."""
        folder, _, name = path.rpartition("/")
        if folder not in self._known_folders:
            if folder.count("/") > _DEPTH_LIMIT or not self.exists(folder):
                return False
            self._known_folders.add(folder)
        return name in self.listing(folder) or name in (".", "..")

    def spelling(self, path: str) -> str | None:
        """The path as it is spelled on disk, if it exists in any letter case."""
        found = ""
        for part in path.split("/"):
            names = self.listing(found)
            if part not in names:
                wanted = normalize("NFC", part).lower()
                part = next((n for n in sorted(names) if normalize("NFC", n).lower() == wanted), "")
            if not part:
                return None
            found = posixpath.join(found, part)
        return found

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(f"{self.root}/{path}")

    def target(self, path: str) -> str:
        """Where `path` leads once symlinks are followed."""
        real = os.path.realpath(f"{self.root}/{path}")
        return os.path.relpath(real, self.root).replace(os.sep, "/")

    def is_link(self, path: str) -> bool:
        """Whether `path`, or a folder on the way to it, is a symlink."""
        folder, _, name = path.rpartition("/")
        if folder.count("/") > _DEPTH_LIMIT:
            return False
        if folder not in self._linked_folders:
            self._linked_folders[folder] = self.is_link(folder)
        entry = self.listing(folder).get(name)
        return self._linked_folders[folder] or (entry is not None and entry.is_symlink())

    def links_outside(self, path: str) -> bool:
        return self.is_link(path) and leaves_project(self.target(path))

    def walk(self, folder: str, enter: Callable[[str], bool] = bool) -> Iterator[str]:
        """Files below `folder`. Symlinked folders are passed over, so loops end."""
        pending = [folder]
        while pending:
            current = pending.pop()
            prefix = f"{current}/" if current else ""
            for name, entry in self.listing(current).items():
                path = prefix + name
                if entry.is_dir(follow_symlinks=False) if entry else path not in self.changes:
                    if enter(path):
                        pending.append(path)
                else:
                    yield path

    def read_bytes(self, path: str) -> bytes:
        if (changed := self.changes.get(path)) is not None:
            return changed
        if self.links_outside(path):
            raise LinkedOutsideError("is a link that leaves the project")
        try:
            # Without O_NONBLOCK, opening a named pipe would wait for ever.
            flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
            descriptor = os.open(f"{self.root}/{path}", flags)
            try:
                size = os.fstat(descriptor).st_size
                if size > SIZE_LIMIT:
                    raise UnreadableError("is over 10 MB")
                return os.read(descriptor, size + 1)
            finally:
                os.close(descriptor)
        except OSError as error:
            raise UnreadableError(f"can't be opened: {error.strerror}") from None

    def read(self, path: str) -> str:
        return decode(self.read_bytes(path))

    def change(self, path: str, data: bytes | None) -> None:
        """Write or remove a file in memory. The store saves such changes."""
        self.changes[path] = data
        folder, _, name = path.rpartition("/")
        if data is None:
            self.listing(folder).pop(name, None)
        while data is not None and name not in ("", ".."):
            self.listing(folder).setdefault(name, None)
            folder, _, name = folder.rpartition("/")
