"""What Claude loads before the user has said a word, and what each route adds."""

from collections.abc import Iterable

from pmm.claude.imports import follow_imports
from pmm.formats.layout import Role
from pmm.formats.routes import Route, RoutingTable, routing_tables
from pmm.markdown.document import Document
from pmm.project.project import Project


def loaded_at_start(project: Project) -> list[Document]:
    """The instruction files that Claude Code reads at the root, and all that they import."""
    files = {d.path: d for d in project.documents(Role.INSTRUCTIONS)}
    at_root = ("claude.md", ".claude/claude.md", "claude.local.md")
    starts = [path for path in files if path.lower() in at_root]
    starts = starts or [path for path in files if path.lower() == "agents.md"]
    starts += [
        path
        for path, document in files.items()
        if path.startswith(".claude/rules/")
        and "\npaths:" not in document.text[: document.front_matter_end]
    ]
    reached = follow_imports(project.tree, starts, project.document).reached
    return [document for path in reached if (document := project.document(path))]


def startup_tables(project: Project) -> list[RoutingTable]:
    """Routes are the union of all routing tables that load at start."""
    return [
        table
        for document in project.derive(loaded_at_start)
        if project.files.get(document.path) in (Role.INSTRUCTIONS, Role.NOTE)
        for table in document.read_as(routing_tables)
    ]


def all_routes(project: Project) -> list[Route]:
    return [route for table in project.derive(startup_tables) for route in table.routes]


def route_documents(project: Project, routes: Iterable[Route]) -> list[Document]:
    paths = dict.fromkeys(
        next((place for place in route.places(path) if project.tree.exists(place)), "")
        for route in routes
        for path in route.paths
    )
    files = (path for path in paths if path and not project.tree.is_folder(path))
    return [document for path in files if (document := project.document(path))]


def startup_documents(project: Project) -> list[Document]:
    """Everything read at start, counting the universal row."""
    universal = [route for route in all_routes(project) if route.is_universal]
    return list(
        dict.fromkeys(project.derive(loaded_at_start) + route_documents(project, universal))
    )
