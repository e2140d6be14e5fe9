"""session-log.md and the log entries in the archive."""

import re
import textwrap
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from pmm.memory.formats.ids import ASIDE, find_mentions, listed_ids
from pmm.memory.formats.layout import FileKind, LogForm
from pmm.memory.formats.threads import ThreadTable, read_threads, thread_tables
from pmm.text.dates import FoundDate, find_date
from pmm.text.document import Document, Heading

NOTHING = "none"
_FIELD_LABEL = r"(?m)^(?:[-*+] )?\*\*([^*:\n]{1,40})(?::\*\*|\*\*:) *"  # - **Worked on:**
_LEADS_WITH_A_DATE = r"(?:[-*+] )?[*_\[]{0,3}(?:\d|[A-Z][a-z]+\.? \d)"


class Entry(NamedTuple):
    heading: str
    found: FoundDate | None
    line: int
    end: int
    text: str  # heading and body, word for word

    @property
    def day(self) -> date | None:
        if not self.found:
            return None
        return self.found.day

    @property
    def title(self) -> str:
        return title_of(self.heading)

    @property
    def body(self) -> str:
        return self.text.partition("\n")[2].strip()

    def field(self, label: str) -> str | None:
        """The rest of the line that starts with `label`, however that is decorated."""
        words = re.escape(label).replace("'", "['’]?")
        match = re.search(
            rf"(?im)^[^\w\n]{{0,12}}_{{0,2}}{words}(?![^\W_])[*_:： ]*(.*)", self.body
        )
        if not match:
            return None
        return match[1].strip()

    def listed_threads(self, label: str) -> list[tuple[int, str]]:
        """The same as `thread_numbers`, each with the title that follows it in brackets."""
        field = self.field(label) or ""
        titles = {m.number: re.match(f" {ASIDE}", field[m.end :]) for m in find_mentions(field)}
        return [(n, title[0][2:-1] if (title := titles.get(n)) else "") for n in listed_ids(field)]

    def thread_numbers(self, label: str) -> list[int]:
        """The threads that a field lists, leaving out those that it mentions in passing."""
        return listed_ids(self.field(label) or "")


def title_of(heading: str) -> str:
    """An entry's heading without its date. One that can't be read stays, as it was typed."""
    found = find_date(heading)
    if not found or not found.day:
        return heading
    before = heading[: found.start].rstrip(" |—–-:[(*")
    after = re.sub(r"^[\])*]*[\s|—–:-]*", "", heading[found.end :])
    return " — ".join(filter(None, [before, after]))


def read_fields(title: str, body: str) -> tuple[str, list[tuple[str, str]]]:
    """The text above an entry's fields, and those that say more than "none" or its title."""
    opening, *parts = re.split(_FIELD_LABEL, body)
    pairs = zip(parts[::2], map(_unindented, parts[1::2]), strict=True)
    needless = ("", NOTHING, title.lower())
    return opening.strip(), [(label, text) for label, text in pairs if text.lower() not in needless]


def _unindented(text: str) -> str:
    first, _, rest = text.partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def format_entry(form: LogForm, day: date, title: str, values: Mapping[str, str]) -> str:
    """`values` are by the label of their field."""
    fields = (f"- **{label}:** {values.get(label) or NOTHING}" for label in form.fields)
    return "\n".join([form.heading.format(day=day, title=title), *fields])


def count_entries(document: Document) -> int:
    """How many dated entries there are. A file in our own form needn't be parsed for that."""
    text = f"\n{document.text}"
    ours = len(re.findall(r"\n### \d{4}-\d\d-\d\d ", text))
    if ours and ours == text.count("\n##") and not re.search("```|~~~|<!--", text):
        return ours
    return sum(bool(entry.found) for entry in document.cached(read_entries))


def history_section(document: Document) -> Heading | None:
    return document.section(r"^\W*session history\b")


def quick_ref_section(document: Document) -> Heading | None:
    return document.section(r"^\W*open threads\b.*\bquick")


def quick_ref_table(document: Document) -> ThreadTable | None:
    if not (section := quick_ref_section(document)):
        return None
    tables = document.cached(thread_tables)
    return next((t for t in tables if section.line < t.table.line <= section.end), None)


def claimed_window(heading: Heading | None) -> int | None:
    """The number in a heading such as `Closed Threads (Last 20)`."""
    match = heading and re.search(r"(?i)\blast (\d{1,6})\b(?! days| weeks)", heading.title)
    if not match:
        return None
    return int(match[1])


def last_updated(document: Document) -> tuple[int, FoundDate | None] | None:
    """The number of the `Last updated` line, and the date on it."""
    for number, line in enumerate(document.prose_lines[:30], 1):
        if re.match(r"(?i)\W{0,9}_?last updated\b", line):
            return number, find_date(line)
    return None


def newest_day(document: Document, kind: FileKind) -> date | None:
    """The latest day in a log or a thread file, which `Last updated` should have reached."""
    if kind is FileKind.LOG:
        days = [entry.day for entry in document.cached(read_entries)]
    else:
        days = [day for t in document.cached(read_threads) for day in (t.opened, t.closed)]
    return max(filter(None, days), default=None)


def read_entries(document: Document) -> list[Entry]:
    """Every heading at the level where the dates are, dated or not, in file order."""
    history = history_section(document)
    dated = [
        (heading, find_date(heading.title))
        for heading in document.headings
        if not history or heading.line > history.line
    ]
    # The session history ends at the next heading of its rank, unless that is a misplaced entry.
    if history:
        rank = history.level
        stop = next((h.line for h, found in dated if h.level <= rank and not found), None)
        dated = [(h, found) for h, found in dated if found or not stop or h.line < stop]
    levels = Counter(heading.level for heading, found in dated if found)
    level = history.level + 1 if history else 2
    if levels and level not in levels:
        level = levels.most_common(1)[0][0]
    ranks = range(min(level, history.level) if history else level, level + 1)
    starts = [(h, found) for h, found in dated if h.level == level or (found and h.level in ranks)]
    following = [heading.line - 1 for heading, _ in starts[1:]] + [len(document.lines)]
    entries = []
    if not history:
        first = next((heading.line for heading, found in starts if found), len(document.lines) + 1)
        if entries := _entries_without_headings(document, first):
            starts = [(heading, found) for heading, found in starts if heading.line >= first]
            following = following[-len(starts) :]
    for (heading, found), before_next in zip(starts, following, strict=False):
        end = document.last_filled_line(heading.line, min(heading.end, before_next))
        text = document.between(heading.line, end)
        entries.append(Entry(heading.title, found, heading.line, end, text))
    return entries


def _entries_without_headings(document: Document, before: int) -> list[Entry]:
    """Each starts with a date, on a bullet or a line of its own, and runs up to the next."""
    lines = document.prose_lines[: before - 1]
    starts = {}
    for number, line in enumerate(lines, 1):
        found = re.match(_LEADS_WITH_A_DATE, line) and find_date(line[:40])
        if found and not re.search(r"[^\W\d_]", line[: found.start]):
            starts[number] = found
    stops = sorted([*starts, *(heading.line for heading in document.headings), before])
    entries = []
    for number, found in starts.items():
        end = document.last_filled_line(number, stops[bisect_right(stops, number)] - 1)
        entries.append(Entry(lines[number - 1], found, number, end, document.between(number, end)))
    return entries


def in_order(entries: list[Entry], newest_first: bool) -> list[Entry]:
    """Sorted by day. Entries of one day keep their order; an undated one follows its neighbour."""
    days, day = {}, date.max if newest_first else date.min
    for entry in entries:
        days[entry] = day = entry.day or day
    return sorted(entries, key=days.__getitem__, reverse=newest_first)


def oldest_first(log: Document, oldest_on_top: bool) -> list[Entry]:
    """The sessions. `oldest_on_top` says how a log runs whose dates don't show it."""
    entries = [e for e in log.cached(read_entries) if e.found or re.search(_FIELD_LABEL, e.text)]
    days = [entry.day for entry in entries if entry.day]
    if days and days[0] != days[-1]:
        oldest_on_top = days[0] < days[-1]
    if not oldest_on_top:
        entries.reverse()
    return in_order(entries, newest_first=False)


def latest_first(log: Document, oldest_on_top: bool = False) -> list[Entry]:
    """The dated entries."""
    return [entry for entry in reversed(oldest_first(log, oldest_on_top)) if entry.day]
