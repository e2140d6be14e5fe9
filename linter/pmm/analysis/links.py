"""Links between memory files, and the indexes that should list them."""

from collections.abc import Iterator
from typing import NamedTuple

from pmm.analysis.workspaces import workspaces
from pmm.formats.layout import TOPICS, Role
from pmm.markdown.document import Document
from pmm.markdown.references import (
    Reference,
    beside,
    find_links,
    link_opening,
    link_path,
    link_targets,
)
from pmm.project.project import Project
from pmm.system.tree import Tree, leaves_project


class Link(NamedTuple):
    reference: Reference
    target: str  # from the root


def _local_targets(document: Document) -> dict[str, str]:
    """From each target as it is written to its path from the root."""
    return {
        written: beside("" if path[0] == "/" else document.path, path.lstrip("/"))
        for written in link_targets(document)
        if (path := link_path(written))
    }


def linked_files(document: Document) -> set[str]:
    return set(_local_targets(document).values())


def dead_links(tree: Tree, document: Document) -> list[Link]:
    dead = {
        written: path
        for written, path in _local_targets(document).items()
        if not tree.exists(path) and not leaves_project(path)
        # `/docs/a.md` starts at the root. `/Users/me/a.md` and `/pricing` are not ours to judge.
        if written[0] != "/" or tree.exists(path.partition("/")[0])
    }
    found = (link for link in find_links(document) if link.target in dead) if dead else ()
    return [
        Link(link, dead[link.target]) for link in found if link_opening(document, link) is not None
    ]


def unindexed_files(project: Project) -> Iterator[tuple[str, Document]]:
    """Each topic, plan and workspace file that its index omits, with that index."""
    if not project.config.present or not project.layout.has_workspaces:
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


def _named(document: Document) -> set[str]:
    words = document.text.translate(str.maketrans("`[]()|*,:", " " * 9)).lower().split()
    return {word.rstrip(".").rpartition("/")[2] for word in words if ".md" in word}


def _lists(index: Document, path: str) -> bool:
    targets = index.read_as(linked_files)
    folder, _, name = path.rpartition("/")
    if path in targets or (folder in targets and folder != index.path.rpartition("/")[0]):
        return True
    return name.lower() in index.read_as(_named) or (" " in name and name in index.text)


def _topic_targets(project: Project) -> set[str]:
    topics = (d for d in project.documents(Role.NOTE) if d.path.startswith(f"{TOPICS}/"))
    return {
        target for topic in topics for target in topic.read_as(linked_files) if target != topic.path
    }


def _is_chained(project: Project, path: str) -> bool:
    """MEMORY.md has no room to list every topic, so a link from another topic counts."""
    return path in project.derive(_topic_targets)
