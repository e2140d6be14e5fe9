"""The steps of `resolve`, in order."""

from typing import NamedTuple

from pmm.edit.lessons import make_room
from pmm.edit.log_file import (
    apply_log_window,
    keep_quick_ref_wording,
    refresh_quick_ref,
    stamp_with_newest_day,
)
from pmm.edit.thread_rows import apply_closed_window
from pmm.edit.transaction import editing
from pmm.errors import CannotRunError, RefusedError
from pmm.formats.layout import Role
from pmm.markdown.document import Splice
from pmm.merge.files import merge_file, merge_frame, versions
from pmm.merge.handoff import merge_handoff, merge_handoff_archive
from pmm.merge.inputs import Inputs, gather, is_memory
from pmm.merge.log import log_lines, merge_log
from pmm.merge.numbering import renumbered_files
from pmm.merge.plan import plan_ids, renumber_other_files
from pmm.merge.rows import align_columns, merge_threads, thread_lines
from pmm.merge.stop import Stop, find_stop
from pmm.merge.text import Clash
from pmm.project.project import Project

_OPENING = "<<<<<<< checked out (pmm resolve)"


class Resolution(NamedTuple):
    staged: list[str]
    notes: list[str]
    disputed: list[str]  # memory files that still need a person
    others: list[str]  # conflicts that aren't ours to settle


def resolve(root: str) -> Resolution:
    project, done = editing(root, _settle, guarded=False)
    add = ("--literal-pathspecs", "add", "--force", "--")
    if done.staged and project.git.run(*add, *done.staged) is None:
        raise CannotRunError("the files are merged, but `git add` failed; stage them yourself")
    return done


def _settle(project: Project) -> Resolution:
    git = project.git
    if not git.top:
        raise CannotRunError(f"{project.tree.root} is not in a git repository")
    stop = find_stop(git)
    ours_to_settle = sorted(path for path in stop.unmerged if is_memory(project, path))
    others = sorted(stop.unmerged.difference(ours_to_settle))
    if not stop.in_progress or _has_run(project, ours_to_settle):
        return Resolution([], [], ours_to_settle, others)
    unstaged = set(git.paths("diff", "--name-only", "--relative")) - stop.unmerged
    unstaged |= stop.stashed_untracked().keys() - stop.unmerged
    clashes: list[Clash] = []
    notes = _merge(project, stop, gather(project, stop), clashes)
    disputed = _mark(project, clashes, {*ours_to_settle, *project.tree.changes})
    staged = sorted({*ours_to_settle, *project.tree.changes} - disputed - unstaged)
    return Resolution(staged, notes, sorted(disputed), [p for p in others if p not in staged])


def _has_run(project: Project, unmerged: list[str]) -> bool:
    if not unmerged:
        return any(is_memory(project, path) for path in project.git.index_paths("--resolve-undo"))
    return any(_OPENING in d.lines for d in map(project.document, unmerged) if d)


def _merge(project: Project, stop: Stop, inputs: Inputs, clashes: list[Clash]) -> list[str]:
    """Returns what the user should know."""
    plan = plan_ids(stop, inputs)
    renumber_other_files(project, stop, inputs, plan.numbers)
    files, records = renumbered_files(inputs.files, plan.numbers), inputs.records
    if "threads" in records:
        align_columns(files, records["threads"][-1])
    notes = list(plan.describe())
    for path in inputs.notes:
        merge_file(project, files, path, clashes)
    for kind, lines in (("threads", thread_lines), ("log", log_lines)):
        for path in records.get(kind, ()):
            merge_frame(project, files, path, lines, clashes)
    if "handoffs" in records:
        merge_handoff_archive(project, files, records["handoffs"][:-1], clashes)
        if shelf := merge_handoff(project, stop, files):
            notes.append(f"The newer handoff stays. The other is in {shelf}; `wake` shows both.")
    if "threads" in records:
        merge_threads(project, files, plan.groups, plan.final, clashes)
        apply_closed_window(project)
        stamp_with_newest_day(project, Role.THREADS)
    if "log" in records:
        merge_log(project, files, records["log"], clashes)
        apply_log_window(project)
        refresh_quick_ref(project)
        keep_quick_ref_wording(project, versions(files, records["log"][-1]).theirs)
        stamp_with_newest_day(project, Role.LOG)
    _fit_lessons(project, stop, clashes)
    return notes


def _fit_lessons(project: Project, stop: Stop, clashes: list[Clash]) -> None:
    """Two sides' lessons may be too many together, even where git merged them by itself."""
    lessons = project.core_document(Role.LESSONS)
    if lessons and not any(clash.ours in lessons.lines for clash in clashes):
        base, ours, theirs = versions(stop.files([lessons.path]), lessons.path)
        if base.text not in (ours.text, theirs.text):
            make_room(project)


def _mark(project: Project, clashes: list[Clash], paths: set[str]) -> set[str]:
    """Puts markers around each true conflict, wherever the windows have moved its line."""
    marked = set()
    for ours, theirs in clashes:
        homes = [d for d in map(project.document, sorted(paths)) if d and ours in d.lines]
        if not homes:
            raise RefusedError(f"both sides changed this line; settle it by hand: {theirs}")
        block = [_OPENING, ours, "=======", theirs, ">>>>>>> incoming"]
        project.splice(homes[0], Splice(homes[0].lines.index(ours) + 1, 1, block))
        marked.add(homes[0].path)
    return marked
