"""The second versions that sync services leave beside a file that two devices have changed."""

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pmm.memory.formats.names import usual_kind
from pmm.system.tree import Tree, UnreadableError

# What a service adds to the name, and a person wouldn't.
_SURE_MARK = r"""(?x)
      (?i: \ ? \( [^()]* \b conflict [^()]* \) )            # Dropbox, Nextcloud, Box
    | (?i: \.sync-conflict- [\w-]+ )                        # Syncthing
    | (?i: [-_] conflict- \d{8} [\w-]* )                    # ownCloud
    | - (?: DESKTOP | LAPTOP ) - [A-Z\d]{7,8} (?: -\d+ )?   # OneDrive, with Windows' own PC names
"""
# What a service adds, and a person might too.
_POSSIBLE_MARK = r"""(?x) (?:
      \ [2-9] | \ \( \d \)                                  # iCloud; Google Drive
    | - [A-Z\d-]* (?: DESKTOP | LAPTOP | PC | SURFACE ) [A-Z\d-]*   # OneDrive adds a PC's name
    | - (?= [A-Z-]*\d ) [A-Z][A-Z\d-]{6,14}
    | - [\w'’ -]* (?: MacBook | iMac | Mac[ -](?: mini | Studio ) ) [\w ()-]*
) """
_MAY_BE_COPY = re.compile(r"[ A-Z]|conflict")
_FEWEST_SHARED_LINES = 3


class SyncCopy(NamedTuple):
    path: str
    original: str
    is_certain: bool


def sync_copies(tree: Tree, known: Collection[str], core: Collection[str]) -> Iterator[SyncCopy]:
    """Those beside the `known` memory files, of which the layout's own are the `core`."""
    for folder in sorted({path.rpartition("/")[0] for path in known}):
        for name in tree.listing(folder):
            # Some capitals, as in `NOW.md`, are only a file's own name.
            if _MAY_BE_COPY.search(name) and not name.removesuffix(".md").isalpha():
                yield from _as_copy(tree, known, core, posixpath.join(folder, name))


def _as_copy(
    tree: Tree, known: Collection[str], core: Collection[str], path: str
) -> Iterator[SyncCopy]:
    folder, name = posixpath.split(path)
    if not name.lower().endswith(".md") and "conflict" not in name.lower():
        return
    original = posixpath.join(folder, re.sub(_SURE_MARK, "", name))
    if original != path:
        if original in known or usual_kind(original):
            yield SyncCopy(path, original, is_certain=True)
        return
    # The original's name may hold hyphens too, so each place is tried as the mark's start.
    for joint in re.finditer("[ -]", name):
        original = posixpath.join(folder, name[: joint.start()] + name[-3:])
        is_marked = original in known and re.fullmatch(_POSSIBLE_MARK, name[joint.start() : -3])
        # Nobody numbers a handoff or a log on purpose. Other files must also read alike.
        if is_marked and (original in core or _read_alike(tree, path, original)):
            yield SyncCopy(path, original, is_certain=False)
            return


def _read_alike(tree: Tree, path: str, original: str) -> bool:
    copied, first = _body_lines(tree, path), _body_lines(tree, original)
    shared = len(copied & first)
    return shared >= _FEWEST_SHARED_LINES and shared > 0.7 * min(len(copied), len(first))


def _body_lines(tree: Tree, path: str) -> set[str]:
    """A file's lines, less the headings and rules that files made from one template share."""
    try:
        lines = tree.read(path).lstrip("\ufeff").splitlines()
    except UnreadableError:
        return set()
    return {line for line in lines if line.strip(" |-:") and not line.startswith("#")}
