"""Turns users' Markdown into HTML that can neither run nor load anything."""

import re
import textwrap
from collections.abc import Sequence
from datetime import date
from html import escape

from pmm.memory.formats.holding import read_holding
from pmm.text.document import Document
from pmm.text.tables import read_tables
from pmm.wording import count

# A link to a file, as `links.py` finds it once all the cards are known.
UNRESOLVED = re.compile(r'(?s)<a data-to="(?P<target>[^"]*)">(?P<text>.*?)</a>')

_ANY_MARK = re.compile(r"[\n`*~<|(]")  # most texts have none, and are shown as they are
_INLINE_MARKUP = re.compile(r"[`*]|\]\(|~~|<https?:")
_BLOCK_MARKUP = re.compile(r"(?m)^(?:\W|\d+[.)] )|\|")
_PLAIN_BULLET = re.compile(r"- (?!\d+[.)] )(?:\*\*)?[\w\[]")
_PLAIN_LINK = re.compile(r"\[([\w .,-]*)\]\(([\w./#-]+)\)([^`*~<\[\n]*)")
_LONGEST_PARSED = 50_000  # parsing more than this in one piece could take seconds
_FIT_A_PHONE = 3  # columns


def inline(text: str) -> str:
    """A title or a cell."""
    if not _ANY_MARK.search(text):
        return escape(text)
    text = uncommented(text)
    if len(text) > _LONGEST_PARSED or not _INLINE_MARKUP.search(text):
        return _with_days_told(escape(text))
    if link := _PLAIN_LINK.fullmatch(text):  # an index may have thousands
        return f'<a data-to="{link[2]}">{link[1]}</a>{inline(link[3])}'
    from pmm.operations.page import parser

    return _with_days_told(parser.inline(text))


def block(text: str) -> str:
    """Paragraphs, lists, tables and code. mistune would drop a table that has a ragged row."""
    if text[:1].isalpha() and not _ANY_MARK.search(text):
        return f"<p>{escape(text)}</p>\n"
    text = uncommented(text)
    if len(text) > _LONGEST_PARSED:
        return as_typed(text)
    if "|" not in text:
        return _prose(text)
    document, pieces, done = Document("", f"\n{text}"), [], 0
    for found in read_tables(document):
        names = found.header.cells if found.header else []
        rows = [row.fitted(len(names) or len(row.cells)) for row in found.rows]
        above = textwrap.dedent(document.between(done + 1, found.line - 1))
        # Code may stand between a table and a row that has been cut off from it.
        between = (document.line(n) for n in found.lines if not document.prose_lines[n - 1].strip())
        pieces += [_prose(above), table(names, rows), _prose("\n".join(between))]
        done = found.end
    below = textwrap.dedent(document.between(done + 1, len(document.lines)))
    return "".join(pieces) + _prose(below)


def _prose(text: str) -> str:
    if not text.strip():
        return ""
    # Nearly all text is one plain paragraph or list, and needs no parser for its blocks.
    if not _BLOCK_MARKUP.search(text):
        return "<p>" + inline(text).replace("<br />\n", "\n").replace("\n", "<br>\n") + "</p>\n"
    lines = text.split("\n")
    if all(map(_PLAIN_BULLET.match, lines)):
        bullets = "".join(f"<li>{inline(line[2:])}</li>\n" for line in lines)
        return f'<ul dir="auto">\n{bullets}</ul>\n'
    from pmm.operations.page import parser

    return _with_days_told(parser.block(text))


def table(names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Each cell bears its column's name, since a phone stacks the cells of a wide table."""
    head = "".join(f"<th>{inline(name)}</th>\n" for name in names)
    labels = [escape(uncommented(name).strip("*` ")) for name in names]
    body = []
    for row in rows:
        cells = zip(labels or [""] * len(row), map(inline, row), strict=False)
        body += [
            "<tr>",
            *(f'<td data-name="{name}">{cell}</td>\n' for name, cell in cells),
            "</tr>",
        ]
    kind = "wide"
    if max(map(len, [names, *rows])) > _FIT_A_PHONE and rows:
        kind = "wide stacks"
    return (
        f'<div class="{kind}"><table dir="auto"><thead><tr>{head}</tr></thead>\n'
        f"<tbody>{''.join(body)}</tbody></table></div>\n"
    )


def as_typed(text: str) -> str:
    return f'<p class="typed">{escape(text, quote=False)}</p>\n'


def uncommented(text: str) -> str:
    """Without its comments, in the middle of a line too."""
    if "<!--" not in text:
        return text
    loaded = Document("", f"\n{text}").loaded_text  # the blank line rules out front matter
    document = Document("", f"\n{loaded}")
    text = document.text
    for _, start, end in reversed(document.comments):
        text = text[:start] + text[end:]
    return text[1:]


def _with_days_told(html: str) -> str:
    """`(holds from …)` is easily overlooked, so what doesn't hold today gets a tag."""
    if "(holds" not in html:
        return html
    return re.sub(
        r"\(holds [^()<>\"]*\)(?![^<>]*>)", lambda mark: mark[0] + _tag_for(mark[0]), html
    )


def _tag_for(mark: str) -> str:
    today, holding = date.today(), read_holding(mark)
    if holding.start and holding.start > today:
        days = count((holding.start - today).days, "day")
        return f' <span class="tag soon">starts in {days}</span>'
    if not holding.covers(today):
        return ' <span class="tag">ended</span>'
    return ""
