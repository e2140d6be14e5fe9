"""What is still to do, in a handoff, a task list or a log that somebody keeps in their own way."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import accumulate

from pmm.memory.formats.log import Entry, latest_first, read_entries
from pmm.text.blocks import headings_above
from pmm.text.dates import read_date
from pmm.text.document import Document, Heading

END_OF_WRAP_UP = "<!-- End of the wrap-up. The next one replaces it. -->"

_NEXT = r"""(?ix)
    \b(?: next | resume | pick\ up | left\ off | pr[oó]xim\w+ | siguientes? | prochaine?s?
        | nächste\w* | prossim\w+ | volgende | следующ\w+ | дальше | далее )\b(?!\.\w)
    | 次の | 次回 | 次に | 下一步 | 下次 | 下步 | 다음
"""
_OPEN = r"""(?ix)
    ^\W* to\ ?dos? \b
    | \b(?: to-dos? | (?-i:TODO)s? | pending | in.progress | remaining | outstanding | unfinished
        | block(?:ed|ers?)
        | open\ (?:items|tasks|questions|issues|threads) | active\ (?:tasks?|work)
        | current(?:ly)?\ (?:focus|task|work\w*|state|status|phase|session|sprint)
        | where\ (?:we|things)
        | pend[eiê]+n\w+ | en\ curso | em\ andamento | à\ faire | en\ cours | offene?
        | en\ attente | aktuelle\w* | (?:fase|estado)\ a[ct]+ual
        | da\ fare | в\ работе | осталось | текущ\w+ )\b
    | 未完 | 残タスク | 残課題 | 待办 | 待辦 | 进行中 | 進行中 | 当前 | 目前
    | 할\ 일 | 진행\ 중 | 남은
"""
_FINISHED = r"""(?ix)
    (?<!not\ )(?<!be\ )(?<!of\ )
    \b(?: done | resolved | completed | finished | shipped | closed | archived | previous
        | (?: complete | archive? )(?!\ \w)  # not "Complete the importer"
        | erledigt | abgeschlossen | terminée?s? | completad[oa]s? | conclu[ií]d[oa]s?
        | resuelt[oa]s? | архив | сделано | выполнено )\b
    | ✅ | 已完成 | (?<!未)完了 | (?<!미)완료
"""
_A_SESSION = r"(?i)session|\d{4}"
_STATUS = r"(?i)\W*status\W"
_LABEL = r"(?:[-*+] )?(?:\*\*([^*]{1,40})\*\*|([^:：]{1,30})[:：])"
_OPEN_TASK, _DONE_TASK = r"\s*(?:[-*+]|\d+\.) \[ \] +\S", r"\s*(?:[-*+]|\d+\.) (?:\[[xX]\]|~~|✅)"
_A_TASK_LIST = r"(?i)(?:^|/)(?:to-?dos?|tasks|plan|roadmap|next[-_](?:steps|actions))\.md$"
_LONGEST_SECTION = 15  # lines
_LEAD = 600  # characters of the next steps, and then of the news, before the rest of either
_OPENING = 6  # lines
LONG_RUN = 5  # entries


def has_next_steps(document: Document) -> bool:
    return bool(next_steps(document))


def has_a_list_of_work(document: Document) -> bool:
    """Stricter: a line that starts with `Next time:` is not enough."""
    lines = map(document.line, next_steps(document))
    return any(line.startswith("#") or re.match(_OPEN_TASK, line) for line in lines)


def is_a_task_list(document: Document) -> bool:
    return bool(re.search(_A_TASK_LIST, document.path))


def next_steps(document: Document) -> list[int]:
    """The numbers of the lines that say what is still to do."""
    return list(_pressing(document, _unfinished(document, range(1, len(document.lines) + 1))))


def grows_downwards(document: Document) -> bool:
    """Whether sessions add to its end, whatever stands above their entries."""
    entries = latest_first(document)
    last = max(entries, key=lambda entry: entry.line, default=None)
    if not last or len(entries) < LONG_RUN or last.day != entries[0].day:
        return False
    return last.day != entries[-1].day and last.line > 0.7 * len(document.lines)


def is_marked_finished(document: Document, heading: Heading) -> bool:
    """By a line such as `Status: Resolved`, among its first few."""
    for number in range(heading.line + 1, min(heading.line + _OPENING, heading.end) + 1):
        line = document.line(number)
        if line.startswith("#") or re.match(_STATUS, line):
            return not line.startswith("#") and _says_finished(line)
    return False


def _says_finished(text: str) -> bool:
    """Not so `Done and next`. A tick or a shouted COMPLETE settles even `Next step`."""
    is_open = _says_open(text) and not re.search(r"✅\W*$|\b(?:COMPLETED?|DONE)\W*$", text)
    return bool(re.search(_FINISHED, text)) and not is_open


def _says_open(text: str) -> bool:
    return bool(re.search(_NEXT, text) or re.search(_OPEN, text))


def _unticked(document: Document, lines: range) -> list[int]:
    """Without blank lines, ticked tasks, and the details below those."""
    kept, ticked_at = [], None
    for number in lines:
        line = document.line(number)
        depth = len(line) - len(line.lstrip())
        is_a_detail = ticked_at is not None and depth > ticked_at
        if not line.strip("-*_ \t") or (is_a_detail and not re.match(_OPEN_TASK, line)):
            continue
        ticked_at = depth if re.match(_DONE_TASK, line) else None
        if ticked_at is None:
            kept.append(number)
    return kept


def _unfinished(document: Document, lines: range) -> list[int]:
    """Also without the finished sections that start inside `lines`."""
    finished: set[int] = set()
    for heading in document.headings:
        if heading.level == 1 or heading.line <= lines.start or heading.line not in lines:
            continue
        if (
            _says_finished(heading.title)
            or is_marked_finished(document, heading)
            or _is_ticked_off(document, heading)
        ):
            finished.update(range(heading.line, heading.end + 1))
    return [number for number in _unticked(document, lines) if number not in finished]


def _is_ticked_off(document: Document, heading: Heading) -> bool:
    """In a task list the ticks count, whatever a heading still says."""
    lines = document.prose_lines[heading.line : heading.end] if is_a_task_list(document) else []
    boxes = {box[1] for line in lines if (box := re.match(r"\s*[-*+] \[(.)\]", line))}
    return bool(boxes) and boxes <= {"x", "X"}


def is_a_log(document: Document) -> bool:
    """Whether it is mostly a run of dated entries, to which one adds."""
    entries = latest_first(document)
    older = _older(document, entries)
    undated = (e for e in document.cached(read_entries) if not e.found and e.line not in older)
    if any(_says_open(entry.heading) for entry in undated):
        return False
    return len(entries) > 1 and sum(len(e.text) for e in entries) > 0.7 * len(document.text)


def _older(document: Document, entries: list[Entry]) -> set[int]:
    """The lines of all entries but the newest, and whatever a long run of them has buried."""
    older = {n for entry in entries[1:] for n in range(entry.line, entry.end + 1)}
    if len(entries) >= LONG_RUN and not is_a_task_list(document):
        starts = [entry.line for entry in entries]
        older.update(range(min(starts), max(starts)))
    return older.difference(*(range(entry.line, entry.end + 1) for entry in entries[:1]))


def our_wrap_up(document: Document) -> range:
    """The lines that `close` has put into someone's own handoff."""
    if END_OF_WRAP_UP not in document.lines:
        return range(0)
    # A merge leaves two, with both stamps on top.
    ends = [number for number, line in enumerate(document.lines, 1) if line == END_OF_WRAP_UP]
    stamps = [n for n in range(1, ends[0]) if document.line(n).startswith("<!-- Wrap-up of ")]
    return range([*stamps[-len(ends) :], ends[0]][0], ends[-1] + 1)


def most_pressing_first(document: Document) -> list[int]:
    """The numbers of its lines, for a reader who may stop at any one. Of a log, the last entry."""
    if ours := our_wrap_up(document):  # it would pass for their newest entry, and hide the rest
        theirs = ("" if n in ours else line for n, line in enumerate(document.lines, 1))
        return [*ours, *most_pressing_first(Document(document.path, "\n".join(theirs)))]
    whole = range(1, len(document.lines) + 1)
    is_added_to = is_a_log(document)
    entries = _newest_first(document, oldest_on_top=is_added_to)
    if is_a_task_list(document) and any(re.match(_OPEN_TASK, n) for n in document.prose_lines):
        is_added_to, entries = False, []  # its ticks say what is over, and its dates don't
    latest = _latest_news(document, entries)
    news = unfinished_news = _unfinished(document, latest)
    if not re.search(_NEXT, title := document.line(latest.start)) and re.search(_A_SESSION, title):
        news = _unticked(document, latest)  # what a session got done is its news
    older = _older(document, entries)
    standing = [number for number in _unfinished(document, whole) if number not in older]
    pressing = [*_pressing(document, unfinished_news), *_pressing(document, standing)]
    if not pressing:  # a next step may trail a finished section
        pressing += _pressing(document, sorted(set(_unticked(document, whole)) - older))
    pressing = list(dict.fromkeys(pressing))
    rest = [] if is_added_to else standing
    first = [*_lead(document, pressing), *_lead(document, news)]
    return list(dict.fromkeys([*first, *pressing, *news, *rest])) or list(whole)


def _lead(document: Document, numbers: list[int]) -> list[int]:
    sizes = accumulate((len(document.line(number)) for number in numbers), initial=0)
    return [number for number, size in zip(numbers, sizes, strict=False) if size < _LEAD]


def _newest_first(document: Document, oldest_on_top: bool) -> list[Entry]:
    """If the file doesn't end with its latest day, that day's entries run newest on top."""
    entries = latest_first(document, oldest_on_top)
    if not entries or max(entries, key=lambda entry: entry.line).day == entries[0].day:
        return entries

    def recency(entry: Entry) -> tuple[date | None, list[int], int]:
        # A dated list of decisions may stand above the list of sessions.
        sections = [h.line for h in headings_above(document, entry.line) if h.line < entry.line]
        return entry.day, sections if document.line(entry.line)[0] != "#" else [], -entry.line

    return sorted(entries, key=recency, reverse=True)


def _latest_news(document: Document, entries: list[Entry]) -> range:
    """The top section if it says that it is current, or else the newest entry, or else the top."""
    sections = (h for h in document.headings if h.level > 1 and not _is_ticked_off(document, h))
    top = next(sections, None)
    is_current = top and _says_open(top.title) and not grows_downwards(document)
    if entries and not is_current and (len(entries) > 1 or not top or top.line == entries[0].line):
        days = [(entries[0].day, entries[0].line, entries[0].end)]
        # Entries are of one level, and people mix levels.
        days += [(read_date(h.title), h.line, h.end) for h in document.headings if h.level > 1]
        _, first, last = max(days, key=lambda each: each[0] or date.min)
        return range(first, last + 1)
    has_a_better = not is_current and any(re.search(_OPEN, h.title) for h in document.headings[1:])
    if top and not has_a_better and not _says_finished(top.title):
        return range(top.line, top.end + 1)
    return range(0)


def _pressing(document: Document, lines: list[int]) -> Iterator[int]:
    """Of these lines, the next steps, then whatever else is headed as open, then the open tasks."""
    among = set(lines)
    headings = [heading for heading in document.headings if heading.line in among]
    tasks = [number for number in lines if re.match(_OPEN_TASK, document.prose_lines[number - 1])]
    for pattern in (_NEXT, _OPEN):
        for heading in headings:
            if heading.level > 1 and re.search(pattern, heading.title):
                section = [n for n in range(heading.line, heading.end + 1) if n in among]
                if len(section) > 1:
                    yield from section[:_LONGEST_SECTION]
        for number in () if tasks and is_a_task_list(document) else lines:
            label = re.match(_LABEL, document.prose_lines[number - 1])
            if label and label[0][0] not in "#| " and re.search(pattern, label[1] or label[2]):
                yield from filter(among.__contains__, _with_its_list(document, number))
    for number in tasks:
        yield from filter(among.__contains__, _with_its_list(document, number))


def _with_its_list(document: Document, number: int) -> Iterator[int]:
    """A line, and those that carry it on: indented, or listed below its colon."""
    yield number
    goes_on = r"\s+\S"
    if re.fullmatch(r"[^-].*[:：*]", document.line(number).rstrip()):
        goes_on += r"|[-*+] |\d+\. "
    while re.match(goes_on, document.line(number := number + 1)):
        yield number
