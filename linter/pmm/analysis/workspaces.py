"""Workspaces: the folders under memory/ that have a CONTEXT.md."""

from pmm.analysis.startup import all_routes
from pmm.formats.layout import RESERVED_FOLDERS, WORKSPACE_INDEX
from pmm.project.project import Project


def workspaces(project: Project) -> dict[str, str]:
    """Each workspace's name, and the path of its CONTEXT.md."""
    found = {}
    for path in project.files:
        if path.lower().endswith(WORKSPACE_INDEX.lower()) and path.count("/") == 2:
            top, name, file = path.split("/")
            is_index = top.lower() == "memory" and len(file) == len(WORKSPACE_INDEX)
            if is_index and name.lower() not in RESERVED_FOLDERS:
                found[name] = path
    return found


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
