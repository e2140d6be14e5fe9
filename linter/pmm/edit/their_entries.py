"""Adds to someone's own log or lessons, in the place and the form of what is there already."""

import re
from datetime import date, datetime
from textwrap import indent

from pmm.edit.editor import Editor, append, free_text, refuse_open_fence
from pmm.edit.facts import as_bullet
from pmm.edit.their_places import ask_for_their_form, leave_to_the_caller
from pmm.memory.formats.entries import (
    NUMBERED,
    Entries,
    in_order,
    is_a_heading,
    is_titled_alike,
    label_of,
    number_of,
    without_number,
)
from pmm.text.blocks import headings_above
from pmm.text.dates import find_date, read_date, spelled_like
from pmm.text.document import Document, Heading, Splice
from pmm.text.tables import Table, format_row, split_row
from pmm.wording import shorten

_AFTER_A_DATE = r"(?: \d\d:\d\d)?[\])）*]*(\s*[|—–:·-]\s+| (?=[\w\[*`]))"
_CLOSERS = {"[": "]", "(": ")", "（": "）", "*": "*"}
_RULE = "---"
_LONGEST_TITLE = 70


def add_entry(
    editor: Editor, document: Document, entries: Entries, title: str, body: str = ""
) -> None:
    """`title` is plain text, unless it is typed as a heading. `body` is Markdown."""
    refuse_open_fence(document)
    title, is_given = free_text(editor, document.path).inline(title), is_a_heading(title)
    if not entries.spans:
        heading = title if is_given else f"## {editor.today} — {title}"
        append(editor, document, f"{heading}\n\n{body}".rstrip())
        return
    newest = entries.spans[-1]
    if is_given:
        text = title.lstrip("# ")
    else:
        text = titled_like(
            editor, document.path, [document.line(s.start) for s in entries.spans], title
        )
        if without_number(title) not in text + body:  # their headings are dates alone
            body = f"{title}\n\n{body}".rstrip()
    if level := next((h.level for h in document.headings if h.line == newest.start), 0):
        text = f"{'#' * level} {text}\n\n{body}".rstrip()
    elif body:  # a heading would take in the entries below it, which have none
        text = f"- {text.removeprefix('- ')}\n{indent(body, '  ')}"
    _place(editor, document, entries, text)


def _place(editor: Editor, document: Document, entries: Entries, text: str) -> None:
    """At the end where the newest is."""
    newest = entries.spans[-1]
    above = _parents(document, newest)
    is_below_a_day = above and above[-1].level > 1 and read_date(above[-1].title.partition("(")[0])
    if is_below_a_day and read_date(above[-1].title) != editor.today:
        days = [h for h in document.headings if h.level == above[-1].level and read_date(h.title)]
        spans = [range(day.line, day.end + 1) for day in days]
        entries = in_order(document, spans, {}) if len(days) > 1 else entries._replace(spans=spans)
        newest, text = entries.spans[-1], f"{'#' * days[0].level} {editor.today}\n\n{text}"
    # Among entries that are out of order, the newest may stand anywhere.
    is_alike = (s for s in entries.spans if _parents(document, s) == _parents(document, newest))
    newest = (min if entries.newest_on_top else max)(is_alike, key=lambda span: span.start)
    rules = sum(_is_a_rule(document, span.start - 1) for span in entries.spans)
    is_ruled = rules > max(len(entries.spans) / 2, 1)
    if not entries.newest_on_top:
        end = document.last_filled_line(0, newest[-1])
        append(editor, document, f"{_RULE}\n\n" * is_ruled + text, end - _is_a_rule(document, end))
    elif text.startswith("- ") and document.line(newest.start).startswith("- "):
        editor.splice(document, Splice(newest.start, 0, [text]))
    else:
        text += f"\n\n{_RULE}" * is_ruled
        editor.splice(document, document.paragraph_after(newest.start - 1, text))


def _parents(document: Document, span: range) -> list[Heading]:
    return [h for h in headings_above(document, span.start) if h.line < span.start]


def title_for(text: str) -> str:
    opening = re.split(r"[:;.!?,](?:\s|$)|[：；。，、]| [—–] |\n| \(", text)[0]
    if len(opening) > _LONGEST_TITLE:
        opening = f"{opening[:_LONGEST_TITLE].rsplit(' ', 1)[0]}…"
    return opening.replace("`", "").strip() or "Lesson"


def as_prose(editor: Editor, path: str, text: str) -> str:
    if re.match(r"[-#>|=_~<]|```", text):  # which would be markup at the start of a line
        return as_bullet(editor, path, text)
    return free_text(editor, path).block(text)


def _is_a_rule(document: Document, line: int) -> bool:
    """Whether the text up to this line ends with one. Right below text, it is an underline."""
    last = document.last_filled_line(0, line)
    return document.line(last) == _RULE and not document.line(last - 1).strip()


def _next_number(titles: list[str]) -> str:
    """Such as `L37: `, or nothing unless the newest two are numbered alike."""
    latest = [title for title in titles[-2:] if number_of(title)]
    if len(latest) < 2 or label_of(latest[0]) != label_of(latest[1]):
        return ""
    numbered = re.match(NUMBERED, latest[1])
    assert numbered
    label, number, gap = numbered.groups()
    taken = [number_of(title) for title in titles if label_of(title) == label_of(latest[1])]
    if len(set(taken)) <= len(taken) / 2:  # they name a phase or a priority, and count nothing
        return ""
    return f"{label}{max(taken) + 1:0{len(number)}}{gap}"


def titled_like(editor: Editor, path: str, first_lines: list[str], title: str) -> str:
    titles = [line.lstrip("#").strip() for line in first_lines]
    text = title  # which the caller may have made like the others
    if read_date(title) != editor.today:
        text = _numbered_and_dated(titles, title, editor.today)
    if not is_titled_alike(titles, text):
        ask_for_their_form(editor, path, first_lines[-1], {})
    return text


def _numbered_and_dated(titles: list[str], title: str, today: date) -> str:
    """With the next number, and with the date where the newest one has it."""
    number = _next_number(titles)
    if number and label_of(title) == label_of(number):
        title = without_number(title)
    others = [without_number(each) if number else each for each in titles[-2:]]
    if not (found := find_date(others[-1][:45])):
        return f"{number}{title} ({today})"
    opening = others[-1][: found.start]
    is_usual = len(others) > 1 and others[0].startswith(opening)  # as `Session: ` may be
    if re.search(r"[^\W_]", opening) and not is_usual:
        return f"{number}{title} ({today})"
    closing = "".join(_CLOSERS[mark] for mark in reversed(re.sub(r".*[^\[(（*]", "", opening)))
    rest, gap = others[-1][found.end :], " — "
    if after := re.match(_AFTER_A_DATE, rest):
        gap = after[1]
    when = spelled_like(others[-1][found.start : found.end], today)
    if re.match(r" \d\d:\d\d", rest):
        when += f" {datetime.now():%H:%M}"
    if not any(re.search(r"[^\W\d]", each[found.end :]) for each in others):
        gap = title = ""
    return f"{number}{opening}{when}{closing}{gap}{title}"


def add_row(editor: Editor, document: Document, table: Table, text: str) -> None:
    """Unless it is typed as a row, the text takes the widest column, beside a date or a number."""
    width = len((table.header or table.rows[0]).cells)
    # A row may be short of cells.
    columns = [[(row.fitted(width) + [""] * width)[i] for row in table.rows] for i in range(width)]
    cells = [""] * width
    if all(re.fullmatch(NUMBERED, cell) for cell in columns[0][-2:]):
        cells[0] = _next_number(columns[0])
    for index, column in enumerate(columns):
        if all(len(cell) < 20 and read_date(cell) for cell in column[-2:]):
            cells[index] = str(editor.today)
    widest = max(range(width), key=lambda i: (not cells[i], sum(map(len, columns[i]))))
    cells[widest] = free_text(editor, document.path).inline(text)
    if text.startswith("|") and len(typed := split_row(text)) == width:
        cells = list(map(free_text(editor, document.path).inline, typed))
    elif any(all(column[-2:]) and not cell for column, cell in zip(columns, cells, strict=True)):
        instead = f"Give this again as a whole row, like: {document.line(table.rows[-1].line)}"
        leave_to_the_caller(editor, f"{document.path} has a table", shorten(instead, 400))
    days = [day for row in table.rows if (day := read_date(" ".join(row.cells)[:40]))]
    line = table.rows[0].line if days and days[0] > days[-1] else table.end + 1
    editor.splice(document, Splice(line, 0, [format_row(cells)]))
