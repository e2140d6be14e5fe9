"""The bundle's entry point, for `.pmm/run.py`: gets the libraries ready, and runs."""

import io
import os
import sys

from pmm import COMMAND, IN_POWERSHELL, INBOX
from pmm.__main__ import main, restart_in_utf8
from pmm.front.agents import read_event
from pmm.front.agents.claude import Event, add_to_shell
from pmm.launch.launcher import BY_HAND, INVENTORY, is_whole
from pmm.launch.libraries import libraries_name, remember_python
from pmm.system.cache import cache_path

_PROJECT = "PMM_PROJECT"


def start(bundle: str) -> None:
    restart_in_utf8()  # before stdin is read
    if from_powershell := os.environ.pop("PMM_ARGUMENTS", None):
        import json

        sys.argv[1:] = json.loads(from_powershell)
        os.environ[IN_POWERSHELL] = "1"
    libraries = _find_libraries()
    if sys.argv[1:2] != ["hook"]:
        _run_command(libraries)
    elif event := _session_start():
        _start_session(bundle, libraries, event)
    # The other hooks run all the time, so they neither check the libraries nor install them.
    elif _was_set_up(libraries):
        sys.path.insert(1, libraries)
        main()


def _run_command(libraries: str) -> None:
    if not is_whole(libraries):
        libraries, trouble = _set_up()
        if trouble:
            print(f"{trouble} {BY_HAND}", file=sys.stderr)
            sys.exit(2)
    remember_python()
    _return_to_project()
    sys.path.insert(1, libraries)
    main()


def _start_session(bundle: str, libraries: str, event: Event) -> None:
    _define_command(bundle)
    if not event.makes_folders:
        _make_inbox(os.path.dirname(bundle))
    notice = ""
    if not is_whole(libraries):
        if event.follows_compaction and not _was_set_up(libraries):
            return  # this session has tried, and has said why it failed
        libraries, trouble = _set_up()
        if trouble:
            print(event.reply(f"{trouble} {BY_HAND}", trouble))
            return
        notice = f"Project memory has set itself up: its Python libraries are in {libraries}"
    remember_python()
    sys.path.insert(1, libraries)
    main(notice)


def _session_start() -> Event | None:
    """The event, if it is a SessionStart. The hook itself can still read it from stdin."""
    payload = sys.stdin.buffer.read()
    sys.stdin = io.TextIOWrapper(io.BytesIO(payload), encoding="utf-8")
    if b'"SessionStart"' not in payload:
        return None
    event = read_event(payload)
    if event and event.name == "SessionStart":
        return event
    return None


def _find_libraries() -> str:
    """Their folder in the cache or else beside this package, which a read-only cache lacks."""
    name = libraries_name()
    if _was_set_up(cache_path(name)):
        return cache_path(name)
    return os.path.join(os.path.dirname(sys.path[0]), name)


def _was_set_up(libraries: str) -> bool:
    return os.path.isfile(os.path.join(libraries, INVENTORY))


def _set_up() -> tuple[str, str]:
    """The libraries' folder, or else what stands in the way."""
    from pmm.launch.folders import provide
    from pmm.launch.installers import SetUpError, install

    try:
        return provide(libraries_name(), install), ""
    except SetUpError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error}. Make room there, or set XDG_CACHE_HOME to a folder that you can write to"
    again = f"Then start a new session, or run `{COMMAND} wake`."
    return "", f"Project memory could not set itself up: {cause}. {again}"


def _make_inbox(project: str) -> None:
    from contextlib import suppress

    with suppress(OSError):  # it is there, or the model will be told that it isn't
        os.mkdir(os.path.join(project, INBOX))


def _define_command(bundle: str) -> None:
    """Makes `.pmm/run` work from every folder in Claude's shell, as a function of that name."""
    from shlex import quote

    project, script = os.path.dirname(bundle), os.path.join(bundle, "run")
    body = f'{_PROJECT}={quote(project)} /bin/sh {quote(script)} "$@"'
    add_to_shell(f"function {COMMAND} {{ {body}; }}")


def _return_to_project() -> None:
    """Claude may be in a folder that has no memory, such as a clone of another repository."""
    project = os.environ.pop(_PROJECT, None)
    if not project or sys.argv[1:2] == ["lint"]:  # lint has a use in any folder
        return
    from pmm import CONFIG
    from pmm.system.root import find_root

    if not os.path.exists(os.path.join(find_root("."), CONFIG)) and os.path.isdir(project):
        os.chdir(project)
