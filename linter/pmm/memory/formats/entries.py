"""The run of entries in someone's own log or lessons: dated, timed or numbered, in either order."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from pmm.memory.formats.log import read_entries
from pmm.memory.formats.next_steps import says_open, sections, sections_of_work
from pmm.system.activity import day_of
from pmm.text.compare import words_of
from pmm.text.dates import find_date, read_date
from pmm.text.document import Document, Heading
from pmm.text.tables import read_tables

# As in `Session 16 — `, `L36: ` and `12. `. A date or a time is no such number.
NUMBERED = r"(\W*(?:[^\W\d]{1,12}[ #-]{0,2})?)(\d{1,4})[a-z]?(?![-/.:]?\d|\w)([^\w(\[*`\"']*)"
_LIES_AHEAD = r"(?i)$|phase|fase|step|stage|sprint|week"  # these are numbered too
_SESSION = r"""(?ix) \b(?: ses+i[oó]n[ei]? | sess[aã]o | séance | sitzung | runde | round | day
    | entry | iteration | cycle | сессия | phiên ) | 세션 | セッション | 会[话話]"""
_LONGEST_OUTLINE = 20  # sections
LONG_RUN = 5  # entries
LATEST = 6  # entries, which show the form of the next
_A_LOG = r"(?i)(?:^|/)(?:(?:work|dev|session)[-_]?log|journal)\.md$"
_A_TIME = r"\W*[012]\d:[0-5]\d"
_A_STAMP = r"(?i)\W*(?:last )?(?:updated|verified)\b"

# As in `### Done`, `**Root cause:**` and `- Next:`.
_FIELD = r"""(?x) \#{2,6}\ (?P<heading>.{2,120})$
    | (?:[-*+]\ )? (?: \*\*(?P<bold>[^*]{2,40}?) (?:\ \([^*]{1,99})? \*\*[:：]?  # less an aside
                   | (?P<plain>[^\W\d][\w /&]{1,24})[:：](?!/) )"""
_OPENING = r"\A(?:#.*|[\W\d]*)"  # an entry's heading, or else its date


class Entries(NamedTuple):
    spans: list[range]  # oldest first
    newest_on_top: bool
    share: float  # of the file's text

    @property
    def fill_the_file(self) -> bool:
        """Whether it is a log. A file of state may hold one too, as its smaller part."""
        return len(self.spans) > 1 and self.share > (0.5 if len(self.spans) > 3 else 0.7)


def is_a_log(document: Document) -> bool:
    return entries_in(document, {}).fill_the_file


def entries_in(document: Document, written: Mapping[int, float], label: str = _SESSION) -> Entries:
    """`written` is when each line was, if git knows. A number counts only after such a `label`."""
    # Where `Wave 3` has a date, `Wave 4` is an entry too.
    dated = {label_of(heading.title) for heading in sections(document) if read_date(heading.title)}
    label = "|".join([label, *(f"^{each}$" for each in dated if not re.match(_LIES_AHEAD, each))])
    by_level: dict[int, list[range]] = {}
    for heading in sections(document):
        if _heads_an_entry(heading, label):
            by_level.setdefault(heading.level, []).append(range(heading.line, heading.end + 1))
    lines = [e for e in document.cached(read_entries) if document.line(e.line)[0] != "#"]
    runs = [*by_level.values(), [range(e.line, e.end + 1) for e in lines if e.found]]
    large = [run for run in runs if len(run) > 1 and share_of(document, run) > 0.5]
    if large:  # of days with several entries each, the entries
        spans = max(large, key=len)
    elif re.search(_A_LOG, document.path) and len(outermost := _outermost(document)) >= LONG_RUN:
        spans = outermost  # they have no dates, so only the commits can order them
    else:
        spans = max(runs, key=lambda run: (len(run) > 1, share_of(document, run)))
    spans = _with_their_sequels(document, _with_their_kin(document, spans))
    inside = {number for span in spans for number in span}
    # People mix levels.
    for span in (span for run in by_level.values() for span in run if len(spans) > 1):
        if inside.isdisjoint(span) and read_date(title_at(document, span)):
            spans = [*spans, span]
            inside.update(span)
    return in_order(document, sorted(spans, key=lambda span: span.start), written)


def entries_in_a_log(document: Document, written: Mapping[int, float]) -> Entries:
    """For a text that someone has named as a log. Where no date or number tells, its sections."""
    entries = entries_in(document, written)
    if not entries.spans and len(outermost := _outermost(document)) > 1:
        return in_order(document, outermost, written)
    return entries


def _outermost(document: Document) -> list[range]:
    """None if one is `Next steps` or the like: then they are the parts of one session."""
    headings = sections(document)
    level = min((heading.level for heading in headings), default=0)
    if any(heading.level == level for heading in sections_of_work(document)):
        return []
    return [range(h.line, h.end + 1) for h in headings if h.level == level]


def _with_their_kin(document: Document, spans: list[range]) -> list[range]:
    """Among `Session 23` and `Session 24`, `Hotfix 26` is an entry too."""
    starts = {span.start for span in spans}
    levels = {heading.level for heading in document.headings if heading.line in starts}
    others = (h for h in sections(document) if h.level in levels and h.line not in starts)
    kin = [h for h in others if label_of(h.title) and not lies_ahead(h.title)]
    if len(spans) < LONG_RUN:
        return spans
    return spans + [range(heading.line, heading.end + 1) for heading in kin]


def _with_their_sequels(document: Document, spans: list[range]) -> list[range]:
    """Some people follow each entry with a section of the same rank, such as its next steps."""
    ends = {heading.line: heading.end for heading in document.headings}
    starts = {span.start for span in spans}
    sequels = {s: document.line(s.stop) for s in spans if s.stop in ends and s.stop not in starts}
    times = Counter(sequels.values())
    repeated = {span for span, title in sequels.items() if times[title] > 1}
    return [range(s.start, ends[s.stop] + 1) if s in repeated else s for s in spans]


def _heads_an_entry(heading: Heading, label: str) -> bool:
    title, found = heading.title, find_date(heading.title)
    number = number_of(title)
    if re.match(_A_TIME, title) or (number and re.search(label, label_of(title))):
        return True
    if _LONGEST_OUTLINE < number < 1000 and not label_of(title):
        return True
    if not found or re.match(_A_STAMP, title):
        return False
    # `Next steps (2026-03-04)` is rewritten, and not followed by another.
    return not says_open(title[: found.start]) or bool(re.search(_SESSION, title))


def in_order(document: Document, spans: list[range], written: Mapping[int, float]) -> Entries:
    """By their dates, their numbers and their commits. Where nothing tells, the last is newest."""

    def age(span: range) -> tuple[date, int, float]:
        title, time = title_at(document, span), written.get(span.start, 0)
        return read_date(title) or day_of(time), number_of(title), time

    ages = {span: age(span) for span in spans}
    latest = max(ages.values(), default=None)
    newest = [span.start for span in spans if ages[span] == latest]
    above = sum(span.start < newest[0] for span in spans)
    on_top = above < sum(span.start > newest[-1] for span in spans)
    spans = sorted(sorted(spans, key=lambda span: span.start, reverse=on_top), key=ages.__getitem__)
    return Entries(spans, on_top, share_of(document, spans))


def share_of(document: Document, spans: list[range]) -> float:
    size = sum(len(document.line(number)) + 1 for span in spans for number in span)
    return size / max(len(document.text), 1)


def title_at(document: Document, span: range) -> str:
    return document.line(span.start).lstrip("#").strip()


def lies_ahead(title: str) -> bool:
    return bool(label_of(title) and re.match(_LIES_AHEAD, label_of(title)))


def label_of(title: str) -> str:
    return re.sub(r"[\W_]", "", _numbered(title)[0])


def without_number(title: str) -> str:
    return re.sub(f"^{NUMBERED}", "", title) if number_of(title) else title


def number_of(title: str) -> int:
    return _numbered(title)[1]


def _numbered(title: str) -> tuple[str, int]:
    if found := find_date(title):  # the 3 of `May 3, 2026` counts nothing
        title = title[: found.start]
    if numbered := re.match(NUMBERED, title):
        return numbered[1], int(numbered[2])
    return "", 0


def fields_in(text: str) -> dict[str, str]:
    """The headings, the heads of tables, and the labels that open a line or a part of one."""
    document = Document("", text)
    parts = (part for line in document.prose_lines for part in line.split(" | "))
    found = filter(None, (re.match(_FIELD, part) for part in parts))
    labels = {words_of(each["heading"] or each["bold"] or each["plain"]): each[0] for each in found}
    heads = (document.line(table.line) for table in read_tables(document) if table.header)
    labels |= {words_of(head): head for head in heads}
    return {words: written for words, written in labels.items() if words}


def usual_fields(entries: list[str]) -> dict[str, str]:
    """Those that recur, or else those of the newest. One alone is no form, unless three have it."""
    each = [fields_in(re.sub(_OPENING, "", text)) for text in entries[-3:]]
    if not each:
        return {}
    newest, sections = each[-1], _sections_among(each[-1])
    shared = {words: label for words, label in newest.items() if words in each[-2:][0]}
    if len(each) > 1 and len(shared) > 1:
        return shared
    labels = {words: label for words, label in newest.items() if words not in sections}
    if len(labels) > 1:  # beside these, its headings are only its own subjects
        return labels
    is_a_habit = len(each) > 2 and all(newest.keys() <= other.keys() for other in each)
    if len(sections) > 1 or is_a_habit or all(map(_sections_among, each[-2:])):
        return newest
    return {}


def _sections_among(fields: dict[str, str]) -> dict[str, str]:
    return {words: label for words, label in fields.items() if label[0] in "#|"}


def fills_in(fields: dict[str, str], text: str) -> bool:
    """Whether it has half of those fields, or has sections of its own in place of theirs."""
    given = fields_in(text)
    has_sections = len(_sections_among(fields)) > 1 and len(_sections_among(given)) > 1
    return has_sections or len(fields.keys() & given.keys()) >= len(fields) / 2


def is_a_heading(typed: str) -> bool:
    """Whoever types an entry with its heading has given it their form, so none is asked for."""
    return bool(re.match(r"\s*#{1,6} \S", typed))


def is_titled_alike(titles: list[str], title: str) -> bool:
    """Whether it starts with the marks that all of these do, as in `[2026-03-04 09:30] fix | `."""
    places = zip(*map(_marks, titles[-LATEST:]), strict=False)
    shared = "".join(marks[0] for marks in takewhile(lambda marks: len(set(marks)) == 1, places))
    return len(titles) < 2 or _marks(title).startswith(shared)


def _marks(title: str) -> str:
    if found := find_date(title):
        title = f"{title[: found.start]}\0{title[found.end :]}"
    title = re.sub(r"(\w \w[^][|—·:\0]{0,200}): ", r"\1 ", title)  # no colon within a sentence
    return re.sub(r"[^][|—·:\0]", "", re.sub(r"\d\d:\d\d", "·", title))


def latest_texts(document: Document, entries: Entries) -> list[str]:
    return [document.between(span.start, span[-1]) for span in entries.spans[-LATEST:]]
