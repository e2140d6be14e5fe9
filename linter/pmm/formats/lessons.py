"""A lesson or a fact: one bullet that ends with the day on which it was saved."""

import re
import textwrap
from datetime import date
from typing import NamedTuple

from pmm.formats.items import BULLET
from pmm.markdown.dates import find_date

_LAST_ASIDE = re.compile(r"\s*[(（]([^()（）]{6,24})[)）]\.?\s*$")
_PUNCTUATION = re.compile(
    r"""
      (?<!\d)[.,:] | [.,:](?!\d)        # but not inside a number: 1.5 is not 1 5
    | !(?![=\w])                        # nor in `!=`
    | (?<=[^\W\d])-(?!\d) | -(?=\s|$)   # nor as a minus, or in front of an option
    | [;?…"'“”„‘’«»()\[\]*_`。，、！？：；—–]
    """,
    re.VERBOSE,
)


class Lesson(NamedTuple):
    text: str  # without the bullet and the date; it may have several lines
    day: date | None = None


def with_reason(text: str, why: str) -> str:
    first, line_break, rest = text.partition("\n")
    return f"{first} (Why: {why}){line_break}{rest}" if why else text


def format_lesson(lesson: Lesson) -> str:
    """Further lines, such as steps or a code block, hang below the first, which has the date."""
    first, line_break, rest = lesson.text.partition("\n")
    stamp = f" ({lesson.day})" if lesson.day else ""
    return f"- {first}{stamp}{line_break}{textwrap.indent(rest, '  ')}"


def read_lesson(written: str) -> Lesson:
    """Reads an item's text. In one that was wrapped by hand, the date may end the last line."""
    bullet = BULLET.match(written)
    first, line_break, rest = written[bullet.end() if bullet else 0 :].partition("\n")
    first, day = _without_date(first)
    rest = re.sub(r"(?m)^ {1,2}", "", rest)
    if not day:
        rest, day = _without_date(rest)
    return Lesson(f"{first}{line_break}{rest}", day)


def _without_date(text: str) -> tuple[str, date | None]:
    aside = _LAST_ASIDE.search(text, max(0, len(text) - 40))
    found = find_date(aside[1]) if aside else None
    if aside and found and found.day and (found.start, found.end) == (0, len(aside[1])):
        return text[: aside.start()], found.day
    return text, None


def wording_key(text: str) -> str:
    """Equal for two texts that differ only in case, spacing or punctuation."""
    return " ".join(_PUNCTUATION.sub(" ", text.casefold()).split()) or text.strip()


def lesson_key(written: str) -> str:
    """Equal for two items that are the same lesson, whatever their dates."""
    return wording_key(read_lesson(written).text)
