"""Memory as it was before: at the base commit or, where git doesn't track it, when last saved."""

import re

from pmm.errors import CannotRunError
from pmm.memory.memory import Memory, documents_at
from pmm.system.git import Git
from pmm.text.document import Document

LAST_SAVE = "the last save"  # a base that only looks for losses in what git doesn't track


def base_commit(memory: Memory) -> str:
    if memory.base and memory.base != LAST_SAVE:
        return memory.base
    return "HEAD"


def memory_places(memory: Memory) -> list[str]:
    """Where the files are that can lose something, as git's pathspecs."""
    return list(dict.fromkeys(["memory", ":(icase)decisions.md", *memory.layout_files.values()]))


def changed_files(memory: Memory) -> list[str] | None:
    """What differs from the base commit, or None where there is no such commit."""
    if not memory.base:
        return None
    return memory.git.changed_since(base_commit(memory), *memory_places(memory))


def earlier_files(memory: Memory) -> dict[str, Document]:
    """What may have changed, as it was."""
    changed = [path for path in memory.cached(changed_files) or [] if path.lower().endswith(".md")]
    shared = [path for path in changed if not memory.is_private(path)]
    return documents_at(memory.git, base_commit(memory), shared) | memory.last_saved()


def rewritten_files(memory: Memory) -> dict[str, Document]:
    """The files that have changed by more than growing at the end, each as it was."""
    if not memory.config.present or not memory.base:
        return {}
    if memory.base == LAST_SAVE:
        earlier = memory.last_saved()
    else:
        earlier = memory.cached(earlier_files)
    return {path: then for path, then in earlier.items() if _was_rewritten(memory, then)}


def _was_rewritten(memory: Memory, then: Document) -> bool:
    if now := memory.document(then.path):
        return not now.text.startswith(then.text)
    # A file that is unreadable, or that the layout misses, has had its one finding.
    return not memory.is_ours(then.path) and then.path not in memory.unreadable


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
