"""Workspaces: the folders under memory/ that have a CONTEXT.md."""

from pmm.memory.layout import RESERVED_FOLDERS, WORKSPACE_INDEX
from pmm.memory.project import Project


def workspaces(project: Project) -> dict[str, str]:
    """Each workspace's name, and the path of its CONTEXT.md."""
    found = {}
    for path in project.files:
        if path.lower().endswith(WORKSPACE_INDEX.lower()) and path.count("/") == 2:
            top, name, file = path.split("/")
            is_index = top == "memory" and len(file) == len(WORKSPACE_INDEX)
            if is_index and name.lower() not in RESERVED_FOLDERS:
                found[name] = path
    return found
