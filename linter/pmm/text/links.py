"""Finds what may be links and `@` imports, and the anchors that a link can name.

`Document.is_plain` confirms the links that matter. Renderers spell anchors in slightly different
ways, so only their letters and digits are compared.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pmm.text.document import Document

# Every repeat is bounded, so that a line full of brackets takes linear time.
_TARGET = r"<[^<>\n]{1,999}>|[^\s()<]{1,999}(?:\([^\s()]{0,99}\)[^\s()]{0,999})?"
_TITLE = r"""(?:"(?:[^\n"\\]|\\.){0,999}"|'(?:[^\n'\\]|\\.){0,999}'|\([^\n()]{0,999}\))"""
_INLINE_LINK = re.compile(rf"\]\([ \t]{{0,9}}({_TARGET})(?:[ \t]{{1,9}}{_TITLE})?[ \t]{{0,9}}\)")
_LINK_DEFINITION = rf"""(?mx)
    ^ [ ]{{0,3}} \[ [^\]^\n]{{1,200}} \]: [ \t]+        # a label, but not a footnote's
    <? ( [^\s<>]{{1,999}} \. \w+ ) >?
    (?: [ \t]+ {_TITLE} )? [ \t]* $
"""
_MAY_DEFINE_A_LINK = re.compile(r"\]:")  # twice as quick as `in`
_IMPORT = r"(?<![^\s*_|])@((?:\\ |[^\s\\*|`])+)"
_SIMPLE_PATH = re.compile(r"(?:\.\./)*[a-z0-9][a-z0-9_/-]*\.md")
_NOT_A_FILE = r"""(?x)
    ^ (?: [a-zA-Z][\w+.-]*: | // | www\. | ~ )          # an address, or the home folder
    | [{}<>$*|\[\]…] | \.\.\. | YYYY                    # a glob or a placeholder
"""
_LONGEST_LINK_TEXT = 1000

_HEADING = r"""(?mx)
    ^ [ \t>*+-]{0,20} \#{1,6} [ \t] (.+)        # a heading, in a quote or a list too
  | ^ (.+) \n [ ]{0,3} (?:=+|-+) [ \t]* $       # an underlined one
  | <h[1-6][^<>]{0,200}> (.{1,500}?) </h[1-6]>
"""
_EXPLICIT_ID = r"""(?:\b(?:id|name)=["']?|\{:? ?#)([^\s"'<>{}]+)"""
_NO_HEADING_NEEDED = r"(?i)(?:top|readme|L?\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|[\^:/!].*)?"
_LINK_TARGET = r"(?<=\])\([^()]*\)"
_TAG_OR_ENTITY = r"<[^<>]*>|&\w+;"


class Reference(NamedTuple):
    """A link or an import, and where it stands."""

    target: str
    start: int  # of its `]` or `@`
    end: int


def _link_patterns(document: Document) -> list[re.Pattern[str]]:
    if _MAY_DEFINE_A_LINK.search(document.text):
        return [_INLINE_LINK, re.compile(_LINK_DEFINITION)]
    return [_INLINE_LINK]


def link_targets(document: Document) -> set[str]:
    """The targets of `find_links`, found much more quickly for want of their positions."""
    return {t for pattern in _link_patterns(document) for t in pattern.findall(document.text)}


def find_links(document: Document) -> Iterator[Reference]:
    for pattern in _link_patterns(document):
        for match in pattern.finditer(document.text):
            yield Reference(match[1], match.start() + match[0].index("]"), match.end())


def link_opening(document: Document, link: Reference) -> int | None:
    """Where the link's `[` stands, or None if this is no link after all."""
    if not document.is_plain(link.start):
        return None
    depth = 0
    for position in range(link.start, max(link.start - _LONGEST_LINK_TEXT, -1), -1):
        depth += {"]": 1, "[": -1}.get(document.plain[position], 0)
        if depth == 0:
            if document.plain[position - 1 : position] == "\\":
                return None
            return position
    return None


def find_imports(document: Document) -> Iterator[Reference]:
    if "@" not in document.text:
        return
    for match in re.finditer(_IMPORT, document.text):
        target = match[1].partition("#")[0].rstrip(".,;:!?)\"'_").replace("\\ ", " ")
        if target and document.is_plain(match.start()):
            yield Reference(target, *match.span())


def names_a_file(target: str) -> bool:
    """Whether `target` is a path, and not a URL, a home path, a glob or a placeholder."""
    return bool(target) and not re.search(_NOT_A_FILE, target)


@lru_cache(maxsize=4096)  # many links lead to one file
def link_path(target: str) -> str:
    """The file part of a link's target, or nothing if it has none."""
    if _SIMPLE_PATH.fullmatch(target):
        return target
    if target.startswith("<"):
        target = target[1:-1]
    target = target.partition("#")[0].partition("?")[0]
    if ":" in target:
        target = re.sub(r"(?<=\w):\d+(?:[:-]\d+)?$", "", target)  # an editor's line number
    if not names_a_file(target):
        return ""
    if "%" in target:
        from urllib.parse import unquote

        target = unquote(target)
    if "\\" in target:  # Markdown's escape, or else Windows' separator
        target = re.sub(r"\\(?=[_()])", "", target).replace("\\", "/")
    return target


def beside(path: str, target: str) -> str:
    """The root-relative path of a target that is written in the file at `path`."""
    folder = path[: path.rfind("/") + 1]
    if "/" not in target and target[:1] != ".":
        return folder + target
    return posixpath.normpath(posixpath.join(folder, target))


def seen_from(path: str, target: str) -> str:
    """How the file at `path` would spell the root-relative `target`."""
    return posixpath.relpath(f"/{target}", f"/{posixpath.dirname(path)}")


def anchors(document: Document) -> set[str]:
    found = {_letters(name) for name in re.findall(_EXPLICIT_ID, document.prose)}
    for match in re.finditer(_HEADING, document.prose):
        title = re.sub(_LINK_TARGET, "", match[match.lastindex or 0])
        found |= {_letters(title), _letters(re.sub(_TAG_OR_ENTITY, "", title))}
    return found


def has_anchor(document: Document, anchor: str) -> bool:
    from urllib.parse import unquote

    anchor = unquote(anchor).removeprefix("user-content-")
    if re.fullmatch(_NO_HEADING_NEEDED, anchor):
        return True
    unnumbered = re.sub(r"-\d+$", "", anchor)  # the second "Setup" is `#setup-1`
    return not document.cached(anchors).isdisjoint({_letters(anchor), _letters(unnumbered)})


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
