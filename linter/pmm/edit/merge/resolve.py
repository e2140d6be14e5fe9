"""The steps of `resolve`, in order."""

from collections.abc import Sequence
from typing import NamedTuple

from pmm.edit.editor import Editor
from pmm.edit.lessons import make_room
from pmm.edit.log_file import (
    apply_log_window,
    keep_quick_ref_wording,
    refresh_quick_ref,
    stamp_with_newest_day,
)
from pmm.edit.merge.columns import align_fact_columns, align_thread_columns
from pmm.edit.merge.files import (
    erase_from_project,
    erase_from_sides,
    erased_by_either,
    merge_file,
    merge_frame,
)
from pmm.edit.merge.handoff import merge_handoff, merge_handoff_archive
from pmm.edit.merge.inputs import Inputs, Records, gather, is_memory
from pmm.edit.merge.knowledge import reconcile
from pmm.edit.merge.log import log_lines, merge_log
from pmm.edit.merge.mentions import renumber_other_files, renumbered_sides
from pmm.edit.merge.numbering import Numbering, number_threads
from pmm.edit.merge.paused import PausedMerge, find_paused_merge
from pmm.edit.merge.rows import merge_threads, thread_lines
from pmm.edit.merge.sides import OPENING, Clash, Files, Sides, mark, versions
from pmm.edit.saving import editing
from pmm.edit.thread_rows import apply_closed_window
from pmm.errors import CannotRunError
from pmm.lint.engine import Finding, check
from pmm.lint.rules import RULES
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import Thread
from pmm.memory.memory import Project
from pmm.text.document import Document


class Resolution(NamedTuple):
    disputed: list[str]  # memory files that still need a person
    others: list[str]  # conflicts that aren't ours to settle
    staged: Sequence[str] = ()
    renumbered: Sequence[tuple[Thread, int]] = ()  # each row as it was, and its new number
    unchanged_mentions: Sequence[tuple[Document, int]] = ()  # lines that may mean such a thread
    doubled_ids: Sequence[Finding] = ()  # decisions that both sides gave one ID
    handoff_archive: str | None = None  # the file that took the older of two handoffs


def resolve(root: str) -> Resolution:
    project, done = editing(root, _settle, guarded=False)
    add = ("--literal-pathspecs", "add", "--force", "--")
    if done.staged and project.git.run(*add, *done.staged) is None:
        raise CannotRunError("the files are merged, but `git add` failed; stage them yourself")
    return done


def _settle(project: Editor) -> Resolution:
    git = project.git
    if not git.top:
        raise CannotRunError(f"{project.tree.root} is not in a git repository")
    paused = find_paused_merge(git)
    conflicts = {path for path in paused.unmerged if is_memory(project, path)}
    others = paused.unmerged - conflicts
    edited = set(git.paths("diff", "--name-only", "--relative"))
    marked = {path for path in edited if _has_our_markers(project, path)}
    if not paused.in_progress or marked or (not conflicts and _was_settled(project)):
        return Resolution(sorted(conflicts | marked), sorted(others))

    inputs = gather(project, paused)
    erased = erased_by_either(paused, inputs.changed)
    erase_from_sides(inputs.files, erased)
    numbering = number_threads(paused, inputs)
    unchanged_mentions = renumber_other_files(project, paused, inputs, numbering)
    clashes: list[Clash] = []
    handoff_archive = _merge(project, paused, inputs, numbering, clashes)
    erase_from_project(project, inputs.changed, erased)
    doubled_ids = check(project, [RULES["duplicate-id"]])
    disputed = mark(project, clashes, {*inputs.changed, *project.tree.changes})

    others -= {path for path in project.tree.changes if not _has_conflict(project, path)}
    uncommitted = (edited | paused.stashed_untracked().keys()) - paused.unmerged
    shared = {path for path in project.tree.changes if not project.is_private(path)}
    staged = (conflicts | shared) - disputed - others - uncommitted
    return Resolution(
        sorted(disputed),
        sorted(others),
        sorted(staged),
        list(numbering.moved()),
        unchanged_mentions,
        doubled_ids,
        handoff_archive,
    )


def _has_our_markers(project: Project, path: str) -> bool:
    document = project.document(path) if is_memory(project, path) else None
    return document is not None and OPENING in document.lines


def _has_conflict(project: Project, path: str) -> bool:
    document = project.document(path)
    return document is not None and "\n>>>>>>>" in document.text


def _was_settled(project: Project) -> bool:
    return any(is_memory(project, path) for path in project.git.index_paths("--resolve-undo"))


def _merge(
    project: Editor,
    paused: PausedMerge,
    inputs: Inputs,
    numbering: Numbering,
    clashes: list[Clash],
) -> str | None:
    """Returns the archive file that took the older handoff, if there was a contest."""
    files = renumbered_sides(inputs.files, numbering.changes)
    _merge_notes(project, files, inputs, clashes)
    handoff_archive = None
    if handoffs := inputs.records.get(FileKind.OLD_HANDOFFS):
        merge_handoff_archive(project, files, handoffs.archive, clashes)
        handoff_archive = merge_handoff(project, paused, files, clashes)
    if threads := inputs.records.get(FileKind.OLD_THREADS):
        align_thread_columns(files, threads.live)
        for path in threads.paths:
            merge_frame(project, files, path, thread_lines, clashes)
        merge_threads(project, files, numbering, clashes)
        apply_closed_window(project)
        stamp_with_newest_day(project, FileKind.THREADS)
    if log := inputs.records.get(FileKind.OLD_LOG):
        _merge_log(project, files, log, clashes)
    _fit_lessons(project, files, clashes)
    return handoff_archive


def _merge_notes(
    project: Editor, files: Sides[Files], inputs: Inputs, clashes: list[Clash]
) -> None:
    reconciled = reconcile(project, files, inputs.knowledge, clashes)
    for path in sorted(reconciled.union(inputs.notes) - inputs.session_files):
        align_fact_columns(files, path)
        merge_file(project, files, path, clashes)


def _merge_log(project: Editor, files: Sides[Files], log: Records, clashes: list[Clash]) -> None:
    for path in log.paths:
        merge_frame(project, files, path, log_lines, clashes)
    merge_log(project, files, log, clashes)
    apply_log_window(project)
    refresh_quick_ref(project)
    keep_quick_ref_wording(project, versions(files, log.live).theirs)
    stamp_with_newest_day(project, FileKind.LOG)


def _fit_lessons(project: Editor, files: Sides[Files], clashes: list[Clash]) -> None:
    """Two sides' lessons may be too many together, even where git merged them by itself."""
    lessons = project.core_document(FileKind.LESSONS)
    if not lessons or any(clash.ours in lessons.text for clash in clashes):
        return
    base, ours, theirs = versions(files, lessons.path)
    if base.text not in (ours.text, theirs.text):
        make_room(project)
