"""What the last save overwrote, kept for `undo` as plain files, which `erase` treats like any."""

import contextlib
import os
import shutil
import time
from typing import NamedTuple

from pmm.system import files
from pmm.system.cache import fingerprint, short_hash
from pmm.system.ownership import make_folders, take_owner
from pmm.system.state import State
from pmm.system.tree import Tree, UnreadableError


class Change(NamedTuple):
    path: str
    before: bytes | None
    after: str  # a fingerprint


def overwritten_in(tree: Tree) -> list[Change]:
    """To be asked just before the tree is saved."""
    changes = []
    for path, data in tree.changes.items():
        before = None
        if tree.was_saved(path):
            try:
                before = tree.saved_bytes(path)
            except UnreadableError:
                return []
        if before != data:
            changes.append(Change(path, before, fingerprint(data)))
    return changes


class LastSave:
    def __init__(self, state: State) -> None:
        self._state = state
        self._place = "undo", short_hash(os.path.realpath(state.root))  # worktrees share the state

    def keep(self, changes: list[Change]) -> None:
        """The save is done, so a folder that forbids this is no fault."""
        self.clear()
        lines = [time.strftime("%Y-%m-%d %H:%M")]
        with contextlib.suppress(OSError):
            folder = self._state.make_writable(*self._place)
            for path, before, after in changes:
                lines.append(f"{after}\t{fingerprint(before)}\t{path}")
                if before is not None:
                    _write(f"{folder}/before/{path}", before)
            _write(f"{folder}/list", os.fsencode("\n".join(lines)))

    def read(self) -> tuple[str, list[Change]]:
        """Its time and its changes. There are none if a copy is damaged or partly erased."""
        folder = self._state.readable(*self._place)
        day, *lines = os.fsdecode(files.content(f"{folder}/list") or b"").split("\n")
        changes = []
        for line in lines:
            after, _, rest = line.partition("\t")
            expected, _, path = rest.partition("\t")
            before = files.content(f"{folder}/before/{path}")
            if fingerprint(before) != expected:
                return day, []
            changes.append(Change(path, before, after))
        return day, changes

    def take_in_spare(self) -> None:
        """From a sandbox, it was kept in the spare folder."""
        spare = os.path.join(self._state.spare, "undo")
        if os.path.isdir(spare) and not os.path.islink(spare):
            self.clear()
            with contextlib.suppress(OSError):
                shutil.move(os.path.join(spare, self._place[1]), self._state.make("undo"))
            shutil.rmtree(spare, ignore_errors=True)

    def clear(self) -> None:
        shutil.rmtree(self._state.readable(*self._place), ignore_errors=True)


def _write(path: str, data: bytes) -> None:
    make_folders(os.path.dirname(path))
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    take_owner(path, os.path.dirname(path))
