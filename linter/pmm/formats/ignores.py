"""`<!-- pmm: ignore RULE -->` comments."""

import re
from typing import NamedTuple

from pmm.markdown.document import Document

_COMMENT = r"(?is)<!--\s*pmm:\s*ignore(-file)?\b(.*)-->"


class Ignore(NamedTuple):
    rule: str
    line: int
    covers: int | None  # a line, or the whole file


def ignore_comments(document: Document) -> list[Ignore]:
    """After text, a comment covers its line; alone, the next one; above all text, the file."""
    if "pmm:" not in document.text and "PMM:" not in document.text:
        return []
    found, next_text = [], 0
    first_text = len(document.prose) - len(document.prose.lstrip())
    for _, start, end in document.comments:
        if match := re.match(_COMMENT, document.text[start:end]):
            line = document.line_at(start)
            covers: int | None = None
            if start > first_text and not match[1]:
                next_text = max(next_text, line)
                while next_text < len(document.lines) and _is_empty(document, next_text):
                    next_text += 1
                covers = next_text
            names = re.findall(r"[\w-]+", re.split(r" -- |[(:]", match[2])[0].lower())
            found += [Ignore(name, line, covers) for name in names or [""]]
    return found


def _is_empty(document: Document, number: int) -> bool:
    line = document.line(number).strip()
    return not line or (line.startswith("<!--") and line.endswith("-->"))
