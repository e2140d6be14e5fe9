"""Finds a text in each form in which pmm may have written it, and puts `[removed]` there."""

import re
from unicodedata import normalize

REMOVED = "[removed]"  # what stands where text was erased on purpose

_ADDED_BACKTICKS = (
    r"(?: ?`{1,9}(?: ?`{1,9})? ?)?"  # around what would have been a link or an import
)
_ANY_SPACING = r"[*_]{0,3}[\s`>]{1,200}[*_]{0,3}"  # words get wrapped, quoted and stressed
_ESCAPED = '|>"_*'
_ALIKE = ("'’‘ʼ", '"“”„', "-‐‑–")  # keyboards and editors swap these unasked
_DROPPED = r"[()\[\]<@]"  # from the titles of threads, in logs that 0.2.0 wrote
_SHORTEST_STUMP = 8  # this much of the text, cut off by `…`, is taken for it


class Erasure:
    """One text to erase, in any letter case."""

    def __init__(self, text: str) -> None:
        from urllib.parse import quote

        text = text.replace("`", "").strip()
        self.is_ascii = text.isascii()
        forms = [normalize("NFC", text), normalize("NFD", text), quote(text, errors="replace")]
        self._anywhere = "|".join(map(_pattern_for, dict.fromkeys(forms)))
        # A name or a number may be part of a longer one by chance: `Ann` is in `annual`.
        letters = re.sub(f"[ {_ALIKE[0]}{_ALIKE[2]}]", "", text)
        pattern = self._anywhere
        if (letters.isalpha() and text.lower() != text.upper()) or text.isdigit():
            pattern = _as_a_word(pattern)
        words = re.sub(_DROPPED, " ", text).split()
        if words[1:] and words != text.split():
            pattern += "|" + _as_a_word(_pattern_for(" ".join(words)))
        self._pattern = re.compile(pattern, re.IGNORECASE)

    def matches(self, text: str) -> list[re.Match[str]]:
        return list(self._pattern.finditer(text))

    def is_inside_a_word(self, text: str) -> bool:
        """Whether erasing leaves it in `text`, as part of a longer word."""
        anywhere = re.compile(self._anywhere, re.IGNORECASE)
        return bool(anywhere.search(text) and anywhere.search(self.applied_to(text)))

    def applied_to(self, text: str) -> str:
        pieces, position = [], 0
        for match in self.matches(text):
            before, position = text[position : match.start()], match.end()
            ticks = re.findall(r"`+|\*{2,}(?=\s)|(?<=\s)\*{2,}", match[0])
            unpaired = ticks[-1] if len(ticks) % 2 else ""
            # Code or bold that the text ends or starts in goes with it, or else keeps its end.
            if unpaired and text.startswith(unpaired, position):
                position, unpaired = position + len(unpaired), ""
            elif unpaired and before.endswith(unpaired):
                before, unpaired = before.removesuffix(unpaired), ""
            pieces += [before, REMOVED, unpaired]
            if text.startswith("(", position):  # which would make a link of it
                pieces.append(" ")
        return "".join(pieces) + text[position:]

    def hidden_in(self, message: str) -> str:
        return re.sub(self._anywhere, REMOVED, message, flags=re.IGNORECASE)


def _as_a_word(pattern: str) -> str:
    return rf"(?<![^\W_])(?:{pattern})(?![^\W_])"


def _pattern_for(text: str) -> str:
    parts: list[str] = []
    for word in text.split():
        for index, character in enumerate(word):
            alike = next((group for group in _ALIKE if character in group), character)
            part = f"[{re.escape(alike)}]"
            if alike[0] in _ESCAPED:
                part = rf"\\?{part}"
            if parts:
                part = (_ADDED_BACKTICKS if index else _ANY_SPACING) + part
            parts.append(part if len(parts) < _SHORTEST_STUMP else f"(?:{part}|(?=…))")
    return "".join(parts)
