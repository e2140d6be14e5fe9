"""Memory as it was before: at the base commit or, where git doesn't track it, when last saved."""

import re

from pmm.errors import CannotRunError
from pmm.memory.memory import Project, documents_at
from pmm.system.git import Git
from pmm.text.document import Document

LAST_SAVE = "the last save"  # a base that only looks for losses in what git doesn't track


def base_commit(project: Project) -> str:
    return project.base if project.base and project.base != LAST_SAVE else "HEAD"


def memory_places(project: Project) -> list[str]:
    """Where the files are that can lose something, as git's pathspecs."""
    return list(dict.fromkeys(["memory", ":(icase)decisions.md", *project.core.values()]))


def changed_files(project: Project) -> list[str] | None:
    """What differs from the base commit, or None where there is no such commit."""
    if not project.base:
        return None
    return project.git.changed_since(base_commit(project), *memory_places(project))


def earlier_files(project: Project) -> dict[str, Document]:
    """What may have changed, as it was."""
    changed = [path for path in project.derive(changed_files) or [] if path.lower().endswith(".md")]
    shared = [path for path in changed if not project.is_private(path)]
    return documents_at(project.git, base_commit(project), shared) | project.last_saved()


def rewritten_files(project: Project) -> dict[str, Document]:
    """The files that have changed by more than growing at the end, each as it was."""
    if not project.config.present or not project.base:
        return {}
    earlier = project.last_saved() if project.base == LAST_SAVE else project.derive(earlier_files)
    return {path: then for path, then in earlier.items() if _was_rewritten(project, then)}


def _was_rewritten(project: Project, then: Document) -> bool:
    if now := project.document(then.path):
        return not now.text.startswith(then.text)
    # A file that is unreadable, or that the layout misses, has had its one finding.
    return not project.is_ours(then.path) and then.path not in project.unreadable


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
