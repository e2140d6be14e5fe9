"""The workspaces' files, and every other note that no section of its own shows."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape

from pmm.analysis.knowledge import Sort, sort_of
from pmm.analysis.sessions import without_comments
from pmm.analysis.workspaces import workspaces
from pmm.formats.layout import SESSIONS, WORKSPACE_INDEX, Role
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.secrets import mask
from pmm.views.page import markup
from pmm.views.page.outline import section_items, title_of
from pmm.views.page.parts import IN_SIGHT, Group, Item, Section
from pmm.wording import all_of

_MOST_FORMATTED = 50  # in a folder of more files than this, formatting them would be slow
_INDEX_HEADINGS = ("always read", "read when needed")
_NOTE_ROLES = (Role.NOTE, Role.PLAN, Role.HANDOFF, Role.LOG)
_SESSIONS_INDEX = f"{SESSIONS}/{WORKSPACE_INDEX}"


def workspace_files(project: Project) -> Section:
    notes, indexes = project.derive(_notes_by_folder), workspaces(project)
    groups = [
        Group(
            list(_note_items(notes.get(f"memory/{name}", []), index)),
            folder_title(name),
            folded=len(indexes) > IN_SIGHT or len(notes.get(f"memory/{name}", [])) > IN_SIGHT,
        )
        for name, index in indexes.items()
    ]
    return Section("workspaces", "Workspaces", groups, current=len(groups))


def other_notes(project: Project) -> Section:
    in_workspaces = {f"memory/{name}" for name in workspaces(project)}
    groups = [
        Group(list(_note_items(documents)), folder_title(folder), folded=True)
        for folder, documents in project.derive(_notes_by_folder).items()
        if folder not in in_workspaces
    ]
    if profile := project.core_document(Role.PROFILE):
        groups.insert(0, Group(list(section_items(profile)), "Your preferences"))
    return Section("notes", "Other notes", groups)


def _notes_by_folder(project: Project) -> dict[str, list[Document]]:
    """The live files that no other section shows. A workspace's subfolders count as part of it."""
    in_workspaces = tuple(f"memory/{name}/" for name in workspaces(project))
    notes = defaultdict(list)
    for document in project.documents(*_NOTE_ROLES):
        path = document.path
        is_ours = path in project.core.values() or path == _SESSIONS_INDEX
        if is_ours or not document.text or sort_of(project, path) is Sort.LESSON:
            continue
        parts = path.split("/")
        folder = parts[:2] if path.startswith(in_workspaces) else parts[:-1]
        notes["/".join(folder)].append(document)
    return notes


def _note_items(documents: list[Document], index: str = "") -> Iterator[Item]:
    blank = []
    for document in sorted(documents, key=lambda document: document.path != index):
        name = mask(document.path.rpartition("/")[2])
        if len(documents) > _MOST_FORMATTED:
            yield Item(document.path, 1, name, markup.as_typed(without_comments(document.text)))
        elif document.path == index:
            # Its lists of files only repeat what follows.
            items = section_items(document)
            yield from (item for item in items if item.title.lower() not in _INDEX_HEADINGS)
        elif said := list(section_items(document, mask(title_of(document)))):
            yield from said
        else:
            blank.append(name)
    if index and blank:
        names = escape(all_of(blank))
        yield Item(index, 1, body=f'<p class="quiet">Nothing is written yet in {names}.</p>\n')


def folder_title(folder: str) -> str:
    name = mask(folder).removeprefix("memory/")
    if not name:
        return "At the top of the project"
    return name if "/" in name else name.replace("-", " ").capitalize()
