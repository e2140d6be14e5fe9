"""The files that the settings list for the briefing, as they are today."""

import re
from collections.abc import Mapping
from datetime import date
from heapq import nlargest
from typing import NamedTuple

from pmm.memory.formats.layout import TODAY
from pmm.memory.formats.next_steps import without_our_wrap_up
from pmm.memory.formats.quoted_lines import section_for
from pmm.memory.formats.quotes import Quote
from pmm.memory.memory import Memory
from pmm.memory.their_files import files_like
from pmm.system.notes import modified
from pmm.text.dates import read_date
from pmm.text.document import Document

_COMPARED = 5  # files, since the time of each may take a question to git


class Chosen(NamedTuple):
    document: Document
    quotes: list[Quote]  # none if it is only to be named
    time: float  # of its last change
    written: Mapping[int, float]  # that of each line, where it could matter

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def lost_headings(self) -> list[str]:
        headings = (quote.heading for quote in self.quotes if quote.heading)
        return [each for each in headings if not section_for(self.document, each, {})]


def chosen_files(memory: Memory) -> tuple[list[Chosen], list[str]]:
    """In the settings' order, and then what the settings name in vain."""
    by_file: dict[Document, list[Quote]] = {}
    faults = []
    for quote in memory.config.quotes or ():
        if document := _latest(memory, quote.pattern):
            by_file.setdefault(document, []).append(quote)
        elif memory.missing([quote.pattern.replace("*", "x")]):  # git ignores some notes
            faults.append(f"there is no {quote.pattern}")
    log = None
    if "log" in memory.config.own and memory.config.quotes:
        log = _latest(memory, memory.config.own["log"])
    times = memory.activity.last_changes([each.path for each in [*by_file, log] if each])
    if log and _is_missed(log, by_file, times):
        by_file.setdefault(log, []).append(Quote("newest", log.path, ""))
    chosen = []
    for document, listed in by_file.items():
        quotes = [quote for quote in listed if quote.part != "name"]
        written = {}
        if any(quote.heading or quote.part == "newest" for quote in quotes):
            written = memory.activity.of_lines(document.path)
        chosen.append(Chosen(without_our_wrap_up(document), quotes, times[document.path], written))
        if not any(re.search(rf"\*|{TODAY}", q.pattern) for q in quotes):  # one day's may lack it
            faults += (f"{document.path} has no heading '{h}'" for h in chosen[-1].lost_headings)
    return chosen, faults


def _latest(memory: Memory, pattern: str) -> Document | None:
    """By the day in its path, then by its last change, then by the numbers in its path."""
    paths = files_like(memory.tree, pattern)
    if len(paths) > 1:
        days = {path: _day_in(path) for path in paths}
        last_day = max(days.values())
        paths = sorted((path for path in paths if days[path] == last_day), key=_numbers)[::-1]
        changes, tree = memory.activity.changes, memory.tree
        # A checkout gives every file the same time, and git knows of no edit until its commit.
        likely = nlargest(_COMPARED, paths, key=lambda path: changes.get(path, [0])[0])
        likely += nlargest(_COMPARED, paths, key=lambda path: modified(tree.real_path(path)))
        times = memory.activity.last_changes(likely)
        paths = [max(likely, key=lambda path: (times[path], _numbers(path)))]
    return next(map(memory.document, paths), None)


def _day_in(path: str) -> date:
    return read_date(re.sub(r"(20\d\d)_?(\d\d)_?(\d\d)", r"\1-\2-\3", path)) or date.min


def _numbers(path: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", path)]


def _is_missed(
    log: Document, by_file: dict[Document, list[Quote]], times: dict[str, float]
) -> bool:
    """Whether the last wrap-up is later than all that is quoted, and no part of it."""
    parts = {quote.part or quote.heading for quote in by_file.get(log, ())}
    quoted = (each for each, quotes in by_file.items() if any(q.part != "name" for q in quotes))
    is_latest = all(times[each.path] < times[log.path] for each in quoted if each is not log)
    return is_latest and parts.isdisjoint({"", "newest", "end", "name"})
