"""Small pieces of phrasing that messages share."""

from collections.abc import Sequence

from pmm.text.secrets.scan import mask


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun[:-1]}ies" if noun.endswith("ry") else f"{number:,} {noun}s"


def shorten(text: str, limit: int) -> str:
    text = mask(text)  # half a secret would no longer be recognised
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def all_of(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def some_of(items: Sequence[str], limit: int = 5) -> str:
    rest = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + rest
