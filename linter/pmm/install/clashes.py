"""Files that have a name that pmm needs, and are something else. `init` refuses them by name."""

import re

from pmm.analysis.startup import loaded_at_start
from pmm.errors import RefusedError
from pmm.formats.handoff import read_handoff
from pmm.formats.layout import CONFIG, LAYOUTS, SETTINGS, Layout, Role
from pmm.install.other_places import orders_to_write
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.wording import all_of

# Front matter that only a site generator reads.
_PAGE_KEYS = re.compile(r"(?m)^(?:permalink|layout|slug|url|sidebar\w*|nav_order|draft) *[:=]")
_REWRITTEN = (Role.HANDOFF, Role.LESSONS, Role.LOG)


def refuse_clashes(found: Project, layout: Layout) -> None:
    """`found` is the folder as it is before `init`."""
    for path in (CONFIG, SETTINGS):
        spelled = found.tree.spelling(path)
        if spelled and spelled.rpartition("/")[2] != path.rpartition("/")[2]:
            raise RefusedError(
                f"{spelled} and {path} are one file on macOS and Windows, and two on Linux. "
                f"Rename it to {path}, and run this again. Nothing was changed"
            )
    if strangers := _strangers(found, layout):
        raise RefusedError(_advice(found, strangers))


def _strangers(found: Project, layout: Layout) -> dict[str, str]:
    """The files that a wrap-up would rewrite though they aren't memory, and our names for them."""
    strangers = {}
    for role, ours in layout.files.items():
        document = found.document(found.tree.spelling(ours) or ours)
        if role in _REWRITTEN and document and not _is_memory(found, document, ours):
            strangers[document.path] = ours
    return strangers


def _is_memory(found: Project, document: Document, ours: str) -> bool:
    if _is_page(document):
        return False
    if document.path.rpartition("/")[2] == ours.rpartition("/")[2]:
        return True
    # Spelled `now.md` or `memory.md`, it could be anything. It needs to be known as memory.
    if not document.text.strip() or read_handoff(document.text).written:
        return True
    if document in found.derive(loaded_at_start):
        return True
    return any(
        document.path in order.paths
        for instructions in found.documents(Role.INSTRUCTIONS)
        for order in instructions.read_as(orders_to_write)
    )


def _is_page(document: Document) -> bool:
    in_toml = document.text.startswith("+++\n")  # as Hugo and Zola write front matter
    return in_toml or bool(_PAGE_KEYS.search(document.text[: document.front_matter_end]))


def _advice(found: Project, strangers: dict[str, str]) -> str:
    ways = [f"move {path}, for instance to {path[:-3]}/index.md" for path in strangers][:1]
    free = [name for name, layout in LAYOUTS.items() if not _strangers(found, layout)]
    ways += [f"or add layout={name}, which doesn't need that name" for name in free[:1]]
    ways += [
        f"or, if {path} does hold Claude's notes, rename it to {ours}"
        for path, ours in strangers.items()
        if path != ours and not _is_page(found.document(path) or Document(path, ""))
    ]
    return "\n  - ".join(
        [
            f"{all_of(list(strangers))} would be rewritten as Claude's memory, and may be "
            "something else, such as a page of a website. Nothing was changed. To go on:",
            *ways,
        ]
    )
