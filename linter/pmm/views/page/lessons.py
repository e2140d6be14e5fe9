"""The lessons, newest first. And the lessons and facts that are no longer true."""

from bisect import bisect
from collections.abc import Iterator
from datetime import date

from pmm.analysis.history import archived_documents
from pmm.analysis.knowledge import Sort, known_in, sort_of
from pmm.formats.archive import Kind
from pmm.formats.layout import OLDER_LESSONS, Role
from pmm.formats.lessons import read_lesson
from pmm.formats.retired import Retired, read_retired
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.views.page import markup
from pmm.views.page.notes import folder_title
from pmm.views.page.outline import heading_trails
from pmm.views.page.parts import IN_SIGHT, Group, Item, Section, Tag, fields


def lessons(project: Project) -> Section:
    paths = [path for path in project.files if sort_of(project, path) is Sort.LESSON]
    paths.sort(key=lambda path: (path != project.core.get(Role.LESSONS), path == OLDER_LESSONS))
    groups = []
    for document in filter(None, map(project.document, paths)):
        items = list(_lesson_items(project, document))[::-1]
        title = _lessons_title(project, document.path)
        groups.append(Group(items, title, folded=len(items) > IN_SIGHT))
    if_empty = "None yet." if project.layout.has_lessons else ""
    return Section("lessons", "Lessons", groups, if_empty, sum(len(g.items) for g in groups))


def _lesson_items(project: Project, document: Document) -> Iterator[Item]:
    """Each is tagged with the headings that it stands under, such as "Never forget"."""
    trails = heading_trails(document)
    starts = list(trails)
    for known in known_in(project, document):
        tags = [Tag(heading) for heading in trails[starts[bisect(starts, known.line) - 1]]]
        yield Item(known.path, known.line, "", markup.block(known.text), known.day, tags)


def _lessons_title(project: Project, path: str) -> str:
    if path == project.core.get(Role.LESSONS):
        return "Read in every session"
    if path == OLDER_LESSONS:
        return "Older, and looked up when needed"
    return folder_title(path.rpartition("/")[0])


def retired(project: Project) -> Section:
    is_decision = {project.core[Role.HANDOFF]}  # what left the state is among the decisions
    items = [
        _retired_item(document.path, found)
        for document in archived_documents(project, Kind.RETIRED)
        for found in document.read_as(read_retired)
        if found.source not in is_decision
    ]
    items.sort(key=lambda item: item.day or date.min)
    group = Group(items[::-1], "Replaced or forgotten", folded=True)
    return Section("retired", "No longer true", [group], current=len(items))


def _retired_item(path: str, found: Retired) -> Item:
    title, _, rest = read_lesson(found.text).text.partition("\n")
    body = f"<del>{markup.block(rest)}</del>" if rest else ""
    body += fields([("Replaced by", found.successor), ("Stood in", found.source)])
    return Item(path, found.line, title.strip("| "), body, found.day, retired=True, dated="Retired")
