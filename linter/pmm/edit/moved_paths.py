"""Repairs `stale-path` where git records where the file went."""

import contextlib

from pmm.analysis.stale_path_advice import is_only_a_mention, new_spelling
from pmm.analysis.stale_paths import StalePath, stale_paths
from pmm.edit.editable import editable
from pmm.errors import RefusedError
from pmm.lint.engine import Finding
from pmm.markdown.document import Document, Splice
from pmm.project.project import Project


def follow_renames(project: Project, findings: list[Finding]) -> None:
    reported = {(finding.path, finding.line) for finding in findings}
    by_file: dict[str, list[StalePath]] = {}
    for stale in stale_paths(project):
        is_reported = (stale.source, stale.line) in reported and is_only_a_mention(project, stale)
        if is_reported and new_spelling(stale):
            by_file.setdefault(stale.source, []).append(stale)
    for source, moved in by_file.items():
        with contextlib.suppress(RefusedError):
            document = editable(project, source)
            project.splice(document, *_respelled(document, moved))


def _respelled(document: Document, moved: list[StalePath]) -> list[Splice]:
    lines: dict[int, str] = {}
    # From the right, so that the positions of a line's other paths stay true.
    for stale in sorted(moved, key=lambda stale: stale.named.start, reverse=True):
        text = lines.get(stale.line, document.line(stale.line))
        start = stale.named.start - document.line_start(stale.line)
        lines[stale.line] = text[:start] + new_spelling(stale) + text[start + len(stale.written) :]
    return [Splice(number, 1, [text]) for number, text in lines.items()]
