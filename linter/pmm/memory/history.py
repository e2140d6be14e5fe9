"""What the log and the archive hold, taken together: every session on record, each as an item.

Where there is no log, sessions come from the handoffs. One that ended without a wrap-up is known
only to the diary.
"""

from collections.abc import Iterator
from datetime import date
from heapq import merge

from pmm.memory.formats import diary
from pmm.memory.formats.archive import ArchivedHandoff, age_order, read_handoffs
from pmm.memory.formats.layout import ARCHIVED, FileKind
from pmm.memory.formats.log import Entry, count_entries, in_order, latest_first, oldest_first
from pmm.memory.formats.names import day_of_note
from pmm.memory.formats.reading import Reading, read_as_handoff
from pmm.memory.items import File, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.text.dates import read_date
from pmm.text.document import Document

_UNTITLED = "Handoff"
_UNFINISHED = "Ended without a wrap-up"


def _archive_paths(memory: Memory) -> dict[FileKind, list[str]]:
    """The archive's files by kind, oldest first."""
    paths: dict[FileKind, list[str]] = {}
    for path in sorted(memory.paths(*ARCHIVED), key=age_order):
        paths.setdefault(memory.kinds[path], []).append(path)
    return paths


def archived_documents(memory: Memory, kind: FileKind, last: int = 0) -> list[Document]:
    """The archive's files of one kind, oldest first: all of them, or only the `last` few."""
    paths = memory.cached(_archive_paths).get(kind, [])[-last:]
    return [document for path in paths if (document := memory.document(path))]


def archived_files(memory: Memory, kind: FileKind) -> list[File]:
    """The archive's files of one kind, oldest first, and then what waits for it in notes."""
    waiting = (piece for piece in memory.waiting() if piece.kind is kind)
    return [*map(memory.as_file, archived_documents(memory, kind)), *waiting]


def archived_items(memory: Memory, kind: FileKind) -> Iterator[Item]:
    """Oldest first, and without the files' titles."""
    for file in archived_files(memory, kind):
        yield from (item for item in file.items if item.kind is not ItemKind.OTHER)


def archived_handoffs(memory: Memory, last: int = 0) -> list[ArchivedHandoff]:
    documents = archived_documents(memory, FileKind.OLD_HANDOFFS, last)
    return [handoff for document in documents for handoff in document.cached(read_handoffs)]


def recent_handoffs(memory: Memory) -> list[ArchivedHandoff]:
    """Those in the last two files, since the newest file may only just have been started."""
    return archived_handoffs(memory, last=2)


def live_entries(memory: Memory) -> list[Entry]:
    """The log's dated entries, newest first."""
    log, form = memory.layout_document(FileKind.LOG), memory.layout.log
    if log and form:
        return latest_first(log, oldest_on_top=not form.newest_first)
    return []


def session_number(memory: Memory) -> int:
    if FileKind.LOG not in memory.layout_files:
        return len(archived_handoffs(memory)) + 1
    archived = archived_documents(memory, FileKind.OLD_LOG)
    # A crash can leave the entries that were archived last in the live log too.
    last = "".join(f"\n{document.text}\n" for document in archived[-3:])
    live = sum(f"\n{entry.text}\n" not in last for entry in live_entries(memory))
    return live + sum(document.cached(count_entries) for document in archived) + 1


def all_sessions(memory: Memory) -> list[Item]:
    """Oldest first. One without a wrap-up comes after the wrap-ups of its day."""
    if memory.layout.is_own:
        sessions = _in_their_own_logs(memory)
    elif FileKind.LOG in memory.layout_files:
        sessions = _logged(memory)
    else:
        sessions = _handed_off(memory)
    return list(merge(sessions, _unfinished(memory), key=lambda item: item.saved or date.min))


def briefed_sessions(memory: Memory) -> list[Item]:
    """The log's latest entries, newest first."""
    form, log = memory.layout.log, memory.layout_document(FileKind.LOG)
    if not form or not log:
        return []
    latest = live_entries(memory)[: form.briefed_entries]
    return [memory.as_file(log).item_at(entry.line) for entry in latest]


def diary_days(memory: Memory) -> dict[str, date | None]:
    """The path of each diary entry, oldest first, with the day that its name gives."""
    paths = memory.paths(FileKind.DIARY)
    names = {path: diary.read_name(path) for path in paths}
    in_turn = sorted(names, key=lambda path: (names[path] or (date.min, 0), path))
    return {path: name[0] if (name := names[path]) else None for path in in_turn}


def _unfinished(memory: Memory) -> Iterator[Item]:
    for path, day in diary_days(memory).items():
        entry = memory.document(path)
        if not day or not entry or diary.NO_WRAP_UP not in entry.text:
            continue
        sections = entry.cached(diary.read_sections)
        said = [sections.get("task_summary", ""), sections.get("work_done", "")]
        text = "\n\n".join(part for part in said if part != diary.EMPTY_SECTION)
        text = text.replace(diary.NO_WRAP_UP, "").strip()
        yield memory.as_file(entry).items[0].retold(Reading(_UNFINISHED, text, day))


def _logged(memory: Memory) -> list[Item]:
    logs = [(document, True) for document in archived_documents(memory, FileKind.OLD_LOG)]
    if (live := memory.layout_document(FileKind.LOG)) and memory.layout.log:
        logs.append((live, not memory.layout.log.newest_first))
    # By text, since a crash can leave an entry in both the log and the archive.
    places = {
        entry.text: (entry, log)
        for log, oldest_on_top in logs
        for entry in oldest_first(log, oldest_on_top)
    }
    entries = in_order([entry for entry, _ in places.values()], newest_first=False)
    return [memory.as_file(places[entry.text][1]).item_at(entry.line) for entry in entries]


def _in_their_own_logs(memory: Memory) -> list[Item]:
    """The dated entries of their logs and handoffs, their daily notes, and our past wrap-ups."""
    sessions = [each for each in _handed_off(memory) if each.file.kind is FileKind.OLD_HANDOFFS]
    for document in memory.documents(FileKind.LOG, FileKind.HANDOFF):
        log = File(document, FileKind.LOG)
        sessions += (log.item_at(e.line) for e in oldest_first(document, True) if e.day)
    for note in memory.files(FileKind.NOTE):
        if day_of_note(note.path) and note.items:
            sessions.append(
                note.items[0].retold(Reading(note.path, note.document.loaded_text, note.day))
            )
    return sorted(sessions, key=lambda session: session.saved or date.max)


def _handed_off(memory: Memory) -> list[Item]:
    handoffs = list(archived_items(memory, FileKind.OLD_HANDOFFS))
    if current := memory.file(memory.layout_files[FileKind.HANDOFF]):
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


def log_may_quote(memory: Memory, path: str) -> bool:
    log = memory.layout_files.get(FileKind.LOG)
    return not log or not memory.is_shared(log) or memory.is_shared(path)
