"""Follows `@path` imports the way Claude Code does."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pmm.memory.formats.path_rules import RULES_FOLDER
from pmm.system.tree import Tree, leaves_project
from pmm.text.document import Document
from pmm.text.links import Reference, beside, find_imports, names_a_file

MAX_HOPS = 4
_INSTRUCTIONS = ("claude.md", "claude.local.md", "agents.md")
_TEXT_FILE = r"(?i)\w\.(?:md|mdx|mdc|markdown|txt|rst|json|ya?ml|toml|csv)$"
# The client only imports the kinds of file on a list of its own. These were seen not to be on it.
_SKIPPED_KINDS = (
    ".mdc", ".mdx", ".markdown", ".jsonc", ".json5", ".tsv", ".prisma", ".tf", ".dbml", ".mmd",
    ".puml", ".ipynb", ".rtf", ".pdf", ".docx", ".xlsx", ".png", ".jpg", ".svg",
)  # fmt: skip
_LOOKS_LIKE_AN_IMPORT = r"""(?x)
    (?<![A-Za-z0-9./\\>\[)`~-]) (?<!\]\()       # not in an address, escaped, or next to markup
    @ ["']? (?P<rest> [^\s@`] [^\n@`]{0,200} )
"""
_EXTENSION = r"\.[A-Za-z0-9]{1,9}(?![A-Za-z0-9])"


class Import(NamedTuple):
    source: str
    line: int
    written: str
    target: str  # from the root


class Imports(NamedTuple):
    reached: dict[str, int]  # each file that loads, and after how many hops
    absent: list[Import]
    too_deep: list[Import]
    wrong_kind: list[Import]


def imports_in(document: Document) -> list[Reference]:
    return [found for found in find_imports(document) if names_a_file(found.target)]


def means_a_file(written: str) -> bool:
    """Tells `@notes/a.md` from a handle, an npm scope or a decorator."""
    return bool(re.search(_TEXT_FILE, written) or re.match(r"\.\.?/.*\.\w+$", written))


def is_read_by_claude(path: str) -> bool:
    """Whether Claude Code loads these instructions. To other agents, `@` means something else."""
    return path.rpartition("/")[2].lower() in _INSTRUCTIONS or RULES_FOLDER in path.lower()


def follow_imports(
    tree: Tree, starts: Iterable[str], load: Callable[[str], Document | None]
) -> Imports:
    imports = Imports(dict.fromkeys(filter(is_read_by_claude, starts), 0), [], [], [])
    queue = deque(imports.reached)
    while queue:
        source = queue.popleft()
        document = load(source)
        if document is None:
            continue
        for written, start, _ in document.cached(imports_in):
            target = beside(source, written)
            if target in imports.reached or leaves_project(target):
                continue
            found = Import(source, document.line_at(start), written, target)
            if not tree.exists(target):
                if means_a_file(written):
                    imports.absent.append(found)
            elif tree.is_folder(target) or tree.links_outside(target):
                continue
            elif target.lower().endswith(_SKIPPED_KINDS):
                imports.wrong_kind.append(found)
            elif imports.reached[source] == MAX_HOPS:
                imports.too_deep.append(found)
            else:
                imports.reached[target] = imports.reached[source] + 1
                if target.lower().endswith((".md", ".txt")):
                    queue.append(target)
    return imports


def unrecognised_imports(tree: Tree, document: Document) -> Iterator[Import]:
    """Each `@` before an existing file's name that the client doesn't take for an import.

    It wants a space before the `@`, no space or backslash in the path, and nothing stuck on.
    """
    recognised = {(found.start, found.target) for found in document.cached(imports_in)}
    for match in re.finditer(_LOOKS_LIKE_AN_IMPORT, document.text):
        names = [match["rest"][: end.end()] for end in re.finditer(_EXTENSION, match["rest"])]
        names = [name.replace("\\ ", " ") for name in names]
        if any((match.start(), name) in recognised for name in names):
            continue
        for name in names:
            path = name.replace("\\", "/")
            target = beside(document.path, path)
            if leaves_project(target) or not tree.exists(target) or tree.is_folder(target):
                continue
            if document.is_plain(match.start()):
                yield Import(document.path, document.line_at(match.start()), path, target)
            break
