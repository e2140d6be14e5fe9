"""What Claude holds to be true: lessons, decisions and notes. And what it no longer does."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from zlib import crc32

from pmm.analysis.decisions import Decision, all_decisions
from pmm.analysis.history import archived_documents
from pmm.analysis.knowledge import Sort, known_in, sort_of
from pmm.analysis.sessions import without_comments
from pmm.analysis.workspaces import workspaces
from pmm.formats.archive import Kind
from pmm.formats.items import gist
from pmm.formats.layout import OLDER_LESSONS, Role
from pmm.formats.lessons import read_lesson
from pmm.formats.retired import Retired, read_retired
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.secrets import mask
from pmm.views.page import markup
from pmm.views.page.outline import section_items, title_of
from pmm.views.page.parts import Group, Item, Section, Tag, fields, spell

_IN_SIGHT = 12  # a longer list starts folded
_MOST_FORMATTED = 50  # in a folder of more files than this, formatting them would be slow
_INDEX_HEADINGS = ("always read", "read when needed")
_NOTE_ROLES = (Role.NOTE, Role.PLAN, Role.PROFILE, Role.HANDOFF, Role.LOG)


def lessons(project: Project) -> Section:
    paths = [path for path in project.files if sort_of(project, path) is Sort.LESSON]
    paths.sort(key=lambda path: (path != project.core.get(Role.LESSONS), path == OLDER_LESSONS))
    groups = []
    for document in filter(None, map(project.document, paths)):
        items = [
            Item(known.path, known.line, "", markup.block(known.text), known.day)
            for known in reversed(known_in(project, document))
        ]
        title = _lessons_title(project, document.path)
        groups.append(Group(items, title, folded=len(items) > _IN_SIGHT))
    if_empty = "None yet." if project.layout.has_lessons else ""
    return Section("lessons", "Lessons", groups, if_empty, sum(len(g.items) for g in groups))


def _lessons_title(project: Project, path: str) -> str:
    if path == project.core.get(Role.LESSONS):
        return "Read in every session"
    if path == OLDER_LESSONS:
        return "Older, and looked up when needed"
    return _folder_title(path.rpartition("/")[0])


def _folder_title(folder: str) -> str:
    name = mask(folder).removeprefix("memory/")
    if not name:
        return "At the top of the project"
    return name if "/" in name else name.replace("-", " ").capitalize()


def decisions(project: Project) -> Section:
    found = all_decisions(project)
    by_title = defaultdict(list)
    for decision in found:
        by_title[gist(decision.title)].append(decision)
    names = workspaces(project)
    items = []
    for decision in reversed(found):
        folder = decision.path.rpartition("/")[0].removeprefix("memory/")
        tags = [Tag(mask(folder))] if folder in names else []
        items.append(_decision_item(decision, _successor(decision, by_title))._replace(tags=tags))
    groups = [Group(items[:_IN_SIGHT]), Group(items[_IN_SIGHT:], "Earlier", folded=True)]
    standing = sum(not decision.supersession for decision in found)
    return Section("decisions", "Decisions", groups, current=standing)


def decision_anchor(decision: Decision) -> str:
    return f"decision-{crc32(ascii(decision.path).encode()):x}-{decision.line}"


def _successor(decision: Decision, by_title: dict[str, list[Decision]]) -> Decision | None:
    """The decision that this one names as its successor: of namesakes, the one made that day."""
    if not decision.supersession:
        return None
    day, successor = decision.supersession
    title = successor.partition(" (Why:")[0]
    named = [other for other in by_title.get(gist(title), []) if other != decision]
    return max(reversed(named), key=lambda other: other.day == day, default=None)


def _decision_item(decision: Decision, successor: Decision | None) -> Item:
    body = markup.block(decision.detail)
    if decision.supersession:
        day, named = decision.supersession
        note = f"Superseded on {spell(day)}" if day else "Superseded"
        if successor:
            note += f' by <a href="#{decision_anchor(successor)}">{markup.inline(named)}</a>'
        elif named:
            note += f" by: {markup.inline(named)}"
        kept = [line for line in decision.detail.split("\n") if not line.startswith("Superseded")]
        body = markup.block("\n".join(kept).strip()) + f'<p class="note">{note}</p>\n'
    return Item(
        decision.path,
        decision.line,
        decision.title,
        body,
        decision.day,
        retired=bool(decision.supersession),
        anchor=decision_anchor(decision),
    )


def workspace_files(project: Project) -> Section:
    notes, indexes = project.derive(_notes_by_folder), workspaces(project)
    groups = [
        Group(
            list(_note_items(notes.get(f"memory/{name}", []), index)),
            _folder_title(name),
            folded=len(indexes) > _IN_SIGHT or len(notes.get(f"memory/{name}", [])) > _IN_SIGHT,
        )
        for name, index in indexes.items()
    ]
    return Section("workspaces", "Workspaces", groups, current=len(groups))


def other_notes(project: Project) -> Section:
    in_workspaces = {f"memory/{name}" for name in workspaces(project)}
    groups = [
        Group(list(_note_items(documents)), _folder_title(folder), folded=True)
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
        if path in project.core.values() or sort_of(project, path) is Sort.LESSON:
            continue
        parts = path.split("/")
        folder = parts[:2] if path.startswith(in_workspaces) else parts[:-1]
        notes["/".join(folder)].append(document)
    return notes


def _note_items(documents: list[Document], index: str = "") -> Iterator[Item]:
    for document in sorted(documents, key=lambda document: document.path != index):
        if len(documents) > _MOST_FORMATTED:
            name = mask(document.path.rpartition("/")[2])
            yield Item(document.path, 1, name, markup.as_typed(without_comments(document.text)))
        elif document.path == index:
            # Its lists of files only repeat what follows.
            yield from (
                i for i in section_items(document) if i.title.lower() not in _INDEX_HEADINGS
            )
        else:
            yield from section_items(document, mask(title_of(document)))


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
