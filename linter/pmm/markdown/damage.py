"""Traces that merges, careless rewrites and pasted text leave in a file."""

import re
from collections.abc import Iterator

from pmm.markdown.document import Document

_THE_REST = "rest|remainder|remaining|previous|earlier|existing|other|older|prior|everything|same"
_LEFT_OUT = "unchanged|omitted|truncated|elided|as before|as above|the same|remains?|here|preserved"
_ELISION = (
    rf"(?i)(?:[\[(]|<!--|\.\.\.|…)[\[( .…]{{0,9}}(?:the |all |keep )?(?:{_THE_REST})\b"
    rf"(?:[\w ,'-]{{0,60}}\b(?:{_LEFT_OUT})[ .…]{{0,9}}|[\w ]{{0,40}}(?:\.\.\.|…) ?)"
    r"(?:[\])]|-->)?[ .…*_]{0,9}"
    r"|(?:the )?rest (?:of (?:the |this )?\w+ )?(?:is |remains )?unchanged[.*_ ]{0,4}"
)
_MAY_BE_ELISION = re.compile(r"\n[ \t>*_-]{0,9}((?:[\[(<.…]|[Tt]he rest |[Rr]est ).{0,150})(?!.)")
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
    """In a code block it may be an example. In a comment it is as real as anywhere."""
    return document.without_code_blocks[position] != " "


def elision_lines(document: Document) -> Iterator[int]:
    for suspect in _MAY_BE_ELISION.finditer(f"\n{document.text}"):
        start = suspect.start(1) - 1
        if re.fullmatch(_ELISION, suspect[1]) and _is_real(document, start):
            yield document.line_at(start)


def hidden_runs(text: str) -> list[re.Match[str]]:
    if text.isascii():
        return []
    has_tags = b"\xf3" in text.encode(errors="surrogatepass")  # how their UTF-8 starts
    suspect = has_tags or "\u202d" in text or "\u202e" in text
    return [match for match in re.finditer(_HIDDEN, text) if match[1]] if suspect else []
