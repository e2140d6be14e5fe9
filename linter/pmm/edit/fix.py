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


def follow_renames(editor: Editor, findings: list[Finding]) -> None:
    reported = {(finding.path, finding.line) for finding in findings}
    by_file: dict[str, list[StalePath]] = {}
    for stale in stale_paths(editor):
        is_reported = (stale.source, stale.line) in reported and is_only_a_mention(editor, stale)
        if is_reported and new_spelling(stale):
            by_file.setdefault(stale.source, []).append(stale)
    for source, moved in by_file.items():
        with contextlib.suppress(RefusedError):
            document = editable(editor, source)
            editor.splice(document, *_respelled(document, moved))


def _respelled(document: Document, moved: list[StalePath]) -> Iterator[Splice]:
    in_order = sorted(moved, key=lambda stale: stale.named.start)
    for line, on_this_line in groupby(in_order, key=lambda stale: stale.line):
        pieces, position = [], document.line_start(line)
        end = position + len(document.line(line))
        for stale in on_this_line:
            pieces += [document.text[position : stale.named.start], new_spelling(stale)]
            position = stale.named.start + len(stale.written)
        yield Splice(line, 1, ["".join(pieces) + document.text[position:end]])


def fix(editor: Editor) -> None:
    """Repairs only what is reported, so a rule that is off or ignored changes nothing."""
    for name, fixer in _FIXERS:
        if findings := check(editor, [RULES[name]]):
            # A file that can't be edited safely keeps its finding.
            with contextlib.suppress(RefusedError):
                fixer(editor, findings)


def _editable_files(editor: Editor, findings: list[Finding]) -> Iterator[Document]:
    for path in dict.fromkeys(finding.path for finding in findings):
        with contextlib.suppress(RefusedError):
            yield editable(editor, path)


def _for_layout_file(kind: FileKind, repair: Callable[[Editor], object]) -> Fixer:
    def fixer(editor: Editor, findings: list[Finding]) -> None:
        if any(finding.path == editor.layout_files.get(kind) for finding in findings):
            repair(editor)

    return fixer


def _rejoin_rows(editor: Editor, findings: list[Finding]) -> None:
    for document in _editable_files(editor, findings):
        gaps = [
            Splice(number, 1)
            for table in document.cached(read_tables)
            if table.header
            and all(len(row.cells) == len(table.header.cells) for row in table.rows if row.stranded)
            for number in table.lines
            if not document.line(number).strip()
        ]
        editor.splice(document, *gaps)


def _pad_ids(editor: Editor, findings: list[Finding]) -> None:
    reported = {(finding.path, finding.line) for finding in findings}
    for document in _editable_files(editor, findings):
        padded = [
            Splice(thread.line, 1, [_with_padded_id(document.line(thread.line), thread)])
            for thread in document.cached(read_threads)
            if thread.number and (thread.path, thread.line) in reported
        ]
        editor.splice(document, *padded)


def _with_padded_id(line: str, thread: Thread) -> str:
    """Every other byte stays, even in a cell before the ID's that reads the same."""
    columns, cells = list(thread.cells), list(thread.cells.values())
    index = 0
    if "id" in columns:
        index = columns.index("id")
    found = leading_id(cells[index])
    if not found:
        return line
    written = cells[index][found.start : found.end]
    earlier = sum(cell.count(written) for cell in cells[:index])
    *before, after = line.split(written, earlier + 1)
    return written.join(before) + thread.id + after


def _restore(editor: Editor, findings: list[Finding]) -> None:
    restore_losses(editor)


def _index_files(editor: Editor, findings: list[Finding]) -> None:
    reported = {finding.path for finding in findings}
    for path, listed_in in list(unindexed_files(editor)):
        if path in reported:
            index = editable(editor, listed_in.path)
            section = index.section("when needed|topics")
            append(editor, index, f"- {_link(index.path, path)}", section.end if section else None)
            if index.path == editor.layout_files[FileKind.LESSONS]:
                make_room(editor)


def _link(source: str, target: str) -> str:
    """A link by the file's name, less any character that would end the link or start an import."""
    name = re.sub(r"[\[\]`<@]", "", target.rpartition("/")[2][: -len(".md")])
    address = re.sub(r"[\s()<>#?%]", lambda found: quote(found[0]), seen_from(source, target))
    return f"[{name}]({address})"


def _refresh_quick_ref(editor: Editor) -> None:
    thread_rows.threads_file(editor)
    refresh_quick_ref(editor)


# In order: each repair may rely on those above it.
_FIXERS: list[tuple[str, Fixer]] = [
    ("stale-path", follow_renames),
    ("broken-table", _rejoin_rows),
    ("malformed-id", _pad_ids),
    ("lost-entry", _restore),
    ("lost-lesson", _restore),
    ("log-order", _for_layout_file(FileKind.LOG, order_log)),
    ("log-window", _for_layout_file(FileKind.LOG, apply_log_window)),
    ("closed-window", _for_layout_file(FileKind.THREADS, thread_rows.apply_closed_window)),
    ("line-budget", _for_layout_file(FileKind.LESSONS, make_room)),
    ("size-budget", _for_layout_file(FileKind.LESSONS, make_room)),
    ("unindexed-file", _index_files),
    ("stale-quick-ref", _for_layout_file(FileKind.LOG, _refresh_quick_ref)),
    (
        "stale-date",
        _for_layout_file(FileKind.LOG, partial(stamp_with_newest_day, kind=FileKind.LOG)),
    ),
    (
        "stale-date",
        _for_layout_file(FileKind.THREADS, partial(stamp_with_newest_day, kind=FileKind.THREADS)),
    ),
]
