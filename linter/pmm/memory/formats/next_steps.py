"""What is still to do, in a handoff, a task list or a log that somebody keeps in their own way."""

import re
from collections.abc import Iterator

from pmm.memory.formats.log import latest_first, read_entries
from pmm.text.document import Document

END_OF_WRAP_UP = "<!-- End of the wrap-up. The next one replaces it. -->"

_NEXT = r"""(?ix)
    \b(?: next | resume | pick\ up | left\ off | pr[oó]xim\w+ | siguientes? | prochaine?s?
        | nächste\w* | prossim\w+ | volgende | следующ\w+ | дальше | далее )\b(?!\.js)
    | 次の | 次回 | 次に | 下一步 | 下次 | 下步 | 다음
"""
_OPEN = r"""(?ix)
    ^\W* to\ ?dos? \b
    | \b(?: to-dos? | (?-i:TODO)s? | pending | in.progress | remaining | outstanding | unfinished
        | block(?:ed|ers?)
        | open\ (?:items|tasks|questions|issues|threads) | active\ (?:tasks?|work)
        | current(?:ly)?\ (?:focus|task|work\w*|state|status|phase) | where\ (?:we|things)
        | pend[eiê]+n\w+ | en\ curso | em\ andamento | à\ faire | en\ cours | offene?
        | da\ fare | в\ работе | осталось | текущ\w+ )\b
    | 未完 | 残タスク | 残課題 | 待办 | 待辦 | 进行中 | 進行中 | 当前 | 目前
    | 할\ 일 | 진행\ 중 | 남은
"""
_LABEL = r"(?:[-*+] )?(?:\*\*([^*]{1,40})\*\*|([^:：]{1,30})[:：])"
_OPEN_TASK, _DONE_TASK = r"\s*(?:[-*+]|\d+\.) \[ \] +\S", r"\s*(?:[-*+]|\d+\.) (?:\[[xX]\]|~~|✅)"
_LONGEST_SECTION = 15  # lines


def has_next_steps(document: Document) -> bool:
    return any(_pressing(document, range(1, len(document.lines) + 1)))


def is_a_log(document: Document) -> bool:
    """Whether it is mostly a run of dated entries, to which one adds."""
    undated = (entry.heading for entry in document.cached(read_entries) if not entry.found)
    if any(re.search(_NEXT, title) or re.search(_OPEN, title) for title in undated):
        return False
    entries = latest_first(document)
    return len(entries) > 1 and sum(len(e.text) for e in entries) > 0.7 * len(document.text)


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
    lines = range(1, len(document.lines) + 1)
    first = list(our_wrap_up(document))
    entries = latest_first(document, oldest_on_top=True)
    if is_a_log(document):
        newest = entries[0]
        lines = range(newest.line, newest.end + 1)
        first.append(newest.line)
    older = {n for entry in entries[1:] for n in range(entry.line, entry.end + 1)}
    pressing = sorted(_pressing(document, lines), key=older.__contains__)
    ordered = dict.fromkeys([*first, *pressing, *lines])
    return [number for number in ordered if not re.match(_DONE_TASK, document.line(number))]


def _pressing(document: Document, lines: range) -> Iterator[int]:
    """The next steps, then whatever else is headed as open, then the open tasks."""
    headings = [heading for heading in document.headings if heading.line in lines]
    for pattern in (_NEXT, _OPEN):
        for heading in headings:
            if heading.level > 1 and re.search(pattern, heading.title):
                section = range(heading.line, min(heading.end, lines[-1]) + 1)
                live = [n for n in section if not re.match(_DONE_TASK, document.line(n))]
                if len(filled := [n for n in live if document.line(n).strip()]) > 1:
                    yield from filled[:_LONGEST_SECTION]
        for number in lines:
            label = re.match(_LABEL, document.prose_lines[number - 1])
            if label and label[0][0] not in "#| " and re.search(pattern, label[1] or label[2]):
                yield from _with_its_list(document, number)
    for number in lines:
        if re.match(_OPEN_TASK, document.prose_lines[number - 1]):
            yield from [heading.line for heading in headings if heading.line < number][-1:]
            yield from _with_its_list(document, number)


def _with_its_list(document: Document, number: int) -> Iterator[int]:
    """A line, and those that carry it on: indented, or listed below its colon."""
    yield number
    goes_on = r"\s+\S"
    if re.fullmatch(r"[^-].*[:：*]", document.line(number).rstrip()):
        goes_on += r"|[-*+] |\d+\. "
    while re.match(goes_on, document.line(number := number + 1)):
        yield number
