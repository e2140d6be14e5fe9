"""What Claude loads before the user has said a word, and the workspace that each route adds."""

from collections.abc import Iterable

from pmm.memory.discovery import our_folders
from pmm.memory.formats.layout import RESERVED_FOLDERS, FileKind
from pmm.memory.formats.path_rules import RULES_FOLDER, path_patterns
from pmm.memory.formats.routes import Route, RoutingTable, routing_tables
from pmm.memory.imports import follow_imports
from pmm.memory.items import KNOWLEDGE, File, ItemKind
from pmm.memory.memory import Memory
from pmm.text.document import Document

_READ_AT_THE_ROOT = ("claude.md", ".claude/claude.md", "claude.local.md")


def loaded_at_start(memory: Memory) -> list[Document]:
    """The instruction files that Claude Code reads at the root, and all that they import."""
    paths = memory.paths(FileKind.INSTRUCTIONS)
    starts = [path for path in paths if path.lower() in _READ_AT_THE_ROOT]
    starts = starts or [path for path in paths if path.lower() == "agents.md"]
    rules = (memory.document(path) for path in paths if path.startswith(RULES_FOLDER))
    starts += [rule.path for rule in rules if rule and not path_patterns(rule)]
    reached = follow_imports(memory.tree, starts, memory.document).reached
    return [document for path in reached if (document := memory.document(path))]


def startup_tables(memory: Memory) -> list[RoutingTable]:
    """Routes are the union of all routing tables that load at start."""
    return [
        table
        for document in memory.cached(loaded_at_start)
        if memory.kinds.get(document.path) in (FileKind.INSTRUCTIONS, FileKind.NOTE, FileKind.INDEX)
        for table in document.cached(routing_tables)
    ]


def every_routing_table(memory: Memory) -> list[RoutingTable]:
    """Those that load at start, and those in any other instructions."""
    instructions = memory.documents(FileKind.INSTRUCTIONS)
    tables = [table for document in instructions for table in document.cached(routing_tables)]
    return tables + [table for table in memory.cached(startup_tables) if table not in tables]


def all_routes(memory: Memory) -> list[Route]:
    return [route for table in memory.cached(startup_tables) for route in table.routes]


def task_routes(memory: Memory) -> list[Route]:
    """All but those that load in every session."""
    return [route for route in all_routes(memory) if not route.is_universal]


def central_paths(memory: Memory, paths: Iterable[str]) -> set[str]:
    """Those to read first where not all can be: what a route names, and all but facts."""
    routed = {document.path for document in route_documents(memory, all_routes(memory))}
    return {p for p in paths if p in routed or memory.contents_of(p) is not ItemKind.FACT}


def route_documents(memory: Memory, routes: Iterable[Route]) -> list[Document]:
    paths = dict.fromkeys(
        next((place for place in route.places(path) if memory.tree.exists(place)), "")
        for route in routes
        for path in route.paths
    )
    files = (path for path in paths if path and not memory.tree.is_folder(path))
    return [document for path in files if (document := memory.document(path))]


def startup_documents(memory: Memory) -> list[Document]:
    """Everything read at start, counting the universal row."""
    universal = [route for route in all_routes(memory) if route.is_universal]
    return list(dict.fromkeys(memory.cached(loaded_at_start) + route_documents(memory, universal)))


def workspaces(memory: Memory) -> dict[str, str]:
    """Each workspace's name, and the path of its CONTEXT.md."""
    indexes = {path.split("/")[1]: path for path in memory.paths(FileKind.INDEX)}
    return {name: path for name, path in indexes.items() if name.lower() not in RESERVED_FOLDERS}


def routed_workspaces(memory: Memory) -> set[str]:
    """The lower-case names of the folders that some route leads to."""
    routed = set()
    for route in all_routes(memory):
        routed.add(route.workspace.lower())
        places = (
            place.lower().split("/") for path in route.paths for place in route.likely_places(path)
        )
        routed.update(parts[1] for parts in places if parts[0] == "memory" and len(parts) > 1)
    return routed


def unfilled_files(memory: Memory) -> list[str]:
    """The files that a route loads and that are still only their starter text, in route order."""
    documents = _routed_knowledge(memory)
    return [d.path for d in documents if all(map(_is_unfilled, memory.with_waiting(d)))]


def are_routes_empty(memory: Memory) -> bool:
    return 0 < len(unfilled_files(memory)) == len(_routed_knowledge(memory))


def _routed_knowledge(memory: Memory) -> list[Document]:
    documents = route_documents(memory, task_routes(memory))
    return [d for d in documents if memory.contents_of(d.path) in KNOWLEDGE]


def _is_unfilled(file: File) -> bool:
    """A starter has a form and nothing in it: headings, comments, the head of a table."""
    return all(item.kind is ItemKind.OTHER for item in file.items)


def is_in_our_places(memory: Memory, path: str) -> bool:
    """The layout's files and folders, and whatever is loaded at start along with them."""
    if not memory.config.present or memory.layout.is_own:
        return False
    if memory.is_ours(path) or memory.kinds.get(path) is FileKind.PLAN:
        return True
    if any(path.lower().startswith(f"{folder}/") for folder in our_folders(memory.layout)):
        return True
    return any(document.path == path for document in memory.cached(loaded_at_start))
