"""The user's cache folder. Imports next to nothing, as the fastest hook needs it."""

import os
import sys


def cache_path(*parts: str) -> str:
    """A path in the cache. The scripts in launch/ need it sooner, so they spell it out again."""
    usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(usual)
    return os.path.join(base, "cookiecutter-pmm", *parts)


def short_hash(key: str) -> str:
    """A short, stable file name for any string."""
    from zlib import adler32, crc32

    data = os.fsencode(key)
    return f"{crc32(data):08x}{adler32(data):08x}"


def fingerprint(data: bytes | None) -> str:
    """Of a file's content."""
    if data is None:
        return "absent"
    return short_hash(data.hex())


def project_cache(root: str, *parts: str) -> str:
    return cache_path("projects", short_hash(os.path.realpath(root)), *parts)
