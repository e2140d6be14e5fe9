"""Which of the user's own files a save may go to. Where that isn't plain, it is told their way.

Under their protocols we start no other file, and guess no form. The model that asked is there,
and can follow rules that a program can't.
"""

import posixpath
import re
from collections.abc import Iterator

from pmm import COMMAND
from pmm.commands import names_tools, option
from pmm.errors import RefusedError, suggestion
from pmm.memory.chosen import chosen_files
from pmm.memory.config import place_for
from pmm.memory.formats.entries import fills_in, is_a_heading, usual_fields
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.log import last_updated
from pmm.memory.formats.names import plain_name
from pmm.memory.formats.purposes import is_in_a_memory_folder, plain_purpose
from pmm.memory.memory import Memory
from pmm.memory.routines import routines
from pmm.memory.their_files import sign_of_a_copy
from pmm.memory.work_in_hand import work_in_hand
from pmm.text.dates import read_date
from pmm.wording import all_of, shorten, some_of

_WRITTEN_TO = (FileKind.NOTE, FileKind.LESSONS, FileKind.HANDOFF, FileKind.DECISIONS)
_NAMED, _PARTS = 6, 10


def their_notes(memory: Memory) -> list[str]:
    """Those that the agent keeps up. One that it only reads may be as good as an instruction."""

    def is_kept_up(path: str) -> bool:
        file = memory.their_files.get(path)
        if file and any(mention.says_write for mention in file.mentions):
            return True
        is_among_lessons = FileKind.LESSONS in map(plain_purpose, path.split("/")[:-1])
        is_a_note = memory.kinds[path] is FileKind.NOTE
        return not is_a_note or is_in_a_memory_folder(path) or is_among_lessons

    return [p for p in memory.paths(*_WRITTEN_TO) if is_kept_up(p) and not memory.tree.is_link(p)]


def their_note(memory: Memory, typed: str) -> str:
    name = typed.strip(" `").replace("\\", "/").removeprefix("./").lower().removesuffix(".md")
    notes = their_notes(memory)
    exact = [path for path in notes if path.lower() == f"{name}.md"]
    found = exact or [path for path in notes if path.lower().endswith(f"/{name}.md")]
    if len(found) != 1:
        advice = suggestion(typed, found or notes) if notes else "it has none"
        raise RefusedError(
            f"'{typed}' is not one of this memory's notes; {advice}. Nothing was written"
        )
    _refuse_a_copy(memory, found[0])
    return found[0]


def _refuse_a_copy(memory: Memory, path: str) -> None:
    if sign := sign_of_a_copy(memory.git, path, memory.document):
        raise RefusedError(
            f"{path} is copied to or from Claude Code's own memory (see {sign}), so a save here "
            "may be overwritten. Save this in whichever is the original. Nothing was written"
        )


def refuse_a_second_place(memory: Memory, kind: FileKind) -> None:
    """A save goes only where their settings send it."""
    own = memory.config.own
    if own.get("protocols") != "theirs" or place_for(kind, own):
        return
    if kind is FileKind.HANDOFF:
        what, key = "wraps up", "log"
        how = _how_they_wrap_up(memory)
    elif memory.tree.exists(memory.layout_files[kind]):  # as after an import of lessons
        _refuse_a_copy(memory, memory.layout_files[kind])
        return
    else:
        what, key = "keeps what it learns", "lessons"
        how = f"save this where its instructions say{_notes_for_lessons(memory)}"
    said = f"this project {what} in its own way, so nothing was written. Instead, {how}"
    if not names_tools.get():
        said += f". To have pmm add to a file from now on: `{COMMAND} adopt --{key} FILE`"
    raise RefusedError(said)


def what_else_they_do(memory: Memory) -> Iterator[str]:
    """Our entry may be only one step of their wrap-up."""
    if notes := _notes_in_use(memory):
        yield f"If this project's instructions ask for more at a wrap-up, do that. {notes}"


def dates_to_mend(memory: Memory) -> Iterator[str]:
    """Such a line may count the entries too, so it is left to the caller."""
    for document in filter(None, map(memory.document, memory.tree.changes)):
        number, found = last_updated(document) or (0, None)
        if found and found.day != memory.today:
            yield f"Now bring {document.path}:{number} up to date: it dates the last change."


def _how_they_wrap_up(memory: Memory) -> str:
    if ends := [each for each in routines(memory.tree, memory.document) if each.ends_a_session]:
        return f"follow {all_of([f'/{each.name} ({each.document.path})' for each in ends])}"
    return ". ".join(filter(None, ["do as its instructions say", _notes_in_use(memory)]))


def _notes_in_use(memory: Memory) -> str:
    """Which of them a wrap-up should touch, only their instructions can say."""
    if memory.config.quotes:
        paths = [each.path for each in chosen_files(memory)[0]]
    else:
        works = work_in_hand(memory) or work_in_hand(memory.with_others())
        paths = [each.path for each in works if not each.is_left_behind]
    if others := [path for path in paths if path != memory.layout_files[FileKind.HANDOFF]]:
        return f"Its notes include {some_of(others, _NAMED)}"
    return ""


def _notes_for_lessons(memory: Memory) -> str:
    notes = [path for path in their_notes(memory) if not read_date(path)]
    notes = [path for path in notes if plain_name(path) not in ("memory", "index", "readme")]
    lessons = [path for path in notes if memory.kinds[path] is FileKind.LESSONS]
    subjects = (p for p in notes if memory.kinds[p] is FileKind.NOTE and is_in_a_memory_folder(p))
    if not (notes := lessons or list(subjects)):
        return ""
    if memory.config.quotes is not None:  # a reader has found no place for a plain lesson
        return f". Its notes include {some_of(notes, _NAMED)}"
    return f". {option('file')} FILE adds to one of its notes: {some_of(notes, _NAMED)}"


def require_their_fields(memory: Memory, path: str, entries: list[str], text: str) -> None:
    """`entries` are the latest of theirs, oldest first."""
    fields = usual_fields(entries)
    if not fills_in(fields, text):
        ask_for_their_form(memory, path, entries[-1].partition("\n")[0], fields)


def ask_for_their_form(memory: Memory, path: str, first_line: str, fields: dict[str, str]) -> None:
    name = "first line"
    if path == memory.layout_files[FileKind.HANDOFF]:
        name = "`title`"
    if not memory.tree.was_saved(path):  # as today's note isn't yet
        path = f"{posixpath.dirname(path).removesuffix(f'/{memory.today}')}/"
    asked = "Read the latest one, and give this again like it."
    if is_a_heading(first_line):
        asked += (
            f" Type the {name} as a heading, with its # marks, and all is saved as you give it: "
            f"the latest is `{shorten(first_line.strip(), 100)}`."
        )
    else:
        asked += f" It opens with `{shorten(first_line.strip(), 100)}`."
    if read_date(first_line):
        asked += f" Date it {memory.today}."
    if fields:
        asked += " It has these parts; use those that fit:"
    labels = [re.sub(r" \([^*]*(?=\*\*)", ":", label) for label in fields.values()]  # no asides
    parts = "".join(f"\n  {label} …" for label in labels[:_PARTS])
    leave_to_the_caller(memory, f"the entries in {path} have a form", asked + parts)


def leave_to_the_caller(memory: Memory, cause: str, instead: str) -> None:
    """It can follow any form. Under our protocols, the user has agreed to do without."""
    if memory.config.own.get("protocols") == "theirs":
        raise RefusedError(f"{cause}, so nothing was written. {instead}")
