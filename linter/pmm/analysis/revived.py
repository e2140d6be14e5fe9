"""Lessons that the archive has as retired, and that are live all the same."""

from collections.abc import Iterator

from pmm.analysis.history import archived_items
from pmm.formats.layout import OLDER_LESSONS, FileKind
from pmm.project.items import Item, ItemKind
from pmm.project.project import Project


def revived_lessons(project: Project) -> Iterator[tuple[Item, Item]]:
    """Facts are left out: they never move, and the same words may be true under another heading."""
    by_home: dict[str, dict[str, Item]] = {}
    for retired in archived_items(project, FileKind.RETIRED):
        if retired.kind is ItemKind.LESSON:
            for path in _homes(project, retired.home):
                by_home.setdefault(path, {})[retired.key] = retired
    for file in filter(None, map(project.file, by_home)):
        for lesson in file.items_of(ItemKind.LESSON):
            found = by_home[file.path].get(lesson.key)
            if found and not _is_saved_afresh(lesson, found):
                yield lesson, found


def _homes(project: Project, source: str) -> list[str]:
    """A full MEMORY.md moves its lessons on, and another branch may have done so."""
    lessons = [project.core.get(FileKind.LESSONS, OLDER_LESSONS), OLDER_LESSONS]
    return lessons if source in lessons else [source]


def _is_saved_afresh(lesson: Item, retired: Item) -> bool:
    ended = retired.ending and retired.ending.day
    if not lesson.saved or not ended:
        return (lesson.text, lesson.saved) != (retired.text, retired.saved)
    # On the day itself the dates can't tell, but nothing is saved straight to older-lessons.md.
    if lesson.saved == ended:
        return lesson.path != OLDER_LESSONS
    return lesson.saved > ended
