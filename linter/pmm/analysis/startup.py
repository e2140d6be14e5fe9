"""What Claude loads before the user has said a word, and what each route adds."""

from collections.abc import Iterable

from pmm.claude.imports import follow_imports
from pmm.claude.path_rules import RULES_FOLDER, path_patterns
from pmm.formats.layout import FileKind
from pmm.formats.routes import Route, RoutingTable, routing_tables
from pmm.markdown.document import Document
from pmm.project.project import Project

_READ_AT_THE_ROOT = ("claude.md", ".claude/claude.md", "claude.local.md")


def loaded_at_start(project: Project) -> list[Document]:
    """The instruction files that Claude Code reads at the root, and all that they import."""
    paths = [path for path, kind in project.kinds.items() if kind is FileKind.INSTRUCTIONS]
    starts = [path for path in paths if path.lower() in _READ_AT_THE_ROOT]
    starts = starts or [path for path in paths if path.lower() == "agents.md"]
    rules = (project.document(path) for path in paths if path.startswith(RULES_FOLDER))
    starts += [rule.path for rule in rules if rule and not path_patterns(rule)]
    reached = follow_imports(project.tree, starts, project.document).reached
    return [document for path in reached if (document := project.document(path))]


def startup_tables(project: Project) -> list[RoutingTable]:
    """Routes are the union of all routing tables that load at start."""
    return [
        table
        for document in project.derive(loaded_at_start)
        if project.kinds.get(document.path)
        in (FileKind.INSTRUCTIONS, FileKind.NOTE, FileKind.INDEX)
        for table in document.read_as(routing_tables)
    ]


def every_routing_table(project: Project) -> list[RoutingTable]:
    """Those that load at start, and those in any other instructions."""
    instructions = project.documents(FileKind.INSTRUCTIONS)
    tables = [table for document in instructions for table in document.read_as(routing_tables)]
    return tables + [table for table in project.derive(startup_tables) if table not in tables]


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
