"""Traces that merges, careless rewrites and pasted text leave in a file."""

import re
from collections.abc import Iterator

from pmm.documents.document import Document

_THE_REST = (
    r"(?:rest|remainder|remaining|previous|earlier|existing|other|older|prior|everything|same)\b"
)
_LEFT_OUT = (
    r"(?:unchanged|omitted|truncated|elided|as before|as above|the same|remains?|here|preserved)"
)
_ELISION = (
    rf"(?im)^[ \t>*_-]{{0,9}}(?:[\[(]|<!--|\.\.\.|…)[\[( .…]{{0,9}}(?:the |all |keep )?{_THE_REST}"
    rf"(?:[\w ,'-]{{0,60}}\b{_LEFT_OUT}[ .…]{{0,9}}|[\w ]{{0,40}}(?:\.\.\.|…) ?)(?:[\])]|-->)?[ .…*_]{{0,9}}$"
    r"|^[ \t*_]{0,9}(?:the )?rest (?:of (?:the |this )?\w+ )?(?:is |remains )?unchanged[.*_]{0,4}$"
)
# Bidi overrides, and tag characters other than those that spell a flag such as Scotland's.
_HIDDEN = (
    "\U0001f3f4[\U000e0061-\U000e007a\U000e0030-\U000e0039]{3,7}\U000e007f"
    "|([\u202d\u202e\U000e0000-\U000e007f]+)"
)
HIDDEN_CHARACTERS = "[\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]"


def conflict_lines(document: Document) -> list[int]:
    """The first marker of each conflict, whole or half removed."""
    if "<<<<<<<" not in document.text and ">>>>>>>" not in document.text:
        return []
    found, inside = [], False
    for match in re.finditer(r"(?m)^(?:<{7}|>{7})(?= [^<>]|$)", document.text):
        opens = match[0][0] == "<"
        if (opens or not inside) and _is_real(document, match.start()):
            found.append(document.line_at(match.start()))
        inside = opens
    return found


def _is_real(document: Document, position: int) -> bool:
    """In a code block, a marker may be an example. In a comment, git put it there."""
    in_comment = any(start <= position < end for _, start, end in document.comments)
    return in_comment or document.prose[position] != " "


def elision_lines(document: Document) -> Iterator[int]:
    text = document.text
    if not any(
        word in text for word in ("...", "…", "nchanged", "mitted", "as before", "the same")
    ):
        return
    for match in re.finditer(_ELISION, text):
        start = match.end() - len(match[0].lstrip())
        if _is_real(document, start):
            yield document.line_at(start)


def hidden_runs(text: str) -> Iterator[re.Match[str]]:
    if not text.isascii():
        yield from (match for match in re.finditer(_HIDDEN, text) if match[1])
