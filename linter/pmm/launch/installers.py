"""Three ways to fill a folder with the libraries: pip, uv, and a copy of those that are here."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pmm.launch.libraries import base_python, pins

# pip's settings about where to fetch from. The others (user, prefix, require-virtualenv,
# constraint and so on) are meant for the user's own installs, and would break this one.
_PIP_SOURCES = (
    *("index-url", "extra-index-url", "no-index", "find-links", "cache-dir", "no-cache-dir"),
    *("proxy", "cert", "client-cert", "trusted-host", "keyring-provider"),
    *("timeout", "default-timeout", "retries"),
)
_UV_FOLDERS = ("~/.local/bin", "~/.cargo/bin", "/opt/homebrew/bin", "/usr/local/bin")
_SECONDS_OF_SILENCE = "4"
_SECONDS_IN_ALL = 100  # the SessionStart hook has 120
_PYTHON_INTERNALS = re.compile(
    r"""
    Retrying\ \(Retry\(.*?\)\)\ after\     # the state of pip's retries
    | <[\w.]+\ object\ at\ \w+>[:,]\       # the address of a connection
    """,
    re.VERBOSE,
)


class SetUpError(Exception):
    """Says why the libraries can't be installed, and what would help."""


def install(folder: Path, *others: str) -> None:
    """Installs the pinned libraries, and any `others`, with pip or else with uv."""
    wanted = ["--quiet", "--target", str(folder), "--only-binary=:all:", *others]
    wanted += [name + version for name, version in pins().items()]
    for python in dict.fromkeys([sys.executable, base_python()]):
        pip = [python, "-E", "-m", "pip"]
        aloud = os.environ | {"PIP_QUIET": "0", "PIP_VERBOSE": "0"}  # or it lists nothing
        settings = _run([*pip, "config", "list"], aloud, folder)
        if settings.returncode == 0:
            command = [*pip, "install", "--no-input", "--no-compile", *wanted]
            return _check("pip", _run(command, _pip_environment(settings.stdout), folder))
        if "configuration file" in (settings.stdout + settings.stderr).lower():
            # Another installer would fetch from an index that the user may have ruled out.
            raise SetUpError(f"pip can't read its settings ({_complaint(settings)}). Correct them")
    if uv := _find_uv():
        quickly = {"UV_HTTP_TIMEOUT": _SECONDS_OF_SILENCE, "UV_HTTP_RETRIES": "1"}
        command = [uv, "pip", "install", "--python", sys.executable, *wanted]
        return _check("uv", _run(command, quickly | os.environ, folder))
    raise SetUpError(
        f"{sys.executable} has no working pip ({_complaint(settings)}), and there is no uv. "
        "Install either (on Debian and Ubuntu: `sudo apt install python3-pip`)"
    )


def copy_installed(folder: Path) -> None:
    """Copies the libraries that an installed `pmm` runs on, which needs no network."""
    from importlib.metadata import PackageNotFoundError, files

    try:
        listed = [files(name) for name in pins()]
    except PackageNotFoundError:
        return install(folder)
    if not all(listed):  # a system's own packages don't list their files
        return install(folder)
    for library in listed:
        for path in library or []:
            source = Path(str(path.locate()))
            if ".." not in path.parts and source.is_file():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(source, folder / path)
    return None


def _pip_environment(settings: str) -> dict[str, str]:
    """The environment, with only the sources kept of what `pip config list` has printed."""
    environment = {k: v for k, v in os.environ.items() if not k.upper().startswith("PIP_")}
    environment |= {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_RETRIES": "1",  # pip names the cause of a failed connection only as it retries
        "PIP_TIMEOUT": _SECONDS_OF_SILENCE,
    }
    values = dict(line.split("=", 1) for line in settings.splitlines() if "=" in line)
    for section in ("global", "install", ":env:"):  # a later one wins
        for key in _PIP_SOURCES:
            if value := ast.literal_eval(values.get(f"{section}.{key}", "''")):
                name = key.removeprefix("default-").upper().replace("-", "_")
                environment[f"PIP_{name}"] = value
    return environment


def _find_uv() -> str | None:
    folders = [*os.get_exec_path(), *map(os.path.expanduser, _UV_FOLDERS)]
    name = "uv"
    if sys.platform == "win32":
        name = "uv.exe"
    # Not shutil.which, which on Windows looks in the project's folder first.
    found = (os.path.join(folder, name) for folder in folders if os.path.isabs(folder))
    return os.environ.get("UV") or next(filter(os.path.isfile, found), None)


def _run(
    command: list[str], environment: dict[str, str], folder: Path
) -> subprocess.CompletedProcess[str]:
    """Runs in `folder`, where none of the project's modules or settings is picked up."""
    try:
        return subprocess.run(
            command,
            env=environment,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_SECONDS_IN_ALL,
        )
    except subprocess.TimeoutExpired:
        raise SetUpError(
            f"the download took over {_SECONDS_IN_ALL} seconds. Find a quicker connection"
        ) from None


def _check(installer: str, result: subprocess.CompletedProcess[str]) -> None:
    if result.returncode:
        raise SetUpError(
            f"{installer} could not install its libraries ({_complaint(result)}). "
            f"Connect this computer to the internet, or to the package index that {installer} uses"
        )


def _complaint(result: subprocess.CompletedProcess[str]) -> str:
    """An installer's last words, which hold the cause."""
    said = _PYTHON_INTERNALS.sub("", result.stderr or result.stdout)
    return " ".join(line.strip()[:250] for line in said.strip().splitlines()[-3:])
