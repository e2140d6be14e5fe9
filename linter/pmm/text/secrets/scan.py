"""Finds the secrets in a text, and masks them.

Every file and all output is scanned, so this module only looks for cheap signs of a secret. The
readers that confirm one are imported when such a sign turns up.
"""

import re
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from functools import cache

from pmm.text.secrets.signs import (
    FOREIGN_LABELS,
    SHORTEST_KEY,
    SHORTEST_TOKEN,
    Secret,
    as_bytes,
    odd_words,
    shapes_of,
)

MASK = "[secret]"


_LINKING_WORD = rb"(?:for|of|to|on|at|is|was|ist|est)\b"
_VALUE_MAY_FOLLOW = rb"(?![.,s]|\n(?! *[`\"])| (?!%b)[a-z][^\s\d]{0,20}\s)" % _LINKING_WORD
# Every label holds one of these stems, as `DB_PASSWORD` and "API key" do.
_STEMS_OF_PASSWORDS = (rb"p(?:ass|wd|w\b)", b"secret")
_STEMS_OF_KEYS = (b"token", b"key")

# Whatever runs many commands gives each a context of its own, so these stay with their project.
_own_patterns: ContextVar[Sequence[re.Pattern[str]]] = ContextVar("own_patterns", default=())


def use_patterns(patterns: Iterable[re.Pattern[str]]) -> None:
    """Makes whatever matches one of the project's own regular expressions a secret too."""
    _own_patterns.set(tuple(patterns))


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
    lowered = as_bytes(text)
    found: list[Secret] = []
    shapes = shapes_of(lowered)
    may_hold_key = any(odd_words(text, shapes, SHORTEST_KEY))
    if may_hold_key and (odd := "".join(odd_words(text, shapes, SHORTEST_TOKEN))):
        from pmm.text.secrets.tokens import known_tokens

        found += known_tokens(text, odd)
    if "@" in text and b"://" in lowered:
        from pmm.text.secrets.labelled import url_passwords

        found += url_passwords(text)
    is_foreign = not text.isascii() and any(label in text for label in FOREIGN_LABELS)
    may_log_in = b"root" in lowered or b"admin" in lowered
    if is_foreign or may_log_in or b" -p" in lowered or "sudo -S" in text:
        from pmm.text.secrets.labelled import passwords_by_place

        found += passwords_by_place(text)
    searches = _stem_searches(keys_too=may_hold_key)
    if stems := [match.start() for search in searches for match in search.finditer(lowered)]:
        from pmm.text.secrets.labelled import labelled_values

        found += labelled_values(text, stems)
    for pattern in _own_patterns.get():
        matches = (match for match in pattern.finditer(text) if match[0])
        found += (Secret("a pattern from pmm.toml", *match.span()) for match in matches)
    return found


@cache
def _stem_searches(keys_too: bool) -> list[re.Pattern[bytes]]:
    """One search for each stem, since a search for any of them is several times slower."""
    stems = list(_STEMS_OF_PASSWORDS)
    if keys_too:
        stems += _STEMS_OF_KEYS
    return [re.compile(stem + _VALUE_MAY_FOLLOW) for stem in stems]
