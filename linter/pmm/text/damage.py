"""Traces that merges, careless rewrites and pasted text leave in a file.

Each is looked for in every file, so a cheap scan comes first and clears most of them.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile

from pmm.text.document import Document

HIDDEN_CHARACTERS = "[\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
# Flags such as Scotland's are spelled in tag characters, and are harmless.
_FLAG = "\U0001f3f4[\U000e0061-\U000e007a\U000e0030-\U000e0039]{3,7}\U000e007f"
_OVERRIDES_AND_TAGS = "[\u202d\u202e\U000e0000-\U000e007f]+"

_CONFLICT_MARKER = r"(?m)^(?:<{7}|>{7})(?= [^<>]|$)"

# An omission marker is a line set apart, by brackets, dots or a comment's marks, that says
# that something was left out. A few sentences say so plainly enough without being set apart.
_DECORATION = r"[ \t>*_#-]{0,9}"
_LONGEST_OMISSION = 150
_THE_REST = (
    "rest|remainder|remaining|previous|earlier|existing|other|older|prior|original|everything|same"
)
_TEXT = "file|document|contents?|text|log|list|table|sections?|entries|lines|rows|notes|lessons"
_LEFT_OUT = r"""
    (?: unchanged | unmodified | untouched | omitted | truncated | elided | snipped | not\ shown
      | as\ before | as\ above | as[ -]is | the\ same | remains? | here | preserved | kept
      | intact | continues? )
    (?: \ (?: for\ (?: brevity | length | space ) | to\ save\ space | above | below | here ) )?
"""
_IN_OTHER_LANGUAGES = r"""
      (?: der\ )? rest [\w ]{0,30} \ unverändert
    | (?: le\ )? reste [\w ]{0,30} \ inchangée?
    | (?: [eo]l?\ )? rest(?: o | ante ) [\w ]{0,30} \ (?: sin\ cambios | inalterado | invariato )
    | остальн [\w ]{0,30} \ без\ изменений
    | (?: 其[余餘他] | 以下 | 残り ) \w{0,12} (?: 不[变變] | 省略 | 変更なし )
"""
_SAYS_LEFT_OUT = rf"""
      (?: the\ | all\ | keep\ )* (?: {_THE_REST} ) \b
        (?: [\w ,'(-]{{0,60}} \b {_LEFT_OUT} | [\w ]{{0,40}} (?= \.\.\. | … ) )
    | (?: the\ )? rest\ of\ (?: the\ | this\ )? (?: {_TEXT} )
    | (?: keep\ )? (?: existing | previous | original | unchanged ) \ contents?
    | (?: {_TEXT} ) \b [\w ,–-]{{0,30}} \b (?: unchanged | as\ before | omitted\ for\ brevity )
    | no\ (?: further\ | other\ )? changes
        \ (?: below | to\ the\ (?: rest | remaining ) [\w ]{{0,30}} )
    | (?: (?<= \.\.\.\  ) | (?<= …\  ) | (?<= \.\.\. ) | (?<= … ) ) unchanged
    | {_IN_OTHER_LANGUAGES}
"""
_OMISSION = rf"""(?ix)
      (?: [\[({{<（…] | <!-- | /[/*] | \.\.\. ) [\[({{/* .…]{{0,9}}
        (?: {_SAYS_LEFT_OUT} ) (?: --> | [\])}}>）/*_ .…。] ){{0,20}}
    | (?: the\ )? rest\ (?: of\ (?: the\ | this\ )? \w+\ )? (?: is\ | remains\ )?
        unchanged [.…*_ ]{{0,6}}
    | (?: the\ )? (?: rest | remainder ) \ of\ (?: the\ | this\ )? (?: file | document | content )
        \ (?: is\ | remains\ | stays\ | continues\ )? {_LEFT_OUT} [.…*_ ]{{0,6}}
"""
_MAY_BE_OMISSION = re.compile(
    r"""(?x) \n [ \t>*_#-]*
    ( [\[({<（.…/TtRr]
      (?: (?<= [^\[TtRr] )
        | (?<= \[ ) (?! [ x]\] | [^\]\n]{0,99} \]\( )       # no checkbox, and no link
        | (?i: he\ re | e ) (?i: st\  | mainder\  ) )
      .{0,200} )
    """
)
# `_OMISSION` is slow to compile, and whatever it matches has an opening word or a telling one.
_OPENING_WORDS = tuple(_THE_REST.split("|"))
_ARTICLES = ("the", "all", "keep", "der", "le", "el", "e", "o", "ol")
_TELLING_WORDS = ("unchanged", "as before", "omitted", "changes", "остальн", "其", "以下", "残り")


def conflict_lines(document: Document) -> list[int]:
    """The first marker of each conflict, whole or half removed."""
    if not document.holds("<<<<<<<") and not document.holds(">>>>>>>"):
        return []
    found, inside = [], False
    for match in re.finditer(_CONFLICT_MARKER, document.text):
        opens = match[0][0] == "<"
        if (opens or not inside) and _is_real(document, match.start()):
            found.append(document.line_at(match.start()))
        inside = opens
    return found


def is_omission_marker(line: str) -> bool:
    """Whether `line` stands in for text that was left out."""
    words = re.sub(f"^{_DECORATION}", "", line)
    return len(words) <= _LONGEST_OMISSION and bool(re.fullmatch(_OMISSION, words))


def _is_telling(line: str) -> bool:
    words = dropwhile(_ARTICLES.__contains__, line.lstrip("[({<（…!-/* .").split())
    return next(words, "").startswith(_OPENING_WORDS) or any(w in line for w in _TELLING_WORDS)


def omission_lines(document: Document) -> Iterator[int]:
    for suspect in _MAY_BE_OMISSION.finditer(f"\n{document.text}"):
        start = suspect.start(1) - 1
        if (
            _is_telling(suspect[1].casefold())
            and is_omission_marker(suspect[0][1:])
            and _is_real(document, start)
        ):
            yield document.line_at(start)


def hidden_runs(text: str) -> list[re.Match[str]]:
    """Each run of characters that reorder text or spell it invisibly."""
    if text.isascii():
        return []
    has_tags = b"\xf3" in text.encode(errors="surrogatepass")  # how their UTF-8 starts
    if not has_tags and "\u202d" not in text and "\u202e" not in text:
        return []
    return [match for match in re.finditer(f"{_FLAG}|({_OVERRIDES_AND_TAGS})", text) if match[1]]


def _is_real(document: Document, position: int) -> bool:
    """In a code block it may be an example. In a comment it is as real as anywhere."""
    return document.without_code_blocks[position] != " "
