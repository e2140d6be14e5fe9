"""Each kind of thing that `tidy` lists, and the line with which a briefing suggests it.

A key follows from the words that were judged, so a thing comes up again only if they change.
"""

from collections.abc import Collection, Iterator
from datetime import date
from heapq import nlargest
from typing import NamedTuple

from pmm.commands import how_to, in_short
from pmm.memory.excerpts import masked, shown_whole
from pmm.memory.formats import diary
from pmm.memory.formats.cues import read_cues
from pmm.memory.formats.free_text import one_line
from pmm.memory.formats.ids import find_mentions
from pmm.memory.formats.layout import FileKind
from pmm.memory.history import diary_days, live_entries, session_number
from pmm.memory.items import KNOWLEDGE, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.startup import central_paths, loaded_at_start, workspaces
from pmm.operations.views.threads import (
    QUIET_DAYS,
    age_in_days,
    deadline_of,
    deadlines,
    open_threads,
)
from pmm.operations.views.unfiled import unfiled_sessions, what_to_do, words_of_session
from pmm.system.notes import SessionNotes, key_for, modified
from pmm.text.blocks import BlockKind, without_bullet
from pmm.text.dates import read_date
from pmm.text.lasting import sentences_in
from pmm.wording import all_of, count, shorten

_LATEST_ITEMS, _LATEST_ENTRIES, MOST_FILES = 200, 20, 200
_ALIKE = 0.6  # the share of its words that a preference has in common with its repetition
_ENOUGH, _PAUSE = 3, 7  # points that are worth a suggestion, and days between two


class LooseEnd(NamedTuple):
    key: str
    kind: str
    lines: list[str]
    command: str

    def __str__(self) -> str:
        first, *rest = self.lines
        return "\n  ".join([f"[{self.key}] {first}", *rest, self.command])


def unfiled(memory: Memory, notes: SessionNotes) -> Iterator[LooseEnd]:
    """The latest first, so that what an earlier one says is known to be out of date."""
    for each in reversed(unfiled_sessions(memory, notes)):
        yield LooseEnd(
            each.key, "unfiled", words_of_session(memory, each, 900), what_to_do(memory, each.key)
        )


def _live_items(memory: Memory) -> list[Item]:
    """Oldest first. Parsing thousands of notes would take a minute, so only the latest count."""

    def relevance(path: str) -> tuple[bool, int]:
        return path in central, modified(memory.tree.on_disk(path))

    paths = [path for path in memory.paths_holding(*KNOWLEDGE) if path in memory.named_files]
    central = central_paths(memory, paths)
    files = filter(None, map(memory.file, sorted(nlargest(MOST_FILES, paths, key=relevance))))
    items = (item for file in files for item in file.items_of(*KNOWLEDGE) if not item.ending)
    return sorted(items, key=lambda item: item.saved or date.min)


def _shown(item: Item) -> str:
    return f"{item.path}:{item.line}: {shorten(shown_whole(masked(item)), 200)}"


def rivals(memory: Memory) -> Iterator[LooseEnd]:
    from pmm.memory.recall.outdated import rival_pairs
    from pmm.operations.views.hints import naming

    for old, new in rival_pairs(memory.cached(_live_items), _LATEST_ITEMS):
        lines = ["These may contradict or repeat each other:", _shown(old), _shown(new)]
        command = f"If the first should go: {how_to('forget', text=naming(memory, masked(old)))}"
        yield LooseEnd(key_for(f"{old.key} {new.key}"), "rivals", lines, command)


def gone_paths(memory: Memory) -> Iterator[LooseEnd]:
    from pmm.lint.stale_paths import stale_paths

    for stale in stale_paths(memory):
        said = f"{stale.source}:{stale.line} names {stale.path}, which "
        if stale.moved_to:
            said, command = f"{said}is now {stale.moved_to}.", how_to("lint --fix")
        else:
            said += "has been deleted."
            command = f"Correct the line, or: {how_to('forget', text=stale.written)}"
        yield LooseEnd(key_for(f"{stale.source} {stale.path}"), "stale-path", [said], command)


def quiet_threads(memory: Memory) -> Iterator[LooseEnd]:
    """One that has a day to wait for isn't quiet, however old it is."""
    entries = (e for e in live_entries(memory) if e.day and _age(memory, e.day) < QUIET_DAYS)
    mentioned = {number for entry in entries for number, *_ in find_mentions(entry.text)}
    for thread in open_threads(memory):
        age, deadline = age_in_days(thread) or 0, deadline_of(thread)
        days = [day for day in (thread.wait, thread.reopened, deadline and deadline.day) if day]
        age = min([age, *(_age(memory, day) for day in days)])
        if thread.id and age >= QUIET_DAYS and thread.number not in mentioned:
            said = f"{thread.id} ({shorten(thread.title, 100)}) has been quiet for {age:,} days."
            close = how_to("thread close", id=thread.id, resolution="HOW IT ENDED")
            wait = in_short("thread edit", id=thread.id, wait="DATE")
            key = key_for(" ".join(filter(None, thread.cells.values())))
            yield LooseEnd(key, "quiet-thread", [said], f"Ask the user. Then {close}, or {wait}")


def _age(memory: Memory, day: date) -> int:
    return (memory.today - day).days


def past_rows(memory: Memory) -> Iterator[LooseEnd]:
    """A table's deadline that the briefing has given up on."""
    for row, day in deadlines(memory):
        if day and _age(memory, day) > QUIET_DAYS and not row.id and "context" in row.cells:
            said = f"{shorten(row.title, 100)}: {day} is long past ({row.cell('context')})."
            file = memory.file(row.path)
            assert file
            home = file.item_at(row.line).home
            command = how_to("remember", text="| NAME | CELLS |", file=home.partition("/")[2])
            key = key_for(f"{row.title} {day}")
            yield LooseEnd(key, "past-date", [said], f"Ask for the next date. Then {command}")


def _noted_preferences(memory: Memory) -> list[tuple[str, str]]:
    """Each with its entry, the latest first."""
    noted: list[tuple[str, str]] = []
    for path in reversed(list(diary_days(memory))[-_LATEST_ENTRIES:]):
        if entry := memory.document(path):
            text = entry.cached(diary.read_sections).get("user_preferences_observed", "")
            lines = (one_line(without_bullet(line)) for line in text[:2_000].split("\n"))
            said = (part for line in lines for part in sentences_in(line))
            noted += ((part, path) for part in said if not part.lower().startswith(("none", "n/a")))
    return noted


def preferences(memory: Memory, settled: Collection[str]) -> Iterator[LooseEnd]:
    profile = memory.layout_document(FileKind.PROFILE)
    if not profile or len(noted := _noted_preferences(memory)) < 2:
        return
    groups: dict[frozenset[str], list[tuple[str, str]]] = {}
    for text, path in noted:
        stems = _stems(text)
        alike = next((others for others in groups if _repeats(stems, others)), stems)
        groups.setdefault(alike, []).append((text, path))
    for stems, group in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        text, times = group[0][0], len({path for _, path in group})
        is_settled = any(key_for(wording) in settled for wording, _ in group)
        if times > 1 and not is_settled and stems and not _loads_already(memory, stems):
            said = f'{times} diary entries note this preference: "{shorten(text, 160)}"'
            command = f"Ask the user, and only if they agree add it to {profile.path}"
            yield LooseEnd(key_for(text), "preference", [said], command)


def _loads_already(memory: Memory, stems: frozenset[str]) -> bool:
    lines = (line for each in memory.cached(loaded_at_start) for _, line in each.loaded)
    starts = [stem[:3] for stem in stems]  # stemming every line would slow the start
    enough = _ALIKE * len(stems)
    near = (line for line in lines if sum(s in line.lower() for s in starts) >= enough)
    return any(_repeats(stems, _stems(line)) for line in near)


def _stems(text: str) -> frozenset[str]:
    from pmm.text.words import WordKind, terms

    stems = {term.stem for term in terms(text) if term.kind is not WordKind.GENERIC}
    return frozenset(stems) - {"user", "prefer", "want", "like"}


def _repeats(stems: frozenset[str], others: frozenset[str]) -> bool:
    return bool(stems) and len(stems & others) >= _ALIKE * len(stems)


def without_cues(memory: Memory) -> Iterator[LooseEnd]:
    """What loads at start needs none."""
    loaded = {document.path for document in memory.cached(loaded_at_start)}
    folders = tuple(f"memory/{name}/" for name in workspaces(memory))
    for item in reversed(memory.cached(_live_items)):
        is_plain = item.form is BlockKind.BULLET and not item.parts and len(item.text) < 300
        if not is_plain or item.kind is ItemKind.DECISION or read_cues(item.written):
            continue
        if item.home.startswith(folders) and item.home not in loaded:
            text, file = one_line(masked(item).text), item.home.partition("/")[2]
            said = "Without cue words, only its own words bring this back. Give some that it lacks:"
            command = how_to("remember", text=text, file=file, when="CUE, WORDS")
            yield LooseEnd(key_for(item.key), "no-cues", [said], command)


def suggestion(memory: Memory, notes: SessionNotes, unshown: int) -> Iterator[str]:
    """At most once a week, and only from what is quick to find. `unshown` sessions are unfiled."""
    today, session = str(memory.today), str(memory.cached(session_number))
    last = notes.suggested.read()
    day = read_date("".join(last[:1]))
    if day and last != [today, session] and 0 <= _age(memory, day) < _PAUSE:
        return
    settled = set(notes.settled.read())
    quiet = [end for end in quiet_threads(memory) if end.key not in settled]
    recurring = list(preferences(memory, settled))
    if not (unshown or recurring or len(quiet) >= _ENOUGH or _has_grown(memory, last)):
        return
    notes.suggested.write([today, session])
    amounts = {"unfiled session": unshown, "quiet thread": len(quiet)}
    said = [count(number, noun) for noun, number in amounts.items() if number]
    said += (end.lines[0].replace(" note this preference:", " that note") for end in recurring[:1])
    reason = all_of(said) or "much has been saved"
    yield f"When the task is done, offer `{how_to('tidy')}`: {reason}."


def note_tidied(memory: Memory, notes: SessionNotes) -> None:
    """The pause before the next suggestion starts afresh."""
    notes.suggested.write([str(memory.today), str(memory.cached(session_number)), "tidied"])


def _has_grown(memory: Memory, last: list[str]) -> bool:
    """Rival lines take too long to find at each start, and they gather with the sessions."""
    then = next((int(line) for line in last[1:] if line.isdecimal()), 0)
    is_repeated = last == [str(memory.today), str(memory.cached(session_number))]
    return is_repeated or memory.cached(session_number) - then >= _LATEST_ENTRIES
