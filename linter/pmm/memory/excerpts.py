"""An item on one line, as search and recall show it: whole if it fits, and never with a secret."""

import re
from collections.abc import Iterable
from datetime import date

from pmm.memory.formats.cues import without_cues
from pmm.memory.formats.free_text import one_line
from pmm.memory.formats.holding import read_holding
from pmm.memory.formats.sections import description, is_an_aspect
from pmm.memory.items import KNOWLEDGE, File, Item
from pmm.text.blocks import BlockKind, headings_above, leads_in, sentences, without_bullet
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten

_BETWEEN_CELLS = " · "
# Words that turn what stands beside them into its opposite.
_FORBIDS = r"""(?ix) \b (?:
      never | do\ not | don['’]t | must\ not | mustn['’]t | should\ not | shouldn['’]t | avoid
    | no\ longer | rejected | ruled\ out | forbidden | abandoned | failed
    | nie(?:mals)? | jamais | nunca | nooit | никогда | нельзя
) \b | 不要 | 禁止 | 切勿"""
_LIMITS = r"(?i)\b(?:not|but|except|unless|only|instead|because|however)\b"
_ADVISES = r"(?i)(?:rule|lesson|fix|solution|prevention|decision|how to apply)[:：]"
_CLAUSE = 110
_REACH = 60  # lines; outside a table, nothing further off shows that something is a secret
_BOLD = r"(`+).+?\1|\*\*(?=\S)((?:`[^`]*`|[^`])+?)(?<=\S)\*\*"


def masked(item: Item) -> Item:
    """The whole file is masked, since a secret may be known only by its column or its header."""
    around = item.file.document.between(max(1, item.line - _REACH), item.lines[-1] + _REACH)
    if item.form is not BlockKind.ROW and mask(around) == around:  # which spares a long file
        return item
    document = item.file.document.cached(_masked)
    if document is item.file.document:
        return item
    file = item.file
    found = File(document, file.kind, file.is_state, file.home).item_at(item.line)
    while found.lines != item.lines and (part := found.part_at(item.line)) is not found:
        found = part
    return found


def _masked(document: Document) -> Document:
    text = mask(document.text)
    if text == document.text:
        return document
    return Document(document.path, text)


def shown_whole(item: Item) -> str:
    """A table's row means little without the names of its columns."""
    if item.form is not BlockKind.ROW or item.kind not in KNOWLEDGE:
        return item.in_one_line
    cells = (f"{name}: {text}".removeprefix(": ") for name, text in item.blocks[0].cells if text)
    return without_cues(_BETWEEN_CELLS.join(cells))


def standing_over(item: Item) -> list[str]:
    """An item's context, and any heading further up that forbids what stands below it."""
    above = (h for h in headings_above(item.file.document, item.line) if h.line != item.line)
    titles = [h.title for h in above if re.search(_FORBIDS, h.title)]
    return list(dict.fromkeys([*(t for t in titles if t not in item.context), *item.context]))


def gist(item: Item, width: int) -> tuple[str, bool]:
    """What an item says, below all that it stands under, and whether that is the whole of it.

    Sentences are left out whole. The first stays, then what forbids, explains or limits.
    """
    item = masked(item)
    document = item.file.document
    above = [*item.headings, *standing_over(item)]
    if 0 < document.front_matter_end <= document.line_start(item.line):
        above.insert(0, description(document.text[: document.front_matter_end]))
    titles = (_unbold(title).removeprefix(str(item.day)).strip(" |—:") for title in above)
    place = " › ".join(_clipped(title, _CLAUSE) for title in dict.fromkeys(titles) if title)
    said = _sentences_of(item)
    shown = {0: _clipped(said[0], width)}
    for index in sorted(range(1, len(said)), key=lambda index: -_need(said[index])):
        room = width - sum(map(len, shown.values()))
        if len(said[index]) <= room and (_need(said[index]) or index - 1 in shown):
            shown[index] = said[index]
    # What forbids is never all left out, even where there is no room for it.
    forbidding = [index for index, text in enumerate(said) if re.search(_FORBIDS, text)]
    if forbidding and shown.keys().isdisjoint(forbidding):
        shown[forbidding[0]] = _clipped(said[forbidding[0]], _CLAUSE)
    text = re.sub("(?: …)+", " …", " ".join(shown.get(index, "…") for index in range(len(said))))
    return f"[{place}] {text}".removeprefix("[] "), text == " ".join(said)


def _sentences_of(item: Item) -> list[str]:
    if item.form is BlockKind.ROW:
        cells = _unbold(shown_whole(item)).split(_BETWEEN_CELLS)
        text = _BETWEEN_CELLS.join(c for c in cells if c.lower() != f"date: {item.day}")
        return [text[at.start : at.stop] for at in sentences(text)]
    first = item.text.partition("\n")[0].removeprefix(f"[{item.day}] ")
    body = Document("", f"\n{item.body}").loaded_text
    # A label, a step or a paragraph starts a sentence, however the one before it ended.
    parts = re.split(r"\n\s*\n(?![^`]*\n\s*```\s*(?:\n|$))|\n(?=\*\*|\s*[-*] )", body)
    parts = [part for part in parts if (read_holding(part).until or date.max) >= date.today()]
    texts = [_unbold(one_line(text)) for text in (without_bullet(first), *parts)]
    said = [text[at.start : at.stop] for text in texts if text for at in sentences(text)]
    for index in reversed(range(1, len(said) - 1)):
        if leads_in(said[index]):  # which says nothing without what follows
            said[index : index + 2] = [" ".join(said[index : index + 2])]
    if item.is_section and len(said) > 1 and said[0][-1].isalnum():
        said[0] += "."
    return said or [""]


def _unbold(text: str) -> str:
    """Bold may run over several sentences, so half of it could be left."""
    return re.sub(_BOLD, lambda found: found[2] or found[0], without_cues(text)[:5_000])


def _need(sentence: str) -> int:
    if re.search(_FORBIDS, sentence):
        return 4
    if re.match(_ADVISES, sentence):
        return 3
    if is_an_aspect(sentence):
        return 2
    return int(bool(re.search(_LIMITS, sentence)))


def _clipped(sentence: str, width: int) -> str:
    """Its opening, and the clause that forbids or limits it, wherever that stands."""
    if len(sentence) <= width + _CLAUSE:
        return sentence
    opening = _cut(sentence, width)
    rest = sentence[max(0, len(opening) - 12) :]
    turn = re.search(_FORBIDS, rest) or re.search(_LIMITS, rest)
    return f"{opening} {_cut(rest[turn.start() :], _CLAUSE)}" if turn else opening


def _cut(text: str, width: int) -> str:
    """At the end of a word, and outside code."""
    if len(text) <= width:
        return text
    kept = text[:width].rpartition(" ")[0] or text[:width]
    if kept.count("`") % 2:
        kept = kept.rpartition("`")[0]
    return f"{kept.rstrip()} …"


def excerpt(item: Item, starts: Iterable[str], width: int) -> str:
    """Of one that is too long, the opening and a place with the first of `starts` that it has.

    The opening always stays, since a "Never" there holds for all that follows.
    """
    text = shown_whole(masked(item))
    if len(text) <= width:
        return text
    places = (text.lower().find(start) for start in starts)
    found = next((place for place in places if place >= 0), 0)
    forbids = re.search(_FORBIDS, text)
    if forbids and forbids.end() >= width // 3:  # that matters more than where the words are
        found = forbids.start()
    if found < width * 2 // 3:
        return shorten(text, width)
    opening = shorten(text, width // 3)
    room = width - len(opening) - 1
    start = min(found - room // 3, len(text) - room)
    return f"{opening} {shorten(text[start:].lstrip(), room)}"
