"""Failures that reach the user as a message and an exit code, never as a traceback."""

from collections.abc import Iterable


class PmmError(Exception):
    exit_code = 2


class RefusedError(PmmError):
    """The request was understood and turned down. Nothing was written."""

    exit_code = 1


class CannotRunError(PmmError):
    """Bad usage, a bad pmm.toml, or nothing to work on."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """What to say after naming a word that isn't known."""
    from difflib import get_close_matches

    choices = list(known)
    nearest = get_close_matches(typed.lower(), choices, n=1)
    if nearest:
        return f"did you mean '{nearest[0]}'?"
    return f"use one of: {', '.join(choices)}"
