"""Imports, links and paths: what points from a memory file to another file."""

import re
from collections.abc import Iterator

from pmm.commands import in_short
from pmm.lint.handoff_age import has_a_successor
from pmm.lint.links import Link, case_advice, dead_links, linked_files, missing_targets
from pmm.lint.past_or_present import (
    is_a_record,
    is_a_task_list,
    is_buried,
    is_dated,
    is_of_one_day,
    lines_of_other_programs,
    lines_under_record_headings,
    says_it_is_generated,
    sentence_with,
    statement_at,
    tells_of_work_done,
)
from pmm.lint.rule import ERROR, WARNING, Focus, Problem, focused_rule, rule
from pmm.memory.formats.branch_notes import may_be_a_note
from pmm.memory.formats.layout import FileKind
from pmm.memory.imports import MAX_HOPS, is_read_by_claude, unrecognised_imports
from pmm.memory.items import KNOWLEDGE, File, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.startup import is_in_our_places
from pmm.memory.waiting import can_wait_for
from pmm.text.dates import read_date
from pmm.text.document import Document
from pmm.text.links import beside, link_path, seen_from
from pmm.wording import some_of

_MANY_LINKS = 5


@rule(ERROR)
def broken_import(memory: Memory) -> Iterator[Problem]:
    """An `@` import loads nothing.

    Claude Code resolves an import from the importing file, follows four hops, and says nothing when
    one fails. It doesn't see `(@a.md)` or a path with a bare space in it. That it skips some kinds
    of file, such as `.pdf` and `.mdc`, is a warning. Mail addresses, handles, npm scopes and
    anything in code are not imports. Outside our layouts, a mention within a sentence passes if
    Claude can follow it from the root.

    Example: `.claude/CLAUDE.md` imports `@memory/a.md`, which is at the root.

    Instead: `@../memory/a.md`, on a line of its own.
    """
    yield from _absent_imports(memory)
    yield from _unrecognised_imports(memory)
    for source, line, written, _ in memory.imports.too_deep:
        message = f"@{written} is more than {MAX_HOPS} imports deep, so it doesn't load"
        yield Problem(source, line, message, "import it from a file nearer to CLAUDE.md")
    for source, line, written, _ in memory.imports.wrong_kind:
        message = f"@{written} doesn't load: Claude Code doesn't import this kind of file"
        how = "keep its text in a .md file, or ask Claude to read it"
        yield Problem(source, line, message, how, advisory=True)


def _absent_imports(memory: Memory) -> Iterator[Problem]:
    gone = missing_targets(memory, (found.target for found in memory.imports.absent))
    for source, line, written, target in memory.imports.absent:
        if target not in gone:
            continue
        how = "correct the path, or put it in backticks if it is not meant as an import"
        if memory.tree.exists(from_root := beside("", written)):
            if _only_points(memory, source, line, written):
                continue
            how = f"imports start from the importing file: write @{seen_from(source, from_root)}"
        how = case_advice(memory, source, target) or how
        yield Problem(source, line, f"@{written} doesn't exist, so nothing loads", how)


def _only_points(memory: Memory, source: str, line: int, written: str) -> bool:
    """In someone's "See @docs/a.md for more", Claude can follow the path when it needs to."""
    document = memory.document(source)
    rest = document.line(line).replace(written, "") if document else ""
    return len(re.findall(r"\w+", rest)) > 1 and not is_in_our_places(memory, source)


def _unrecognised_imports(memory: Memory) -> Iterator[Problem]:
    for document in memory.documents(FileKind.INSTRUCTIONS):
        if not is_read_by_claude(document.path):
            continue
        for source, line, written, target in unrecognised_imports(memory.tree, document):
            if target not in memory.imports.reached:
                message = f"{written} doesn't load: Claude Code doesn't take this for an import"
                escaped = written.replace(" ", "\\ ")
                how = f"write @{escaped} on a line of its own, or drop the @ of a mere mention"
                yield Problem(source, line, message, how)


@focused_rule(ERROR)
def broken_link(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """A Markdown link leads to no file.

    Letter case counts on every system. An `#anchor` that no heading has is a warning. Links in log
    entries and decisions are history and aren't checked; nor are web links, git-ignored targets,
    files that the sentence says are generated, or links that leave the project. Outside our own
    files, nor are links in text about the past or in another program's block, or those that Claude
    can follow from the root; and a file whose links are nearly all dead gets one warning.

    Example: `[pricing](memory/topics/pricing.md)` after that file was renamed.

    Instead: correct the link. `lint --fix` never guesses a path.
    """
    suspects = [
        (document, link)
        for document in memory.live_documents_in(focus)
        for link in _dead_links(memory, document)
        if not _is_history(memory, document, link.line)
    ]
    gone = missing_targets(memory, (link.target for _, link in suspects))
    dead: dict[Document, list[Link]] = {}
    for document, link in suspects:
        if link.dead_anchor:
            message = f"{link.target} has no heading for #{link.dead_anchor}"
            how = "correct the anchor, or link to the whole file"
            yield Problem(document.path, link.line, message, how, advisory=True)
        elif link.target in gone and _should_exist(memory.as_file(document), link):
            is_ours = is_in_our_places(memory, document.path)
            if is_ours or not _serves_claude(memory, link):
                dead.setdefault(document, []).append(link)
    for document, links in dead.items():
        if _have_one_cause(memory, document, links):
            names = some_of([link.written for link in links], 3)
            how = "if these files are kept elsewhere, bring them here; or else remove the links"
            message = f"most links here lead to no file: {names}"
            yield Problem(document.path, links[0].line, message, how, advisory=True)
        else:
            yield from (_dead_link_problem(memory, document.path, link) for link in links)


def _have_one_cause(memory: Memory, document: Document, dead: list[Link]) -> bool:
    """As when someone's file is a copy, or a whole folder has been left behind."""
    targets = {link.target for link in dead}
    is_most = len(targets) >= max(_MANY_LINKS, len(linked_files(document)) * 2 / 3)
    return is_most and not is_in_our_places(memory, document.path)


def _dead_links(memory: Memory, document: Document) -> list[Link]:
    """In a branch's note, they start from the file that the text is for."""
    if not may_be_a_note(document.path):
        return dead_links(memory, document)
    live = (p for p in memory.as_file(document).pieces if p.kind is not FileKind.RETIRED)
    return [link for p in live for link in dead_links(memory, Document(p.home, p.document.raw))]


def _is_history(memory: Memory, document: Document, line: int) -> bool:
    item = memory.as_file(document).item_at(line)
    if item.file.kind is FileKind.DECISIONS or item.kind is ItemKind.SESSION:
        return True
    if item.file.kind is not FileKind.INSTRUCTIONS and is_in_our_places(memory, document.path):
        return False
    is_a_note = item.file.kind is FileKind.NOTE
    is_past = is_a_record(document.path) or is_of_one_day(document)
    if (is_a_note and is_past) or is_a_task_list(document.path):
        return True
    if line in document.cached(lines_of_other_programs):
        return True
    if line in document.cached(lines_under_record_headings) or is_buried(item.file, line):
        return True
    if tells_of_work_done(statement_at(item.file, line)) or has_a_successor(memory, document.path):
        return True
    cells = document.line(line).split("|")[1:-1]
    opening = [document.line(line)[:60], *(cell for cell in cells if len(cell) < 20)]
    return bool(read_date(document.path)) or any(map(is_dated, opening))


def _serves_claude(memory: Memory, link: Link) -> bool:
    """Claude reads from the root. From there, `../shop/a.ts` is in a repository beside this one."""
    from_root = beside("", link_path(link.written))
    if sibling := re.match(r"\.\./([^./][^/]*)/", from_root):
        inside = link.target.partition(f"{sibling[1]}/")[0] + sibling[1]
        return not memory.tree.exists(inside) and not memory.tree.exists(sibling[1])
    return not from_root.startswith("..") and memory.tree.exists(from_root)


def _should_exist(file: File, link: Link) -> bool:
    """False for a stand-in such as `[text](url)`, a call such as `items[0](x)`, and an output."""
    if not re.search(r"\w\.\w|/", link.written) or re.match(r"(?:\./)?path/to/", link.written):
        return False
    if file.path.lower().endswith(("-template.md", "_template.md", "/template.md")):
        return False
    return not says_it_is_generated(sentence_with(link.written, statement_at(file, link.line)))


def _dead_link_problem(memory: Memory, source: str, link: Link) -> Problem:
    message, how = f"{link.written} doesn't exist", "correct the link, or remove it"
    from_root = beside("", link_path(link.written))
    works_from_root = memory.tree.exists(from_root)
    if works_from_root:
        message += " beside this file"
        how = f"links start from this file: write {seen_from(source, from_root)}"
    how = case_advice(memory, source, link.target) or how
    return Problem(source, link.line, message, how)


@rule(WARNING)
def homeless_note(memory: Memory) -> Iterator[Problem]:
    """Part of a branch's note names no file that `gather` can put it in.

    It stays in `memory/new/`, where it is searched, but no route brings it. A note can only be for
    MEMORY.md, or for a shared file of lessons, facts or decisions in a folder of `memory/`.

    Example: ``# For `memory/legal/terms.md` `` after the route `legal` was removed.

    Instead: correct the title, or `forget` what stands below it.
    """
    for piece in memory.waiting():
        if piece.items_of(*KNOWLEDGE) and not can_wait_for(memory, piece.home):
            how = "give it a title such as: # For `MEMORY.md`"
            if piece.home != piece.path:
                how = f"in its title, put a file of one of today's routes in place of {piece.home}"
            yield Problem(piece.path, piece.items[0].line, "`gather` can't file this", how)


@rule(WARNING)
def stale_path(memory: Memory) -> Iterator[Problem]:
    """Memory names a path as current, and git's history shows it deleted or moved.

    Claude goes looking for the file, or makes it again in the old place. Paths are read in
    sentences, backticks, lists and tree diagrams. Logs, decisions, plans, dated sections and
    sentences about the past are left alone, as are specifications, documents outside a memory
    folder that no session starts with, and a path that git has never seen. Outside our layouts, the
    paths that one commit deleted are one finding for each file.

    Example: "The retry logic is in `src/kiln.py`" after `git mv src/kiln.py src/oven.py`.

    Instead: run `lint --fix`, which follows a rename that git records, or reword the line.
    """
    if not memory.base:
        return
    # Imported here, since hooks load every rule and never run this one.
    from pmm.lint.stale_paths import by_cause, is_only_a_mention, new_spelling, stale_paths

    found = [stale for stale in stale_paths(memory) if is_only_a_mention(memory, stale)]
    for stale, others in by_cause(memory, found):
        message = f"{stale.path} is gone since commit {stale.commit[:7]}"
        if others:
            lines = dict.fromkeys(str(each.line) for each in others)
            message += f", with more that this file names (line {some_of(list(lines), 8)})"
        how = "name what took its place, or remove this"
        if stale.moved_to:
            message = f"{stale.path} has moved to {stale.moved_to}"
            how = "correct it"
            if new_spelling(stale):
                how = f"correct it, or run `{in_short('lint --fix')}`"
        yield Problem(stale.source, stale.line, message, how)
