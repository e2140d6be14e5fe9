"""Where things stand, from files that the user keeps in their own way and that may be long."""

from collections.abc import Iterator

from pmm.memory.earlier_handoff import briefed_files
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.names import day_of_note
from pmm.memory.formats.next_steps import (
    is_a_log,
    most_pressing_first,
    next_steps,
    under_their_headings,
)
from pmm.memory.memory import Memory
from pmm.memory.startup import loaded_at_start
from pmm.memory.their_files import is_in_a_memory_folder, is_named_for_work
from pmm.operations.views.fitting import BriefingPart
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten, some_of

_FILES_SHOWN = 3
_SHORT = 1_000  # characters, which any briefing has room for
_FEW_WORDS = 30  # characters; a longer line is shown only once, but "- none" may recur
_LONGEST_LINE = 400


def briefed_lines(document: Document, only_next_steps: bool = False) -> list[str]:
    """A long file starts with its news and next steps, since the briefing cuts from the end."""
    masked = Document(document.path, mask(document.text))
    loaded = {n: line for n, line in masked.loaded if line.strip("-*_ \t")}
    if only_next_steps:
        numbers = next_steps(masked)
    elif masked.size <= _SHORT and not is_a_log(masked):
        return list(loaded.values())
    else:
        numbers = most_pressing_first(masked)
    once: dict[str | int, int] = {}
    for number in filter(loaded.__contains__, numbers):
        once.setdefault(loaded[number] if len(loaded[number]) > _FEW_WORDS else number, number)
    shown = under_their_headings(masked, list(once.values()))
    return [shorten(loaded[number], _LONGEST_LINE) for number in shown if number in loaded]


def their_work(memory: Memory, hook: bool) -> Iterator[BriefingPart]:
    """For a `hook`, without what CLAUDE.md has imported already."""
    found = briefed_files(memory)
    loaded = {document.path for document in memory.cached(loaded_at_start)}
    if hook:
        found = [each for each in found if each.document.path not in loaded]
    for each in found[:_FILES_SHOWN]:
        path = each.document.path
        title = f"From {path} (changed {each.age}):"
        is_on_more = memory.kinds.get(path) is FileKind.NOTE and not (
            day_of_note(path) or is_named_for_work(path)
        )
        yield BriefingPart(title, briefed_lines(each.document, is_on_more), f"read {path}")
    lines = []
    if rest := [each.document.path for each in found[_FILES_SHOWN:]]:
        lines.append(f"More on where things stand: {some_of(rest)}")
    lessons = memory.layout_document(FileKind.LESSONS)
    notes = set(filter(is_in_a_memory_folder, memory.kinds)) - loaded
    if notes and not found and not lessons:
        lines.append(f"The memory is in {some_of(sorted(notes), 6)}.")
    if lessons and lessons.path not in loaded:
        lines.append(f"Lessons are in {lessons.path}.")
    yield BriefingPart("", lines, "")
