"""decisions.md: what was decided, when and why. A replaced decision stays, and says so."""

import re
from datetime import date
from typing import NamedTuple

from pmm.formats.items import Item, read_bullets
from pmm.markdown.dates import find_date, read_date
from pmm.markdown.document import Document

_SUPERSEDED = r"""(?imx)
    (?: ^[\W_]{0,9} (?:status[\W_]{1,6})? | [(|·—] [ *_]{0,3} )   # starts a line, cell or aside
    super[sc]eded
    (?= [*_]{0,2} (?: [^\S\n] \(? (?:by\b|on\b|\d|\w+[ ]\d)         # as a label, not as in
                    | [ ]* (?:[:.|)—–]|-[ ]|$) ) )                   # "Superseded offers are kept"
    (?: (?P<when> [^\n]{0,30}? ) \bby\b [*_:]{0,3} [^\S\n]? (?P<by> .* ) | (?P<rest> [^\n|]* ) )
"""


class Supersession(NamedTuple):
    day: date | None
    successor: str


def format_decision(day: date, text: str, why: str) -> str:
    """The first line of `text` is the heading. Any more, such as a code block, stand below it."""
    first, _, rest = text.partition("\n")
    parts = [f"## {day} | {first}", rest.strip("\n"), f"Why: {why}" if why else ""]
    return "\n\n".join(filter(None, parts))


def format_supersession(day: date, successor: str) -> str:
    return f"Superseded {day} by: {successor}"


def read_supersession(decision: Item) -> Supersession | None:
    match = re.search(_SUPERSEDED, decision.text) if "eded" in decision.text.lower() else None
    if not match:
        is_struck_out = decision.title.startswith("~~") and decision.title.endswith("~~")
        return Supersession(None, "") if is_struck_out else None
    return Supersession(
        read_date(match["when"] or match["rest"] or ""), (match["by"] or "").strip(" |")
    )


def decision_day(decision: Item) -> date | None:
    return read_date(decision.title)


def decision_title(decision: Item) -> str:
    """What was decided, without the date in front."""
    found = find_date(decision.title)
    if found and not re.search(r"\w", decision.title[: found.start]):
        return decision.title[found.end :].lstrip(" |—–-:]*")
    return decision.title


def read_decisions(document: Document) -> list[Item]:
    """Sections that have no subsections, and the bullets and table rows outside of those."""
    headings = document.headings
    items = []
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        if heading.level > 1 and (following is None or following.line > heading.end):
            end = document.last_filled_line(heading.line, heading.end)
            items.append(
                Item(heading.line, end, heading.title, document.between(heading.line, end))
            )
    covered = {number for item in items for number in item.lines}
    items += [
        Item(number, number, line, line)
        for number, line in enumerate(document.prose_lines, 1)
        if line.startswith("|") and re.search(r"\d", line) and number not in covered
    ]
    dated = r"\W*\d{4}-\d\d-\d\d"
    bullets = document.read_as(read_bullets)
    return items + [b for b in bullets if b.line not in covered or re.match(dated, b.title)]
