"""The paths that a text names: in sentences, backticks, lists and tree diagrams."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pmm.markdown.document import Document

_LONGEST = 200
# A search for a slash is far quicker than one for a path's first letter, so a path is read
# forwards from its first slash, and then backwards.
_FROM_SLASH = re.compile(r"/(?:[\w./@+-]|\(\w+\)|\[[\w.]+\]){0,200}")
# Chinese, Japanese and Korean put no space around a path.
_BEFORE_SLASH = re.compile(r"[A-Za-z0-9_.-]+(?=[\u3040-\ud7af])|[\w.-]*")
_AFTER_EXTENSION = r"(\.[A-Za-z0-9]+)[\u3040-\ud7af].*"
_PART_OF_SOMETHING_ELSE = tuple(":~$*}>%\\")  # as in `https://`, `~/`, `$HOME/` or `{name}/`
_OPEN_ENDED = tuple("*{<$…")  # as in `src/*.py` or `src/{a,b}.py`

_NAME_IN_BACKTICKS = re.compile(r"`([\w.-]{1,200}\.\w+)`")

_TREE_ENTRY = re.compile(
    r"""
    (?P<indent> [\s│┃|]* (?: (?P<branch> [├└┣┗][─━]* | [|`+\\]--+ ) | [-*+](?=\s) )? \s* )
    (?: [📁📂📄]\s )? [*`]*
    (?P<name> (?!-) (?:[\w./@+-]|\(\w+\)|\[[\w.]+\])+ )
    (?= [*`]* (?: :?$ | :?\s ) )
    """,
    re.VERBOSE,
)
_SIGNS_OF_A_TREE = ("─", "━", "-- ", "/\n", "/ ", "/`", "/*")


class NamedPath(NamedTuple):
    written: str
    start: int
    parents: tuple[str, ...] = ()  # the folders above it in a tree, outermost first

    @property
    def end(self) -> int:
        return self.start + len(self.written)


def named_paths(document: Document) -> list[NamedPath]:
    """Whatever has the shape of a path. Most are not paths at all, like `and/or`."""
    found = {named.start: named for named in _paths_with_a_slash(document.text)}
    for match in _NAME_IN_BACKTICKS.finditer(document.text):
        found[match.start(1)] = NamedPath(match[1], match.start(1))
    if any(sign in document.text for sign in _SIGNS_OF_A_TREE):
        found |= {named.start: named for named in _tree_entries(document)}
    return list(found.values())


def _paths_with_a_slash(text: str) -> Iterator[NamedPath]:
    for match in _FROM_SLASH.finditer(text):
        slash, end = match.span()
        backwards = text[max(0, slash - _LONGEST) : slash][::-1]
        head = _BEFORE_SLASH.match(backwards)
        start = slash - head.end() if head else slash
        if start == slash or text.endswith(_PART_OF_SOMETHING_ELSE, 0, start):
            continue
        is_npm_package = text.endswith("@", 0, start) and "." not in match[0].rstrip(".")
        if not is_npm_package and not text.startswith(_OPEN_ENDED, end):
            written = text[start:end].rstrip(".-")
            if not written.isascii():
                written = re.sub(_AFTER_EXTENSION, r"\1", written)
            yield NamedPath(written, start)


def _tree_entries(document: Document) -> Iterator[NamedPath]:
    """Names that are drawn or indented below a folder."""
    above: list[tuple[int, str]] = []  # the depth and name of each entry that leads here
    for number, line in enumerate(document.lines, 1):
        entry = _TREE_ENTRY.match(line[:_LONGEST])
        if not entry:
            if line.strip(" \t│┃|"):
                above = []
            continue
        depth, name = len(entry["indent"]), entry["name"]
        while above and above[-1][0] >= depth:
            above.pop()
        if entry["branch"] or (above and above[-1][1].endswith("/")):
            parents = tuple(parent.strip("/") for _, parent in above)
            yield NamedPath(
                name, document.line_start(number) + entry.start("name"), parents or (".",)
            )
        else:
            above = []
        above.append((depth, name))
