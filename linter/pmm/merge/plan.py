"""Decides the final thread IDs, before anything is merged."""

from collections.abc import Iterator
from typing import NamedTuple

from pmm.errors import RefusedError
from pmm.formats.ids import find_mentions, thread_id
from pmm.markdown.damage import conflict_lines
from pmm.merge import numbering
from pmm.merge.files import versions
from pmm.merge.identity import Versions, match_threads, threads_in
from pmm.merge.inputs import Inputs, has_new_lines
from pmm.merge.numbering import Renumbering
from pmm.merge.stop import Sides, Stop
from pmm.project.committed import documents_at
from pmm.project.project import Project


class IdPlan(NamedTuple):
    groups: list[Versions]
    final: list[int | None]  # by group
    numbers: Sides[Renumbering]

    def describe(self) -> Iterator[str]:
        for group, number in zip(self.groups, self.final, strict=True):
            for thread in filter(None, (group.ours, group.theirs)):
                if number and thread.number != number:
                    yield f"{thread.id} ({thread.title}) is now {thread_id(number)}, mentions too."


def plan_ids(stop: Stop, inputs: Inputs) -> IdPlan:
    if not (paths := inputs.records.get("threads")):
        return IdPlan([], [], Sides({}, {}, {}))
    groups = _thread_groups(stop, inputs)
    theirs_keeps = numbering.theirs_is_published(stop, groups, paths, paths[-1])
    final = numbering.final_numbers(groups, theirs_keeps)
    numbers = numbering.renumberings(groups, final)
    _refuse_if_mentioned_later(stop, numbers.theirs)
    return IdPlan(groups, final, numbers)


def _thread_groups(stop: Stop, inputs: Inputs) -> list[Versions]:
    paths = inputs.records["threads"]
    ancestor = stop.git.text("merge-base", "HEAD", stop.commits.theirs) or "HEAD"
    shared = threads_in(documents_at(stop.git, ancestor, paths), paths[-1])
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


def renumber_other_files(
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
    for path, stashed in stop.stashed_untracked().items():
        if path not in mentioning and (back := project.document(path)) and back.raw == stashed.raw:
            project.write(path, numbering.renumbered(stashed.raw, numbers.theirs))
