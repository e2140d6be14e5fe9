"""Lists of lessons and decisions, where an item is a top-level bullet or a section."""

import re
from datetime import date
from typing import NamedTuple

from pmm.markdown.document import Document

_BULLET = re.compile(r"(?:[-*+]|\d+[.)]) +\S")


class Item(NamedTuple):
    line: int
    end: int
    title: str
    text: str


def format_lesson(text: str, why: str) -> str:
    return f"- {text} (Why: {why})" if why else f"- {text}"


def format_decision(day: date, text: str, why: str) -> str:
    return f"## {day} | {text}" + (f"\n\nWhy: {why}" if why else "")


def read_bullets(document: Document) -> list[Item]:
    """Top-level bullets, each with the lines that hang from it."""
    spans: list[list[int]] = []
    for number, line in enumerate(document.lines, 1):
        hangs = bool(spans) and line.strip() and number <= spans[-1][1] + 2
        if _BULLET.match(document.prose_lines[number - 1]):
            spans.append([number, number])
        elif hangs and (line[0] in " \t" or (number == spans[-1][1] + 1 and line[0].isalnum())):
            spans[-1][1] = number
    return [
        Item(first, last, document.line(first).partition(" ")[2], document.between(first, last))
        for first, last in spans
    ]


def read_decisions(document: Document) -> list[Item]:
    """Sections that have no subsections, and the bullets and table rows outside of those."""
    headings = document.headings
    items = [
        Item(h.line, h.end, h.title, document.between(h.line, h.end))
        for h, following in zip(headings, [*headings[1:], None], strict=False)
        if h.level > 1 and (following is None or following.line > h.end)
    ]
    covered = {number for item in items for number in range(item.line, item.end + 1)}
    items += [
        Item(number, number, line, line)
        for number, line in enumerate(document.prose_lines, 1)
        if line.startswith("|") and re.search(r"\d", line) and number not in covered
    ]
    dated = r"\W*\d{4}-\d\d-\d\d"
    bullets = read_bullets(document)
    return items + [b for b in bullets if b.line not in covered or re.match(dated, b.title)]


def gist(text: str) -> str:
    """The words alone, so that case, punctuation and spacing make no difference."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold())) or text.strip()
