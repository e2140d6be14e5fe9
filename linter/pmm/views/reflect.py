"""`reflect`: the raw material for finding preferences that recur."""

import re
from datetime import date

from pmm.formats import diary
from pmm.formats.layout import Role
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.views.selection import Selection
from pmm.wording import count

_SECTIONS = ("User Preferences Observed", "Design Decisions")


def diary_days(project: Project) -> dict[str, date | None]:
    """The path of each diary entry, oldest first, with the day that its name gives."""
    paths = [path for path, role in project.files.items() if role is Role.DIARY]
    names = {path: diary.read_name(path) for path in paths}
    paths.sort(key=lambda path: names[path] or (date.min, 0))
    return {path: name[0] if (name := names[path]) else None for path in paths}


def reflection(project: Project, selection: Selection) -> str:
    days = diary_days(project)
    paths = selection.among(list(days), days.get)
    entries = [entry for path in paths if (entry := project.document(path))]
    blocks = [f"Read {count(len(entries), 'diary entry')}."]
    if entries:
        blocks += [_section(name, entries) for name in _SECTIONS]
    if profile := project.core_document(Role.PROFILE):
        blocks += [f"## Already in {profile.path}", re.sub("\n{3,}", "\n\n", profile.loaded_text)]
    return "\n\n".join(blocks)


def _section(name: str, entries: list[Document]) -> str:
    said = []
    for entry in entries:
        text = entry.read_as(diary.read_sections).get(diary.section_key(name))
        if text and text != diary.EMPTY_SECTION:
            said.append(f"From {entry.path}:\n{text}")
    return "\n\n".join([f"## {name}", *(said or [diary.EMPTY_SECTION])])
