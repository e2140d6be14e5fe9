"""Files, sections and tables that everything else relies on."""

import re
from collections.abc import Iterator

from pmm import SETTINGS
from pmm.commands import in_short
from pmm.lint.ignores import ignore_comments
from pmm.lint.rule import ERROR, WARNING, Focus, Problem, focused_rule, rule
from pmm.memory.formats.layout import LOCAL_SETTINGS, PROTOCOLS, FileKind
from pmm.memory.formats.log import history_section
from pmm.memory.formats.routes import routing_tables
from pmm.memory.formats.settings import settings_fault
from pmm.memory.formats.threads import active_section, closed_section
from pmm.memory.memory import Memory
from pmm.memory.startup import all_routes, is_in_our_places, loaded_at_start, startup_tables
from pmm.system.tree import LinkedOutsideError
from pmm.text.document import Document
from pmm.text.tables import Table, may_have_broken_table, read_tables


@rule(ERROR, whole_file=True)
def missing_file(memory: Memory) -> Iterator[Problem]:
    """A file that the project's layout needs is gone.

    Claude Code skips a missing file without a word, so the next session starts with less than you
    think. A git-ignored file is never missing.

    Example: the layout is `full`, and there is no `NOW.md`.

    Instead: bring it back from git, or create it again.
    """
    if not memory.config.present or memory.layout.is_own:
        return
    for path in sorted(memory.missing(memory.layout_files.values())):
        message = f"the {memory.layout.name} layout needs this file"
        yield Problem(
            path, 1, message, f"bring it back with `{memory.git.way_back(path)}`, or create it"
        )


@rule(ERROR, whole_file=True)
def missing_section(memory: Memory) -> Iterator[Problem]:
    """A section that the protocols rely on is gone.

    These are the routing table, its universal row and both protocols, in CLAUDE.md or a file that
    it imports, and the Active Threads, Closed Threads and Session History headings.

    Example: a tidy-up of CLAUDE.md dropped `## Capture Protocol`, so nothing gets written down.

    Instead: put the section back. Its wording is yours.
    """
    if not memory.config.present or memory.layout.is_own:
        return
    if instructions := memory.layout_document(FileKind.INSTRUCTIONS):
        for what, how in (*_missing_protocols(memory), *_missing_routes(memory)):
            yield Problem(instructions.path, 1, f"there is no {what}", how)
    if not memory.layout.has_threads:
        return
    for kind, find, title in (
        (FileKind.THREADS, active_section, "Active Threads"),
        (FileKind.THREADS, closed_section, "Closed Threads"),
        (FileKind.LOG, history_section, "Session History"),
    ):
        if (document := memory.layout_document(kind)) and not find(document):
            how = f"put back the heading `## {title}`"
            yield Problem(document.path, 1, f"there is no {title} section", how)


def _missing_protocols(memory: Memory) -> Iterator[tuple[str, str]]:
    """Each one's name, and how to mend it."""
    loaded = memory.cached(loaded_at_start)
    if not memory.tree.exists(".pmm") and not any("pmm:" in document.text for document in loaded):
        return  # uninstalled, and the protocols went with it
    for name, title in PROTOCOLS.items():
        if not any(document.section(title) for document in loaded):
            yield name, f"put back `## {name}` from git"


def _missing_routes(memory: Memory) -> Iterator[tuple[str, str]]:
    if not memory.layout.has_workspaces:
        return
    if not memory.cached(startup_tables):
        yield "routing table", "add a table headed `| Task Type | Workspace | Load Path |`"
        return
    universal = " ".join(p for r in all_routes(memory) if r.is_universal for p in r.paths).lower()
    log, threads = memory.layout_files[FileKind.LOG], memory.layout_files[FileKind.THREADS]
    if not all(path.rpartition("/")[2].lower() in universal for path in (log, threads)):
        how = f"add the row: | Every session start | sessions | `{log}` + `{threads}` |"
        yield "universal row in the routing table", how


@focused_rule(ERROR)
def broken_table(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """A table has a ragged row, no header, or rows stranded by a blank line.

    A reader puts such a row's cells under the wrong headings, or doesn't see the row at all. The
    other rows are still checked. Outside our own files, only thread and routing tables count.

    Example: ``| OT-004 | Try `a | b` | ... |``, where the pipe splits the title in two.

    Instead: write a pipe in a cell as `\\|`, in backticks too, and keep the rows together.
    """
    for document in memory.live_documents_in(focus):
        if may_have_broken_table(document):
            for table in _tables_that_matter(memory, document):
                yield from table_problems(document.path, table)


def _tables_that_matter(memory: Memory, document: Document) -> list[Table]:
    path, kind = document.path, memory.kinds[document.path]
    is_loose = path.count("/") < 2 and kind is not FileKind.PLAN and not memory.is_ours(path)
    is_ours = is_in_our_places(memory, path) and kind is not FileKind.INSTRUCTIONS and not is_loose
    if is_ours or kind is FileKind.THREADS:
        return document.cached(read_tables)
    if kind is FileKind.INSTRUCTIONS or document in memory.cached(loaded_at_start):
        return [found.table for found in document.cached(routing_tables)]
    return []


def table_problems(path: str, table: Table) -> Iterator[Problem]:
    if table.header is None:
        how = "start it with a row of column names and a `|---|---|` row, or join it to its table"
        yield Problem(path, table.line, "this table has no header", how)
        return
    width = len(table.header.cells)
    if table.rule_width != width:
        message = f"the row of dashes has {table.rule_width} cells, and the header has {width}"
        yield Problem(path, table.line + 1, message, "give it one `---` per column")
    for row in table.rows:
        if len(row.cells) != width:
            how = "add the missing cells; they may be empty"
            if len(row.cells) > width:
                how = "write a pipe inside a cell as `\\|`, in backticks too"
            message = f"this row has {len(row.cells)} cells, and the header has {width}"
            yield Problem(path, row.line, message, how)
    if stranded := [row for row in table.rows if row.stranded]:
        more = ""
        if len(stranded) > 1:
            more = f" and the {len(stranded) - 1} after it"
        message = f"a blank line cuts this row{more} off from the table"
        yield Problem(
            path,
            stranded[0].line,
            message,
            f"remove the blank line, or run `{in_short('lint --fix')}`",
        )


@focused_rule(ERROR, whole_file=True)
def unreadable_file(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """A memory file can't be read as text.

    It is binary, not UTF-8, over 10 MB, or a link that leads nowhere or out of the project. Nothing
    in it is checked, and every other file still is.

    Example: `NOW.md` was saved as "Unicode" (UTF-16) in Notepad.

    Instead: save it as UTF-8.
    """
    for path in (path for path in memory.kinds if path in focus):
        if memory.document(path) is None and (cause := memory.unreadable.get(path)):
            how = "keep it in the project as a plain UTF-8 text file under 10 MB"
            shared_by_design = isinstance(cause, LinkedOutsideError) and not memory.is_ours(path)
            yield Problem(path, 1, f"this file {cause}", how, shared_by_design)


@rule(ERROR, whole_file=True)
def invalid_settings(memory: Memory) -> Iterator[Problem]:
    """Claude Code would drop `.claude/settings.json` whole.

    One syntax error or bad value, such as `"sandbox": true` or an unknown `defaultMode`, switches
    off every hook and permission in the file, and a headless run doesn't mention it. A wrongly
    typed hook, which costs only that hook, is reported too.

    Example: `"allow": "Bash(ls)"`, or a comma after the last item.

    Instead: `"allow": ["Bash(ls)"]`.
    """
    for path in (SETTINGS, LOCAL_SETTINGS):
        if (document := memory.document(path)) and (fault := settings_fault(document.text)):
            how = f"correct it: until then Claude Code ignores {fault.skipped}"
            yield Problem(path, fault.line, fault.cause, how)
        elif cause := memory.unreadable.get(path):
            shared_by_design = isinstance(cause, LinkedOutsideError)
            yield Problem(path, 1, f"this file {cause}", "save it as UTF-8", shared_by_design)


@focused_rule(WARNING)
def unused_ignore(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """An ignore comment silences nothing.

    Left in place, it would hide the next real fault on that line.

    Example: `<!-- pmm: ignore broken-link -->` beside a link that has since been mended.

    Instead: remove the comment.
    """
    # Every comment is a suspect. The linter clears those that silenced a finding.
    for document in memory.live_documents_in(focus):
        for comment in document.cached(ignore_comments):
            name = re.sub(r"\W", "-", comment.rule)
            message = "this comment names no rule"
            if name:
                message = f"nothing here breaks {name}"
            how = "remove it, or check the name"
            yield Problem(document.path, comment.line, message, how, subject=comment.rule)
