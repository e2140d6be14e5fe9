"""Saving from a hook, which has only seconds before the client stops it."""

import contextlib
import re
from collections.abc import Mapping
from functools import partial

from pmm.analysis.history import session_number
from pmm.edit.diary import add_diary_entry, leave_diary_entry
from pmm.edit.transaction import editing
from pmm.errors import RefusedError
from pmm.markdown.damage import HIDDEN_CHARACTERS
from pmm.project.project import Project, open_project
from pmm.secrets import mask

_PATIENCE = 4.0  # seconds
_load = partial(open_project, others=False)


def save_to_diary(root: str, sections: Mapping[str, str]) -> str:
    """Returns the entry's path. Nobody is there to try again, so a refusal doesn't stop it."""
    project = _load(root)  # first, since pmm.toml may know more secrets
    unwritable = f"[\0\ud800-\udfff]|{HIDDEN_CHARACTERS}"
    clean = {key: mask(re.sub(unwritable, "", text)) for key, text in sections.items()}

    def add(project: Project) -> str:
        return add_diary_entry(project, session_number(project), clean)

    try:
        return editing(root, add, _load, patience=_PATIENCE)[1]
    except RefusedError:
        return leave_diary_entry(project, session_number(project), clean)


def catch_up(root: str) -> list[str]:
    """An empty edit, for all that comes with one: private files are gathered, delivered, copied."""
    with contextlib.suppress(RefusedError):
        return editing(root, lambda project: None, _load, patience=_PATIENCE)[0].remarks
    return []
