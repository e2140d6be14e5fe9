"""Lessons that the archive has as retired, and that are live all the same."""

from collections.abc import Iterator

from pmm.analysis.knowledge import Known, Sort, known_in, retired_knowledge, sort_of
from pmm.formats.layout import OLDER_LESSONS, Role
from pmm.formats.lessons import lesson_key
from pmm.formats.retired import Retired
from pmm.project.project import Project


def revived_lessons(project: Project) -> Iterator[tuple[Known, Retired]]:
    """Facts are left out: they never move, and the same words may be true under another heading."""
    by_home: dict[str, dict[str, Retired]] = {}
    for retired in retired_knowledge(project):
        for path in _homes(project, retired.source):
            if sort_of(project, path) is Sort.LESSON:
                by_home.setdefault(path, {})[lesson_key(retired.text)] = retired
    for document in filter(None, map(project.document, by_home)):
        for known in known_in(project, document):
            found = by_home[document.path].get(lesson_key(known.item.text))
            if found and not _is_saved_afresh(known, found):
                yield known, found


def _homes(project: Project, source: str) -> list[str]:
    """A full MEMORY.md moves its lessons on, and another branch may have done so."""
    lessons = [project.core.get(Role.LESSONS, OLDER_LESSONS), OLDER_LESSONS]
    return lessons if source in lessons else [source]


def _is_saved_afresh(known: Known, retired: Retired) -> bool:
    if not known.day or not retired.day:
        return known.item.text != retired.text
    # On the day itself the dates can't tell, but nothing is saved straight to older-lessons.md.
    if known.day == retired.day:
        return known.path != OLDER_LESSONS
    return known.day > retired.day
