"""The entry point of both `pmm` and the bundle."""

import atexit
import gc
import io
import os
import sys


def main(notice: str = "") -> None:
    """`notice` is something for a SessionStart hook to tell the user."""
    restart_in_utf8()
    # The process is short. Collecting garbage, on the way or at the end, would only slow it.
    gc.disable()
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A hook runs after every edit, so it doesn't wait for click to load.
    if sys.argv[1:] in (["hook"], ["hook", "codex"], ["hook", "gemini"]):
        from pmm.front.hook import run_hook

        run_hook(notice)
    else:
        _run_command()


def _run_command() -> None:
    from pmm.front.cli.main import cli

    try:
        # Left alone, click on Windows would put the value of $PASSWORD in place of its name.
        cli(prog_name="pmm", windows_expand_args=False)
    except SystemExit as end:
        if end.code != 0:
            raise
        # Every file is closed by now, and Python would spend up to 10 ms on freeing its modules.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(0)


def restart_in_utf8() -> None:
    """In a locale such as plain ASCII, Python can't name a file called café.md."""
    if sys.getfilesystemencoding() != "utf-8" and sys.platform != "win32":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


if __name__ == "__main__":
    main()
