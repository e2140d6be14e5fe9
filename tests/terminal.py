"""Answers `init`'s questions through a real terminal."""

import os
import select

import pytest

from support import PMM, run


def at_a_terminal(folder, typed, *arguments, code=0):
    """What `init` prints when these lines are typed. All of them must be asked for."""
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals of this kind")

    controller, terminal = pty.openpty()
    try:
        os.write(controller, "".join(f"{line}\n" for line in typed).encode())
        options = {"cwd": folder.path, "stdin": terminal, "check": False, "timeout": 60}
        result = run(*PMM, "init", *arguments, **options)
        assert result.returncode == code, result.stdout + result.stderr
        assert not select.select([terminal], [], [], 0)[0], result.stdout
    finally:
        os.close(controller), os.close(terminal)
    return result.stdout + result.stderr
