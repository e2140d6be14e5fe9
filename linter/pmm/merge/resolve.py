"""The steps of `resolve`, in order."""

from typing import NamedTuple

from pmm.books.lessons import make_room
from pmm.books.log_file import (
    apply_log_window,
    keep_quick_ref_wording,
    refresh_quick_ref,
    stamp_with_newest_day,
)
from pmm.books.thread_file import apply_closed_window
from pmm.books.transaction import editing
from pmm.documents.document import Splice
from pmm.errors import CannotRunError, RefusedError
from pmm.memory.damage import conflict_lines
from pmm.memory.layout import Role
from pmm.memory.mentions import find_mentions
from pmm.memory.project import Project
from pmm.memory.threads import thread_id
from pmm.merge import numbering
from pmm.merge.files import merge_file, merge_frame, versions
from pmm.merge.handoff import merge_handoff, merge_handoff_archive
from pmm.merge.identity import Versions, match_threads, threads_in
from pmm.merge.inputs import Inputs, gather, has_new_lines, is_memory
from pmm.merge.log import log_lines, merge_log
from pmm.merge.numbering import Renumbering
from pmm.merge.stop import Sides, Stop, find_stop, read_files
from pmm.merge.text import Clash
from pmm.merge.threads import merge_threads, thread_lines

_OPENING = "<<<<<<< checked out (pmm resolve)"


class Resolution(NamedTuple):
    staged: list[str]
    notes: list[str]
    disputed: list[str]  # memory files that still need a person
    others: list[str]  # conflicts that aren't ours to settle


def resolve(root: str) -> Resolution:
    with editing(root) as project:
        git = project.git
        if not git.top:
            raise CannotRunError(f"{root} is not in a git repository")
        stop = find_stop(git)
        ours_to_settle = sorted(path for path in stop.unmerged if is_memory(project, path))
        others = sorted(stop.unmerged.difference(ours_to_settle))
        if not stop.in_progress or _has_run(project, ours_to_settle):
            return Resolution([], [], ours_to_settle, others)
        unstaged = set(git.paths("diff", "--name-only", "--relative")) - stop.unmerged
        clashes: list[Clash] = []
        notes = _merge(project, stop, gather(project, stop), clashes)
        disputed = _mark(project, clashes, {*ours_to_settle, *project.tree.changes})
    staged = sorted({*ours_to_settle, *project.tree.changes} - disputed - unstaged)
    if staged and git.run("--literal-pathspecs", "add", "--force", "--", *staged) is None:
        raise CannotRunError("the files are merged, but `git add` failed; stage them yourself")
    return Resolution(staged, notes, sorted(disputed), [p for p in others if p not in staged])


def _has_run(project: Project, unmerged: list[str]) -> bool:
    if not unmerged:
        settled = project.git.paths("ls-files", "--resolve-undo")
        return any(is_memory(project, line.partition("\t")[2]) for line in settled)
    return any(_OPENING in d.lines for d in map(project.document, unmerged) if d)


def _merge(project: Project, stop: Stop, inputs: Inputs, clashes: list[Clash]) -> list[str]:
    for path in inputs.in_hand:
        cause = project.unreadable.get(
            path, "has been edited since git stopped, and still has markers"
        )
        raise RefusedError(f"{path} {cause}. Settle it by hand, then run this again")
    records = inputs.records
    groups = _thread_groups(stop, inputs) if "threads" in records else []
    paths = records.get("threads", [""])
    final = numbering.final_numbers(
        groups, numbering.theirs_is_published(stop, groups, paths, paths[-1])
    )
    numbers = numbering.renumberings(groups, final)
    _refuse_if_mentioned_later(stop, numbers.theirs)
    _renumber_other_files(project, stop, inputs, numbers)
    files = numbering.renumbered_files(inputs.files, numbers)
    notes = [
        f"{thread.id} ({thread.title}) is now {thread_id(number)}, in its side's mentions too."
        for group, number in zip(groups, final, strict=True)
        for thread in (group.ours, group.theirs)
        if thread and number and thread.number != number
    ]

    for path in inputs.notes:
        merge_file(project, files, path, clashes)
    for kind, lines in (("threads", thread_lines), ("log", log_lines)):
        for path in records.get(kind, ()):
            merge_frame(project, files, path, lines, clashes)
    if "handoffs" in records:
        merge_handoff_archive(project, files, records["handoffs"][:-1], clashes)
        if shelf := merge_handoff(project, stop, files):
            notes.append(
                f"The newer handoff stays. The other is in {shelf}, and the next briefing shows it."
            )
    if "threads" in records:
        merge_threads(project, files, groups, final, clashes)
        apply_closed_window(project)
        stamp_with_newest_day(project, Role.THREADS)
    if "log" in records:
        merge_log(project, files, records["log"], clashes)
        apply_log_window(project)
        refresh_quick_ref(project)
        keep_quick_ref_wording(project, versions(files, records["log"][-1]).theirs)
        stamp_with_newest_day(project, Role.LOG)
    lessons = project.core_document(Role.LESSONS)
    if (
        lessons
        and _both_changed(stop, lessons.path)
        and not any(c.ours in lessons.lines for c in clashes)
    ):
        make_room(project)
    return notes


def _both_changed(stop: Stop, path: str) -> bool:
    return len({side[path].text if path in side else "" for side in stop.files([path])}) == 3


def _thread_groups(stop: Stop, inputs: Inputs) -> list[Versions]:
    paths = inputs.records["threads"]
    ancestor = stop.git.text("merge-base", "HEAD", stop.commits.theirs) or "HEAD"
    shared = threads_in(read_files(stop.git, ancestor, paths), paths[-1])
    old_lines = {line for document in inputs.files.base.values() for line in document.lines}
    added = "\n".join(
        line for d in inputs.files.theirs.values() for line in d.lines if line not in old_lines
    )
    touched = {mention.number for mention in find_mentions(added)}
    # A thread that we lack and they left alone belongs to a commit that isn't being applied.
    return [
        group
        for group in match_threads(inputs.files, paths[-1], shared)
        if group.ours or (group.theirs and (not group.base or group.theirs.number in touched))
    ]


def _refuse_if_mentioned_later(stop: Stop, renumbered: Renumbering) -> None:
    for mention in find_mentions("\n".join(stop.patches_to_come())) if renumbered else ():
        if mention.number in renumbered:
            command = "rebase" if stop.is_rebase else "cherry-pick"
            raise RefusedError(
                f"{thread_id(mention.number)} needs a new ID, but a commit still to be replayed "
                f"mentions it. Nothing was changed: run `git {command} --abort`, and merge instead"
            )


def _renumber_other_files(
    project: Project, stop: Stop, inputs: Inputs, numbers: Sides[Renumbering]
) -> None:
    if not any(numbers):
        return
    mentioning = stop.git.paths(
        "grep", "-l", "-I", "-F", "OT-", "--", ".", ":!.pmm", ":!.claude/skills"
    )
    merged_by_entry = {path for paths in inputs.records.values() for path in paths}
    paths = set(mentioning) - merged_by_entry - set(inputs.notes)
    files = stop.files(paths)
    renumbered = numbering.renumbered_files(files, numbers)
    for document in filter(None, map(project.document, sorted(paths))):
        if document.path not in stop.unmerged:
            project.write(document.path, numbering.renumbered_merge(document, files, numbers))
            continue
        # Not memory, but if the sides only differ in IDs, the conflict is of our own making.
        _, ours, theirs = versions(renumbered, document.path)
        if (
            ours.raw == theirs.raw
            and conflict_lines(document)
            and not has_new_lines(document, files)
        ):
            project.write(document.path, ours.raw)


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
