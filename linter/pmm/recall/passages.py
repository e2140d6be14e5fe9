"""A line of memory with what it takes to understand it: its entry, its date, who wrote it."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from pmm.formats.diary import EMPTY_SECTION, SECTIONS
from pmm.formats.handoff import read_handoff
from pmm.formats.items import BULLET
from pmm.formats.layout import BEGIN, END, GROWING_LOG, ROLLING_LOG, WORKSPACE_INDEX
from pmm.formats.lessons import read_lesson, wording_key
from pmm.formats.log import NOTHING
from pmm.formats.threads import Thread, read_threads
from pmm.markdown.dates import find_date, read_date
from pmm.markdown.document import Document, Heading
from pmm.recall.words import Term, fold
from pmm.secrets import mask
from pmm.wording import shorten

_LABELS = "|".join([*ROLLING_LOG.fields, *GROWING_LOG.fields, *SECTIONS, "Replaced by"])
_DECORATION = rf"(?i)^[\s#>]*(?:[-*+] |\d+[.)] )?(?:\**(?:{_LABELS})(?:[*:]+|$))?\s*"
_REASON = r" ?\(Why: .*?(?:\)(?=; )|$)| Why: .*"  # up to the next of the decisions in a field
_OUR_LINES = r"""(?x)
      Last\ updated\b
    | \#\#\ (?: Handoff\ replaced | Retired )\ \d
    | \|[-:|\ ]+$                                   # the rule below a table's header
    | (?:-\ )? \[ [^\]]* \] \( [^()]* \.md \) (?: :\ (?:moved\ there.*) )? $    # only a link
    | @\S+$
"""
_LONGEST_CELL_OF_A_DATE = 21
_LONGEST_STATEMENT = 2_000
_MOST_LINES = 6  # of one item, on each side of the line that was found


class Passage(NamedTuple):
    path: str
    line: int
    first: int  # the lines of its item
    last: int
    text: str  # the item on one line: a wrapped bullet whole, a decision with its reason
    heading: str
    day: date | None

    @property
    def statement(self) -> str:
        return statement(self.text)


def passage_at(document: Document, number: int) -> Passage:
    first, last = _extent(document, number)
    heading = heading_above(document, number)
    title = heading.title if heading and heading.line < first and heading.level > 1 else ""
    if re.match(_OUR_LINES, f"## {title}"):
        title = ""
    text = _on_one_line(document, first, last)
    return Passage(document.path, number, first, last, text, title, day_of(document, number))


def _on_one_line(document: Document, first: int, last: int) -> str:
    lines = (document.line(number).strip() for number in range(first, last + 1))
    return " ".join(filter(None, lines))


def _masked(document: Document) -> Document:
    return Document(document.path, mask(document.text))


def excerpt(document: Document, passage: Passage, terms: Iterable[Term], width: int) -> str:
    """The passage without secrets, cut around the first of the terms if it is too long."""
    # The whole file is masked, since one line of a private key doesn't look like a secret.
    text = _on_one_line(document.read_as(_masked), passage.first, passage.last)
    if len(text) <= width:
        return text
    folded = fold(text)
    places = (folded.find(term.stem.rstrip("i") or term.word) for term in terms)
    found = min((place for place in places if place >= 0), default=0)
    if found < width * 2 // 3:
        return text[: width - 1].rstrip() + "…"
    start = min(found - width // 3, len(text) - width + 1)
    return "…" + shorten(text[start:], width - 1)


def statement(text: str) -> str:
    """What a line says, without its bullet, label, date or reason."""
    said = re.sub(_DECORATION, "", " ".join(text[:_LONGEST_STATEMENT].split()))
    found = find_date(said[:30])
    if found and found.start == 0:
        said = said[found.end :].lstrip(" |—–-:")
    return re.sub(_REASON, "", read_lesson(said).text)


def statement_keys(text: str) -> set[str]:
    """Equal for the copies of one fact. A field of the log may list several."""
    return {wording_key(clause) for clause in statement(text).split("; ")}


def _extent(document: Document, number: int) -> tuple[int, int]:
    first = last = number
    while number - first < _MOST_LINES and _carries_on(document, first):
        first -= 1
    while last - number < _MOST_LINES and _carries_on(document, last + 1):
        last += 1
    # A decision is a heading with its reason two lines below.
    if document.line(first).startswith("Why: ") and document.line(first - 2).startswith("#"):
        return first - 2, last
    if document.line(last).startswith("#") and document.line(last + 2).startswith("Why: "):
        return first, last + 2
    return first, last


def _carries_on(document: Document, number: int) -> bool:
    """Whether a line belongs to the one above it: it is indented, or starts in mid-sentence."""
    line, above = document.line(number), document.line(number - 1).strip()
    if not line.strip() or not above or above.startswith(("#", "|", "<!--", "```")):
        return False
    return line[0] in " \t" or (line[0].islower() and not BULLET.match(line))


def _heading_lines(document: Document) -> list[int]:
    return [heading.line for heading in document.headings]


def heading_above(document: Document, number: int) -> Heading | None:
    """The heading of the section that holds a line, which may be that line."""
    index = bisect_right(document.read_as(_heading_lines), number)
    return document.headings[index - 1] if index else None


def _section_days(document: Document) -> list[date | None]:
    """The day of the text above the first heading, then that of each heading's section."""
    written = read_handoff(document.text).written
    day_at_level = [read_date(document.path) or (written and written.date())] * 7
    days = day_at_level[:1]
    for heading in document.headings:
        day = read_date(heading.title) or day_at_level[heading.level - 1]
        day_at_level[heading.level :] = [day] * (7 - heading.level)
        days.append(day)
    return days


def _open_threads(document: Document) -> dict[int, Thread]:
    if not document.path.lower().endswith("threads.md"):
        return {}
    return {thread.line: thread for thread in document.read_as(read_threads) if thread.is_open}


def day_of(document: Document, number: int) -> date | None:
    """A row's or a lesson's own date, else that of its entry or file, else one that it names."""
    line = document.line(number)
    own = read_lesson(line).day if line.endswith((")", ").")) else None
    if line.startswith("|") and (thread := document.read_as(_open_threads).get(number)):
        own = thread.opened  # its last date may be a deadline
    elif line.startswith("|"):
        cells = (cell for cell in reversed(line.split("|")) if len(cell) <= _LONGEST_CELL_OF_A_DATE)
        own = next(filter(None, map(read_date, cells)), None)
    section = bisect_right(document.read_as(_heading_lines), number)
    return own or document.read_as(_section_days)[section] or read_date(line)


def _our_lines(document: Document) -> set[int]:
    """Comments, which hold the starter texts and the stamps, and our part of CLAUDE.md."""
    spans = [(comment.start, comment.end) for comment in document.comments]
    begin, end = (document.text.find(marker) for marker in (BEGIN, END))
    if 0 <= begin < end:
        spans.append((begin, end))
    lines: set[int] = set()
    for start, stop in spans:
        if start == document.line_start(document.line_at(start)):
            lines.update(range(document.line_at(start), document.line_at(stop - 1) + 1))
    return lines


def is_boilerplate(document: Document, number: int) -> bool:
    """Whether a line is part of the form rather than something that the user has said."""
    line = document.line(number).strip()
    if number in document.read_as(_our_lines) or re.match(_OUR_LINES, line):
        return True
    is_table_header = line.startswith("|") and re.match(r"\|[ :]*-", document.line(number + 1))
    is_index = document.path.endswith(WORKSPACE_INDEX) and line.startswith(("- [", "- `", "For: "))
    return bool(is_table_header) or is_index or statement(line) in ("", NOTHING, EMPTY_SECTION)
