"""The notes that only other branches have. Nobody has reviewed them, so only `search` asks."""

from collections.abc import Callable

from pmm.memory.erased import cleaned, erased_lately, without
from pmm.memory.formats.branch_notes import may_be_a_note
from pmm.memory.formats.layout import BRANCH_NOTES, FileKind
from pmm.memory.memory import Memory, documents_at
from pmm.text.document import Document


def with_other_branches(memory: Memory) -> tuple[Memory, dict[str, str]]:
    """The memory as if it had those notes too, and the branch of each."""
    found = _latest_versions(memory)
    if not found:
        return memory, {}
    here, tree = Memory(memory.tree, "HEAD"), memory.tree
    texts, branches = {}, {}
    for path, (commit, branch) in found.items():
        if note := documents_at(memory.git, commit, [path]).get(path):
            text = without(here.cached(erased_lately), _additions(memory, note))
            texts[path], branches[path] = cleaned(here, text), branch
    for path, text in texts.items():
        tree.show(path, tree.on_disk(path), text.encode)
    return Memory(tree, memory.base), branches


def branches_holding(memory: Memory, holds: Callable[[str], bool]) -> list[str]:
    """Those with a note, still unmerged, whose text passes that test."""
    found = {
        branch
        for path, (commit, branch) in _latest_versions(memory).items()
        for note in documents_at(memory.git, commit, [path]).values()
        if holds(note.text)
    }
    return sorted(found)


def _latest_versions(memory: Memory) -> dict[str, tuple[str, str]]:
    """Each note's commit and branch. One that has been here is left out: it may be outdated."""
    branches = memory.branches
    options = ("-z", "--source", "--format=%x01%H %S", "--name-only", "--no-renames", "--relative")
    refs = [*branches.refs, "^HEAD"]
    log = branches.history(refs, *options, "--diff-filter=AM", "--full-history", "--", BRANCH_NOTES)
    found: dict[str, tuple[str, str]] = {}
    for entry in log.split("\1")[1:]:
        head, *paths = (field.strip() for field in entry.split("\0"))
        commit, ref = head.split(" ", 1)
        for path in filter(may_be_a_note, paths):
            found.setdefault(path, (commit, ref.split("/", 2)[-1]))
    had = branches.ever_had(["HEAD"], found).union(filter(memory.tree.exists, found))
    return {path: version for path, version in found.items() if path not in had}


def _additions(memory: Memory, note: Document) -> str:
    """What that branch has retired still holds on this one."""
    lines = list(note.lines)
    for item in memory.as_file(note).items:
        if item.file.kind is FileKind.RETIRED:
            lines[item.line - 1 : item.lines[-1]] = [""] * len(item.lines)
    return "\n".join(lines)
