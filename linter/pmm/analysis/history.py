"""What the log and the archive hold, taken together."""

from collections.abc import Iterator

from pmm.formats.archive import ArchivedHandoff, age_order, read_handoffs
from pmm.formats.layout import ARCHIVED, FileKind
from pmm.formats.log import Entry, count_entries, latest_first
from pmm.markdown.document import Document
from pmm.project.items import Item, ItemKind
from pmm.project.project import Project


def _archive_paths(project: Project) -> dict[FileKind, list[str]]:
    """The archive's files by kind, oldest first."""
    paths: dict[FileKind, list[str]] = {}
    for path in sorted((p for p, kind in project.kinds.items() if kind in ARCHIVED), key=age_order):
        paths.setdefault(project.kinds[path], []).append(path)
    return paths


def archived_documents(project: Project, kind: FileKind, last: int = 0) -> list[Document]:
    """The archive's files of one kind, oldest first: all of them, or only the `last` few."""
    paths = project.derive(_archive_paths).get(kind, [])[-last:]
    return [document for path in paths if (document := project.document(path))]


def archived_items(project: Project, kind: FileKind) -> Iterator[Item]:
    """Oldest first, and without the files' titles."""
    for document in archived_documents(project, kind):
        yield from (
            item for item in project.as_file(document).items if item.kind is not ItemKind.OTHER
        )


def archived_handoffs(project: Project, last: int = 0) -> list[ArchivedHandoff]:
    documents = archived_documents(project, FileKind.OLD_HANDOFFS, last)
    return [handoff for document in documents for handoff in document.read_as(read_handoffs)]


def recent_handoffs(project: Project) -> list[ArchivedHandoff]:
    """Those in the last two files, since the newest file may only just have been started."""
    return archived_handoffs(project, last=2)


def live_entries(project: Project) -> list[Entry]:
    """The log's dated entries, newest first."""
    log, form = project.core_document(FileKind.LOG), project.layout.log
    return latest_first(log, oldest_on_top=not form.newest_first) if log and form else []


def session_number(project: Project) -> int:
    if FileKind.LOG not in project.core:
        return len(archived_handoffs(project)) + 1
    archived = archived_documents(project, FileKind.OLD_LOG)
    # A crash can leave the entries that were archived last in the live log too.
    last = "".join(f"\n{document.text}\n" for document in archived[-3:])
    live = sum(f"\n{entry.text}\n" not in last for entry in live_entries(project))
    return live + sum(document.read_as(count_entries) for document in archived) + 1
