"""Writes a merged file, either whole or as the frame around its records."""

from collections.abc import Callable, Iterable

from pmm.formats.log import last_updated
from pmm.markdown.document import Document, Splice
from pmm.merge.stop import Files, Sides
from pmm.merge.text import Clash, merge_lines
from pmm.project.project import Project


def versions(files: Sides[Files], path: str) -> Sides[Document]:
    return Sides(*(side.get(path) or Document(path, "") for side in files))


def merge_file(project: Project, files: Sides[Files], path: str, clashes: list[Clash]) -> None:
    base, ours, theirs = versions(files, path)
    # What one side changed outlives the other side's deletion.
    deleted = path not in files.ours or path not in files.theirs
    merged = merge_lines([] if deleted else base.lines, ours.lines, theirs.lines, clashes)
    if merged or not deleted:
        _write(project, ours if ours.raw else theirs, merged)


def merge_frame(
    project: Project,
    files: Sides[Files],
    path: str,
    records: Callable[[Document], Iterable[int]],
    clashes: list[Clash],
) -> None:
    """Our file, with their changes to all but its `records` lines, which are merged one by one."""
    base, ours, theirs = versions(files, path)
    our_date = [ours.line(found[0])] if (found := last_updated(ours)) else []

    def frame(document: Document) -> list[str]:
        skipped = set(records(document))
        date_line = (last_updated(document) or [0])[0]
        return [
            our_date[0] if number == date_line and our_date else line
            for number, line in enumerate(document.lines, 1)
            if number not in skipped
        ]

    if not ours.raw:
        _write(project, theirs, frame(theirs))
    elif not theirs.raw or frame(theirs) in (frame(base), frame(ours)):
        project.write(path, ours.raw)
    else:
        _write(project, ours, merge_lines(frame(base), ours.lines, frame(theirs), clashes))


def _write(project: Project, model: Document, lines: list[str]) -> None:
    """`model` gives the line endings."""
    same = lines == model.lines
    project.write(
        model.path, model.raw if same else model.spliced([Splice(1, len(model.lines), lines)])
    )
