"""Where the page goes. Claude may run `view` unasked, so it can overwrite nothing but a page."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from pmm.errors import RefusedError
from pmm.operations.page.frame import OPENING
from pmm.project.project import Project

_OWN_NAME = "memory.html"
_ENDINGS = (".html", ".htm")


def own_place(project: Project) -> Path:
    """A file that git never sees."""
    place = Path(project.state.make(), _OWN_NAME)
    if place.is_symlink():
        raise RefusedError(f"{place} is a link, so nothing was written; remove it")
    return place


def shared_place(output: Path) -> Path:
    """The file that `output` leads to, if a page may be written there."""
    place = Path(os.path.realpath(output))
    if place.suffix.lower() not in _ENDINGS or ":" in place.name:  # `a.md:b.html` is inside a.md
        raise RefusedError(f"{place} is not an .html file; give a name such as memory.html")
    if not place.parent.is_dir():
        raise RefusedError(f"there is no folder {place.parent}, so nothing was written")
    if os.path.lexists(place) and not _is_a_page(place):
        raise RefusedError(f"{place} exists, and `view` didn't write it; give another name")
    return place


def _is_a_page(place: Path) -> bool:
    if not place.is_file():
        return False
    with place.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(OPENING)) == OPENING


def save_page(place: Path, page: Iterable[str], private: bool) -> None:
    with open(place, "wb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
        # A file's name may not be valid Unicode.
        file.writelines(piece.encode(errors="replace") for piece in page)
