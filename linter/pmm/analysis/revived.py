"""Lines that the archive has as retired, and that are live all the same."""

from collections.abc import Iterator

from pmm.analysis.knowledge import Known, known_in, retired_knowledge
from pmm.formats.layout import OLDER_LESSONS, Role
from pmm.formats.lessons import lesson_key
from pmm.formats.retired import Retired
from pmm.project.project import Project


def revived_lines(project: Project) -> Iterator[tuple[Known, Retired]]:
    """Only the files that something was retired from are read, and older-lessons.md."""
    by_home: dict[str, dict[str, Retired]] = {}
    for retired in retired_knowledge(project):
        # A row has no date that could show that it was entered again.
        if not retired.text.startswith("|"):
            for path in _homes(project, retired.source):
                by_home.setdefault(path, {})[lesson_key(retired.text)] = retired
    for path, retirements in by_home.items():
        document = project.document(path)
        for known in known_in(project, document) if document else []:
            found = retirements.get(lesson_key(known.item.text))
            if found and not _is_saved_afresh(known, found):
                yield known, found


def _homes(project: Project, source: str) -> list[str]:
    """A full MEMORY.md moves its lessons on, and another branch may have done so."""
    lessons = [project.core.get(Role.LESSONS, OLDER_LESSONS), OLDER_LESSONS]
    return lessons if source in lessons else [source]


def _is_saved_afresh(known: Known, retired: Retired) -> bool:
    if not known.day or not retired.day:
        return known.item.text != retired.text
    # On the day itself the dates can't tell. A line that was saved again is where the old one was.
    if known.day == retired.day:
        return known.path != OLDER_LESSONS or retired.source == OLDER_LESSONS
    return known.day > retired.day
