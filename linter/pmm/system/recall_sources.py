"""Knows, without loading the project, that no lesson or decision names a file.

A note lists the files to look in, and what would have to change for there to be another: folders,
settings and instructions. All are read afresh each time, so no clock is trusted and no text kept.
"""

import os

from pmm import SIZE_LIMIT
from pmm.system.cache import short_hash
from pmm.system.notes import Note

_FILE, _END = "file", "end"


def _fingerprint(path: str) -> str:
    """Of a folder's names, or of a file's content."""
    try:
        if not os.path.isfile(path):
            return short_hash("/".join(sorted(os.listdir(path))))
        with open(path, "rb") as file:
            return short_hash(file.read(SIZE_LIMIT).hex())
    except OSError:
        return "absent"


def note_sources(note: Note, files: list[str], watched: list[str]) -> None:
    """Takes full paths."""
    note.write([])  # first, since that may add a folder to the root
    lines = [f"{_fingerprint(path)} {path}" for path in watched]
    note.write([*lines, *(f"{_FILE} {path}" for path in files), _END])


def may_be_named(note: Note, file: str) -> bool:
    """False only if it is certain that no source holds the file's name."""
    lines = note.read()
    if lines[-1:] != [_END]:
        return True
    # Accents have several spellings, so only the longest run of plain letters is looked for.
    name = file.rpartition("/")[2]
    runs = "".join(letter if letter.isascii() else "/" for letter in name).split("/")
    wanted = max(runs, key=len).lower().encode()
    for line in lines[:-1]:
        mark, _, path = line.partition(" ")
        if mark == _FILE:
            has_news = _holds(path, wanted)
        else:
            has_news = mark != _fingerprint(path)
        if has_news:
            return True
    return False


def may_have_conflict(path: str) -> bool:
    return _holds(path, b"\n>>>>>>> ")


def _holds(path: str, wanted: bytes) -> bool:
    try:
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as file:
            return wanted in file.read(SIZE_LIMIT).lower()
    except OSError:
        return True
