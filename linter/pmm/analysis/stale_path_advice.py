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
    if not document or document.read_as(_link_marks)[stale.named.start]:
        return False
    return (stale.source, stale.line, stale.written) not in project.derive(_imported_and_routed)


def _link_marks(document: Document) -> bytearray:
    """For each character of the text, whether it is part of a link."""
    marks = bytearray(len(document.text))
    for link in find_links(document):
        start = link_opening(document, link)
        # Cursor's own links, `[name](mdc:path)`, are checked by no other rule.
        if start is not None and not link.target.startswith("mdc:"):
            marks[start : link.end] = b"\1" * (link.end - start)
    return marks


def _imported_and_routed(project: Project) -> set[tuple[str, int, str]]:
    routes = (route for table in every_routing_table(project) for route in table.routes)
    routed = {(route.source, route.line, path) for route in routes for path in route.paths}
    return routed | {(found.source, found.line, found.written) for found in project.imports.absent}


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
