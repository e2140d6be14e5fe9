"""retired-YYYY-MM.md: lessons and facts that are no longer true, and what replaced each."""

import re
from datetime import date
from typing import NamedTuple

from pmm.markdown.dates import find_date
from pmm.markdown.document import Document

_SUCCESSOR = re.compile(r"(?im)^[-*_ ]{0,4}Replaced by[*_:]{0,3} ?(.*)\Z")
_SOURCE = re.compile(r"(?i)\bfrom `?(?P<path>.+?)`?(?: § (?P<section>.*?))?\s*$")


class Retired(NamedTuple):
    day: date | None
    source: str  # the file in which it stood
    text: str  # word for word, with its bullet and date
    successor: str = ""  # one line; empty if it was only forgotten
    section: str = ""  # the heading that it stood under, which may be half of what it said
    line: int = 0
    end: int = 0


def format_retired(retired: Retired) -> str:
    place = " § ".join(filter(None, [retired.source, retired.section]))
    parts = [f"## Retired {retired.day} from {place}", retired.text]
    if retired.successor:
        parts.append(f"Replaced by: {retired.successor}")
    return "\n\n".join(parts)


def read_retired(document: Document) -> list[Retired]:
    found = []
    for heading in document.headings:
        if heading.level == 1 or not re.search(r"(?i)\bretired\b", heading.title):
            continue
        end = document.last_filled_line(heading.line, heading.end)
        text, successor = document.between(heading.line + 1, end), ""
        if match := _SUCCESSOR.search(text):
            text, successor = text[: match.start()].rstrip("\n"), match[1].strip()
        when, source = find_date(heading.title), _SOURCE.search(heading.title)
        day = when.day if when else None
        path, section = source.groups("") if source else ("", "")
        found.append(Retired(day, path, text, successor, section, heading.line, end))
    return found
