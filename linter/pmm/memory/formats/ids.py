"""IDs such as OT-007: how one is spelled, typed and mentioned."""

import re
from collections.abc import Iterator
from typing import NamedTuple

THREAD_PREFIX = "OT"
_NUMBER = r"(\d{1,15})"
_DECORATION = r"[\s*_`~\[]*"
_LOOSE_ID = rf"{THREAD_PREFIX}[-‑– _]?{_NUMBER}(?!\w)"
_LEADING_ID = re.compile(rf"{_DECORATION}({_LOOSE_ID})", re.IGNORECASE)
ASIDE = r"\((?:[^()]|\([^()]*\))*\)"  # in brackets, which may hold others
_LISTED_ID = rf"(?i)(?:^|[,;&]|\band\b)[\s*_\[]*{THREAD_PREFIX}-{_NUMBER}\b"


class Mention(NamedTuple):
    number: int
    start: int
    end: int


def thread_id(number: int) -> str:
    return f"{THREAD_PREFIX}-{number:03}"


def leading_id(text: str) -> Mention | None:
    """The thread ID that starts a cell, a heading or an item, however it is typed or decorated."""
    match = _LEADING_ID.match(text)
    if not match:
        return None
    return Mention(int(match[2]), *match.span(1))


def read_thread_id(text: str) -> int | None:
    match = _LEADING_ID.match(text)
    if not match:
        return None
    return int(match[2])


def read_typed_id(typed: str) -> int | None:
    """An ID given to a command as `OT-007`, `ot-7`, `#7` or `7`."""
    text = typed.strip().lstrip("#")
    if re.fullmatch(r"[0-9]{1,15}", text):
        return int(text)
    return read_thread_id(text)


def listed_ids(text: str) -> list[int]:
    """The threads in a list such as `OT-001 (title), OT-002`, less those mentioned in passing."""
    without_asides = re.sub(ASIDE, "", text)
    return [int(number) for number in re.findall(_LISTED_ID, without_asides)]


def find_mentions(text: str, prefix: str = THREAD_PREFIX, hyphen: str = "-") -> Iterator[Mention]:
    """IDs in running text. Part of a longer word, a URL or a file name is no mention."""
    if prefix + hyphen not in text:
        return
    # With the look-behinds after the literal, the search is many times faster.
    starts_a_word = rf"{prefix}(?<![A-Za-z0-9=]{prefix})(?<![A-Za-z]-{prefix})"
    outside_a_path = rf"(?<![a-z.]/{prefix})"
    ends_a_word = r"(?![A-Za-z0-9]|[.-][a-z\d])"
    for match in re.finditer(
        f"{starts_a_word}{outside_a_path}{hyphen}{_NUMBER}{ends_a_word}", text
    ):
        yield Mention(int(match[1]), *match.span())


def without_numbers(text: str) -> str:
    """Text to compare across a renumbering."""
    return re.sub(rf"{THREAD_PREFIX}-{_NUMBER}", THREAD_PREFIX, text)
