"""How likely a sentence of a conversation is to matter later. This ranks, and the model judges."""

import re

from pmm.text.blocks import sentences

_SIGNS = (
    r"\d|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|\b(?:tomorrow|next (?:week|month|year))\b",
    r"""(?x)\b(?: from\ now | no\ longer | any\ ?more | instead | always | never | actually
        | prefers? | remember | remind | deadline | due | agreed | decided | changed | moved
        | switched | cancell?ed | wrong | don['’]t | do\ not )\b""",
    r"\b(?:by the way|btw|fyi|note that)\b",
)
_FINDING = r"""(?x)\b(?: caused? | culprit | turn(?:s|ed)\ out | found\ that | the\ problem
    | workaround | fail(?:s|ed) | breaks | rejects | only\ works | does(?:n['’]t|\ not)\ work
    | the\ fix | note\ that )\b"""
_ASKS_FOR_WORK = r"""(?x) \W* (?: (?: please | ok(?:ay)? | now | and | also | then | just ) \W+ )*
    (?: please | can | could | would | let['’]?s | help | write | draft | make | show | give | tell
      | list | find | look | check | run | fix | add | create | explain | compare | read | try
      | summari[sz]e | translate | rewrite | update | open | go | what | how | why | where | who
    )\b"""
_POLITENESS = r"""(?x) \W* (?: thanks? | you(?:['’]re|\ are)\ welcome | let\ me | glad | happy\ to
    | no\ problem | good\ (?:morning|night|luck) | have\ a | that['’]?s\ all
    | i['’]ll\ (?:now|start) | (?:looks|sounds)\ (?:good|great) | you['’]re\ right\W*$ )\b"""
_FEWEST_WORDS, _FEWEST_CHARACTERS = 4, 8  # the latter in a script without spaces


def sentences_in(text: str) -> list[str]:
    return [said for at in sentences(text) if (said := text[at.start : at.stop].strip())]


def weight(sentence: str) -> int:
    """Nothing for a greeting, a question or a plain order; 1 for any statement; more with signs."""
    text = sentence.lower()
    is_long = len(text.split()) >= _FEWEST_WORDS
    is_long |= len(re.findall("[\u0e00-\u0eff\u3040-\u9fff]", text)) >= _FEWEST_CHARACTERS
    signs = sum(bool(re.search(sign, text)) for sign in (*_SIGNS, _FINDING))
    if re.match(_POLITENESS, text) and len(text.split()) < 12 and not signs:
        return 0
    if re.match(_ASKS_FOR_WORK, text) or text.endswith(("?", "？")):
        return signs if is_long else 0
    if is_long or (signs and " " in text):
        return 1 + signs
    return 0


def weight_of(text: str) -> int:
    return max(map(weight, sentences_in(text)), default=0)


def tells_a_finding(text: str) -> bool:
    return bool(re.search(_FINDING, text.lower()))


def weightiest(texts: list[str], room: int) -> list[int]:
    """Which of them to keep in so many characters, in their order. Of equals, the later wins."""
    kept = []
    for index in sorted(range(len(texts)), key=lambda i: (weight_of(texts[i]), i), reverse=True):
        if len(texts[index]) < room:
            kept.append(index)
            room -= len(texts[index]) + 1
    return sorted(kept)


def essence(text: str, room: int) -> str:
    """One line of a text, less the sentences that matter least if it is too long."""
    if len(text) <= room:
        return text
    said = [sentence[: room - 2] for sentence in sentences_in(text)]
    kept = weightiest(said, room)
    shown = (sentence if index in kept else "…" for index, sentence in enumerate(said))
    return re.sub("…(?: …)+", "…", " ".join(shown))
