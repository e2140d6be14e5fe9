"""Cue words: what a person would say when an item matters, kept in a comment that doesn't load."""

import re

from pmm.text.blocks import CUES


def read_cues(text: str) -> list[str]:
    phrases = (part for found in re.finditer(CUES, text) for part in re.split("[,;，、]", found[1]))
    return [" ".join(phrase.split()) for phrase in phrases if phrase.strip()]


def without_cues(text: str) -> str:
    if "<!--" not in text:
        return text
    return re.sub(rf"\n?[ \t]?{CUES}", "", text)


def format_cues(words: str) -> str:
    """Nothing in the words can end the comment, a line or a table's cell."""
    plain = re.sub(r"-{2,}", "-", re.sub(r"[<>|`\\]", " ", words))
    return f"<!-- when: {' '.join(plain.split())} -->"
