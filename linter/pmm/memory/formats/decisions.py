"""Decisions, and the record of what is no longer true.

A replaced decision stays, and says so. A lesson or a fact goes to retired-YYYY-MM.md.
"""

import re
from datetime import date
from typing import NamedTuple

from pmm.text.dates import read_date

_SUPERSEDED = r"""(?imx)
    (?: ^[\W_]{0,9} (?:status[\W_]{1,6})? | [(|·—] [ *_]{0,3} )   # starts a line, cell or aside
    super[sc]eded
    (?= [*_]{0,2} (?: [^\S\n] \(? (?:by\b|on\b|\d|\w+[ ]\d)         # as a label, not as in
                    | [ ]* (?:[:.|)—–]|-[ ]|$) ) )                   # "Superseded offers are kept"
    (?: (?P<when> [^\n]{0,30}? ) \bby\b [*_:]{0,3} [^\S\n]? (?P<by> .* ) | (?P<rest> [^\n|]* ) )
"""
_NAMES_A_DECISION = r"\d{4}|\b[A-Z]{1,4}-?\d|#\d|\]\("  # by its date, its ID or a link
_SUCCESSOR = r"(?im)^[-*_ ]{0,4}Replaced by[*_:]{0,3} ?(.*)\Z"
_SOURCE = r"(?i)\bfrom `?(?P<path>.+?)`?(?: § (?P<section>.*?))?\s*$"
RETIRED_HEADING = r"(?i)\W*retired\b|.*\bretired\b.*\bfrom\b"


class Ending(NamedTuple):
    """When something stopped being true, and what took its place."""

    day: date | None = None
    successor: str = ""  # one line; empty if it was only forgotten


def format_decision(day: date, text: str, why: str) -> str:
    """The first line of `text` is the heading. Any more, such as a code block, stand below it."""
    first, _, rest = text.partition("\n")
    parts = [f"## {day} | {first}", rest.strip("\n"), f"Why: {why}" if why else ""]
    return "\n\n".join(filter(None, parts))


def format_supersession(day: date, successor: str) -> str:
    return f"Superseded {day} by: {successor}"


def read_supersession(text: str, in_our_words: int = 0) -> Ending | None:
    """A label such as `Superseded DATE by: …`.

    The first characters may be `in_our_words`: a title that a command wrote. What "Switch off v1
    (superseded by v2)" calls superseded is not the decision.
    """
    if "eded" not in text.lower():
        return None
    for match in re.finditer(_SUPERSEDED, text):
        successor = (match["by"] or "").strip(" |")
        is_an_aside = match.start() < in_our_words and successor
        if is_an_aside and not re.search(_NAMES_A_DECISION, match[0]):
            continue
        if successor.count(")") > successor.count("("):
            successor = successor.rpartition(")")[0]
        return Ending(read_date(match["when"] or match["rest"] or ""), successor)
    return None


def format_retired(source: str, section: str, text: str, ending: Ending) -> str:
    """`section` is what it stood under in `source`, which may be half of what it said."""
    place = " § ".join(filter(None, [source, section]))
    parts = [f"## Retired {ending.day} from {place}", text]
    if ending.successor:
        parts.append(f"Replaced by: {ending.successor}")
    return "\n\n".join(parts)


def read_source(heading: str) -> tuple[str, str]:
    """The file and the section that a retired item's heading names."""
    source = re.search(_SOURCE, heading)
    if not source:
        return "", ""
    return source["path"], source["section"] or ""


def split_successor(retired: str) -> tuple[str, str]:
    """A retired item's text, and what replaced it."""
    match = re.search(_SUCCESSOR, retired)
    if not match:
        return retired, ""
    return retired[: match.start()].rstrip("\n"), match[1].strip()
