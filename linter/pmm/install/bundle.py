"""The contents of `.pmm/`: this package as one zip, and the scripts that run it."""

import contextlib
import io
import zipfile
from functools import cache
from pathlib import Path

from pmm import COMMAND
from pmm.launch.folders import provide
from pmm.launch.installers import SetUpError, copy_installed
from pmm.launch.launcher import is_whole
from pmm.launch.libraries import libraries_name, remember_python
from pmm.system.cache import cache_path

ARCHIVE = ".pmm/pmm.zip"

_PACKAGE = Path(__file__).resolve().parents[1]
_LEFT_OUT = ("template/", "front/mcp/")  # these need libraries that no project installs
_UNIX, _READABLE_FILE = 3, 0o100644

# These lines keep the project's own git settings, linters and formatters off the bundle.
_GITIGNORE = b"!*\n/inbox/\n__pycache__/\n.ruff_cache/\n.DS_Store\n._*\n"
_GITATTRIBUTES = b"* -text linguist-vendored linguist-generated\n*.zip binary !filter\n"
_RUFF_SETTINGS = b'exclude = ["*"]\nlint.select = []\nformat.exclude = ["*"]\n'


@cache
def bundle_files() -> dict[str, bytes]:
    return {
        COMMAND: _source("launch/run.sh"),
        ".pmm/run.ps1": _source("launch/run.ps1"),
        ".pmm/run.py": _source("launch/launcher.py"),
        ARCHIVE: _archive(),
        ".pmm/.gitignore": _GITIGNORE,
        ".pmm/.gitattributes": _GITATTRIBUTES,
        ".pmm/ruff.toml": _RUFF_SETTINGS,
    }


def make_runnable(project: Path) -> None:
    script = project / COMMAND
    with contextlib.suppress(OSError):  # some disks have no run bits
        mode = script.stat().st_mode
        script.chmod(mode | (mode & 0o444) >> 2)  # whoever may read it may run it


def _archive() -> bytes:
    """The same bytes from the same source: fixed order, dates, modes and line endings."""
    paths = (path.relative_to(_PACKAGE) for path in _PACKAGE.rglob("*") if path.is_file())
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(path.as_posix() for path in paths if _is_source(path)):
            entry = zipfile.ZipInfo(f"pmm/{name}", date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE << 16
            archive.writestr(entry, _source(name), zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _is_source(path: Path) -> bool:
    stray = any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    return not stray and not path.as_posix().startswith(_LEFT_OUT)


def _source(name: str) -> bytes:
    return (_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n")


def prepare(root: str) -> str:
    """Readies the project's bundle. Returns a sentence for the user if that didn't work."""
    make_runnable(Path(root))
    try:
        if not is_whole(cache_path(libraries_name())):
            provide(libraries_name(), copy_installed)
    except (SetUpError, OSError) as error:
        return f"The first session will finish setting up, as that failed just now: {error}."
    finally:
        remember_python()
    return ""
