"""Rewrites the mentions of renumbered threads, and lists those that only a person can judge."""

from collections.abc import Iterator

from pmm.edit.editor import Editor
from pmm.edit.merge.inputs import Inputs, has_markers, has_new_lines
from pmm.edit.merge.numbering import Numbering, Renumbering
from pmm.edit.merge.paused import PausedMerge, is_markdown
from pmm.edit.merge.sides import Files, Sides, versions
from pmm.memory.formats.ids import THREAD_PREFIX, find_mentions, thread_id
from pmm.memory.formats.layout import ARCHIVED
from pmm.text.document import BOM, Document

_OUR_OWN_CODE = (":!.pmm", ":!.claude/skills", ":!.agents/skills")


def renumbered(text: str, numbers: Renumbering) -> str:
    for number, start, end in reversed(list(find_mentions(text))):
        if number in numbers:
            text = text[:start] + thread_id(numbers[number]) + text[end:]
    return text


def renumbered_sides(files: Sides[Files], changes: Sides[Renumbering]) -> Sides[Files]:
    """Each side as if it had always used the final IDs. A line from the base means the base's."""
    if not any(changes):
        return files
    inherited = {line for document in files.base.values() for line in document.lines}

    def rewrite(document: Document, own: Renumbering) -> Document:
        if not any(str(number) in document.raw for number in (*own, *changes.base)):
            return document
        lines = (
            renumbered(line, changes.base if _bare(line) in inherited else own)
            for line in document.raw.splitlines(keepends=True)
        )
        return Document(document.path, "".join(lines))

    sides = zip(files, changes, strict=True)
    return Sides(*({path: rewrite(d, own) for path, d in side.items()} for side, own in sides))


def _renumbered_merge(merged: Document, files: Sides[Files], changes: Sides[Renumbering]) -> str:
    """A file that git put together, with each line read as the side that wrote it meant it."""
    base, ours, theirs = (set(side.lines) for side in versions(files, merged.path))

    def meaning(line: str) -> Renumbering:
        if line in base:
            return changes.base
        if line in theirs and line not in ours:
            return changes.theirs
        return changes.ours

    lines = merged.raw.splitlines(keepends=True)
    return "".join(renumbered(line, meaning(_bare(line))) for line in lines)


def _bare(line: str) -> str:
    return line.strip(f"{BOM}\r\n")


def renumber_other_files(
    editor: Editor, paused: PausedMerge, inputs: Inputs, numbering: Numbering
) -> list[tuple[Document, int]]:
    """Renumbers the Markdown that `resolve` doesn't merge. Returns the lines that it left alone.

    In code or data, OT-001 may well be something else, such as a part number.
    """
    changes = numbering.changes
    if not any(changes):
        return []
    search = ("-l", "-I", "-F", f"{THREAD_PREFIX}-", "--", ".", *_OUR_OWN_CODE)
    mentioning = set(paused.git.paths("grep", *search))
    paths = mentioning - inputs.session_files.union(inputs.notes).difference(inputs.by_hand)
    files = paused.files(paths)
    rewritten = {}
    for document in filter(None, map(editor.document, sorted(paths))):
        rewritten[document] = _renumbered_file(document, files, changes)
    for path, stashed in paused.stashed_untracked().items():
        if path not in mentioning and (back := editor.document(path)) and back.raw == stashed.raw:
            rewritten[back] = renumbered(back.raw, changes.theirs)
    left = list(_mentions_outside_git(editor, paused, numbering, {d.path for d in rewritten}))
    for document, raw in rewritten.items():
        if is_markdown(document.path) and document.path not in inputs.by_hand:
            editor.write(document.path, raw)
        else:
            left += _lines_that_would_change(document, raw)
    return left


def _renumbered_file(document: Document, files: Sides[Files], changes: Sides[Renumbering]) -> str:
    path = document.path
    if is_markdown(path) and has_markers(document, files) and not has_new_lines(document, files):
        # If the sides only differ in IDs, the conflict is of an earlier renumbering's making.
        alone = versions(files, path).map(lambda side: {path: side})
        _, ours, theirs = versions(renumbered_sides(alone, changes), path)
        if ours.raw == theirs.raw:
            return ours.raw
    return _renumbered_merge(document, files, changes)


def _lines_that_would_change(document: Document, raw: str) -> list[tuple[Document, int]]:
    pairs = zip(document.lines, Document(document.path, raw).lines, strict=False)
    return [(document, number) for number, (old, new) in enumerate(pairs, 1) if old != new]


def _mentions_outside_git(
    editor: Editor, paused: PausedMerge, numbering: Numbering, handled: set[str]
) -> Iterator[tuple[Document, int]]:
    """In the diary, say. It is the same on every branch, so nothing tells which thread is meant."""
    moved = {thread.number for thread, _ in numbering.moved()}
    tracked = set(paused.git.paths("ls-files"))
    for path, kind in editor.kinds.items():
        if path in tracked or path in handled or kind in ARCHIVED:
            continue
        if document := editor.document(path):
            found = (m for m in find_mentions(document.text) if m.number in moved)
            lines = dict.fromkeys(document.line_at(mention.start) for mention in found)
            yield from ((document, line) for line in lines)
