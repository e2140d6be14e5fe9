"""Files that have a name that pmm needs, and are something else. `init` refuses them by name."""

import posixpath
import re

from pmm import CONFIG, SETTINGS
from pmm.analysis.startup import loaded_at_start
from pmm.errors import RefusedError
from pmm.formats.handoff import read_handoff
from pmm.formats.layout import LAYOUTS, FileKind, Layout
from pmm.install.other_places import orders_to_write
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.wording import all_of

# Front matter that only a site generator reads.
_PAGE_KEYS = re.compile(r"(?m)^(?:permalink|layout|slug|url|sidebar\w*|nav_order|draft) *[:=]")
_ABOUT_COMPUTER_MEMORY = re.compile(
    r"(?i)\bmemory (?:management|layout|model|map|usage|safety|leak|allocat|profil|optimi)"
)
_REWRITTEN = (FileKind.HANDOFF, FileKind.LESSONS, FileKind.LOG)


def refuse_clashes(found: Project, layout: Layout) -> None:
    """`found` is the folder as it is before `init`."""
    for path in (CONFIG, SETTINGS):
        spelled = found.tree.spelling(path)
        if spelled and posixpath.basename(spelled) != posixpath.basename(path):
            raise RefusedError(
                f"{spelled} and {path} are one file on macOS and Windows, and two on Linux. "
                f"Rename it to {path}, and run this again. Nothing was changed"
            )
    if strangers := _strangers(found, layout):
        raise RefusedError(_advice(found, strangers))


def _strangers(found: Project, layout: Layout) -> list[Document]:
    """The files that a wrap-up would rewrite, though they may not be memory."""
    strangers = []
    for kind, ours in layout.files.items():
        document = found.document(found.tree.respelled(ours))
        if kind in _REWRITTEN and document and not _is_memory(found, document, ours):
            strangers.append(document)
    return strangers


def _is_memory(found: Project, document: Document, ours: str) -> bool:
    if _is_page(document):
        return False
    has_our_name = posixpath.basename(document.path) == posixpath.basename(ours)
    title = document.headings[0].title if document.headings else ""
    if has_our_name and not _ABOUT_COMPUTER_MEMORY.search(title):
        return True
    # It could be anything, so it needs to be known as memory.
    if not document.text.strip() or read_handoff(document.text).written:
        return True
    if document in found.derive(loaded_at_start):
        return True
    return any(
        document.path in order.paths
        for instructions in found.documents(FileKind.INSTRUCTIONS)
        for order in instructions.read_as(orders_to_write)
    )


def _is_page(document: Document) -> bool:
    in_toml = document.text.startswith("+++\n")  # as Hugo and Zola write front matter
    return in_toml or bool(_PAGE_KEYS.search(document.text[: document.front_matter_end]))


def _advice(found: Project, strangers: list[Document]) -> str:
    moves = [f"{d.path} to {d.path[:-3].lower()}/index.md" for d in strangers]
    ways = [f"move {all_of(moves)}, or anywhere else"]
    if free := next((n for n, layout in LAYOUTS.items() if not _strangers(found, layout)), None):
        ways.append(f"or add layout={free}, whose files have other names")
    for document in strangers:
        if not _is_page(document):
            path = document.path
            ways.append(f"or, if {path} does hold Claude's notes, add a line @{path} to CLAUDE.md")
    problem = (
        f"{all_of([document.path for document in strangers])} would be rewritten as Claude's "
        "memory, and may be something else, such as a page of a website. "
        "Nothing was changed. To go on:"
    )
    return "\n  - ".join([problem, *ways])
