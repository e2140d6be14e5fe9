"""The entry point of both `pmm` and `.pmm/run.py`."""

import gc
import io
import sys


def main(libraries_ready: bool = True) -> None:
    gc.disable()  # the process is short, and on big projects the collector only slows it
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A hook runs after every edit, so it doesn't wait for click to load.
    if sys.argv[1:] == ["hook"]:
        from pmm.claude.hook import run_hook

        run_hook(libraries_ready)
    else:
        from pmm.cli.main import cli

        cli(prog_name="pmm")


if __name__ == "__main__":
    main()
