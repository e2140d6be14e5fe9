"""Matches words whatever their case or accents, inside compounds, and in scripts without spaces."""

import re
import unicodedata

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_COMMON = {
    "a", "about", "already", "an", "and", "any", "are", "as", "at", "be", "but", "by", "can", "did",
    "do", "does", "for", "from", "had", "has", "have", "how", "i", "in", "is", "it", "let", "me",
    "my", "of", "on", "or", "our", "please", "s", "should", "so", "that", "the", "this", "to",
    "tried", "try", "us", "was", "we", "were", "what", "when", "where", "which", "who", "why",
    "will", "with", "work", "you",
}  # fmt: skip


def fold(text: str) -> str:
    """Lines stay where they are, so a match in folded text has the right line number."""
    if text.isascii():
        return text.lower()
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def terms(query: str) -> list[str]:
    spaced = "".join(
        c if unicodedata.category(c)[0] in "LMNS" or c in "-#" else " " for c in fold(query)
    )
    words: list[str] = []
    for word in spaced.split():
        if word.isascii():
            numbered = re.fullmatch(r"ot-(\d{1,15})", word)
            parts = [word] if re.search(r"\d", word) else word.split("-")
            words += [f"ot-{int(numbered[1]):03}"] if numbered else filter(None, parts)
            continue
        for run, other in re.findall(f"([{_UNSPACED}]+)|([^{_UNSPACED}]+)", word):
            words += [run[i : i + 2] for i in range(max(1, len(run) - 1))] if run else [other]
    telling = [word for word in words if word not in _COMMON] or words
    return list(dict.fromkeys(map(_stem, telling)))


def _stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{4})(?:ing|ed|es|(?<![isu])s)$", "", word)


def contains(folded: str, term: str) -> bool:
    """One or two Latin letters would be inside every other word, so those must stand alone."""
    if term not in folded:
        return False
    too_short = len(term) < 3 and term.isascii() and term.isalnum()
    return not too_short or bool(re.search(rf"(?<![a-z0-9]){term}(?![a-z0-9])", folded))


def relevance(task: str, text: str) -> int:
    """How many words two short texts share. A word of one may be inside a word of the other."""
    folded, folded_task = fold(text), fold(task)
    forward = sum(contains(folded, term) for term in terms(task))
    words = re.findall(r"\w{5,40}", folded)
    return forward or sum(word in folded_task and word not in _COMMON for word in words)
