# /// script
# requires-python = ">=3.10"
# dependencies = [
#   "click==8.5.1",
#   "filelock==4.1.0",
#   "jsonschema==4.26.0",
#   "mistune==3.4.0",
#   "tomli==2.5.0",
# ]
# ///
"""The bundled pmm: `python3 .pmm/run.py --help`. This folder is replaced by `pmm upgrade`.

The first run installs the libraries above into your cache folder, and later runs find them there.
"""

from __future__ import annotations

import os
import sys

BY_HAND = "Until then, follow the protocols in CLAUDE.md by hand."


def read_pins() -> list[str]:
    with open(__file__, encoding="utf-8") as source:
        return [line.split('"')[1] for line in source if line.startswith('#   "')]


def already_provided(pins: list[str]) -> bool:
    """True under `uv run` and `pipx run`, which install the header's pins themselves."""
    folders = [f"{pin.replace('==', '-')}.dist-info" for pin in pins]
    return all(any(os.path.isdir(f"{place}/{name}") for place in sys.path) for name in folders)


def install(pins: list[str], folder: str) -> None:
    import subprocess
    import tempfile

    print("pmm: first run; installing its libraries into your cache folder.", file=sys.stderr)
    os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(folder)) as private:
        staged = os.path.join(private, "libraries")
        pip = [sys.executable, "-I", "-m", "pip", "install", "--quiet", "--target", staged]
        quickly = ["--retries=1", "--timeout=8", "--disable-pip-version-check", "--no-input"]
        command = [*pip, *quickly, "--only-binary=:all:", *pins]
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if result.returncode:
            last_line = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise OSError(f"pip failed, perhaps because you are offline ({last_line})")
        try:
            os.rename(staged, folder)
        except OSError:
            if not os.path.isdir(folder):  # otherwise another first run has won the race
                raise


def main() -> None:
    if sys.version_info < (3, 10):  # noqa: UP036 - the user's python3 can be any age
        sys.exit(f"pmm needs Python 3.10 or newer. {BY_HAND}")
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    sys.dont_write_bytecode = True
    from pmm.system.cache import cache_path, folder_name

    pins = read_pins()
    interpreter = f"{sys.base_prefix} {sys.version}"
    folder = cache_path("libraries", folder_name(f"{interpreter} {pins}"))
    ready = os.path.isdir(folder) or already_provided(pins)
    if not ready and sys.argv[1:2] != ["hook"]:
        try:
            install(pins, folder)
        except OSError as error:
            print(f"pmm can't install its libraries: {error}. {BY_HAND}", file=sys.stderr)
            sys.exit(2)
        ready = True
    if ready:
        # Compiled code goes to the cache too: the project stays clean, and start-up stays quick.
        sys.pycache_prefix, sys.dont_write_bytecode = cache_path("bytecode"), False
        sys.path.insert(1, folder)
    from pmm.__main__ import main as run

    run(ready)


if __name__ == "__main__":
    main()
