"""The steps of `resolve`, in order."""

from collections.abc import Sequence
from typing import NamedTuple

from pmm.edit.editor import Editor
from pmm.edit.gathering import gather_notes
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
from pmm.edit.saving import save
from pmm.edit.thread_rows import apply_closed_window
from pmm.errors import CannotRunError
from pmm.lint.engine import Finding, check
from pmm.lint.rules import RULES
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import Thread
from pmm.memory.memory import Memory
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
    editor, done = save(root, _settle, guarded=False)
    add = ("--literal-pathspecs", "add", "--force", "--")
    if done.staged and editor.git.run(*add, *done.staged) is None:
        raise CannotRunError("the files are merged, but `git add` failed; stage them yourself")
    return done


def _settle(editor: Editor) -> Resolution:
    git = editor.git
    git.may_fetch = True  # a version that is left out would pass for a deletion
    paused = find_paused_merge(git)
    conflicts = {path for path in paused.unmerged if is_memory(editor, path)}
    others = paused.unmerged - conflicts
    edited = set(git.paths("diff", "--name-only", "--relative"))
    marked = {path for path in edited if _has_our_markers(editor, path)}
    if not paused.in_progress or marked or (not conflicts and _was_settled(editor)):
        return Resolution(sorted(conflicts | marked), sorted(others))

    inputs = gather(editor, paused)
    erased = erased_by_either(editor, paused, inputs.changed)
    erase_from_sides(inputs.files, erased)
    numbering = number_threads(paused, inputs)
    unchanged_mentions = renumber_other_files(editor, paused, inputs, numbering)
    clashes: list[Clash] = []
    handoff_archive = _merge(editor, paused, inputs, numbering, clashes)
    erase_from_project(editor, inputs.changed, erased)
    doubled_ids = check(editor, [RULES["duplicate-id"]])
    disputed = mark(editor, clashes, {*inputs.changed, *editor.tree.changes})

    others -= {path for path in editor.tree.changes if not _has_conflict(editor, path)}
    uncommitted = (edited | paused.stashed_untracked().keys()) - paused.unmerged
    shared = {path for path in editor.tree.changes if not editor.is_private(path)}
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


def _has_our_markers(memory: Memory, path: str) -> bool:
    document = None
    if is_memory(memory, path):
        document = memory.document(path)
    return document is not None and OPENING in document.lines


def _has_conflict(memory: Memory, path: str) -> bool:
    document = memory.document(path)
    return document is not None and "\n>>>>>>>" in document.text


def _was_settled(memory: Memory) -> bool:
    return any(is_memory(memory, path) for path in memory.git.index_paths("--resolve-undo"))


def _merge(
    editor: Editor,
    paused: PausedMerge,
    inputs: Inputs,
    numbering: Numbering,
    clashes: list[Clash],
) -> str | None:
    """Returns the archive file that took the older handoff, if there was a contest."""
    files = renumbered_sides(inputs.files, numbering.changes)
    _merge_notes(editor, files, inputs, clashes)
    handoff_archive = None
    if handoffs := inputs.records.get(FileKind.OLD_HANDOFFS):
        merge_handoff_archive(editor, files, handoffs.archive, clashes)
        handoff_archive = merge_handoff(editor, paused, files, clashes)
    if threads := inputs.records.get(FileKind.OLD_THREADS):
        align_thread_columns(files, threads.live)
        for path in threads.paths:
            merge_frame(editor, files, path, thread_lines, clashes)
        merge_threads(editor, files, numbering, clashes)
        apply_closed_window(editor)
        stamp_with_newest_day(editor, FileKind.THREADS)
    if log := inputs.records.get(FileKind.OLD_LOG):
        _merge_log(editor, files, log, clashes)
    _fit_lessons(editor, files, clashes)
    return handoff_archive


def _merge_notes(editor: Editor, files: Sides[Files], inputs: Inputs, clashes: list[Clash]) -> None:
    reconciled = reconcile(editor, files, inputs.knowledge, clashes)
    for path in sorted(reconciled.union(inputs.notes) - inputs.session_files):
        align_fact_columns(files, path)
        if path in files.ours or path in files.theirs:
            merge_file(editor, files, path, clashes)
    # One side has gathered such a note, and the other has changed it.
    half_gone = {path for path in inputs.notes if path not in files.ours.keys() & files.theirs}
    if not clashes:
        gather_notes(editor, [note for note in editor.branch_notes() if note.path in half_gone])


def _merge_log(editor: Editor, files: Sides[Files], log: Records, clashes: list[Clash]) -> None:
    for path in log.paths:
        merge_frame(editor, files, path, log_lines, clashes)
    merge_log(editor, files, log, clashes)
    apply_log_window(editor)
    refresh_quick_ref(editor)
    keep_quick_ref_wording(editor, versions(files, log.live).theirs)
    stamp_with_newest_day(editor, FileKind.LOG)


def _fit_lessons(editor: Editor, files: Sides[Files], clashes: list[Clash]) -> None:
    """Two sides' lessons may be too many together, even where git merged them by itself."""
    lessons = editor.layout_document(FileKind.LESSONS)
    if not lessons or any(clash.ours in lessons.text for clash in clashes):
        return
    base, ours, theirs = versions(files, lessons.path)
    if base.text not in (ours.text, theirs.text):
        make_room(editor)
