"""`<!-- pmm: ignore RULE -->` comments."""

import re
from typing import NamedTuple

from pmm.text.document import Document

_COMMENT = r"(?is)<!--\s*pmm:\s*ignore(?P<whole_file>-file)?\b(?P<rules>.*)-->"
_REASON_STARTS = r" -- |[(:]"


class Ignore(NamedTuple):
    """One rule that a comment names."""

    rule: str
    line: int
    covers: int | None  # a line, or the whole file


def ignore_comments(document: Document) -> list[Ignore]:
    """The ignores. After text, one covers its line; alone, the next; above all text, the file."""
    if not document.holds("<!--") or "pmm:" not in document.text.lower():
        return []
    found, next_text = [], 0
    first_text = len(document.prose) - len(document.prose.lstrip())
    for _, start, end in document.comments:
        if not (match := re.match(_COMMENT, document.text[start:end])):
            continue
        line = document.line_at(start)
        covers = None
        if start > first_text and not match["whole_file"]:
            covers = next_text = _first_text_from(document, max(next_text, line))
        names = re.findall(r"[\w-]+", re.split(_REASON_STARTS, match["rules"])[0].lower())
        found += [Ignore(name, line, covers) for name in names or [""]]
    return found


def _first_text_from(document: Document, number: int) -> int:
    while number < len(document.lines) and _is_empty(document.line(number).strip()):
        number += 1
    return number


def _is_empty(line: str) -> bool:
    return not line or (line.startswith("<!--") and line.endswith("-->"))
