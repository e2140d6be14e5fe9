"""`reflect`: the raw material for finding preferences that recur."""

import re
from datetime import date

from pmm.errors import CannotRunError
from pmm.formats import diary
from pmm.formats.layout import Role
from pmm.markdown.dates import read_date
from pmm.project.project import Project
from pmm.wording import count

_DEFAULT_ENTRIES = 10
_SECTIONS = ("User Preferences Observed", "Design Decisions")


def _chosen(project: Project, selection: str) -> list[str]:
    names = {
        path: diary.read_name(path) or (date.min, 0)
        for path, role in project.files.items()
        if role is Role.DIARY
    }
    paths = sorted(names, key=names.__getitem__)
    if last := re.fullmatch(r"(?i)(?:(?:last )?([1-9][0-9]{0,8}))?", selection):
        return paths[-int(last[1] or _DEFAULT_ENTRIES) :]
    if span := re.fullmatch(r"(?i)from (.+) to (.+)", selection):
        start, end = read_date(span[1]), read_date(span[2])
        if start and end and start <= end:
            return [path for path in paths if start <= names[path][0] <= end]
    raise CannotRunError(
        f"'{selection}' is not a range; write `last 5`, or `from 2026-03-01 to 2026-03-31`"
    )


def reflection(project: Project, selection: str) -> str:
    entries = list(filter(None, map(project.document, _chosen(project, selection.strip()))))
    blocks = [f"Read {count(len(entries), 'diary entry')}."]
    for name in _SECTIONS if entries else ():
        texts = (
            (e.path, e.read_as(diary.read_sections).get(diary.section_key(name))) for e in entries
        )
        said = [
            f"From {path}:\n{text}" for path, text in texts if text and text != diary.EMPTY_SECTION
        ]
        blocks += [f"## {name}", *(said or [diary.EMPTY_SECTION])]
    if profile := project.core_document(Role.PROFILE):
        blocks += [f"## Already in {profile.path}", re.sub("\n{3,}", "\n\n", profile.loaded_text)]
    return "\n\n".join(blocks)
