"""`view`: what the page holds and where it goes. It can overwrite nothing but a page."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from pmm.edit.editor import Editor, open_editor
from pmm.errors import RefusedError
from pmm.lint.engine import check
from pmm.lint.rules.safety import secrets_in
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import Memory
from pmm.operations.call import Call, Result, result_of
from pmm.operations.page import health, knowledge, notes, present, retired, timeline
from pmm.operations.page.frame import OPENING, framed
from pmm.operations.page.parts import spell
from pmm.text.secrets.scan import mask

_OWN_NAME = "memory.html"
_ENDINGS = (".html", ".htm")

_SECTIONS_OF = {
    FileKind.HANDOFF: ("now",),
    FileKind.THREADS: ("due", "threads"),
    FileKind.LOG: ("sessions",),
}

_FOOTER = (
    "This page is a snapshot. To correct something, tell Claude, or edit the file that is named "
    "under it; then ask for the page again."
)


def own_place(memory: Memory) -> Path:
    """A file that git never sees."""
    place = Path(memory.state.make_writable(), _OWN_NAME)
    if place.is_symlink():
        raise RefusedError(f"{place} is a link, so nothing was written; remove it")
    return place


def shared_place(output: Path) -> Path:
    """The file that `output` leads to, if a page may be written there."""
    place = Path(os.path.realpath(output))
    if place.suffix.lower() not in _ENDINGS or ":" in place.name:  # `a.md:b.html` is inside a.md
        raise RefusedError(f"{place} is not an .html file; give a name such as memory.html")
    if not place.parent.is_dir():
        raise RefusedError(f"there is no folder {place.parent}, so nothing was written")
    if os.path.lexists(place) and not _is_a_page(place):
        raise RefusedError(f"{place} exists, and `view` didn't write it; give another name")
    return place


def _is_a_page(place: Path) -> bool:
    if not place.is_file():
        return False
    with place.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(OPENING)) == OPENING


def save_page(place: Path, page: Iterable[str], private: bool) -> None:
    with open(place, "wb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
        # A file's name may not be valid Unicode.
        file.writelines(piece.encode(errors="replace") for piece in page)


def view(call: Call, output: Path | None = None) -> Result:
    """The data is the page's path. With an `output`, it is a copy for other people."""
    editor = open_editor(call.root, "HEAD")  # so that the findings are those of `lint`
    if output:
        place = shared_place(output)
    else:
        place = own_place(editor)
    save_page(place, _page(editor, to_share=bool(output)), private=not output)
    said = [f"Wrote {place}"]
    if output:
        said.append("It has only what git would share: no diary entry or other private file.")
    return result_of(editor, *said, data=str(place))


def _page(editor: Editor, to_share: bool) -> Iterator[str]:
    """Hides text by an unsaved edit, so `editor` must not be saved afterwards."""
    personal, upkeep = set[str](), []
    if to_share:  # without findings, which quote other files and earlier versions
        paths = (*editor.kinds, *editor.layout_files.values(), *(d.path for d in editor.drafts()))
        personal = {path for path in paths if not editor.is_shared(path)}
    else:
        upkeep = [health.budgets(editor), health.findings(check(editor))]
    _hide(editor, personal)
    first = [
        present.handoff(editor),
        present.due(editor),
        present.threads(editor),
        timeline.sessions(editor),
        knowledge.lessons(editor),
        knowledge.decisions(editor),
    ]
    last = [retired.section(editor), timeline.diary_entries(editor)]
    rest = notes.Rest(editor, first + last, present.handoff_path(editor))
    sections = [*first, rest.workspaces(), rest.others(), *last, *upkeep]
    hidden = [kind for kind, path in editor.layout_files.items() if path in personal]
    # Such a section would say that nothing is open, or show a handoff from before `init`.
    left_out = {key for kind in hidden for key in _SECTIONS_OF.get(kind, ())}
    sections = [section for section in sections if section.key not in left_out]
    name = editor.config.answers.get("project_name") or os.path.basename(editor.tree.root)
    subtitle = f"What Claude remembers\nas of {spell(editor.today)}"
    return framed(mask(name), subtitle, sections, _FOOTER)


def _hide(editor: Editor, personal: set[str]) -> None:
    """Empties the personal files and masks the others, so that no section can show too much.

    Files are masked whole, since a secret can span lines, or be known only by its column.
    """
    for document in [file.document for file in (*editor.files(), *editor.drafts())]:
        if document.path in personal:
            if document.text:
                editor.write(document.path, "")
        elif document.cached(secrets_in):  # which the checks have worked out already
            editor.write(document.path, mask(document.text))
    for path in personal:  # or a warning would name it
        editor.unreadable.pop(path, None)
