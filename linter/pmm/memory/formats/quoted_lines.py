"""The lines of a file that a quote stands for.

A reader has chosen the file and the section, so nothing here weighs what a heading means.
"""

import re
from collections.abc import Mapping
from datetime import date, timedelta

from pmm.memory.formats.entries import entries_in_a_log, number_of
from pmm.memory.formats.latest import Latest, in_turns
from pmm.memory.formats.next_steps import open_lines, says_open, sections, unfinished, unticked
from pmm.memory.formats.quotes import Quote
from pmm.system.activity import day_of
from pmm.text.blocks import headings_above
from pmm.text.compare import words_of
from pmm.text.dates import read_date
from pmm.text.document import Document
from pmm.text.tables import read_tables

_A_BOX = r"\s*(?:[-*+]|\d+\.)\s\[[\sxX]\]"
_A_TICKED_ROW = r"\|(?:.*\|)? *(?:✅|\**(?i:done)\** *\|)"
_A_LABEL = r"[>\s]*(?:#+ |\*\*)"  # no heading to Markdown, but meant as one
_LATELY = timedelta(days=2)
_AT_THE_END = 1_500  # characters

Written = Mapping[int, float]  # when each line was, if git knows


def lines_of_quotes(document: Document, quotes: list[Quote], written: Written) -> Latest:
    passages = [_lines(document, quote, written) for quote in quotes]
    last_day, older = day_of(max(written.values(), default=0)), {}
    for span in (section_for(document, quote.heading, written) for quote in quotes):
        day = day_of(max((written.get(number, 0) for number in span), default=0))
        if span and last_day - day > _LATELY:  # the file's own age would mislead
            older[span.start] = day
    return Latest(in_turns(document, passages), [], older)


def section_for(document: Document, heading: str, written: Written) -> range:
    """Empty if there is none. Headings gain dates and are repeated, so the newest one counts."""
    if not heading:
        return range(1, len(document.lines) + 1)
    wanted = words_of(heading)
    found = [range(h.line, h.end + 1) for h in document.headings if wanted in words_of(h.title)]

    def rank(span: range) -> tuple[date, bool, int, float]:
        title = document.line(span.start).strip("# ")
        above = [h.title for h in headings_above(document, span.start) if h.level > 1]
        day = next(filter(None, map(read_date, [title, *reversed(above)])), date.min)
        time = max(written.get(number, 0) for number in span if document.line(number).strip())
        is_exact = bool(found) and wanted == words_of(re.sub(r"[(（].*", "", title))
        return day, is_exact, number_of(title), time

    # A title that has the words stands for the whole file, which would have needed none.
    found = [span for span in found if len(span) < len(document.lines)] or found
    return max(found or _labelled(document, wanted), key=rank, default=range(0))


def _labelled(document: Document, wanted: str) -> list[range]:
    """From each line such as `**Next:**` to the next label or heading."""
    numbered = enumerate(document.prose_lines, 1)
    starts = [number for number, line in numbered if re.match(_A_LABEL, line)]
    spans = map(range, starts, [*starts[1:], len(document.lines) + 1])
    return [span for span in spans if words_of(document.line(span.start)).startswith(wanted)]


def _lines(document: Document, quote: Quote, written: Written) -> list[int]:
    """Those to keep longest come first."""
    span = section_for(document, quote.heading, written)
    if not span:
        return []
    if quote.part == "top":
        below = (heading.line for heading in sections(document) if heading.line in span[1:])
        return list(range(span.start, next(below, span.stop)))
    if quote.part == "open":
        return _open(document, span if quote.heading else range(span.stop))
    if quote.part == "end":
        return _end(document, span)
    if quote.part == "newest":
        span = _newest(document, span, written)
    # Where not all of it fits, the next steps must be among what does.
    ahead = document.cached(open_lines).copy()
    for heading in document.headings:
        if heading.line in span[1:] and says_open(heading.title):
            ahead.update(range(heading.line, heading.end + 1))
    return sorted(span, key=lambda number: number not in ahead)


def _open(document: Document, span: range) -> list[int]:
    """Where a section has boxes to tick, its other text only explains them."""
    standing, tasks = set(unfinished(document, span)), document.cached(open_lines)
    tasks = tasks | {number for table in document.cached(read_tables) for number in table.lines}
    starts = [span.start, *(h.line for h in document.headings if h.line in span[1:])]
    lines: list[int] = []
    for passage in map(range, starts, [*starts[1:], span.stop]):
        if any(re.match(_A_BOX, document.line(number)) for number in passage):
            lines += (number for number in unticked(document, passage) if number in tasks)
        else:
            lines += filter(standing.__contains__, passage)
    return [number for number in lines if not re.match(_A_TICKED_ROW, document.line(number))]


def _end(document: Document, span: range) -> list[int]:
    lines, size = [], 0
    for number in reversed(span):
        if size < _AT_THE_END:
            lines.append(number)
        size += len(document.line(number))
    return lines


def _newest(document: Document, span: range, written: Written) -> range:
    lines = (line if number in span[1:] else "" for number, line in enumerate(document.lines, 1))
    inside = document
    if len(span) < len(document.lines):
        inside = Document(document.path, "\n".join(lines))
    entries = entries_in_a_log(inside, written).spans
    newest = [span, *entries][-1]
    return range(newest.start, min(newest.stop, span.stop))
