"""A wrap-up in a file that the user keeps in their own way. None of their text is lost."""

import posixpath
import re
from collections.abc import Iterator

from pmm.edit.archiving import archive_handoff
from pmm.edit.editor import Editor, append, free_text, if_new
from pmm.edit.their_entries import add_entry, titled_like
from pmm.edit.their_places import ask_for_their_form, require_their_fields, what_else_they_do
from pmm.memory.formats.entries import (
    LATEST,
    Entries,
    entries_in,
    entries_in_a_log,
    is_a_heading,
    is_titled_alike,
    latest_texts,
    without_number,
)
from pmm.memory.formats.handoff import Handoff
from pmm.memory.formats.layout import TODAY, FileKind
from pmm.memory.formats.names import day_of_note
from pmm.memory.formats.next_steps import END_OF_WRAP_UP, our_wrap_up
from pmm.memory.formats.purposes import plain_purpose
from pmm.memory.their_files import files_like
from pmm.memory.work_in_hand import is_only_a_handoff
from pmm.text.dates import read_date
from pmm.text.document import Document, Splice
from pmm.text.links import beside

_OPENING = 15  # lines


def add_wrap_up(editor: Editor, document: Document, new: Handoff) -> Iterator[str]:
    """A log or a day's note gains an entry. Any other file has one section of ours, at its top."""
    old = our_wrap_up(document)
    where = f"{document.path}{if_new(editor, document.path)}"
    if entries := _as_a_log(editor, document):
        if not _has_that_entry(editor, document, entries, new):
            _add_to_log(editor, document, entries, new.title, new.body)
            yield f"Added an entry to {where}"
            yield from what_else_they_do(editor)
        return
    title = free_text(editor, document.path).inline(new.title.lstrip("# "))
    body = f"\n## {editor.today} — {title}\n\n{new.body}\n\n{END_OF_WRAP_UP}"
    section = new._replace(body=body).format().rstrip()
    if old:
        archive_handoff(editor, document.between(old[0], old[-1] - 1), parallel=False)
        editor.splice(document, Splice(old[0], len(old), [section]))
    elif is_only_a_handoff(editor.config, document):
        kept_in = archive_handoff(editor, document.text, parallel=False)
        first = _end_of_opening(document) + 1
        lines = [""] * (first > 1) + [section]
        editor.splice(document, Splice(first, len(document.lines) + 1 - first, lines))
        yield f"Replaced {document.path}. What it said is in {kept_in}"
        return
    else:
        editor.splice(document, document.paragraph_after(_end_of_opening(document), section))
    if all(number in old for number, _ in document.loaded):
        yield f"Put the wrap-up in {where}"
    else:
        yield f"Put the wrap-up at the top of {where}. If it outdates a line below, edit that"


def _as_a_log(editor: Editor, document: Document) -> Entries | None:
    if our_wrap_up(document):
        return None
    written = editor.activity.of_lines(document.path)
    if document.path == editor.config.own.get("log"):
        return entries_in_a_log(document, written)
    entries = entries_in(document, written)
    is_named_a_log = plain_purpose(document.path) is FileKind.LOG or day_of_note(document.path)
    if is_named_a_log or entries.fill_the_file or "log" in editor.config.own:
        return entries
    return None


def _add_to_log(
    editor: Editor, document: Document, entries: Entries, title: str, body: str
) -> None:
    days = _earlier_days(editor, document.path)
    if not is_a_heading(title):
        earlier = latest_texts(document, entries) or _sessions_of(days)
        require_their_fields(editor, document.path, earlier, body)
    if (days or day_of_note(document.path)) and not document.text.strip():
        top = free_text(editor, document.path).inline(title)
        if not is_a_heading(title):
            top = _top_of_a_day(editor, days, top, body)
        append(editor, document, f"{top}\n\n{body}".rstrip())
    else:
        add_entry(editor, document, entries, title, body)


def _has_that_entry(editor: Editor, document: Document, entries: Entries, new: Handoff) -> bool:
    """Their log gets no stamp of ours, so a wrap-up that is sent twice is known by its lines."""
    title, texts = free_text(editor, document.path).inline(new.title), [document.text]
    if not (is_a_heading(title) or day_of_note(document.path)) and entries.spans:
        title = without_number(title)
        latest = entries.spans[-LATEST:]
        spans = [s for s in latest if read_date(document.line(s.start)) == editor.today]
        spans += [s for s in latest[-1:] if not read_date(document.line(s.start))]
        texts = [document.between(span.start, span[-1]) for span in spans]
    return any(title.lstrip("# ") in text and _flush(new.body) in _flush(text) for text in texts)


def _flush(text: str) -> str:
    """Whole lines, without the indent that they get below a bullet."""
    return "".join(f"\n{line.strip()}" for line in text.split("\n")) + "\n"


def _earlier_days(editor: Editor, path: str) -> list[Document]:
    """If this is a day's note, the latest of those before it. The day may name its folder."""
    days = []
    if day_of_note(path):
        names = editor.tree.listing(posixpath.dirname(path))
        days = [day for name in names if day_of_note(day := beside(path, name))]
    elif TODAY in (log := editor.config.own.get("log", "")):
        days = files_like(editor.tree, log)
    earlier = sorted(day for day in days if day < path)
    return list(filter(None, map(editor.document, earlier[-LATEST:])))


def _sessions_of(days: list[Document]) -> list[str]:
    """A day is one session, unless the latest has an entry for each of several."""
    for day in days[-1:]:
        if len(texts := latest_texts(day, entries_in(day, {}))) > 1:
            return texts
    return [day.loaded_text for day in days]


def _top_of_a_day(editor: Editor, days: list[Document], title: str, body: str) -> str:
    """Some people title every day alike, and give each of its sessions a heading."""
    firsts = [heading for day in days for heading in day.headings[:1]]
    path, top = editor.layout_files[FileKind.HANDOFF], str(editor.today)
    alike = {re.sub(r"\d{4}-\d\d-\d\d", top, heading.title) for heading in firsts}
    level = min((heading.level for heading in firsts), default=1)
    if level == 1 and len(firsts) > 1 and len(alike) == 1 and top in min(alike):
        top = min(alike)
    elif firsts:
        top = titled_like(editor, path, [f"{'#' * h.level} {h.title}" for h in firsts], title)
    top = f"{'#' * level} {top}"
    if title in top:
        return top
    if body.startswith("## "):  # so a heading of ours would have nothing below it
        return f"{top}\n\n{title}"
    sessions = [heading.title for day in days for heading in day.headings if heading.level == 2]
    if not is_titled_alike(sessions, title):
        ask_for_their_form(editor, path, f"## {sessions[-1]}", {})
    return f"{top}\n\n## {title}"


def _end_of_opening(document: Document) -> int:
    """Below the title and its introduction, which would otherwise seem to be part of ours."""
    titles = [heading.line for heading in document.headings if heading.level == 1]
    # Of several, the first is a title only if a lesser heading comes before the second.
    is_a_section = len(titles) > 1 and document.headings[1].level == 1
    if not titles or is_a_section or document.loaded[0][0] != titles[0]:
        return document.body_lines.start - 1
    if sections := [h.line for h in document.headings if 0 < h.line - titles[0] <= _OPENING]:
        return sections[0] - 1
    return titles[0] + document.line(titles[0] + 1).startswith("===")
