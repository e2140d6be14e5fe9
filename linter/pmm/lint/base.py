"""Chooses the commit that the history rules compare with."""

import re

from pmm.errors import CannotRunError
from pmm.system.git import Git


def merge_base(git: Git, ref: str) -> str | None:
    """Where HEAD left `ref`. None where CI has no base: a first or forced push, a shallow clone."""
    if commit := git.commit(ref):
        return git.text("merge-base", commit, "HEAD") or None
    if reason := git.refusal():
        raise CannotRunError(f"--base {ref}: git refuses to work here. It says:\n{reason}")
    from_ci = not ref or re.fullmatch(r"[0-9a-f]{40,64}", ref)
    if from_ci or not git.head or git.text("rev-parse", "--is-shallow-repository") == "true":
        return None
    raise CannotRunError(f"--base {ref}: git knows no such branch or commit")
