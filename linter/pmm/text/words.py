"""Turns text into terms, and says how well a word in memory answers to a term."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from os.path import commonprefix
from types import ModuleType
from typing import NamedTuple

from pmm.errors import CannotRunError
from pmm.text import vocabulary

# How much a word counts for a term.
SAME = 1.0  # policy, policies
RELATED = 0.6  # Postgres, PostgreSQL; fattura, fatture
PART = 0.4  # Preis, Sonderpreisliste

# Scripts without spaces, or whose words take on particles: India's, Thai, Lao, Burmese, Khmer,
# Japanese, Chinese and Korean. They are matched two characters at a time.
PAIRED = "\u0900-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_HIRAGANA = "\u3040-\u309f"
_WORD = r"""(?x)
    [^\W_]+
    (?: [.,:-]\d[^\W_]* )*    # 1,050 and v2.1 and utf-8 stay whole
    (?: \+\+ | \#(?!\w) )?    # so do c++ and c#
"""
_THOUSANDS = r"[1-9][0-9]{0,2}(?:,?[0-9]{3}){1,3}"  # 1050 and 1,050 are forms of one number
_LONGEST_WORD = 60
_ASCII, _FEW_ACCENTS = bytes(range(128)), 30
_VOWELS = "aeiouy"


class WordKind(Enum):
    GENERIC = "could be in any request"
    EVERYDAY = "two texts may share it by chance"
    NUMBER = "a bare number"
    PAIR = "two characters of a script without spaces"
    FOREIGN = "not English, so we can't tell how usual it is"
    TELLING = "a name, or a word of the trade"


# How much it says about two texts that they share a word of each kind.
_WEIGHTS = {
    WordKind.GENERIC: 0.15,
    WordKind.EVERYDAY: 0.4,
    WordKind.NUMBER: 0.4,
    WordKind.PAIR: 0.4,
    WordKind.FOREIGN: 0.55,
    WordKind.TELLING: 1.0,
}


class Term(NamedTuple):
    word: str
    stems: tuple[str, ...]  # its own, then those of its irregular forms
    kind: WordKind
    is_english: bool = True

    @property
    def stem(self) -> str:
        return self.stems[0]

    def beginnings(self) -> set[str]:
        """Texts to scan for. Every word that counts for this term holds one of them."""
        if self.kind is WordKind.NUMBER:
            return {self.word, *self.stems}
        if not self.word.isalpha() or self.kind is WordKind.PAIR:
            return {self.word}
        # A stem may end in a letter that the word lacks: policy gives polici.
        found = {(stem[:-1] if stem[2:].endswith(("i", "e")) else stem)[:4] for stem in self.stems}
        if not self.is_english and len(self.word) > 6:
            found.add(self.word[-5:-1])  # the last part of a compound
        found.add(self.word[:4])
        return {one for one in found if not any(other in one for other in found - {one})}

    def weight(self, word: str) -> float:
        """How much `word` counts for this term, from 0 to 1."""
        if word == self.word or (self.kind is WordKind.NUMBER and word in self.stems):
            return SAME
        if not self.word.isalpha() or len(word) > _LONGEST_WORD:
            return 0
        starts_alike = any(word[:2] == own[:2] for own in self.stems)  # stemming is slow
        if starts_alike and stem(word) in self.stems:
            return SAME
        if self.kind in (WordKind.GENERIC, WordKind.EVERYDAY):
            if len(self.word) > 3 and word.startswith(self.word):
                return PART
            return 0
        if len(self.word) > 3 and word.startswith(self.word):
            return RELATED
        if not self.is_english and _differ_in_ending(word, self.word):
            return RELATED
        if len(word) > 3 and word in self.word and _kind(word) is WordKind.TELLING:
            if self.word.startswith(word):
                return RELATED
            return PART
        if len(self.word) > 2 and self.word in word:
            return PART
        return 0


def starts_of(some_terms: Sequence[Term]) -> list[str]:
    """What to look for in a text: each word as it was typed, and then how its other forms start."""
    return [term.word for term in some_terms] + [term.stem.rstrip("i") for term in some_terms]


def total_weight(some_terms: Iterable[Term]) -> float:
    return sum(_WEIGHTS[term.kind] for term in some_terms)


def lower_plain(text: str) -> str:
    """`text` without case or accents, on the same number of lines."""
    if text.isascii():
        return text.lower()
    # Most text is English with a few accents and dashes. Replacing those is four times as quick.
    data = text.encode(errors="replace")
    others = set(data.translate(None, _ASCII).decode())
    if len(others) > _FEW_ACCENTS or not all(map(_folds_alone, others)):
        return _fold_fully(text)
    data = data.lower()
    for character in others:
        if (folded := _fold_fully(character)) != character:
            data = data.replace(character.encode(), folded.encode())
    return data.decode()


def _fold_fully(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def _folds_alone(character: str) -> bool:
    """False for what may join the character before it, as the parts of a Korean syllable do."""
    return character < "\u0250" or unicodedata.category(character)[0] in "PSZ"


@cache
def _stemmer() -> Callable[[str], str]:
    """Snowball's English stemmer. Importing its package would load 37 others, for 13 ms."""
    installed = PathFinder.find_spec("snowballstemmer")
    if not installed or not installed.submodule_search_locations:
        raise CannotRunError("the library snowballstemmer is missing; reinstall cookiecutter-pmm")
    package = sys.modules["_snowball"] = ModuleType("_snowball")
    package.__path__ = installed.submodule_search_locations
    stemmer = import_module("_snowball.english_stemmer").EnglishStemmer()
    stem_word: Callable[[str], str] = stemmer.stemWord
    return stem_word


@cache
def stem(word: str) -> str:
    if len(word) > 3 and set(word).isdisjoint(_VOWELS):
        return word.removesuffix("s")  # PDFs, SVGs
    if word.isascii():
        return _stemmer()(word)
    return word


def _differ_in_ending(first: str, second: str) -> bool:
    """Whether two words look like forms of one, in a language that inflects at the end."""
    shared = commonprefix([first, second])  # noqa: RUF071 - letter by letter is what we want
    if not shared.isascii():
        return len(shared) >= max(4, len(first) - 3, len(second) - 3)
    root = shared.rstrip(_VOWELS)
    if len(shared) < max(4, len(first) - 4, len(second) - 4) or (len(root) < 4 and len(shared) < 5):
        return False
    # An ending starts with a vowel, which tells "contrato, contratar" from "contract, contrast".
    return all(word[len(root) :][:1] in _VOWELS for word in (first, second))


def split_words(text: str) -> Iterator[tuple[str, bool]]:
    """Each folded word, and whether it is a pair of characters rather than a whole word."""
    folded = re.sub(r"\bot-0*(\d{1,15})", lambda found: f"ot-{int(found[1]):03}", lower_plain(text))
    # The pattern is slow to compile, and most texts have nothing beyond dashes and curly quotes.
    if not folded.isascii() and any("\u0900" <= c < "\u2000" or c >= "\u3040" for c in folded):
        runs = re.split(f"([{PAIRED}]+)", folded)
    else:
        runs = [folded]
    for spaced in runs[::2]:
        yield from ((word[:_LONGEST_WORD], False) for word in re.findall(_WORD, spaced))
    for run in runs[1::2]:
        # In Japanese, hiragana mostly spells particles and endings.
        for part in re.findall(f"[^{_HIRAGANA}]+", run) or [run]:
            yield from ((part[at : at + 2], True) for at in range(max(1, len(part) - 1)))


def _is_stop_word(word: str, is_english: bool) -> bool:
    if word in vocabulary.ENGLISH_STOP_WORDS:
        return True
    return not is_english and word in vocabulary.OTHER_STOP_WORDS


def terms(text: str) -> list[Term]:
    """The words of `text` that say something, each once."""
    words = dict(split_words(text))
    english = len(words.keys() & vocabulary.ENGLISH_STOP_WORDS)
    foreign = len(words.keys() & vocabulary.OTHER_STOP_WORDS)
    names = {lower_plain(name) for name in re.findall(r"(?<=\w )[A-Z]\w+", text)}
    found: dict[str, Term] = {}
    for word, is_pair in words.items():
        if _is_stop_word(word, english >= foreign):
            continue
        if is_pair:
            kind = WordKind.PAIR
        else:
            kind = _kind(word)
        is_foreign = not word.isascii() or (foreign > english and word not in names)
        if kind is WordKind.TELLING and is_foreign and word.isalpha():
            kind = WordKind.FOREIGN
        # A word on its own, such as "Preis", shows no language: it gets the benefit of the doubt.
        term = Term(word, _stems(word), kind, english > foreign and word.isascii())
        found.setdefault(term.stem, term)
    return list(found.values())


def literal_terms(text: str) -> list[Term]:
    """For a search of nothing but stop words or symbols, such as `The Who` or `€`."""
    return [
        Term(word, (word,), WordKind.EVERYDAY) for word in dict.fromkeys(lower_plain(text).split())
    ]


@cache
def _irregular_forms() -> dict[str, list[str]]:
    groups = (group.split() for group in vocabulary.IRREGULAR_FORMS.split(","))
    return {form: group for group in groups for form in group}


def _stems(word: str) -> tuple[str, ...]:
    if re.fullmatch(_THOUSANDS, word):
        digits = word.replace(",", "")
        return tuple(dict.fromkeys([word, digits, f"{int(digits):,}"]))
    forms = _irregular_forms().get(word) or _irregular_forms().get(stem(word), [])
    return tuple(dict.fromkeys(map(stem, [*forms[:1], word, *forms])))


def _kind(word: str) -> WordKind:
    if not any(character.isalpha() for character in word):
        return WordKind.NUMBER
    root = stem(word)
    plain = {word, root, f"{root}e", f"{root[:-1]}y", *_irregular_forms().get(word, [])}
    plain.update(word.removesuffix(ending) for ending in ("s", "d", "ed", "ing", "ly", "er", "est"))
    if plain & vocabulary.GENERIC_WORDS:
        return WordKind.GENERIC
    if plain & vocabulary.EVERYDAY_WORDS or len(word) == 1:
        return WordKind.EVERYDAY
    return WordKind.TELLING
