"""The parts of the page: sections hold groups, and groups hold cards. Each writes its own HTML."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cache, lru_cache
from html import escape
from typing import Literal, NamedTuple
from zlib import crc32

from pmm.memory.formats.layout import DIARY
from pmm.memory.items import Item, ItemKind
from pmm.operations.page import markup
from pmm.text.periods import MONTHS
from pmm.text.secrets.scan import mask

IN_SIGHT = 12  # a longer list starts folded

Tone = Literal["plain", "strong", "soon", "late"]


class Tag(NamedTuple):
    text: str  # Markdown
    tone: Tone = "plain"

    def html(self) -> str:
        return f'<span class="tag {self.tone}">{markup.inline(self.text)}</span>\n'


class Card(NamedTuple):
    """One thing that the filter shows or hides."""

    path: str
    line: int
    title: str = ""  # Markdown
    body: str = ""  # HTML
    day: date | None = None
    tags: Sequence[Tag] = ()
    retired: bool = False
    dated: str = ""  # what happened on `day`, where that isn't obvious
    about: str = ""  # more words that the filter finds it by, such as its file's name
    counts: bool = True  # in the contents, which leave out what is closed or superseded
    has_several: bool = False  # items, so the filter keeps only those that match

    def html(self, has_anchor: bool) -> str:
        head = "".join(tag.html() for tag in self.tags)
        if self.day:
            head += f'<time datetime="{self.day}">{self.dated} {spell(self.day)}</time>\n'
        content = self.body
        if self.title:
            title = f"<h4>{markup.inline(self.title)}</h4>\n"
            content = f'<header dir="auto">{title}{head}</header>\n{self.body}'
        elif head:
            content = f"{self.body}<header>{head}</header>\n"
        marks = f'class="{self._classes()}"'
        if not self.counts:
            marks += " data-uncounted"
        if self.about:
            marks += f' data-about="{escape(self.about)}"'
        if has_anchor:
            marks += f' id="{anchor_of(self)}"'
        # page.js expects the source last, with nothing after it.
        source = f'<cite class="source">{escape(masked_path(self.path))}:{self.line}</cite>'
        return f"<article {marks}>{content}{source}</article>\n"

    def _classes(self) -> str:
        classes = "item"
        if self.retired:
            classes += " retired"
        if self.has_several:
            classes += " several"
        if f"/{DIARY}/" in f"/{self.path.lower()}":
            classes += " diary"
        return classes


class Group(NamedTuple):
    """A box of cards. One with a title can be folded, whole or after its first few."""

    cards: Sequence[Card]
    title: str = ""
    folded: bool = False
    in_sight: int | None = None

    def html(self, draw: Callable[[Card], str]) -> str:
        if not self.cards:
            return ""
        first = self.cards[: self.in_sight]
        cards = "".join(map(draw, first))
        if rest := "".join(map(draw, self.cards[len(first) :])):
            cards += f'<details class="rest"><summary>Earlier ones</summary>\n{rest}</details>'
        if not self.title:
            return f'<div class="group">\n{cards}</div>\n'
        summary = f"<summary><h3>{escape(self.title)}</h3> {_counter(len(self.cards))}</summary>"
        state = "" if self.folded else " open"
        return f'<details class="group"{state}>{summary}\n{cards}</details>\n'


class Section(NamedTuple):
    key: str
    title: str
    groups: Sequence[Group]
    if_empty: str = ""  # without this or a warning, an empty section is left out
    is_counted: bool = True
    figure: str = ""  # HTML
    warning: str = ""  # why it may lack something
    is_their_place: bool = True  # False where its cards only point to text that stands elsewhere

    @property
    def cards(self) -> Iterator[Card]:
        return (card for group in self.groups for card in group.cards)

    @property
    def is_shown(self) -> bool:
        return bool(self.if_empty or self.warning or any(self.cards))

    def link(self) -> str:
        number = 0
        if self.is_counted:
            number = sum(card.counts for card in self.cards)
        return f'<a href="#{self.key}">{self.title} {_counter(number)}</a>\n'

    def html(self, resolved: Callable[[Card, str], str]) -> Iterator[str]:
        """A group at a time, so that a large page is never in memory whole."""
        yield f'<section id="{self.key}"><h2>{self.title}</h2>\n{self.figure}'
        if self.warning:
            yield f'<p class="warning">{escape(self.warning)}</p>\n'
        elif self.if_empty and not any(card.counts for card in self.cards):
            yield f'<p class="empty">{escape(self.if_empty)}</p>\n'
        for group in self.groups:
            yield group.html(lambda card: resolved(card, card.html(self.is_their_place)))
        yield "</section>\n"


@cache
def masked_path(path: str) -> str:
    return mask(path)


def _counter(number: int) -> str:
    if not number:
        return ""
    return f'<span class="count">{number:,}</span>'


def spell(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}"


def fields(pairs: Iterable[tuple[str, str]]) -> str:
    """Labels beside their Markdown. A label with nothing to say is left out."""
    rows = "".join([f"{_label(name)}<dd>{markup.block(text)}</dd>" for name, text in pairs if text])
    if not rows:
        return ""
    return f"<dl>{rows}</dl>\n"


@lru_cache(maxsize=256)
def _label(name: str) -> str:
    return f"<dt>{markup.inline(name)}</dt>\n"


def anchor_of(place: Item | Card) -> str:
    return f"at-{crc32(ascii(place.path).encode())}-{place.line}"


def untrue_notes(replaced: Iterable[Item]) -> str:
    """For a card that still gives these as if they held."""
    notes = []
    for old in dict.fromkeys(replaced):
        what = "No longer true"
        if old.kind is ItemKind.DECISION:
            what = "Since superseded"
        link = f'<a href="#{anchor_of(old)}">{what}</a>'
        notes.append(f'<p class="note">{link}: <s>{markup.inline(old.title)}</s></p>\n')
    return "".join(notes)
