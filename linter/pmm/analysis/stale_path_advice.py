"""What to do about a stale path: whether `stale-path` is the rule to report it, and its repair."""

import re

from pmm.analysis.stale_paths import StalePath
from pmm.analysis.startup import every_routing_table
from pmm.markdown.document import Document
from pmm.markdown.references import find_links, link_opening, seen_from
from pmm.project.project import Project


def is_only_a_mention(project: Project, stale: StalePath) -> bool:
    """False for a link, an import and a route, which have rules of their own."""
    document = project.document(stale.source)
    if not document or any(found[:2] == stale[:2] for found in project.imports.absent):
        return False
    if any(stale.named.start in link for link in document.read_as(_link_ranges)):
        return False
    return (stale.source, stale.line, stale.written) not in project.derive(_routed_paths)


def _link_ranges(document: Document) -> list[range]:
    # Cursor's own links, `[name](mdc:path)`, are checked by no other rule.
    links = (link for link in find_links(document) if not link.target.startswith("mdc:"))
    openings = ((link_opening(document, link), link.end) for link in links)
    return [range(start, end) for start, end in openings if start is not None]


def _routed_paths(project: Project) -> set[tuple[str, int, str]]:
    routes = (route for table in every_routing_table(project) for route in table.routes)
    return {(route.source, route.line, path) for route in routes for path in route.paths}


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
    return "" if stale.named.parents else stale.moved_to
