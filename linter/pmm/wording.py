"""Small pieces of phrasing that messages share."""

from collections.abc import Sequence

from pmm.text.secrets.scan import mask


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    if noun.endswith("ry"):
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}s"


def shorten(text: str, limit: int) -> str:
    text = mask(text)  # half a secret would no longer be recognised
    if len(text) <= limit:
        return text
    return text[: limit - 1].rstrip() + "…"


def all_of(items: Sequence[str]) -> str:
    if len(items) > 1:
        return f"{', '.join(items[:-1])} and {items[-1]}"
    return "".join(items)


def some_of(items: Sequence[str], limit: int = 5) -> str:
    rest = ""
    if len(items) > limit:
        rest = f" and {len(items) - limit:,} more"
    return ", ".join(items[:limit]) + rest


def as_saved(*texts: str) -> str:
    """Shows texts that came through a shell, which may have changed them."""
    return "\n".join(f"> {line}" for text in texts for line in mask(text).strip().splitlines())
