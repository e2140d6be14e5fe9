"""The entry point of both `pmm` and `.pmm/run.py`."""

import atexit
import gc
import io
import sys


def main(libraries_ready: bool = True) -> None:
    # The process is short. Collecting garbage, on the way or at the end, would only slow it.
    gc.disable()
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A hook runs after every edit, so it doesn't wait for click to load.
    if sys.argv[1:] == ["hook"]:
        from pmm.hooks.dispatch import run_hook

        run_hook(libraries_ready)
    else:
        from pmm.cli.main import cli

        cli(prog_name="pmm")


if __name__ == "__main__":
    main()
