"""The indexes that should list each topic, plan and workspace file."""

from collections.abc import Iterator

from pmm.analysis.links import linked_files
from pmm.analysis.workspaces import workspaces
from pmm.formats.layout import ARCHIVED, TOPICS, FileKind
from pmm.markdown.document import Document
from pmm.project.project import Project

_PUNCTUATION_AS_SPACE = str.maketrans(dict.fromkeys("`[]()|*,:", " "))


def unindexed_files(project: Project) -> Iterator[tuple[str, Document]]:
    """Each topic, plan and workspace file that its index omits, with that index."""
    if not project.config.present or not project.layout.has_workspaces:
        return
    index_of = {path.rpartition("/")[0].lower(): path for path in workspaces(project).values()}
    index_of[TOPICS] = project.core[FileKind.LESSONS]
    for path, kind in project.kinds.items():
        folder = "/".join(path.split("/", 2)[:2]).lower()
        index_path = (
            project.core[FileKind.PLAN_INDEX] if kind is FileKind.PLAN else index_of.get(folder)
        )
        if kind in ARCHIVED or not index_path or index_path == path:
            continue
        index = project.document(index_path)
        if not index or _lists(index, path):
            continue
        # MEMORY.md has no room to list every topic, so a link from another topic counts.
        if folder != TOPICS or path not in project.derive(_linked_from_topics):
            yield path, index


def _lists(index: Document, path: str) -> bool:
    """Whether the index links to the file or to its subfolder, or at least names it."""
    targets = index.read_as(linked_files)
    if path in targets:
        return True
    folder, _, name = path.rpartition("/")
    if folder in targets and folder != index.path.rpartition("/")[0]:
        return True
    return name.lower() in index.read_as(_file_names) or (" " in name and name in index.text)


def _file_names(document: Document) -> set[str]:
    words = document.text.translate(_PUNCTUATION_AS_SPACE).lower().split()
    return {word.rstrip(".").rpartition("/")[2] for word in words if ".md" in word}


def _linked_from_topics(project: Project) -> set[str]:
    notes = project.documents(FileKind.NOTE, FileKind.LESSONS)
    topics = (d for d in notes if d.path.lower().startswith(f"{TOPICS}/"))
    return {path for topic in topics for path in topic.read_as(linked_files) - {topic.path}}
