"""Decides which files `resolve` merges, and from which versions."""

from typing import NamedTuple

from pmm.edit.merge.paused import PausedMerge, is_markdown
from pmm.edit.merge.sides import Files, Sides, versions
from pmm.errors import RefusedError
from pmm.memory.formats.branch_notes import may_be_a_note
from pmm.memory.formats.layout import ARCHIVE, FileKind
from pmm.memory.items import KNOWLEDGE
from pmm.memory.memory import Memory
from pmm.text.document import Document

_CONFLICT_EDGES = ("<<<<<<<", ">>>>>>>")
_GIT_MARKERS = (*_CONFLICT_EDGES, "=======", "|||||||")
_LIVE_FILES = {
    FileKind.OLD_THREADS: FileKind.THREADS,
    FileKind.OLD_LOG: FileKind.LOG,
    FileKind.OLD_HANDOFFS: FileKind.HANDOFF,
}


class Records(NamedTuple):
    """The files that hold one kind of record. A record may move from one to another."""

    archive: list[str]
    live: str

    @property
    def paths(self) -> list[str]:
        return [*self.archive, self.live]


class Inputs(NamedTuple):
    files: Sides[Files]
    records: dict[FileKind, Records]  # the session files that git tracks
    notes: list[str]  # other memory files that git stopped on
    changed: list[str]  # the memory files that either side changed
    knowledge: list[str]  # those of them that hold lessons or facts
    by_hand: list[str]  # the files that a person has settled

    @property
    def session_files(self) -> set[str]:
        return {path for records in self.records.values() for path in records.paths}


def is_memory(memory: Memory, path: str) -> bool:
    return is_markdown(path) and memory.kind_of(path) is not None


def gather(memory: Memory, paused: PausedMerge) -> Inputs:
    tracked = paused.paths_under(ARCHIVE, *memory.layout_files.values())
    archive = sorted(path for path in tracked if path.rpartition("/")[0] == ARCHIVE)
    records = {
        kind: Records(
            [path for path in archive if memory.kind_of(path) is kind], memory.layout_files[live]
        )
        for kind, live in _LIVE_FILES.items()
        if memory.layout_files.get(live) in tracked and not memory.layout.is_own
    }
    sessions = {path for each in records.values() for path in each.paths}
    notes = sorted(path for path in paused.unmerged - sessions if is_memory(memory, path))
    changed = sorted(path for path in paused.changed_paths() if is_memory(memory, path))
    with_knowledge = set(memory.paths_holding(*KNOWLEDGE))
    knowledge = [path for path in changed if path in with_knowledge or may_be_a_note(path)]
    merged = sorted({*sessions, *notes, *knowledge})
    # These are only read: they say which titles a thread has had, and what has been retired.
    consulted = [path for path in archive if memory.kind_of(path) is FileKind.OLD_WORDING]
    consulted += (path for path in changed if memory.kind_of(path) is FileKind.RETIRED)
    files = paused.files([*merged, *consulted])
    settled = paused.git.index_paths("--resolve-undo")
    by_hand = []
    for path in merged:
        document = memory.document(path)
        if cause := memory.unreadable.get(path):
            raise RefusedError(f"{path} {cause}. Settle it by hand, then run this again")
        if document and _is_settled_by_hand(document, files, paused, settled):
            by_hand.append(path)
            for side in files:
                side[path] = document
        elif document and has_new_lines(document, files):
            files.ours[path] = document  # uncommitted work
    return Inputs(files, records, notes, changed, knowledge, by_hand)


def _is_settled_by_hand(
    document: Document, files: Sides[Files], paused: PausedMerge, staged_since: set[str]
) -> bool:
    path = document.path
    if has_markers(document, files):
        if has_new_lines(document, files):
            raise RefusedError(f"{path} is half settled by hand. Finish that, then run this again")
        return False
    both_have_it = path in files.ours and path in files.theirs
    if path in staged_since or (both_have_it and path in paused.unmerged):
        return True
    # It was edited after git had merged their changes into it.
    base, _, theirs = versions(files, path)
    return base.raw != theirs.raw and has_new_lines(document, files)


def has_markers(document: Document, files: Sides[Files]) -> bool:
    """Whether git's markers are in it, in code blocks too. An example that a side has is none."""
    return any(line.startswith(_CONFLICT_EDGES) for line in _lines_of_no_side(document, files))


def has_new_lines(document: Document, files: Sides[Files]) -> bool:
    return any(not line.startswith(_GIT_MARKERS) for line in _lines_of_no_side(document, files))


def _lines_of_no_side(document: Document, files: Sides[Files]) -> set[str]:
    return set(document.lines).difference(*(side.lines for side in versions(files, document.path)))
