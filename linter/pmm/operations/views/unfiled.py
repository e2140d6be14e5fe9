"""The sessions that had no wrap-up, and whose words nobody has gone through yet.

A note says which they are. The words come from the diary, so they follow any edit or erasure there.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pmm.commands import how_to
from pmm.memory.formats import diary
from pmm.memory.formats.free_text import one_line
from pmm.memory.items import File
from pmm.memory.memory import Memory
from pmm.system.notes import IMPORTED, SessionNotes, key_for
from pmm.text.lasting import essence, weight_of, weightiest
from pmm.text.secrets.scan import mask


class Unfiled(NamedTuple):
    paths: list[str]  # more than one after a compaction, or if it was resumed
    session: str
    is_imported: bool

    @property
    def key(self) -> str:
        return key_for(self.session)


def unfiled_sessions(memory: Memory, notes: SessionNotes) -> list[Unfiled]:
    """Oldest first. The caller's own is none, nor is one whose entries have been deleted."""
    found = []
    for lines in notes.forgotten.everyones():
        text = "\n".join(lines)
        session = text.partition("\t")[0]
        paths = list(filter(memory.tree.exists, diary.entries_named(text)))
        if paths and session != notes.session:
            found.append(Unfiled(paths, session, text.endswith(IMPORTED)))
    return sorted(found, key=lambda unfiled: (diary.read_name(unfiled.paths[-1]) or (), unfiled))


def what_to_do(memory: Memory, keys: str) -> str:
    how = "a fact or a lesson with `remember`"
    if memory.layout.has_threads:
        how += ", a task or a date with `thread`"
    if memory.config.own.get("protocols") == "theirs":
        how = "in the files that the instructions name"
    return (
        f"Save what lasts from it, unless memory has it or something newer: {how}. "
        "Then, or if nothing does: "
        f"`{how_to('tidy --done', id=keys)}`"
    )


def words_of_session(memory: Memory, unfiled: Unfiled, room: int) -> list[str]:
    """A heading, then what matters most in so many characters. The user's words go first."""
    entries = list(filter(None, map(memory.file, unfiled.paths)))
    lines = [line for entry in entries for line in _lines(entry)]
    stated = [essence(line, room // 2) for line in lines if _is_a_statement(line)]
    others = [essence(line, room // 3) for line in lines if not line.startswith(diary.ASKED)]
    shown = [stated[index] for index in weightiest(stated, room * 3 // 4)]
    shown += (others[index] for index in weightiest(others, room - sum(map(len, shown))))
    is_whole = len(shown) == len(stated) + len(others) and set(shown) <= set(lines)
    first = essence(next(iter(lines), ""), 140)
    if first.startswith(diary.ASKED) and not _is_a_statement(lines[0]):
        shown.insert(0, first)  # which says what it was all about
    place = " and ".join(unfiled.paths)
    if not is_whole:
        place = f"read the rest in {place}"
    day = max((str(entry.day) for entry in entries), default="")
    heading = f"A session on {day} ended without a wrap-up ({place}):"
    return [heading, *(f"- {line}" for line in shown)]


def _is_a_statement(line: str) -> bool:
    return line.startswith(diary.ASKED) and weight_of(line.removeprefix(diary.ASKED)) > 0


def _lines(entry: File) -> Iterator[str]:
    for text in entry.document.cached(diary.read_sections).values():
        text = mask(text).replace(diary.NO_WRAP_UP, "").replace(diary.RESUMED, "")
        for line in re.split(r"\n\s*\n|\n(?=- )", text):
            said = one_line(line).removeprefix("- ")
            if said not in ("", diary.EMPTY_SECTION) and not said.startswith(diary.TRANSCRIPT):
                yield said
