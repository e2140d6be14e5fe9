"""Workspaces: the folders under memory/ that have a CONTEXT.md."""

from pmm.analysis.startup import all_routes
from pmm.formats.layout import RESERVED_FOLDERS, FileKind
from pmm.project.project import Project


def workspaces(project: Project) -> dict[str, str]:
    """Each workspace's name, and the path of its CONTEXT.md."""
    indexes = {
        path.split("/")[1]: path for path, kind in project.kinds.items() if kind is FileKind.INDEX
    }
    return {name: path for name, path in indexes.items() if name.lower() not in RESERVED_FOLDERS}


def routed_workspaces(project: Project) -> set[str]:
    """The lower-case names of the folders that some route leads to."""
    routed = set()
    for route in all_routes(project):
        routed.add(route.workspace.lower())
        places = (
            place.lower().split("/") for path in route.paths for place in route.places(path)[:2]
        )
        routed.update(parts[1] for parts in places if parts[0] == "memory" and len(parts) > 1)
    return routed
