"""Recognises credentials. Refusals, the `secret` rule and the masking of output all ask here.

Every file and all output is scanned, so this module only looks for cheap signs of a secret. The
readers that confirm one are imported when such a sign turns up.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MASK = "[secret]"

# Every label holds one of these, as `DB_PASSWORD` and "API key" do.
_STEMS = (b"p(?:ass|wd)", b"secret", b"token", b"key")
_LINKING_WORD = rb"(?:for|of|to|on|at|is|was|ist|est)\b"
_NO_VALUE_FOLLOWS = rb"[\n.,s]| (?!%b)[a-z][^\s\d]{0,20}\s" % _LINKING_WORD
_LABEL_STEMS = [re.compile(b"%b(?!%b)" % (stem, _NO_VALUE_FOLLOWS)) for stem in _STEMS]
# Every provider's token holds an unbroken run of this many letters, digits and joiners.
_LONG_WORD = b"x" * 20
_IN_WORDS = b"abcdefghijklmnopqrstuvwxyz0123456789_-+/="
_WORDS_AS_X = bytes(ord("x" if byte in _IN_WORDS else " ") for byte in range(256))

_own_patterns: list[re.Pattern[str]] = []


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def use_patterns(patterns: Iterable[re.Pattern[str]]) -> None:
    """Makes whatever matches one of the project's own regular expressions a secret too."""
    _own_patterns[:] = patterns


def find_secrets(text: str) -> list[Secret]:
    """The secrets in `text`, in order. Those that overlap are joined into one."""
    found: list[Secret] = []
    for secret in sorted(_read_suspects(text), key=lambda secret: secret.start):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
        elif secret.end > found[-1].end:
            found[-1] = found[-1]._replace(end=secret.end)
    return found


def mask(text: str) -> str:
    """`text` without its secrets, on the same number of lines."""
    pieces, position = [], 0
    for _, start, end in find_secrets(text):
        pieces += [text[position:start], MASK, "\n" * text.count("\n", start, end)]
        position = end
    return "".join(pieces) + text[position:]


def _read_suspects(text: str) -> list[Secret]:
    # One byte for each character keeps the positions, and bytes are far quicker to search.
    lowered = text.encode("latin-1", "replace").lower()
    found: list[Secret] = []
    if long_words := "".join(_long_words(text, lowered)):
        from pmm.secrets.tokens import known_tokens

        found += known_tokens(text, long_words)
    if "@" in text and b"://" in lowered:
        from pmm.secrets.labelled import url_passwords

        found += url_passwords(text)
    if stems := [match.start() for stem in _LABEL_STEMS for match in stem.finditer(lowered)]:
        from pmm.secrets.labelled import labelled_values

        found += labelled_values(text, stems)
    for pattern in _own_patterns:
        matches = (match for match in pattern.finditer(text) if match[0])
        found += (Secret("a pattern from pmm.toml", *match.span()) for match in matches)
    return found


def _long_words(text: str, lowered: bytes) -> Iterator[str]:
    """Each long word, with enough of what precedes it to show a `Bearer` or a host's name."""
    shapes = lowered.translate(_WORDS_AS_X) + b" "
    end = 0
    while (start := shapes.find(_LONG_WORD, end)) >= 0:
        lead, end = max(end, start - 12), shapes.index(b" ", start)
        yield text[lead:end]
