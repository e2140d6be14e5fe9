"""`lint --fix`: the repairs that have exactly one right answer."""

import contextlib
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from urllib.parse import quote

from pmm.edit import thread_rows
from pmm.edit.editor import Editor, append, editable
from pmm.edit.lessons import make_room
from pmm.edit.log_file import apply_log_window, order_log, refresh_quick_ref, stamp_with_newest_day
from pmm.edit.restoring import restore_losses
from pmm.errors import RefusedError
from pmm.lint.engine import Finding, check
from pmm.lint.rules import RULES
from pmm.lint.rules.indexes import unindexed_files
from pmm.lint.stale_paths import StalePath, is_only_a_mention, new_spelling, stale_paths
from pmm.memory.formats.ids import leading_id
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import Thread, read_threads
from pmm.text.document import Document, Splice
from pmm.text.links import seen_from
from pmm.text.tables import read_tables

Fixer = Callable[[Editor, list[Finding]], object]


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


def fix(project: Editor) -> None:
    """Repairs only what is reported, so a rule that is off or ignored changes nothing."""
    for name, fixer in _FIXERS:
        if findings := check(project, [RULES[name]]):
            # A file that can't be edited safely keeps its finding.
            with contextlib.suppress(RefusedError):
                fixer(project, findings)


def _editable_files(project: Editor, findings: list[Finding]) -> Iterator[Document]:
    for path in dict.fromkeys(finding.path for finding in findings):
        with contextlib.suppress(RefusedError):
            yield editable(project, path)


def _for_core(kind: FileKind, repair: Callable[[Editor], object]) -> Fixer:
    def fixer(project: Editor, findings: list[Finding]) -> None:
        if any(finding.path == project.core.get(kind) for finding in findings):
            repair(project)

    return fixer


def _rejoin_rows(project: Editor, findings: list[Finding]) -> None:
    for document in _editable_files(project, findings):
        gaps = [
            Splice(number, 1)
            for table in document.read_as(read_tables)
            if table.header
            and all(len(row.cells) == len(table.header.cells) for row in table.rows if row.stranded)
            for number in table.lines
            if not document.line(number).strip()
        ]
        project.splice(document, *gaps)


def _pad_ids(project: Editor, findings: list[Finding]) -> None:
    reported = {(finding.path, finding.line) for finding in findings}
    for document in _editable_files(project, findings):
        padded = [
            Splice(thread.line, 1, [_with_padded_id(document.line(thread.line), thread)])
            for thread in document.read_as(read_threads)
            if thread.number and (thread.path, thread.line) in reported
        ]
        project.splice(document, *padded)


def _with_padded_id(line: str, thread: Thread) -> str:
    """Every other byte stays, even in a cell before the ID's that reads the same."""
    columns, cells = list(thread.cells), list(thread.cells.values())
    index = columns.index("id") if "id" in columns else 0
    found = leading_id(cells[index])
    if not found:
        return line
    written = cells[index][found.start : found.end]
    earlier = sum(cell.count(written) for cell in cells[:index])
    *before, after = line.split(written, earlier + 1)
    return written.join(before) + thread.id + after


def _restore(project: Editor, findings: list[Finding]) -> None:
    restore_losses(project)


def _index_files(project: Editor, findings: list[Finding]) -> None:
    reported = {finding.path for finding in findings}
    for path, listed_in in list(unindexed_files(project)):
        if path in reported:
            index = editable(project, listed_in.path)
            section = index.section("when needed|topics")
            append(project, index, f"- {_link(index.path, path)}", section.end if section else None)
            if index.path == project.core[FileKind.LESSONS]:
                make_room(project)


def _link(source: str, target: str) -> str:
    """A link by the file's name, less any character that would end the link or start an import."""
    name = re.sub(r"[\[\]`<@]", "", target.rpartition("/")[2][: -len(".md")])
    address = re.sub(r"[\s()<>#?%]", lambda found: quote(found[0]), seen_from(source, target))
    return f"[{name}]({address})"


def _refresh_quick_ref(project: Editor) -> None:
    thread_rows.threads_file(project)
    refresh_quick_ref(project)


# In order: each repair may rely on those above it.
_FIXERS: list[tuple[str, Fixer]] = [
    ("stale-path", follow_renames),
    ("broken-table", _rejoin_rows),
    ("malformed-id", _pad_ids),
    ("lost-entry", _restore),
    ("lost-lesson", _restore),
    ("log-order", _for_core(FileKind.LOG, order_log)),
    ("log-window", _for_core(FileKind.LOG, apply_log_window)),
    ("closed-window", _for_core(FileKind.THREADS, thread_rows.apply_closed_window)),
    ("line-budget", _for_core(FileKind.LESSONS, make_room)),
    ("size-budget", _for_core(FileKind.LESSONS, make_room)),
    ("unindexed-file", _index_files),
    ("stale-quick-ref", _for_core(FileKind.LOG, _refresh_quick_ref)),
    ("stale-date", _for_core(FileKind.LOG, partial(stamp_with_newest_day, kind=FileKind.LOG))),
    (
        "stale-date",
        _for_core(FileKind.THREADS, partial(stamp_with_newest_day, kind=FileKind.THREADS)),
    ),
]
