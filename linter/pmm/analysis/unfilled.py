"""The routes' files that nobody has written in yet."""

from pmm.analysis.startup import all_routes, route_documents
from pmm.project.items import KNOWLEDGE, File, ItemKind
from pmm.project.project import Project


def unfilled_files(project: Project) -> list[str]:
    """The files that a route loads and that are still only their starter text, in route order."""
    routes = [route for route in all_routes(project) if not route.is_universal]
    return [
        document.path
        for document in route_documents(project, routes)
        if (file := project.as_file(document)).holds in KNOWLEDGE and _is_unfilled(file)
    ]


def _is_unfilled(file: File) -> bool:
    """A starter has a form and nothing in it: headings, comments, the head of a table."""
    return all(item.kind is ItemKind.OTHER for item in file.items)
