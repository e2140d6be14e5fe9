"""Which libraries the bundle runs on, and which Python they were set up for."""

import os
import sys

from pmm.system.cache import cache_path, short_hash


def pins() -> dict[str, str]:
    """Every library, the indirect ones too, with the version to install."""
    return {
        "attrs": "==26.2.0",
        "click": "==8.5.1",
        "jsonschema": "==4.26.0",
        "jsonschema-specifications": "==2025.9.1",
        "mistune": "==3.4.0",
        "referencing": "==0.37.0",
        "rpds-py": _rpds_version(),
        "snowballstemmer": "==3.2.1",
        **({"tomli": "==2.5.0"} if sys.version_info < (3, 11) else {}),
        **({"typing-extensions": "==4.16.0"} if sys.version_info < (3, 13) else {}),
    }


def _rpds_version() -> str:
    """rpds-py is the one compiled library, so a release serves only the Pythons of its day."""
    if sys.version_info < (3, 15):
        return "==0.30.0"
    if sys.version_info < (3, 16):
        return "==2026.9.1"
    return ">=2026.9.1"


def libraries_name() -> str:
    """The name of their folder. Pythons that can load the same compiled code share it."""
    if sys.platform == "win32":
        build = sys.winver
    else:
        build = f"{sys.platform} {os.uname().machine} {sys.abiflags}"
    return f"libraries-{short_hash(f'{build} {pins()}')}-{sys.implementation.cache_tag}"


def base_python() -> str:
    """This Python, outside any virtual environment, since those come and go."""
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


def remember_python() -> None:
    """Leaves the note from which `.pmm/run` takes its Python."""
    note, line = cache_path("python"), os.fsencode(base_python()) + b"\n"
    try:
        if os.path.exists(note):
            with open(note, "rb") as file:
                if file.read() == line:
                    return
        with open(note, "wb") as output:
            output.write(line)
    except OSError:
        pass  # without the note, the script searches
