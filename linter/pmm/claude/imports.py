"""Follows `@path` imports the way Claude Code does."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from pmm.claude.path_rules import RULES_FOLDER
from pmm.markdown.document import Document
from pmm.markdown.references import Reference, beside, find_imports, names_a_file
from pmm.system.tree import Tree, leaves_project

MAX_HOPS = 4
_INSTRUCTIONS = ("claude.md", "claude.local.md", "agents.md")
_TEXT_FILE = r"(?i)\w\.(?:md|mdx|mdc|markdown|txt|rst|json|ya?ml|toml|csv)$"


class Import(NamedTuple):
    source: str
    line: int
    written: str
    target: str


class Imports(NamedTuple):
    reached: dict[str, int]  # each file that loads, and after how many hops
    absent: list[Import]
    too_deep: list[Import]


def imports_in(document: Document) -> list[Reference]:
    return [found for found in find_imports(document) if names_a_file(found.target)]


def means_a_file(written: str) -> bool:
    """Tells `@notes/a.md` from a handle, an npm scope or a decorator."""
    return bool(re.search(_TEXT_FILE, written) or re.match(r"\.\.?/.*\.\w+$", written))


def _is_read_by_claude(path: str) -> bool:
    """In other agents' instructions, `@` means something else, or nothing."""
    name = path.rpartition("/")[2].lower()
    return name in _INSTRUCTIONS or RULES_FOLDER in path.lower()


def follow_imports(
    tree: Tree, starts: Iterable[str], load: Callable[[str], Document | None]
) -> Imports:
    imports = Imports(dict.fromkeys(filter(_is_read_by_claude, starts), 0), [], [])
    queue = deque(imports.reached)
    while queue:
        source = queue.popleft()
        document = load(source)
        if document is None:
            continue
        for written, start, _ in document.read_as(imports_in):
            target = beside(source, written)
            if target in imports.reached or leaves_project(target):
                continue
            found = Import(source, document.line_at(start), written, target)
            if not tree.exists(target):
                if means_a_file(written):
                    imports.absent.append(found)
            elif tree.is_folder(target) or tree.links_outside(target):
                continue
            elif imports.reached[source] == MAX_HOPS:
                imports.too_deep.append(found)
            else:
                imports.reached[target] = imports.reached[source] + 1
                if target.lower().endswith((".md", ".txt")):
                    queue.append(target)
    return imports
