# /// script
# dependencies = []
# ///
"""Runs the pmm that is in pmm.zip, beside this file: `python3 .pmm/run.py --help`.

The zip is unpacked into your cache folder, and runs from there. `pmm upgrade` replaces this file.
It is short, as Python compiles it on every run, and a Python as old as 3.6 can read it.
"""

import os
import sys
import zlib

BUNDLE = os.path.dirname(os.path.abspath(__file__))
INVENTORY = "inventory.txt"
BY_HAND = "Until then, the protocols in CLAUDE.md can be followed by hand."


def cache_folder() -> str:
    usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(usual)
    return os.path.join(base, "cookiecutter-pmm")


def is_whole(folder: str) -> bool:
    """Whether each file that the folder's inventory lists is there, at its size."""
    try:
        with open(f"{folder}/{INVENTORY}", encoding="utf-8") as inventory:
            lines = inventory.read().splitlines()
        for line in lines:
            size, _, path = line.partition(" ")
            if os.stat(f"{folder}/{path}").st_size != int(size):
                return False
    except (OSError, ValueError):
        return False
    return bool(lines)


def run_with_newer_python() -> int:
    import subprocess

    finder = ["/bin/sh", f"{BUNDLE}/run"]
    if os.name == "nt":
        finder = ["powershell", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"]
        finder.append(f"{BUNDLE}/run.ps1")
    found = subprocess.run([*finder, "--find-python"], stdout=subprocess.PIPE).stdout.strip()
    # With none found, the script is left to say so, in the form that a hook or a person needs.
    command = [os.fsdecode(found), __file__] if found else finder
    return subprocess.call(command + sys.argv[1:])


def unpacked_package() -> str:
    archive = os.path.join(BUNDLE, "pmm.zip")
    with open(archive, "rb") as file:
        name = f"pmm-{zlib.crc32(file.read()):08x}-{sys.implementation.cache_tag}"
    folder = os.path.join(cache_folder(), name)
    if is_whole(folder):
        return folder
    sys.path.insert(0, archive)
    from pmm.launch.folders import unpack

    folder = unpack(archive, name)
    sys.path.remove(archive)
    for module in [module for module in sys.modules if module.partition(".")[0] == "pmm"]:
        del sys.modules[module]
    return folder


def main() -> None:
    is_hook = sys.argv[1:2] == ["hook"]
    if is_hook and os.environ.get("PMM_HOOKS") == "off":
        return
    # What else lies in this folder is not to be imported.
    if os.path.realpath(sys.path[0]) == os.path.realpath(BUNDLE):
        del sys.path[0]
    if sys.version_info < (3, 10):  # noqa: UP036 - the user's python3 can be any age
        sys.exit(run_with_newer_python())
    try:
        sys.path.insert(0, unpacked_package())
    except Exception as error:
        message = f"Project memory can't unpack .pmm/pmm.zip ({error}). "
        message += f"If it is missing or damaged, git or `pmm upgrade` puts it back. {BY_HAND}"
        if not is_hook:
            print(message, file=sys.stderr)
        elif b'"SessionStart"' in sys.stdin.buffer.read():
            print(message)
        sys.exit(0 if is_hook else 2)
    from pmm.bundled import start

    start(BUNDLE)


if __name__ == "__main__":
    main()
