"""Carries an erasure over to the other side, which may have moved or copied the text since."""

from pmm.analysis.erased import erased_between, without
from pmm.edit.editable import Editor
from pmm.markdown.document import Document
from pmm.merge.paused import PausedMerge
from pmm.merge.sides import Files, Sides


def erased_by_either(paused: PausedMerge, changed: list[str]) -> list[str]:
    """What a side has replaced by `[removed]` everywhere. A word that it still uses is no such."""
    files, commits = paused.files(changed), paused.commits
    return [
        text
        for side, commit in ((files.ours, commits.ours), (files.theirs, commits.theirs))
        for text in erased_between(files.base, side)
        if not paused.has_text(commit, text)
    ]


def erase_from_sides(files: Sides[Files], texts: list[str]) -> None:
    """So that the sides can be compared as if both had erased them."""
    if not texts:
        return
    for side in files:
        side.update({path: Document(path, without(texts, d.raw)) for path, d in side.items()})


def erase_from_project(project: Editor, paths: list[str], texts: list[str]) -> None:
    """For the files that git has merged by itself."""
    for document in filter(None, map(project.document, paths)):
        project.write(document.path, without(texts, document.raw))
