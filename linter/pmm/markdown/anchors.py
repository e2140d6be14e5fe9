"""The places in a file that a link's `#anchor` can name.

Renderers spell anchors in slightly different ways, so only letters and digits are compared.
"""

import re

from pmm.markdown.document import Document

_TITLE = r"""(?mx)
    ^ [ \t>*+-]{0,20} \#{1,6} [ \t] (.+)        # a heading, in a quote or a list too
  | ^ (.+) \n [ ]{0,3} (?:=+|-+) [ \t]* $       # an underlined one
  | <h[1-6][^<>]{0,200}> (.{1,500}?) </h[1-6]>
"""
_EXPLICIT_ID = r"""(?:\b(?:id|name)=["']?|\{:? ?#)([^\s"'<>{}]+)"""
_NO_HEADING_NEEDED = r"(?i)(?:top|readme|L?\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|[\^:/!].*)?"
_LINK_TARGET = r"(?<=\])\([^()]*\)"
_TAG_OR_ENTITY = r"<[^<>]*>|&\w+;"


def anchors(document: Document) -> set[str]:
    found = {_letters(name) for name in re.findall(_EXPLICIT_ID, document.prose)}
    for match in re.finditer(_TITLE, document.prose):
        title = re.sub(_LINK_TARGET, "", match[match.lastindex or 0])
        found |= {_letters(title), _letters(re.sub(_TAG_OR_ENTITY, "", title))}
    return found


def has_anchor(document: Document, anchor: str) -> bool:
    from urllib.parse import unquote

    anchor = unquote(anchor).removeprefix("user-content-")
    if re.fullmatch(_NO_HEADING_NEEDED, anchor):
        return True
    unnumbered = re.sub(r"-\d+$", "", anchor)  # the second "Setup" is `#setup-1`
    return not document.read_as(anchors).isdisjoint({_letters(anchor), _letters(unnumbered)})


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
