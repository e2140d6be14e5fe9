"""The part of a long handoff, log or task list that a new session needs.

Such files keep their old sections, each of which once said what was next. So each passage gets
points for what it is and for how lately it was written, and those with any are quoted, best first.
Of the other sections the reader is told where they stand, and can judge them.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from itertools import pairwise
from math import log2
from typing import NamedTuple

from pmm.memory.formats.entries import LONG_RUN, entries_in
from pmm.memory.formats.names import day_of_note
from pmm.memory.formats.next_steps import (
    has_next_steps,
    is_a_task_list,
    open_lines,
    says_next,
    says_open,
    says_state,
    sections,
    unfinished,
    unticked,
)
from pmm.system.activity import day_of
from pmm.text.blocks import headings_above
from pmm.text.dates import read_date
from pmm.text.document import Document, Heading

_SHARE = 1_000  # characters of each passage, before the rest of any
_ENOUGH = 3  # passages, beside which one that is only recent is left out
_CERTAIN = 3  # points
_LATELY, _LONG_AGO = timedelta(days=2), timedelta(days=14)


class Background(NamedTuple):
    """What is known about a file, beside its text."""

    written: Mapping[int, float] = {}  # when each line was, if git knows
    overtaken: date = date.min  # the work has moved on from next steps that are older
    is_read_anyway: bool = False  # on the instructions' orders, so only its open work is repeated
    is_the_log: bool = False  # that `close` adds to, however few entries it has


class Latest(NamedTuple):
    lines: list[int]  # for a reader who may stop at any one
    elsewhere: list[Heading]  # the other sections that may still hold, the likeliest first
    older: dict[int, date]  # the headings of older ones that are quoted, with their last change


class _Passage(NamedTuple):
    """An entry, or what stands between two headings."""

    lines: list[int]  # those that may still hold, the most telling first
    heading: Heading | None
    day: date  # of its last change
    is_open: bool
    is_only_recent: bool
    is_past: bool  # as an earlier entry is
    points: float


def latest_in(document: Document, background: Background) -> Latest:
    written, overtaken, is_read_anyway, is_the_log = background
    passages = sorted(
        _Reader(document, written, is_the_log).passages(), key=lambda each: -each.points
    )
    quoted = [each for each in passages if each.points > 0 and not each.is_only_recent]
    if not (is_read_anyway and quoted):
        # After a rewrite everything is recent, the list of tools too.
        recent = [each for each in passages if each.points > 0 and each.is_only_recent]
        wanted_too = recent[: max(_ENOUGH - max(len(quoted), 1), 0)]
        quoted = [each for each in passages if each in quoted + wanted_too] or passages[:1]
    if not any(each.is_open for each in quoted):  # old next steps are better than none
        older = (each for each in passages if each.is_open and each.day >= overtaken)
        quoted += [each for each in older if not says_state(document.line(each.lines[0]))][:1]
    wanted = [number for each in quoted for number in _share(document, each.lines)]
    in_full = (each for each in quoted if each.is_open or each.points > _CERTAIN)
    wanted += [number for each in in_full for number in each.lines]
    last_day = max((each.day for each in passages), default=date.min)
    others = [each for each in passages if not each.is_past and each not in quoted]
    others.sort(key=lambda each: -each.points - _CERTAIN * each.is_open)
    return Latest(
        list(dict.fromkeys(wanted)),
        [each.heading for each in others if each.heading in document.cached(sections)],
        {e.heading.line: e.day for e in quoted if e.heading and last_day - e.day > _LATELY},
    )


def in_turns(document: Document, passages: list[list[int]]) -> list[int]:
    """The start of each, and only then the rest of any."""
    starts = [number for lines in passages for number in _share(document, lines)]
    return list(dict.fromkeys([*starts, *(number for lines in passages for number in lines)]))


def _share(document: Document, lines: list[int]) -> list[int]:
    size = 0
    for index, number in enumerate(lines):
        if size > _SHARE:
            return lines[:index]
        size += len(document.line(number))
    return lines


class _Reader:
    def __init__(self, document: Document, written: Mapping[int, float], is_the_log: bool) -> None:
        self._document = document
        self._times = {n: written.get(n, 0) for n, text in document.loaded if text.strip("-*_ \t")}
        self._changes = sorted(set(self._times.values()))
        self._days = sorted(set(map(day_of, self._changes)))
        self._sections = set(sections(document))
        self._open = document.cached(open_lines)
        entries = entries_in(document, written)
        is_a_run = entries.fill_the_file or len(entries.spans) >= LONG_RUN or is_the_log
        self._entries = entries.spans * is_a_run
        self._newest = {number for span in self._entries[-1:] for number in span}
        self._earlier = {number for span in self._entries[:-1] for number in span}
        if len(self._entries) >= LONG_RUN and not written:  # as old as the entries around it
            starts = [span.start for span in self._entries]
            self._earlier.update(set(range(min(starts), max(starts))) - self._newest)
        self._day = day_of_note(document.path)

    def passages(self) -> list[_Passage]:
        document = self._document
        whole = range(1, len(document.lines) + 1)
        standing = set(unfinished(document, whole))
        for span in self._entries[-1:]:  # what a session got done is its news
            standing.update(unticked(document, span))
        if not has_next_steps(document):  # one may trail a finished section
            standing.update(self._open)
        for heading in self._sections:  # what is ticked there is half of where things stand
            is_short = len(document.between(heading.line, heading.end)) < _SHARE
            if is_short and heading.line in standing and says_state(heading.title):
                standing.update(range(heading.line, heading.end + 1))
        if is_a_task_list(document) and "] " in document.text:
            tasks = self._open.intersection(unticked(document, whole))
            standing = (tasks | standing.intersection(self._open_without_boxes())) or standing
        headings = {heading.line: heading for heading in document.headings}
        cuts = sorted({1, whole.stop, *headings, *(span.start for span in self._entries)})
        found: list[_Passage] = []
        for start, stop in pairwise(cuts):
            lines = [n for n in range(start, stop) if n in standing and n in self._times]
            is_all_heading = lines == [start] and start in headings and start not in self._newest
            if lines and not is_all_heading:
                found.append(self._passage(lines, headings.get(start), is_first=not found))
        return found[:: -1 if self._day else 1]  # where the points tie, a day's end comes first

    def _open_without_boxes(self) -> Iterator[int]:
        """In a task list, the lines of a section such as `Current phase` that has only text."""
        for heading in self._sections:
            text = self._document.between(heading.line, heading.end)
            if says_open(heading.title) and not re.search(r"\[.\] ", text):
                yield from range(heading.line, heading.end + 1)

    def _passage(self, lines: list[int], heading: Heading | None, is_first: bool) -> _Passage:
        """The points are rounded from a fit to real memories: see docs/teams.md."""
        over = [h for h in headings_above(self._document, lines[0]) if h in self._sections]
        title = heading.title if heading in over else ""
        above = [each.title for each in over if each != heading]
        dated = next(filter(None, map(read_date, [title, *reversed(above)])), None)
        is_of_the_last_day = self._day or (dated and abs(self._days[-1] - dated) < _LATELY)
        times = sorted(self._times[number] for number in lines)
        # Below an earlier date, one mended line doesn't make the rest true.
        time = times[len(times) // 2 if dated and not is_of_the_last_day else -1]
        is_earlier, is_open = lines[0] in self._earlier and not self._day, says_open(title)
        holds_open_work = not self._open.isdisjoint(lines)
        points: float = (
            3 * says_next(title)
            + 2 * (is_open and not says_next(title))
            + 4 * any(map(says_open, above))
            + 2 * holds_open_work
            + 4 * (lines[0] in self._newest)
            - 6 * is_earlier
            + 2 * bool(is_of_the_last_day)
        )
        is_only_recent = points <= 0
        points += is_first - len(above) + self._for_being_recent(time)
        if len(_share(self._document, lines)) < len(lines):  # a long one may grow at either end
            lines[1:] = sorted(lines[1:], key=lambda n: (n not in self._open, -self._times[n]))
        is_open = (is_open or holds_open_work) and not is_earlier
        is_past = is_earlier or bool(dated and not is_of_the_last_day and not is_open)
        return _Passage(lines, heading, day_of(time), is_open, is_only_recent, is_past, points)

    def _for_being_recent(self, time: float) -> float:
        """Mainly by the changes that the file has had since, which no holiday adds to."""
        if len(self._changes) < 2:
            return 0
        changes = sum(later > time for later in self._changes)
        days = sum(later > day_of(time) for later in self._days)
        is_settled = self._days[-1] - day_of(time) > _LONG_AGO
        return 2 - log2(1 + changes) - 2 * log2(1 + days) - 3 * is_settled
