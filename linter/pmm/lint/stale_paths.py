"""Paths that memory states as current, and that git's history shows deleted or moved."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from pmm.lint import past_or_present
from pmm.lint.handoff_age import has_a_successor
from pmm.lint.named_paths import NamedPath, last_name, named_paths
from pmm.memory.formats.branch_notes import may_be_a_note
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.purposes import is_a_spec, is_in_a_memory_folder
from pmm.memory.memory import Memory, documents_at
from pmm.memory.startup import every_routing_table, is_in_our_places
from pmm.system.removals import new_places, removed_paths
from pmm.text.blocks import BlockKind
from pmm.text.document import Document
from pmm.text.links import beside, find_links, link_opening, seen_from

_MOST_RENAMES = 10
_OUTPUT = r"(?:^|/)(?:logs|tmp|temp|output|dist|coverage)(?:/[^/]+\.(?:txt|json|csv|html))?$|\.log$"
_A_BACKUP = r"(?i)[-_.](?:backup|bak|old)(?:[-_.]?\d[\d_-]*)?(?:/|$)"
_DOCUMENTS = (".md", ".txt", ".yaml", ".yml", ".json", ".csv", ".pdf")
_STATES_THE_PRESENT = (
    FileKind.INSTRUCTIONS,
    FileKind.HANDOFF,
    FileKind.LESSONS,
    FileKind.PROFILE,
    FileKind.THREADS,
)


class StalePath(NamedTuple):
    source: str  # the memory file
    line: int
    named: NamedPath
    path: str  # from the root, as git knew it
    commit: str  # the one that took it away
    is_loose: bool  # the text leaves out some of its folders
    moved_to: str = ""

    @property
    def written(self) -> str:
        return self.named.written


class _PathList:
    """Paths that can be looked up by how they end."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.by_name: dict[str, set[str]] = {}
        for path in paths:
            while path and path not in (known := self.by_name.setdefault(last_name(path), set())):
                known.add(path)
                path = posixpath.dirname(path)

    def ending_in(self, ending: str) -> set[str]:
        namesakes = self.by_name.get(last_name(ending), ())
        return {path for path in namesakes if f"/{path}".endswith(f"/{ending}")}


def _tracked(memory: Memory) -> _PathList:
    return _PathList(memory.git.paths("ls-files"))


def stale_paths(memory: Memory, commits: str = "HEAD") -> list[StalePath]:
    """Those that `commits` took away. `ABC..HEAD` asks only about the commits since ABC."""
    removed = removed_paths(memory.git, commits)
    if not removed:
        return []
    suspects = list(_suspects(memory, removed))
    missing = memory.missing(suspect.path for suspect in suspects)
    missing = {path for path in missing if not _comes_and_goes(path, removed)}
    suspects = [suspect for suspect in suspects if suspect.path in missing]
    places = _present_places(memory, {suspect.path for suspect in suspects}, removed)
    suspects = [suspect._replace(moved_to=places.get(suspect.path, "")) for suspect in suspects]
    # A line's age costs a question to git, so it is only asked where it decides.
    doubtful = [s for s in suspects if not _is_certain(memory, s, is_older=False)]
    older = _older_than_the_removal(memory, doubtful)
    unproven = set(doubtful) - {s for s in older if _is_certain(memory, s, is_older=True)}
    return _without_cascades([suspect for suspect in suspects if suspect not in unproven])


def _suspects(memory: Memory, removed: dict[str, str]) -> Iterator[StalePath]:
    gone = _PathList(removed)
    for document in memory.documents(FileKind.NOTE, FileKind.INDEX, *_STATES_THE_PRESENT):
        found = named_paths(document, gone.by_name)
        if not found or _is_history(memory, document) or _is_only_a_document(memory, document.path):
            continue
        for named in found:
            path, is_loose = _meant_path(memory, document.path, named, gone)
            if is_loose and not named.parents and _is_in_a_code_block(document, named):
                continue  # as likely an example, in which any short path will do
            if _is_outside_its_package(memory, document.path, path):
                continue
            if path in removed and _reads_as_current(memory, document, named, removed[path]):
                line = document.line_at(named.start)
                yield StalePath(document.path, line, named, path, removed[path], is_loose)


def _is_history(memory: Memory, document: Document) -> bool:
    """CLAUDE.md, a handoff and lessons speak of the present, whatever else they hold."""
    if past_or_present.is_a_task_list(document.path):
        return True  # it names what is to be made or removed
    if has_a_successor(memory, document.path):
        return True
    if memory.kinds[document.path] is FileKind.HANDOFF:
        return past_or_present.is_named_for_a_day(document.path)
    is_a_note = memory.kinds[document.path] is FileKind.NOTE or "/rules/" in document.path
    is_past = past_or_present.is_finished(document) or past_or_present.is_of_one_day(document)
    return is_a_note and is_past


def _is_only_a_document(memory: Memory, path: str) -> bool:
    """A specification or a manual describes what was meant, or what its reader will have."""
    file = memory.their_files.get(path)
    if not file or memory.kinds[path] is not FileKind.NOTE or is_in_a_memory_folder(path):
        return False
    is_read_first = any(mention.says_read_first for mention in file.mentions)
    return not file.is_imported and (is_a_spec(path) or not is_read_first)


def _is_outside_its_package(memory: Memory, source: str, path: str) -> bool:
    """Lessons that lie beside the code speak of the folders that it works on, too."""
    top = source.partition("/")[0]
    is_beside_code = source.count("/") > 2 and top[0] != "." and not is_in_a_memory_folder(source)
    is_lessons = memory.kinds[source] is FileKind.LESSONS
    return is_lessons and is_beside_code and not path.startswith(f"{top}/")


def _meant_path(memory: Memory, source: str, named: NamedPath, gone: _PathList) -> tuple[str, bool]:
    """The one removed path that a name can mean, if any, and whether it only ends that way."""
    parents = _real_parents(memory, named.parents, gone)
    written = posixpath.normpath(posixpath.join(*parents, named.written))
    places = [beside(source, written), written]
    if any(map(memory.tree.exists, places)):
        return "", False
    for place in places:
        if place in gone.ending_in(place):
            return place, "/" not in written and not named.parents
    # Without a folder, a name like `config.json` could be anything.
    if "/" in written:
        endings = gone.ending_in(written)
    else:
        endings = set()
    return (endings.pop() if len(endings) == 1 else ""), True


def _real_parents(memory: Memory, parents: tuple[str, ...], gone: _PathList) -> tuple[str, ...]:
    """A tree's top is often the project's name, which a folder inside may have too."""
    top = "/".join(parents[:2])
    if not parents or gone.ending_in(top) or _present(memory, top):
        return parents
    return parents[1:]


def _is_in_a_code_block(document: Document, named: NamedPath) -> bool:
    return document.without_code_blocks[named.start] == " "


def _present(memory: Memory, ending: str) -> set[str]:
    return memory.cached(_tracked).ending_in(ending)


def _reads_as_current(memory: Memory, document: Document, named: NamedPath, commit: str) -> bool:
    line, file = document.line_at(named.start), memory.as_file(document)
    if may_be_a_note(file.path):
        file = file.item_at(line).file
    is_a_record = file.kind is FileKind.NOTE and past_or_present.is_a_record(file.home)
    if is_a_record or file.kind in (FileKind.DECISIONS, FileKind.RETIRED):
        return False
    is_a_story = file.kind is FileKind.LESSONS and file.item_at(line).form is not BlockKind.BULLET
    if is_a_story and past_or_present.is_a_collection_of_lessons(file.path):
        return False
    in_comment = document.prose[named.start] != document.without_code_blocks[named.start]
    if in_comment or named.start < document.front_matter_end:
        return False
    if line in document.cached(past_or_present.lines_under_record_headings):
        return False
    if line in document.cached(past_or_present.lines_of_other_programs):
        return False
    if past_or_present.is_buried(file, line):
        return False
    statement = past_or_present.statement_at(memory.as_file(document), line)
    # Every thread has the day that it was opened.
    if memory.kinds[document.path] is not FileKind.THREADS and past_or_present.is_dated(statement):
        return False
    sentence = past_or_present.sentence_with(named.written, statement)
    if past_or_present.says_where_it_went(sentence, commit):
        return False
    if past_or_present.is_an_example_folder(named.written, sentence):
        return False
    return not (
        past_or_present.tells_of_work_done(sentence) or past_or_present.tells_of_an_output(sentence)
    )


def _comes_and_goes(path: str, removed: dict[str, str]) -> bool:
    """Whether this is an output, or a tray of documents that is only empty for now.

    Git keeps no empty folder. One that was given up loses its documents together.
    """
    if re.search(_OUTPUT, path):
        return True
    if "." in last_name(path):
        return False
    inside = [file for file in removed if file.startswith(f"{path}/") and "." in last_name(file)]
    if f"{path}/.gitkeep" in inside:
        return True
    if not inside or not all(file.endswith(_DOCUMENTS) for file in inside):
        return False
    return len(inside) == 1 or len({removed[file] for file in inside}) > 1


def _present_places(memory: Memory, paths: set[str], removed: dict[str, str]) -> dict[str, str]:
    """Follows each path through its renames, for those that end at something that exists."""
    found: dict[str, str] = {}
    trails = {path: path for path in paths}
    for _ in range(_MOST_RENAMES):
        steps = new_places(memory.git, {p: removed[p] for p in trails.values() if p in removed})
        # What is put aside there has a successor somewhere else, if any.
        steps = {old: new for old, new in steps.items() if not _is_put_aside(old, new)}
        trails = {path: steps[place] for path, place in trails.items() if place in steps}
        found |= {path: place for path, place in trails.items() if memory.tree.exists(place)}
        trails = {path: place for path, place in trails.items() if path not in found}
    return found


def _is_put_aside(old: str, new: str) -> bool:
    return bool(re.search(_A_BACKUP, new) and not re.search(_A_BACKUP, old))


def _older_than_the_removal(memory: Memory, suspects: list[StalePath]) -> set[StalePath]:
    """Those whose line was already there while the path existed, so that it meant that path."""
    older = set()
    for commit in {suspect.commit for suspect in suspects}:
        group = [suspect for suspect in suspects if suspect.commit == commit]
        then = documents_at(memory.git, f"{commit}^", sorted({s.source for s in group}))
        for suspect in group:
            now, before = memory.document(suspect.source), then.get(suspect.source)
            if now and before and now.line(suspect.line).strip() in before.cached(_trimmed_lines):
                older.add(suspect)
    return older


def _trimmed_lines(document: Document) -> set[str]:
    return {line.strip() for line in document.lines}


def _is_certain(memory: Memory, suspect: StalePath, is_older: bool) -> bool:
    """A line written since the removal may know of it, and a short name may mean another file."""
    is_drawn_in_full = suspect.named.parents and not suspect.is_loose
    if is_drawn_in_full:
        ending = suspect.path
    else:
        ending = posixpath.normpath(suspect.written)
    namesakes = _present(memory, ending)
    if is_older and not suspect.is_loose:
        return namesakes <= {suspect.moved_to}
    document = memory.document(suspect.source)
    if namesakes or not document or (suspect.is_loose and not is_older):
        return False
    return not past_or_present.hints_at_absence(
        past_or_present.statement_at(memory.as_file(document), suspect.line)
    )


def _without_cascades(found: list[StalePath]) -> list[StalePath]:
    """In a tree, a folder that is gone speaks for all that is drawn below it."""
    reported = {(stale.source, stale.path) for stale in found}

    def is_spoken_for(stale: StalePath) -> bool:
        folders = accumulate(stale.path.split("/")[:-1], posixpath.join)
        return any((stale.source, folder) in reported for folder in folders)

    return [stale for stale in found if not (stale.named.parents and is_spoken_for(stale))]


def by_cause(memory: Memory, found: list[StalePath]) -> list[tuple[StalePath, list[StalePath]]]:
    """In someone's notes, the first path that a commit deleted speaks for its others."""
    groups: dict[object, list[StalePath]] = {}
    for stale in sorted(found, key=lambda each: each.line):
        cause: object = (stale.source, stale.commit)
        if stale.moved_to or is_in_our_places(memory, stale.source):
            cause = stale
        groups.setdefault(cause, []).append(stale)
    return [(first, others) for first, *others in groups.values()]


def is_only_a_mention(memory: Memory, stale: StalePath) -> bool:
    """False for a link, an import and a route, which have rules of their own."""
    document = memory.document(stale.source)
    if not document or document.cached(_link_marks)[stale.named.start]:
        return False
    return (stale.source, stale.line, stale.written) not in memory.cached(_imported_and_routed)


def _link_marks(document: Document) -> bytearray:
    """For each character of the text, whether it is part of a link."""
    marks = bytearray(len(document.text))
    for link in find_links(document):
        start = link_opening(document, link)
        # Cursor's own links, `[name](mdc:path)`, are checked by no other rule.
        if start is not None and not link.target.startswith("mdc:"):
            marks[start : link.end] = b"\1" * (link.end - start)
    return marks


def _imported_and_routed(memory: Memory) -> set[tuple[str, int, str]]:
    routes = (route for table in every_routing_table(memory) for route in table.routes)
    routed = {(route.source, route.line, path) for route in routes for path in route.paths}
    return routed | {(found.source, found.line, found.written) for found in memory.imports.absent}


def new_spelling(stale: StalePath) -> str:
    """The new place, written as the old one was. Empty if it can't simply be swapped in."""
    if not re.fullmatch(r"[\w./+()\[\]-]+", stale.moved_to):
        return ""
    name = stale.written.removeprefix("./").rstrip("/")
    left_out = stale.path.removesuffix(name)
    if name.startswith("../"):
        return stale.written.replace(name, seen_from(stale.source, stale.moved_to))
    if stale.moved_to.startswith(left_out):
        return stale.written.replace(name, stale.moved_to.removeprefix(left_out))
    if stale.named.parents:
        return ""
    return stale.moved_to
