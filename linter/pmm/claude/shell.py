"""The shell in which Claude Code runs Claude's commands."""

import os


def add_to_shell(line: str) -> None:
    """From a SessionStart hook, has bash or zsh run `line` before each of Claude's commands."""
    path = os.environ.get("CLAUDE_ENV_FILE")
    if not path:
        return
    data = os.fsencode(f"{line}\n")
    try:
        with open(path, "a+b") as file:
            file.seek(0)
            if data not in file.read():  # each compaction is a SessionStart too
                file.write(b"\n" + data)
    except OSError:
        pass  # commands still work from the project's root
