"""Which lines of which files a session has in its context. Only their hashes are kept."""

import os
from zlib import crc32

from pmm import SIZE_LIMIT
from pmm.system.notes import SessionNotes

_WHOLE, _PART = "whole", "part"


def line_hash(line: str) -> str:
    return f"{crc32(line.strip().encode(errors='replace')):x}"


class Loaded:
    """A record for each file: its fingerprint, whether all of it was seen, and the lines seen."""

    def __init__(self, notes: SessionNotes) -> None:
        self._root, self._note = notes.root, notes.loaded
        self._fingerprints: dict[str, str] = {}
        self.lines: dict[str, set[str]] = {}
        self.whole: set[str] = set()
        for record in (line.split(" ", 3) for line in self._note.read()):
            if len(record) == 4:
                self._take_in(*record)

    def _take_in(self, fingerprint: str, extent: str, hashes: str, path: str) -> None:
        if extent == _WHOLE or path not in self.lines:
            self._fingerprints[path], self.lines[path] = fingerprint, set()
        if extent == _WHOLE:
            self.whole.add(path)
        self.lines[path].update(filter(None, hashes.split(",")))

    def _read(self, path: str) -> bytes:
        try:
            if not os.path.isfile(f"{self._root}/{path}"):
                return b""
            with open(f"{self._root}/{path}", "rb") as file:
                return file.read(SIZE_LIMIT)
        except OSError:
            return b""

    def _record(self, path: str, only: set[str] | None) -> str:
        data = self._read(path)
        if only is not None:
            return f"{crc32(data):x} {_PART} {','.join(only)} {path}"
        return f"{crc32(data):x} {_WHOLE} {','.join(_hashes(data))} {path}"

    def add(self, path: str, only: set[str] | None = None) -> None:
        """The file as it is now, or `only` the lines with these hashes."""
        self._note.add(self._record(path, only))

    def lines_now(self, path: str) -> set[str]:
        return _hashes(self._read(path))

    def changed(self) -> list[str]:
        marks = self._fingerprints.items()
        return [path for path, mark in marks if mark != f"{crc32(self._read(path)):x}"]

    def catch_up(self, paths: list[str]) -> None:
        """The session knows what has become of these."""
        if not paths:
            return
        records = [line for line in self._note.read() if line.split(" ", 3)[-1] not in paths]
        for path in paths:
            if path in self.whole:
                records.append(self._record(path, None))
            else:
                records.append(self._record(path, self.lines[path] & self.lines_now(path)))
        self._note.write(records)


def _hashes(data: bytes) -> set[str]:
    lines = data.decode("utf-8-sig", errors="replace").split("\n")
    return {line_hash(line) for line in lines if line.strip()}
