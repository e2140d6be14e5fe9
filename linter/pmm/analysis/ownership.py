"""Which files answer to all our rules. Any other is judged as it would be without a pmm.toml."""

from pmm.analysis.startup import loaded_at_start
from pmm.formats.layout import FileKind
from pmm.project.discovery import our_folders
from pmm.project.project import Project


def is_in_our_places(project: Project, path: str) -> bool:
    """The layout's files and folders, and whatever is loaded at start along with them."""
    if not project.config.present:
        return False
    if project.is_ours(path) or project.kinds.get(path) is FileKind.PLAN:
        return True
    if any(path.lower().startswith(f"{folder}/") for folder in our_folders(project.layout)):
        return True
    return any(document.path == path for document in project.derive(loaded_at_start))
