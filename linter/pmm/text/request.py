"""What a request is about: the words that the user wrote, without what they pasted."""

import re

from pmm.text.vocabulary import CALENDAR_WORDS, FILLER_PHRASES, FILLER_WORDS
from pmm.text.words import Term, WordKind, terms

_READ_AT_EACH_END = 1_500  # of a long prompt, whose request comes first or last
_MOST_TERMS = 40
_PASTED = r"""(?mx)
      ^[ \t]*``` (?s:.*?) (?: ^[ \t]*``` | \Z )     # a code block
    | ^(?: \t | [ ]{2} ) (?! [ \t]* (?: [-*+] | \d+\. ) [ ] ) .*    # code, or a stack trace's frame
    | ^Traceback\ .*
    | \bhttps?://\S+
    | \A/[\w:-]+ (?=\s|\Z)                          # the name of a slash command
"""


def own_words(request: str) -> str:
    # Each paste is replaced by a space, and the cut comes first, so 1 MB costs no more than 3 KB.
    parts = [request]
    if len(request) > 2 * _READ_AT_EACH_END:
        parts = [request[:_READ_AT_EACH_END], request[-_READ_AT_EACH_END:].rpartition("```")[2]]
    return "\n".join(re.sub(_PASTED, " ", part.strip()) for part in parts)


def request_terms(request: str) -> list[Term]:
    """Its terms in order, less those that could be in any request."""
    said = own_words(request)
    if not said.isascii():
        for phrase in sorted(FILLER_PHRASES, key=lambda phrase: (-len(phrase), phrase)):
            said = said.replace(phrase, " ")
    found = [
        t for t in terms(said) if t.kind is not WordKind.GENERIC and t.word not in FILLER_WORDS
    ]
    # Two things that fall in April have nothing more in common for that.
    found = [t._replace(kind=WordKind.EVERYDAY) if t.word in CALENDAR_WORDS else t for t in found]
    if len(found) > _MOST_TERMS:
        return found[: _MOST_TERMS // 2] + found[-_MOST_TERMS // 2 :]
    return found
