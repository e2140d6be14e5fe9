"""What the filter needs to know of words. It is what `search` knows, so page.js has no stemmer."""

import json
import re
from collections import Counter, defaultdict

from pmm.text import vocabulary
from pmm.text.periods import MONTHS
from pmm.text.words import PAIRED, lower_plain, stem

_ONLY_LETTERS = bytes(code if chr(code).isalpha() or code > 127 else 32 for code in range(256))
_LONGEST_WORD = 30


class Words:
    """The words of a page, gathered while it is written."""

    def __init__(self) -> None:
        self._found: set[bytes] = set()

    def add(self, html: str) -> None:
        self._found.update(html.encode(errors="replace").translate(_ONLY_LETTERS).split())

    def json(self) -> str:
        known = {
            "forms": self._forms(),
            "stopWords": sorted(vocabulary.ENGLISH_STOP_WORDS),
            "everyday": sorted(vocabulary.GENERIC_WORDS | vocabulary.EVERYDAY_WORDS),
            "months": [month.lower() for month in MONTHS],
            "unspaced": PAIRED,
        }
        return json.dumps(known, separators=(",", ":"))

    def _forms(self) -> list[str]:
        """Each text has the forms of one word, such as `pay pays paid`."""
        text = lower_plain(b" ".join(self._found).decode())
        families: defaultdict[str, set[str]] = defaultdict(set)
        words = set(re.findall(rf"\b[a-z]{{3,{_LONGEST_WORD}}}\b", text))
        starts = Counter(word[:4] for word in words)
        for word in words:
            # Stemming is slow, and a word without an ending or a relative has no use for it.
            if starts[word[:4]] > 1 or word.endswith(("s", "ed", "ing")):
                families[stem(word)].add(word)
        for group in map(str.split, vocabulary.IRREGULAR_FORMS.split(",")):
            regular = [families.pop(stem(form), set()) for form in group]
            families[group[0]] = set(group).union(*regular)
        forms = ({root, *family} for root, family in families.items())
        return sorted(" ".join(sorted(family)) for family in forms if len(family) > 1)
