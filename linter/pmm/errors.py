"""Failures that reach the user as a message and an exit code, never as a traceback."""

import os
from collections.abc import Iterable


class PmmError(Exception):
    exit_code = 2


class RefusedError(PmmError):
    """The request was understood and turned down. Nothing was written."""

    exit_code = 1


class CannotRunError(PmmError):
    """Bad usage, a bad pmm.toml, or nothing to work on."""


def cause_of(error: Exception) -> str:
    """For an error that isn't ours, such as a full disk."""
    if name := getattr(error, "filename", None):
        return f"{os.fsdecode(name)}: {error.args[-1]}"
    return str(error) or repr(error)


def suggestion(typed: str, known: Iterable[str]) -> str:
    """What to say after naming a word that isn't known."""
    from difflib import get_close_matches

    choices = list(known)
    nearest = get_close_matches(typed.lower(), choices, n=1)
    if nearest:
        return f"did you mean '{nearest[0]}'?"
    return f"use one of: {', '.join(choices)}"
