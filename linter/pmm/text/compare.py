"""Whether two texts say the same, and whether one holds some words."""

import re

_PUNCTUATION = r"""(?x)
      (?<!\d)[.,:] | [.,:](?!\d)        # but not inside a number: 1.5 is not 1 5
    | !(?![=\w])                        # nor in `!=`
    | (?<=[^\W\d])-(?!\d) | -(?=\s|$)   # nor as a minus, or in front of an option
    | [;?…"'“”„‘’«»()\[\]*_`。，、！？：；—–]
    """
_LETTER = r"[a-zß-öø-ԯ]"  # Latin, Greek and Cyrillic, whose words stand apart


def words_of(text: str) -> str:
    """The letters and digits alone: for a title, or for words that may stand inside other text."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold())) or text.strip()


def key_of(text: str) -> str:
    """Equal for two texts that differ only in case, spacing or punctuation."""
    words = re.sub(_PUNCTUATION, " ", text.casefold().replace("\\", "")).split()
    return " ".join(words) or text.strip()


def same_words(one: str, other: str) -> bool:
    return key_of(one) == key_of(other)


def same_letters(one: str, other: str) -> bool:
    """Case and punctuation count here, but not spacing or the marks that saving may have added."""
    return _unmarked(one) == _unmarked(other)


def bare(text: str) -> str:
    """What `has_words` compares. A text that lacks this of some words can't have them."""
    return _unmarked(text.casefold()).replace("*", "").replace("’", "'")


def _unmarked(text: str) -> str:
    return "".join(text.split()).replace("`", "").replace("\\", "")


def has_words(text: str, words: str) -> bool:
    """Whatever the case and spacing. Only whole: 900 is not in 9000, nor Ann in planning."""
    wanted = bare(words).rstrip(".")
    if not wanted or wanted not in bare(text):
        return False
    pattern = r"[\s`*\\]*".join(map(re.escape, wanted))
    if wanted[0].isdigit():
        pattern = rf"(?<!\d)(?<!\d[.,]){pattern}"
    elif re.match(_LETTER, wanted[0]):
        pattern = f"(?<!{_LETTER}){pattern}"
    if wanted[-1].isdigit():
        pattern += r"(?![.,]?\d)"
    elif re.match(_LETTER, wanted[-1]):
        pattern += f"(?!{_LETTER})"
    return bool(re.search(pattern, text.casefold().replace("’", "'")))
