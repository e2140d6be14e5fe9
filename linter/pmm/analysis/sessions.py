"""Every session on record, each as an item.

They come from the log and its archive or, where there is no log, from the handoffs. One that
ended without a wrap-up is known only to the diary.
"""

from collections.abc import Iterator
from datetime import date
from heapq import merge

from pmm.analysis.history import archived_documents, archived_items, live_entries
from pmm.formats import diary
from pmm.formats.layout import FileKind
from pmm.formats.log import in_order, oldest_first
from pmm.formats.reading import Reading, read_as_handoff
from pmm.markdown.dates import read_date
from pmm.project.items import Item, ItemKind
from pmm.project.project import Project

_UNTITLED = "Handoff"
_UNFINISHED = "Ended without a wrap-up"


def all_sessions(project: Project) -> list[Item]:
    """Oldest first. One without a wrap-up comes after the wrap-ups of its day."""
    sessions = _logged(project) if FileKind.LOG in project.core else _handed_off(project)
    return list(merge(sessions, _unfinished(project), key=lambda item: item.saved or date.min))


def briefed_sessions(project: Project) -> list[Item]:
    """The log's latest entries, newest first."""
    form, log = project.layout.log, project.core_document(FileKind.LOG)
    if not form or not log:
        return []
    latest = live_entries(project)[: form.briefed_entries]
    return [project.as_file(log).item_at(entry.line) for entry in latest]


def diary_days(project: Project) -> dict[str, date | None]:
    """The path of each diary entry, oldest first, with the day that its name gives."""
    paths = (path for path, kind in project.kinds.items() if kind is FileKind.DIARY)
    names = {path: diary.read_name(path) for path in paths}
    in_turn = sorted(names, key=lambda path: (names[path] or (date.min, 0), path))
    return {path: name[0] if (name := names[path]) else None for path in in_turn}


def _unfinished(project: Project) -> Iterator[Item]:
    for path, day in diary_days(project).items():
        entry = project.document(path)
        if not day or not entry or diary.NO_WRAP_UP not in entry.text:
            continue
        sections = entry.read_as(diary.read_sections)
        said = [sections.get("task_summary", ""), sections.get("work_done", "")]
        text = "\n\n".join(part for part in said if part != diary.EMPTY_SECTION)
        text = text.replace(diary.NO_WRAP_UP, "").strip()
        yield project.as_file(entry).items[0].retold(Reading(_UNFINISHED, text, day))


def _logged(project: Project) -> list[Item]:
    logs = [(document, True) for document in archived_documents(project, FileKind.OLD_LOG)]
    if (live := project.core_document(FileKind.LOG)) and project.layout.log:
        logs.append((live, not project.layout.log.newest_first))
    # By text, since a crash can leave an entry in both the log and the archive.
    places = {
        entry.text: (entry, log)
        for log, oldest_on_top in logs
        for entry in oldest_first(log, oldest_on_top)
    }
    entries = in_order([entry for entry, _ in places.values()], newest_first=False)
    return [project.as_file(places[entry.text][1]).item_at(entry.line) for entry in entries]


def _handed_off(project: Project) -> list[Item]:
    handoffs = list(archived_items(project, FileKind.OLD_HANDOFFS))
    if current := project.file(project.core[FileKind.HANDOFF]):
        handoffs += current.items_of(ItemKind.HANDOFF)
    sessions, earlier_replaced = [], None
    for handoff in handoffs:
        # One written by hand has no stamp. It was written when the one before it was replaced,
        # and the very first is only what the project started with.
        if day := read_as_handoff(handoff.written).day or earlier_replaced:
            session = handoff.retold(Reading(handoff.title or _UNTITLED, handoff.body, day))
            if handoff.is_section:  # the archive's heading is no part of it
                session.line = handoff.blocks[1].lines.start
            sessions.append(session)
        earlier_replaced = read_date(handoff.file.document.line(handoff.line))
    return sorted(sessions, key=lambda session: session.saved or date.max)
