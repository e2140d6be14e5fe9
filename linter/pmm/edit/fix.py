"""`lint --fix`: the repairs that have exactly one right answer."""

import contextlib
import re
from collections.abc import Callable, Iterator
from functools import partial

from pmm.analysis.links import unindexed_files
from pmm.analysis.losses import lost_records
from pmm.edit import thread_rows
from pmm.edit.archiving import archive_note, archive_texts
from pmm.edit.editable import append, editable
from pmm.edit.lessons import make_room
from pmm.edit.log_file import apply_log_window, order_log, refresh_quick_ref, stamp_with_newest_day
from pmm.errors import RefusedError
from pmm.formats.archive import Kind
from pmm.formats.layout import Role
from pmm.formats.threads import read_threads
from pmm.lint.engine import Finding, check
from pmm.markdown.dates import read_date
from pmm.markdown.document import Document, Splice
from pmm.markdown.references import seen_from
from pmm.markdown.tables import read_tables
from pmm.project.project import Project
from pmm.rules import RULES

Fixer = Callable[[Project, list[Finding]], object]


def fix(project: Project) -> None:
    """Repairs only what is reported, so a rule that is off or ignored changes nothing."""
    for name, fixer in _FIXERS:
        if findings := check(project, [RULES[name]]):
            # A file that can't be edited safely keeps its finding.
            with contextlib.suppress(RefusedError):
                fixer(project, findings)


def _editable_files(project: Project, findings: list[Finding]) -> Iterator[Document]:
    for path in dict.fromkeys(finding.path for finding in findings):
        with contextlib.suppress(RefusedError):
            yield editable(project, path)


def _for_core(role: Role, repair: Callable[[Project], object]) -> Fixer:
    def fixer(project: Project, findings: list[Finding]) -> None:
        if any(finding.path == project.core.get(role) for finding in findings):
            repair(project)

    return fixer


def _rejoin_rows(project: Project, findings: list[Finding]) -> None:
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


def _pad_ids(project: Project, findings: list[Finding]) -> None:
    reported = {(finding.path, finding.line) for finding in findings}
    for document in _editable_files(project, findings):
        padded = [
            Splice(t.line, 1, [re.sub(r"(?i)OT[-‑– _]?\d+", t.id, document.line(t.line), count=1)])
            for t in document.read_as(read_threads)
            if t.number and (t.path, t.line) in reported
        ]
        project.splice(document, *padded)


def _restore(project: Project, findings: list[Finding]) -> None:
    reported = {finding.path for finding in findings}
    for record in lost_records(project):
        if record.path not in reported:
            continue
        if record.thread:
            thread_rows.restore(project, record.thread)
        elif record.kind == "log entry":
            archive_texts(project, Kind.LOG, [(read_date(record.name), record.text)])
        elif project.config.private:  # the archive is then not in git, and decisions are
            append(project, editable(project, record.path, ""), record.text)
        else:
            archive_note(project, record.text)


def _index_files(project: Project, findings: list[Finding]) -> None:
    reported = {finding.path for finding in findings}
    for path, listed_in in list(unindexed_files(project)):
        if path in reported:
            index = editable(project, listed_in.path)
            name = re.sub(r"[\[\]`<@]", "", path.rpartition("/")[2][:-3])
            link = re.sub(
                r"[\s()<>#?%]", lambda m: f"%{ord(m[0]):02X}", seen_from(index.path, path)
            )
            section = index.section("when needed|topics")
            append(project, index, f"- [{name}]({link})", section.end if section else None)
            if index.path == project.core[Role.LESSONS]:
                make_room(project)


def _refresh_quick_ref(project: Project) -> None:
    thread_rows.threads_file(project)
    refresh_quick_ref(project)


# In order: each repair may rely on those above it.
_FIXERS: list[tuple[str, Fixer]] = [
    ("broken-table", _rejoin_rows),
    ("malformed-id", _pad_ids),
    ("lost-entry", _restore),
    ("log-order", _for_core(Role.LOG, order_log)),
    ("log-window", _for_core(Role.LOG, apply_log_window)),
    ("closed-window", _for_core(Role.THREADS, thread_rows.apply_closed_window)),
    ("line-budget", _for_core(Role.LESSONS, make_room)),
    ("size-budget", _for_core(Role.LESSONS, make_room)),
    ("unindexed-file", _index_files),
    ("stale-quick-ref", _for_core(Role.LOG, _refresh_quick_ref)),
    ("stale-date", _for_core(Role.LOG, partial(stamp_with_newest_day, role=Role.LOG))),
    ("stale-date", _for_core(Role.THREADS, partial(stamp_with_newest_day, role=Role.THREADS))),
]
