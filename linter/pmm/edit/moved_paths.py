"""Repairs `stale-path` where git records where the file went."""

import contextlib
from collections.abc import Iterator
from itertools import groupby

from pmm.analysis.stale_path_advice import is_only_a_mention, new_spelling
from pmm.analysis.stale_paths import StalePath, stale_paths
from pmm.edit.editable import Editor, editable
from pmm.errors import RefusedError
from pmm.lint.engine import Finding
from pmm.markdown.document import Document, Splice


def follow_renames(project: Editor, findings: list[Finding]) -> None:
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


def _respelled(document: Document, moved: list[StalePath]) -> Iterator[Splice]:
    in_order = sorted(moved, key=lambda stale: stale.named.start)
    for line, on_this_line in groupby(in_order, key=lambda stale: stale.line):
        pieces, position = [], document.line_start(line)
        end = position + len(document.line(line))
        for stale in on_this_line:
            pieces += [document.text[position : stale.named.start], new_spelling(stale)]
            position = stale.named.start + len(stale.written)
        yield Splice(line, 1, ["".join(pieces) + document.text[position:end]])
