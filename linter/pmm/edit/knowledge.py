"""Saves a lesson, a fact or a decision, and retires the item that it replaces."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pmm.analysis.knowledge import Known, Sort
from pmm.analysis.picking import headline, items_with, pick, same_words
from pmm.edit import facts, lessons
from pmm.edit.archiving import archive_retired
from pmm.edit.decisions import file_decision, supersede
from pmm.edit.editable import editable, editable_core, stays_out_of_git
from pmm.edit.handoff import add_key_decision
from pmm.edit.workspaces import fact_file, workspace_folder
from pmm.errors import RefusedError
from pmm.formats.free_text import as_item, one_line
from pmm.formats.layout import DECISIONS, GENERAL_DECISIONS, Role
from pmm.formats.lessons import with_reason
from pmm.markdown.document import Splice
from pmm.markdown.tables import split_row
from pmm.project.project import Project
from pmm.wording import shorten


class Statement(NamedTuple):
    """A new lesson, fact or decision, with the keys that a wrap-up gives it."""

    sort: Sort
    text: str = ""
    why: str = ""
    replaces: str = ""
    workspace: str = ""
    file: str = ""
    section: str = ""
    row: dict[str, str] | None = None

    @property
    def is_row(self) -> bool:
        return bool(self.row) or self.text.lstrip().startswith("|")

    @property
    def headline(self) -> str:
        return " | ".join(self.row.values()) if self.row else headline(as_item(self.text))


def save_statement(project: Project, new: Statement) -> Iterator[str]:
    """Yields what it did."""
    if bool(new.text.strip()) == bool(new.row):
        raise RefusedError("give either some text or a table row. Nothing was written")
    old = _replaced(project, new) if new.replaces.strip() else []
    # A hint's command names a line that the wrap-up has just saved, which needs no second copy.
    is_saved = bool(new.replaces.strip()) and not new.file and _stands(project, new)
    yield from retire(project, old, _public_name(project, new, old))
    if new.sort is Sort.FACT:
        yield from _save_fact(project, new, old)
    elif new.sort is Sort.DECISION:
        yield f"Added a decision to {_save_decision(project, new, old)}"
    elif not is_saved:
        yield from _save_lesson(project, new, old)


def _public_name(project: Project, new: Statement, old: list[Known]) -> str:
    """What the old item's record calls the new one. Text that git ignores must not get in there."""
    path = fact_file(project, new.file) if new.file and old else ""
    is_hidden = path and stays_out_of_git(project, path)
    if is_hidden and not all(stays_out_of_git(project, known.path) for known in old):
        return f"a fact in {path}"
    return new.headline


def _replaced(project: Project, new: Statement) -> list[Known]:
    if new.sort is not Sort.FACT:
        return pick(project, new.replaces, with_reason(as_item(new.text), one_line(new.why)))
    path, section, cells = _place(project, new)
    if not cells:
        return pick(project, new.replaces, as_item(new.text), path, section)

    def is_that_row(known: Known) -> bool:
        is_row = known.path == path and known.item.is_row
        return is_row and any(facts.is_named(split_row(known.item.text), c) for c in cells.values())

    # The row itself is updated where it stands, so that its other cells stay.
    return [k for k in pick(project, new.replaces, "", path, section) if not is_that_row(k)]


def _place(project: Project, fact: Statement) -> tuple[str, str, dict[str, str]]:
    """Its file, its section, and its cells if it is a row."""
    path, section = fact_file(project, fact.file), one_line(fact.section).strip("# ")
    return path, section, fact.row or facts.typed_row(project, path, section, fact.text)


def _stands(project: Project, new: Statement) -> bool:
    found = items_with(project, new.headline)
    is_one_line = "\n" not in as_item(new.text) and not new.why
    return is_one_line and any(same_words(headline(k.text), new.headline) for k in found)


def retire(project: Project, old: list[Known], successor: str = "") -> Iterator[str]:
    """A decision in a decisions.md stays and is marked. Anything else goes to the archive."""
    for known in sorted(old, key=lambda known: -known.line):
        said = shorten(headline(known.text), 100)
        if project.files[known.path] is Role.DECISIONS:
            supersede(project, known.path, known.item, successor or "nothing; it was withdrawn")
            yield f"Marked as superseded in {known.path}: {said}"
            continue
        document = editable(project, known.path)
        archive_retired(project, known.path, known.item.text, successor, known.line)
        project.splice(document, Splice(known.line, len(known.item.lines)))
        yield f"Retired from {known.path} to the archive: {said}"


def _save_lesson(project: Project, new: Statement, old: list[Known]) -> Iterator[str]:
    text = with_reason(as_item(new.text), one_line(new.why))
    folder = workspace_folder(project, new.workspace)
    homes = [known.path for known in old if known.path.lower().endswith("/lessons.md")]
    homes += [f"{folder}/lessons.md"] if folder else []
    for path in dict.fromkeys([editable_core(project, Role.LESSONS).path, *homes]):
        place = min((known.line for known in old if known.path == path), default=None)
        yield lessons.add_lesson(project, path, text, place)


def _save_decision(project: Project, new: Statement, old: list[Known]) -> str:
    text, why = as_item(new.text), one_line(new.why)
    if project.layout.state_has_sections:
        return add_key_decision(project, with_reason(text, why))
    beside_the_old = [known.path for known in old if project.files[known.path] is Role.DECISIONS]
    folder = workspace_folder(project, new.workspace)
    path = f"{folder}/{DECISIONS}" if folder else next(iter(beside_the_old), GENERAL_DECISIONS)
    return file_decision(project, path, text, why, date.today())


def _save_fact(project: Project, new: Statement, old: list[Known]) -> Iterator[str]:
    path, section, cells = _place(project, new)
    if cells:
        yield facts.save_row(project, path, section, cells)
        return
    # It takes the old line's place, unless that was a table's row.
    places = [k.line for k in old if k.path == path and not k.item.is_row]
    yield facts.add_fact(project, path, section, as_item(new.text), min(places, default=None))
