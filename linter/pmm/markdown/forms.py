"""Tells a form that nobody has filled in from a file that says something."""

import re

from pmm.markdown.document import Document

_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])(?:\s+\[.\])?(?:\s+|$)")
_BLANK_TO_FILL = re.compile(
    r"""
    (?: [^:]{1,60} : [ ]? )?                # perhaps a label, and then
    (?: \[ [^][]{2,300} \] (?: [ :-]{1,3} .* \] )?    # [Describe the task], or several such
      | < .{2,300} > | \{ .{2,300} \} | \( .{2,300} \)
      | YYYY-MM-DD .* | TBD | TODO | \.\.\.
      | (?: nothing | none | no ) \b .{0,40} \b yet | not [ ] yet [ ] \w+
      |                                     # or nothing at all
    ) \.?
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_unfilled(document: Document) -> bool:
    """Whether it says nothing, or has several blanks to fill and no more lines of anything else.

    Those other lines are then taken for the form's instructions. Headings and quotes don't count.
    """
    headings = {heading.line for heading in document.headings}
    blanks = others = 0
    for number, line in enumerate(document.prose_lines, 1):
        if number in headings or line.startswith(">") or not line.strip("-=|: \t"):
            continue
        bullet = _BULLET.match(line)
        words = re.sub(r"[*_]", "", line[bullet.end() if bullet else 0 :]).strip()
        if words.endswith(":") and not bullet:  # it introduces the lines below
            continue
        if _BLANK_TO_FILL.fullmatch(words):
            blanks += 1
        else:
            others += 1
    return not others or blanks >= max(others, 2)
