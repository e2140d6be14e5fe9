"""Links between memory files, and the indexes that should list them."""

from collections.abc import Iterator
from typing import NamedTuple

from pmm.documents.document import Document
from pmm.documents.references import Reference, beside, find_links, link_path
from pmm.memory.layout import TOPICS, Role
from pmm.memory.project import Project
from pmm.memory.workspaces import workspaces
from pmm.system.tree import Tree, leaves_project


class Link(NamedTuple):
    reference: Reference
    target: str  # from the root


def local_links(document: Document) -> list[Link]:
    links = []
    for reference in find_links(document):
        if path := link_path(reference.target):
            source = "" if path[0] == "/" else document.path
            links.append(Link(reference, beside(source, path.lstrip("/"))))
    return links


def leads_nowhere(tree: Tree, link: Link) -> bool:
    if tree.exists(link.target) or leaves_project(link.target):
        return False
    # `/docs/a.md` starts at the root. `/Users/me/a.md` and `/pricing` are not ours to judge.
    return link.reference.target[0] != "/" or tree.exists(link.target.partition("/")[0])


def unindexed_files(project: Project) -> Iterator[tuple[str, Document]]:
    """Each topic, plan and workspace file that its index omits, with that index."""
    if not project.config.present or project.layout != "full":
        return
    indexes = {f"memory/{name}": index for name, index in workspaces(project).items()}
    indexes[TOPICS] = project.core[Role.LESSONS]
    for path, role in project.files.items():
        folder = "/".join(path.split("/", 2)[:2])
        index_path = project.core[Role.PLAN_INDEX] if role is Role.PLAN else indexes.get(folder)
        if role is Role.ARCHIVE or not index_path or index_path == path:
            continue
        index = project.document(index_path)
        if (
            index
            and not _lists(index, path)
            and not (folder == TOPICS and _is_chained(project, path))
        ):
            yield path, index


def _targets(document: Document) -> set[str]:
    return {link.target for link in document.read_as(local_links)}


def _named(document: Document) -> set[str]:
    words = document.text.translate(str.maketrans("`[]()|*,:", " " * 9)).lower().split()
    return {word.rstrip(".").rpartition("/")[2] for word in words if ".md" in word}


def _lists(index: Document, path: str) -> bool:
    targets = index.read_as(_targets)
    folder, _, name = path.rpartition("/")
    if path in targets or (folder in targets and folder != index.path.rpartition("/")[0]):
        return True
    return name.lower() in index.read_as(_named) or (" " in name and name in index.text)


def _topic_targets(project: Project) -> set[str]:
    topics = (d for d in project.documents(Role.NOTE) if d.path.startswith(f"{TOPICS}/"))
    return {
        target for topic in topics for target in topic.read_as(_targets) if target != topic.path
    }


def _is_chained(project: Project, path: str) -> bool:
    """MEMORY.md has no room to list every topic, so a link from another topic counts."""
    return path in project.derive(_topic_targets)
