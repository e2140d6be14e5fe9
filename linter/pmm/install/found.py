"""The memory that a folder had before `init`, and what becomes of each part of it."""

import posixpath
from collections.abc import Iterable

from pmm import COMMAND
from pmm.analysis.earlier_handoff import earlier_handoff
from pmm.analysis.series import thread_files
from pmm.analysis.startup import loaded_at_start
from pmm.formats.layout import OLDER_LESSONS, FileKind
from pmm.formats.names import plain_name, usual_kind
from pmm.install.adopt import Adoption
from pmm.install.inherited import is_kept_by_pmm
from pmm.install.instructions import is_over_budget
from pmm.install.other_places import Order, orders_to_write
from pmm.project.project import Project
from pmm.scaffold.manifest import marked_block

_AS_OURS = {
    FileKind.INSTRUCTIONS: "keeps its text, and gains a marked block",
    FileKind.HANDOFF: "is the handoff: your first wrap-up replaces it, and archives this text",
    FileKind.LESSONS: "loads in every session, and gains the new lessons",
    FileKind.PROFILE: "is the profile, and loads in every session",
    FileKind.LOG: "is the log, and gains an entry at each wrap-up",
    FileKind.THREADS: "is the list of open threads, and new IDs carry on from it",
}
_HOLD_NOTES = (
    FileKind.HANDOFF,
    FileKind.LESSONS,
    FileKind.LOG,
    FileKind.DECISIONS,
    FileKind.NOTE,
    FileKind.INDEX,
)
# Too common to be taken for memory unseen, but an order to write to one settles it.
_NOTE_NAMES = ("progress", "lessons", "journal", "worklog", "devlog")


def fates(adoption: Adoption) -> dict[str, str]:
    """What happens to each file that the folder had, if it gets a part to play."""
    project, had = adoption.project, adoption.had
    told = {
        path: _as_ours(adoption, kind, path)
        for kind, path in project.core.items()
        if path in had and kind in _AS_OURS
    }
    if earlier := earlier_handoff(project):
        ours = project.core[FileKind.HANDOFF]
        told[earlier.document.path] = f"briefs Claude until your first wrap-up writes {ours}"
    for path in had:
        if project.layout.has_threads and path in thread_files(project):
            told.setdefault(path, "stays in use, and new IDs carry on from it")
    return told


def _as_ours(adoption: Adoption, kind: FileKind, path: str) -> str:
    if error := adoption.project.unreadable.get(path):
        return f"{error}; mend that before your first wrap-up"
    if kind is FileKind.INSTRUCTIONS and adoption.outcome[path] == "kept":
        return "has a marked block already"
    broken_rules = {finding.rule for finding in adoption.inherited if finding.path == path}
    if kind is not FileKind.INSTRUCTIONS and "missing-section" in broken_rules:
        return f"lacks headings that a wrap-up needs; `{COMMAND} lint` names them"
    if kind is FileKind.LESSONS and is_over_budget(adoption.project, path):
        return f"is too long, so wrap-ups move its oldest lessons to {OLDER_LESSONS}"
    return _AS_OURS[kind]


def in_groups(project: Project, paths: Iterable[str]) -> list[str]:
    """The paths, notes before instructions. A memory folder or a shared name stands for many."""
    groups: dict[str, list[str]] = {}
    for path in sorted(paths, key=lambda p: (project.kinds.get(p) is FileKind.INSTRUCTIONS, p)):
        nested = f"**/{posixpath.basename(path)}" if "/" in path else path
        groups.setdefault(_memory_folder(path) or nested, []).append(path)
    return [
        f"{name} ({len(members):,} files)" if len(members) > 1 else members[0]
        for name, members in groups.items()
    ]


def _memory_folder(path: str) -> str | None:
    """The outermost folder above `path` in which any Markdown file would count as memory."""
    parts = path.split("/")
    folders = ("/".join(parts[:depth]) + "/" for depth in range(1, len(parts)))
    return next((folder for folder in folders if usual_kind(f"{folder}any.md")), None)


def rival_orders(project: Project) -> list[Order]:
    """The lines of the user's instructions that send notes somewhere that wrap-ups don't."""
    instructions = [*project.derive(loaded_at_start), *project.documents(FileKind.INSTRUCTIONS)]
    orders = (
        order
        for document in dict.fromkeys(instructions)
        if project.named_files.get(document.path) in (FileKind.INSTRUCTIONS, None)
        for order in document.read_as(orders_to_write)
        if order.line not in (marked_block(document) or ())
        and any(_is_rival(project, named) for named in order.paths)
    )
    return list({(order.source, order.line): order for order in orders}.values())


def _is_rival(project: Project, named: str) -> bool:
    """Whether a path, as someone wrote it, means a place for notes that isn't ours."""
    if named.endswith("/"):
        meant = [f"{named}any.md"]
    elif project.tree.exists(named):
        meant = [named]
    else:  # people leave out the folders in front, and name files that git ignores
        meant = [path for path in project.named_files if path.endswith(f"/{named}")] or [named]
    return any(_holds_notes(project, path) and not is_kept_by_pmm(project, path) for path in meant)


def _holds_notes(project: Project, path: str) -> bool:
    kind = project.named_files.get(path) or usual_kind(path)
    return kind in _HOLD_NOTES or plain_name(path) in _NOTE_NAMES
