"""Decides whether a project has a memory of its own, and finds the lines that keep it up."""

import posixpath
import re
from collections.abc import Callable

from pmm.memory.formats.layout import TODAY, FileKind
from pmm.memory.formats.names import AGENT_TOOLS, day_of_note
from pmm.memory.formats.next_steps import sections_of_work
from pmm.memory.formats.orders import Mention, mentions, orders_to_write, paths_outside
from pmm.memory.formats.purposes import is_in_a_memory_folder, plain_purpose, purpose
from pmm.memory.memory import Memory
from pmm.memory.routines import routines
from pmm.memory.their_files import KEPT_UP, speaks_for_the_project
from pmm.text.document import Document
from pmm.text.links import beside

# Front matter that only a site generator reads.
_PAGE_KEYS = r"(?m)^(?:permalink|layout|slug|url|sidebar\w*|nav_order|draft) *[:=]"
# Narrower than an order to write, which "Add tests as in docs/testing.md" also is.
_UPKEEP = r"""(?ix) \b(?: updat | up.to.date | maintain | in\ sync | a[ck]?tuali | aggiorn
    | à\ jour | обнов ) | 更新 | 同步 | 갱신 | 업데이트 | 동기화"""
_AN_AGENTS_FOLDER = r"(?i)(?:[._]|[._]?(?:agents?|ai|claude)[-_])(?:context|memory|handoffs?)/"


def is_a_page(document: Document) -> bool:
    in_toml = document.text.startswith("+++\n")  # as Hugo and Zola write front matter
    return in_toml or bool(re.search(_PAGE_KEYS, document.text[: document.front_matter_end]))


def has_its_own_memory(found: Memory) -> bool:
    return (
        has_a_place_for_notes(found)
        or bool(found.kept_up)
        or any(map(sections_of_work, instructions(found)))
        or any(found.activity.is_kept_up(each.path) for each in instructions(found))
        or any(_is_to_be_updated(found, path) for path in _present_files(found))
    )


def has_a_place_for_notes(found: Memory) -> bool:
    outside = (path for each in instructions(found) for path in paths_outside(each))
    if any("/memory" in path.lower() or plain_purpose(path) for path in outside):
        return True
    said = (mention for each in instructions(found) for mention in each.cached(mentions))
    if any(re.match(_AN_AGENTS_FOLDER, path) for mention in said for path in mention.paths):
        return True  # git may well ignore what is in it
    if any(not found.document(path) for path in found.paths(*KEPT_UP)):
        return True  # we can't read it, but they can
    if _instructions_hold_notes(found) or has_a_closing_command(found) or _parts_keep_notes(found):
        return True
    return any(_is_kept_up(found, path) for path in _present_files(found))


def has_a_closing_command(found: Memory) -> bool:
    return any(routine.ends_a_session for routine in routines(found.tree, found.document))


def _instructions_hold_notes(found: Memory) -> bool:
    """In a section of open work that is kept up, or in rules that the agent is told to add to."""
    rewritten = (d for d in instructions(found) if len(found.activity.changes.get(d.path, ())) > 2)
    if any(map(sections_of_work, rewritten)):
        return True
    if any("/rules/memory" in each.path and purpose(each.path) for each in instructions(found)):
        return True
    said = (order for each in instructions(found) for order in each.cached(orders_to_write))
    rules = (path for order in said for path in order.paths if "/rules/" in path)
    return any("memor" in path.lower() or purpose(path) for path in rules)


def _parts_keep_notes(found: Memory) -> bool:
    """As when each book or client has a folder, with instructions and a state of its own."""
    return any(
        _names_notes(found, document.path, path)
        for document in found.documents(FileKind.INSTRUCTIONS)
        if document not in instructions(found)
        for mention in document.cached(mentions)
        for path in mention.paths
    )


def _names_notes(found: Memory, source: str, path: str) -> bool:
    is_named_so = plain_purpose(posixpath.dirname(path)) or plain_purpose(path)
    return TODAY in path or bool(is_named_so and found.document(beside(source, path)))


def _present_files(found: Memory) -> list[str]:
    """A NOW.md or a MEMORY.md that no order names may be anything. Our layouts take those in."""
    paths = filter(found.tree.exists, candidates(found, *KEPT_UP, FileKind.NOTE))
    return [p for p in paths if is_ordered(found, p) or p.lower() not in ("now.md", "memory.md")]


def instructions(found: Memory) -> list[Document]:
    documents = found.documents(FileKind.INSTRUCTIONS)
    return [each for each in documents if speaks_for_the_project(each.path, FileKind.INSTRUCTIONS)]


def _is_to_be_updated(found: Memory, path: str) -> bool:
    said = found.their_files[path].mentions if is_ordered(found, path) else []
    return any(re.search(_UPKEEP, mention.text) for mention in said)


def _is_kept_up(memory: Memory, path: str) -> bool:
    """Unlike a manual or a specification, which the instructions may also name."""
    file = memory.their_files.get(path)
    kind = file.kind if file else memory.kind_of(path)
    if kind in KEPT_UP or is_in_a_memory_folder(path) or path in memory.kept_up:
        return True
    said = file.mentions if file else []
    if file and day_of_note(path):
        return file.is_ordered
    is_in_use = any(each.says_read_first for each in said) or memory.activity.is_kept_up(path)
    return is_in_use and any(each.says_write for each in said)


def orders_about(memory: Memory, path: str) -> list[Mention]:
    file = memory.their_files.get(path)
    return [mention for mention in file.mentions if mention.says_write] if file else []


def orders_to_keep_up(memory: Memory, among: Callable[[str], bool] = bool) -> list[Mention]:
    """The sentences in the user's instructions that say where to write notes."""
    paths = (path for path in memory.their_files if _is_kept_up(memory, path) and among(path))
    said = (order for path in paths for order in orders_about(memory, path))
    # Their commands only run when they are called, so they stay as they are.
    orders = {(o.source, o.line, o.text): o for o in said if not AGENT_TOOLS.search(o.source)}
    return [orders[place] for place in sorted(orders)]


def candidates(found: Memory, *kinds: FileKind) -> list[str]:
    named = [path for path, file in found.their_files.items() if file.kind in kinds]
    near = [path for path in found.paths(*kinds) if path.count("/") < 3]
    return [path for path in [*named, *near] if can_be_added_to(found, path)]


def can_be_added_to(found: Memory, path: str) -> bool:
    if ".local." in path.lower():
        return False
    if document := found.document(path):
        return not is_a_page(document)
    # Once they have given a file's whole path, people call it by its name alone.
    outside = (each for document in instructions(found) for each in paths_outside(document))
    return path not in found.unreadable and not any(each.endswith(f"/{path}") for each in outside)


def is_ordered(found: Memory, path: str) -> bool:
    return path in found.their_files and found.their_files[path].is_ordered
