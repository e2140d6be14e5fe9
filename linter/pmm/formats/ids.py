"""Mentions of an ID in running text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

THREAD_PREFIX = "OT"


class Mention(NamedTuple):
    number: int
    start: int
    end: int


def find_mentions(text: str, prefix: str = THREAD_PREFIX, hyphen: str = "-") -> Iterator[Mention]:
    if prefix + hyphen not in text:
        return
    # Part of a longer word, a URL or a file name is no mention. With the look-behinds after the
    # literal, the search is many times faster.
    start = rf"{prefix}(?<![A-Za-z0-9=]{prefix})(?<![A-Za-z]-{prefix})(?<![a-z.]/{prefix})"
    end = r"(?![A-Za-z0-9]|[.-][a-z\d])"
    for match in re.finditer(rf"{start}{hyphen}(\d{{1,15}}){end}", text):
        yield Mention(int(match[1]), *match.span())


def without_numbers(text: str) -> str:
    """Text to compare across a renumbering."""
    return re.sub(rf"{THREAD_PREFIX}-\d+", THREAD_PREFIX, text)
