"""What is still to do, in a handoff, a task list or a log that somebody keeps in their own way."""

import re
from collections.abc import Iterator

from pmm.memory.formats.handoff import STAMP_OPENING
from pmm.text.document import Document, Heading

END_OF_WRAP_UP = "<!-- End of the wrap-up. The next one replaces it. -->"

_NEXT = r"""(?ix)
    \b(?: next | resume | pick\ ?up | left\ off | carry.(?:forward|over) | pr[oó]xim\w+
        | future\ sessions? | à\ reprendre
        | siguientes? | qué\ sigue | retom\w+ | prochaine?s? | nächste\w* | prossim\w+
        | volgende | hervat\w*
        | nästa | n[eæ]ste | następn\w+ | další | sonraki | selanjutnya | berikutnya | tiếp\ theo
        | следующ\w+ | дальше | далее | наступн\w+ )\b(?!\.\w)
    | 次の | 次回 | 次に | 次や | 再開 | 下一步 | 下次 | 下步
    | 接下[来來] | 다음 | ถัดไป | ต่อไป | הבא
"""
_OPEN = r"""(?ix)
    ^\W* to\ ?do \b | (?<![a-z]) (?-i:TODO) s? (?![a-z])
    | ^[\W\d]* (?: open | active | now | doing | waiting ) \W*(?: $ | [(/&—] )
    | \b(?: to-dos? | pending | in.(?:progress|flight) | remaining | outstanding
        | unfinished | block(?:ed|ers?) | follow.ups | not\ (?:yet\ )?done
        | open\ (?:items|tasks|questions|issues|threads|points|loops|work)
        | active\ (?:tasks?|work|priorities)
        | current(?:ly)?\ (?:focus|task|work\w*|state|status|phase|position|session|sprint|prior\w+)
        | read\ (?:this\ )?first | start\ here
        | where\ (?:we|things\ stand) | needs?\ doing | (?:what|left|still)\ to\ do
        | pend[eiê]+n\w+ | en\ curso | em\ (?:andamento|aberto) | à\ faire | en\ cours | offene?
        | en\ attente | aktuelle\w* | (?:fase|foco|estado|état|stato)\ a[ct]+u[ae]le?
        | bloque[i]?os | da\ fare | in\ corso | do\ zrobienia | w\ toku | att\ göra | openstaand\w*
        | yapılacak\w* | đang\ làm
        | в\ работе | фокусе? | сейчас | qué\ falta | осталось | текущ\w+ | поточн\w+ )\b
    | 未完 | 残タスク | 残課題 | 今後 | 現在 | 待[办辦] | 待[处處]理 | [进進]行中
    | [当當]前 | 目前 | 할\ 일 | 진행\ 중 | 남은 | 현재 | 미완 | 미해결
"""
_STATE = r"(?i)current|where |ac?tu[ae]l|aktuell|текущ|поточн|現在|[当當]前|目前|현재"
_FINISHED = r"""(?ix)
    (?<!not\ )(?<!be\ )(?<!of\ )
    \b(?: done | resolved | completed | finished | shipped | closed | archived | previous
        | superseded | deprecated | cancell?ed | abandoned
        | (?: complete | archive? )(?!\ \w)  # not "Complete the importer"
        | erledigt | abgeschlossen | terminée?s? | ferm[ée]e?s
        | completad[oa]s? | conclu[ií]d[oa]s? | hecho
        | resuelt[oa]s? | anterior | cerrad[oa]s? | hist[oó]ric[oa] | fechad[oa]s? | chius[oa]
        | архив | сделано | выполнено )\b
    | ✅ | 已(?:完成|解[决決]|修[复復]) | (?:解決|修正|対応|解消|確認)済
    | [废廢][弃棄] | (?<!未)完了 | (?<!미)완료
"""
# Narrower than in a handoff: among conventions, "Next Auth" and "TODO comments" are no work.
_WORK_IN_HAND = r"""(?ix)
    (?: ^[\W\d]* | [/&]\ | \ and\ )
    (?: (?:immediate\ )? next(?:\ steps?|\ tasks?|\ actions|\ up|$)
      | (?:current\ )?to.?dos?(?:\ list)? | backlog
      | (?:work\ )?in\ progress | (?:pending|open|remaining|future)\ (?:work|tasks|items)
      | current\ (?:state|status|focus|tasks?) | estado\ ac?tual | da\ fare | à\ faire
      | pr[oó]xim[oa]s?\ pass?os? | pendientes | prochaines?\ étapes? | nächste\ schritte
      | prossimi\ passi | следующие\ шаги | 下一步 | 待[办辦]\w* | 次のステップ | 残タスク
      | 今後の\w+ | (?:향후|다음|남은)\ (?:과제|작업|계획) )
    \s* (?: $ | [^\w\s] )"""
_BY_A_PROGRAM = r"(?im)auto(?:matically)?[- ]?(?:generated|saved)|do not edit|^\W*generated:"
_OBSOLETE = r"""(?ix) [>*⚠] \W*
    (?: (?:this|ce|este|diese|этот|цей) \ \w+ \ (?:(?:is|es|est|ist)\ )? )?
    (?: obsol[eè]t | deprecated | superseded | outdated | veraltet | устарел | застарі )"""
_STATUS = r"(?i)\W*status\W"
_LABEL = r"(?:[-*+] )?(?:\*\*([^*]{1,40})\*\*|([^:：]{1,30})[:：])"
_OPEN_TASK = r"\s*(?:[-*+]|\d+\.)\s\[[\s~/>-]\]\s+(?!~~|_[^_]*_$)\S"  # not struck out, or a blank
_DONE_TASK = r"~~|\s*(?:[-*+]|\d+\.)\s(?:\[[xX]\]|(?:\[ \] )?~~|✅)|\|(?:[^|]*\|)? *~~"
_A_TASK_LIST = r"(?i)(?:^|/)(?:to-?dos?|tasks|checklist|next[-_](?:steps|actions)|pend[^\W_]*)\.md$"
_OPENING = 6  # lines


def has_next_steps(document: Document) -> bool:
    standing = unfinished(document, range(1, len(document.lines) + 1))
    headed = {heading.line for heading in sections(document) if says_open(heading.title)}
    return bool(headed.intersection(standing) or document.cached(open_lines).intersection(standing))


def sections_of_work(document: Document) -> list[Heading]:
    """Stricter, for a file that is mainly about something else."""
    found = (heading for heading in document.headings if re.search(_WORK_IN_HAND, heading.title))
    return [heading for heading in found if not says_finished(heading.title)]


def is_generated(document: Document) -> bool:
    return bool(re.search(_BY_A_PROGRAM, "\n".join(document.lines[:5])))


def says_it_is_obsolete(document: Document) -> bool:
    """By a banner above its sections."""
    end = next((heading.line for heading in sections(document)), len(document.lines) + 1)
    return any(re.match(_OBSOLETE, document.line(number)) for number in range(1, min(end, 20)))


def is_a_task_list(document: Document) -> bool:
    return bool(re.search(_A_TASK_LIST, document.path))


def is_all_ticked(document: Document) -> bool:
    return any(map(is_ticked, document.prose_lines)) and not has_next_steps(document)


def is_marked_finished(document: Document, heading: Heading) -> bool:
    """By a line such as `Status: Resolved`, among its first few."""
    for number in range(heading.line + 1, min(heading.line + _OPENING, heading.end) + 1):
        line = document.line(number)
        if line.startswith("#") or re.match(_STATUS, line):
            return not line.startswith("#") and says_finished(re.sub(r"(?i)\bfixed", "done", line))
    return False


def says_finished(text: str) -> bool:
    """Not so `Done and next`. A tick or a shouted COMPLETE settles even `Next step`."""
    is_open = says_open(text) and not re.search(
        r"✅\W*(?:完了|已完成|완료)?\W*$|\b(?:COMPLETED?|DONE|CLOSED|CERRAD[OA])\b", text
    )
    return bool(re.search(_FINISHED, text)) and not is_open


def says_next(text: str) -> bool:
    return bool(re.search(_NEXT, text))


def says_state(text: str) -> bool:
    """Unlike a task, which may wait for months, an old `Current state` is untrue."""
    return bool(re.search(_STATE, text)) and not says_next(text)


def says_open(text: str) -> bool:
    return says_next(text) or bool(re.search(_OPEN, text))


def is_ticked(line: str) -> bool:
    return bool(re.match(_DONE_TASK, line))


def unticked(document: Document, lines: range) -> list[int]:
    """Without blank lines, ticked tasks, and the details below those."""
    kept, ticked_at = [], None
    for number in lines:
        line = document.line(number)
        depth = len(line) - len(line.lstrip())
        is_a_detail = ticked_at is not None and depth > ticked_at
        if not line.strip("-*_ \t") or (is_a_detail and not re.match(_OPEN_TASK, line)):
            continue
        ticked_at = depth if is_ticked(line) else None
        if ticked_at is None:
            kept.append(number)
    return kept


def unfinished(document: Document, lines: range) -> list[int]:
    """Also without the finished sections that start inside `lines`."""
    finished: set[int] = set()
    for heading in sections(document):
        if heading.line <= lines.start or heading.line not in lines:
            continue
        if (
            says_finished(heading.title)
            or is_marked_finished(document, heading)
            or _is_ticked_off(document, heading)
        ):
            finished.update(range(heading.line, heading.end + 1))
    return [number for number in unticked(document, lines) if number not in finished]


def _is_ticked_off(document: Document, heading: Heading) -> bool:
    """In a task list the ticks count, whatever a heading still says."""
    lines = document.prose_lines[heading.line : heading.end] if is_a_task_list(document) else []
    boxes = {box[1] for line in lines if (box := re.match(r"\s*[-*+] \[(.)\]", line))}
    return bool(boxes) and boxes <= {"x", "X"}


def our_wrap_up(document: Document) -> range:
    """The lines that `close` has put into someone's own handoff."""
    if END_OF_WRAP_UP not in document.lines:
        return range(0)
    # A merge leaves two, with both stamps on top.
    ends = [number for number, line in enumerate(document.lines, 1) if line == END_OF_WRAP_UP]
    stamps = [n for n in range(1, ends[0]) if document.line(n).startswith(STAMP_OPENING)]
    return range([*stamps[-len(ends) :], ends[0]][0], ends[-1] + 1)


def without_our_wrap_up(document: Document) -> Document:
    """It would pass for their newest entry, and hide the rest. The lines keep their numbers."""
    if not (ours := our_wrap_up(document)):
        return document
    lines = ("" if number in ours else line for number, line in enumerate(document.lines, 1))
    return Document(document.path, "\n".join(lines))


def open_lines(document: Document) -> set[int]:
    """The open tasks, and the lines with a label such as `Next:`, each with what carries it on."""
    starts = []
    for number, line in enumerate(document.prose_lines, 1):
        label = re.match(_LABEL, line)
        is_labelled = label and label[0][0] not in "#| " and says_open(label[1] or label[2])
        if is_labelled or re.match(_OPEN_TASK, line):
            starts.append(number)
    return {number for start in starts for number in _with_its_list(document, start)}


def sections(document: Document) -> list[Heading]:
    """The headings below the title. Some people head each entry as if it were one."""
    has_a_title = sum(heading.level == 1 for heading in document.headings) < 3
    return [heading for heading in document.headings if heading.level > has_a_title]


def _with_its_list(document: Document, number: int) -> Iterator[int]:
    """A line, and those that carry it on: indented, or listed below its colon."""
    yield number
    goes_on = r"\s+\S"
    if re.fullmatch(r"[^-].*[:：*]", document.line(number).rstrip()):
        goes_on += r"|[-*+] |\d+\. "
    while re.match(goes_on, document.line(number := number + 1)):
        yield number
