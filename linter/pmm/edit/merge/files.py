"""Writes a merged file, whole or as the frame around its records, less what a side erased."""

from collections.abc import Callable, Iterable

from pmm.edit.editor import Editor
from pmm.edit.merge.inputs import is_memory
from pmm.edit.merge.lines import merge_lines
from pmm.edit.merge.paused import PausedMerge
from pmm.edit.merge.sides import Clash, Files, Sides, versions
from pmm.memory.erased import erased_between, without
from pmm.memory.formats.log import last_updated
from pmm.memory.items import ItemKind
from pmm.memory.memory import documents_at
from pmm.text.document import Document, Splice
from pmm.text.erasure import Erasure

# Finds the lines of a file that are merged record by record.
RecordLines = Callable[[Document], Iterable[int]]


def merge_file(editor: Editor, files: Sides[Files], path: str, clashes: list[Clash]) -> None:
    base, ours, theirs = versions(files, path)
    # What one side changed outlives the other side's deletion, and is nothing without the rest.
    is_deleted = path not in files.ours or path not in files.theirs
    facts = editor.contents_of(path) is ItemKind.FACT
    merged = merge_lines([] if is_deleted else base.lines, ours.lines, theirs.lines, clashes, facts)
    if merged or not is_deleted:
        _write(editor, ours if ours.raw else theirs, merged)


def merge_frame(
    editor: Editor, files: Sides[Files], path: str, records: RecordLines, clashes: list[Clash]
) -> None:
    """Writes our file, with their changes to everything but its records."""
    sides = versions(files, path)
    if sides.ours.raw and sides.theirs.raw == sides.ours.raw:  # as most of the archive is
        editor.write(path, sides.ours.raw)
        return
    frames = sides.map(lambda document: _frame(document, records, sides.ours))
    if not sides.ours.raw:
        _write(editor, sides.theirs, frames.theirs)
    elif not sides.theirs.raw or frames.theirs in (frames.base, frames.ours):
        editor.write(path, sides.ours.raw)
    else:
        merged = merge_lines(frames.base, sides.ours.lines, frames.theirs, clashes)
        _write(editor, sides.ours, merged)


def _frame(document: Document, records: RecordLines, ours: Document) -> list[str]:
    """The lines around the records. `Last updated` is taken from ours, so that it can't clash."""
    lines = dict(enumerate(document.lines, 1))
    own_date, our_date = last_updated(document), last_updated(ours)
    if own_date and our_date:
        lines[own_date[0]] = ours.line(our_date[0])
    skipped = set(records(document))
    return [line for number, line in lines.items() if number not in skipped]


def _write(editor: Editor, model: Document, lines: list[str]) -> None:
    """`model` gives the path and the line endings."""
    if lines == model.lines:
        editor.write(model.path, model.raw)
    else:
        editor.splice(model, Splice(1, len(model.lines), lines))


def erased_by_either(editor: Editor, paused: PausedMerge, changed: list[str]) -> list[str]:
    """What a side has replaced by `[removed]` everywhere. A word that it still uses is no such."""
    files, commits = paused.files(changed), paused.commits
    return [
        text
        for side, commit in ((files.ours, commits.ours), (files.theirs, commits.theirs))
        for text in erased_between(files.base, side)
        if not _is_in_use(editor, paused, commit, text)
    ]


def _is_in_use(editor: Editor, paused: PausedMerge, commit: str, text: str) -> bool:
    """Whether `erase` would still find it on that side."""
    paths = [path for path in paused.markdown_with(commit, text) if is_memory(editor, path)]
    return any(
        Erasure(text).matches(d.raw) for d in documents_at(paused.git, commit, paths).values()
    )


def erase_from_sides(files: Sides[Files], texts: list[str]) -> None:
    """So that the sides can be compared as if both had erased them."""
    if not texts:
        return
    for side in files:
        side.update({path: Document(path, without(texts, d.raw)) for path, d in side.items()})


def erase_from_project(editor: Editor, paths: list[str], texts: list[str]) -> None:
    """For the files that git has merged by itself."""
    for document in filter(None, map(editor.document, paths)):
        editor.write(document.path, without(texts, document.raw))
