"""The parts of the page: sections hold groups, and groups hold cards. Each writes its own HTML."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from html import escape
from typing import Literal, NamedTuple
from zlib import crc32

from pmm.memory.items import Item, ItemKind
from pmm.operations.page import markup
from pmm.text.periods import MONTHS
from pmm.text.secrets.scan import mask

IN_SIGHT = 12  # a longer list starts folded

Tone = Literal["plain", "strong", "soon", "late"]


class Tag(NamedTuple):
    text: str
    tone: Tone = "plain"

    def html(self) -> str:
        return f'<span class="tag {self.tone}">{escape(self.text)}</span>\n'


class Card(NamedTuple):
    """One thing that the filter shows or hides."""

    path: str
    line: int
    title: str = ""  # Markdown
    body: str = ""  # HTML
    day: date | None = None
    tags: Sequence[Tag] = ()
    retired: bool = False
    anchor: str = ""
    dated: str = ""  # what happened on `day`, where that isn't obvious

    def html(self) -> str:
        head = ""
        if self.title:
            head = f"<h4>{markup.inline(self.title)}</h4>\n"
        head += "".join(tag.html() for tag in self.tags)
        if self.day:
            head += f'<time datetime="{self.day}">{self.dated} {spell(self.day)}</time>\n'
        if head:
            header = f"<header>{head}</header>\n"
        else:
            header = ""
        if self.title:
            content = header + self.body
        else:
            content = self.body + header
        kind = "item"
        if self.retired:
            kind = "item retired"
        anchor = ""
        if self.anchor:
            anchor = f' id="{self.anchor}"'
        # page.js expects the source last, with nothing after it.
        source = f'<cite class="source">{_shown_path(self.path)}:{self.line}</cite>'
        return f'<article class="{kind}"{anchor}>{content}{source}</article>\n'


class Group(NamedTuple):
    """A box of cards. One with a title can be folded."""

    cards: Sequence[Card]
    title: str = ""
    folded: bool = False

    def html(self) -> str:
        cards = "".join(card.html() for card in self.cards)
        if not cards:
            return ""
        if not self.title:
            return f'<div class="group">\n{cards}</div>\n'
        summary = f"<summary><h3>{escape(self.title)}</h3> {_counter(len(self.cards))}</summary>"
        state = "" if self.folded else " open"
        return f'<details class="group"{state}>{summary}\n{cards}</details>\n'


class Section(NamedTuple):
    key: str
    title: str
    groups: Sequence[Group]
    if_empty: str = ""  # without this, an empty section is left out
    current: int | None = None  # how many of its cards are current, for the contents
    figure: str = ""  # HTML

    @property
    def is_empty(self) -> bool:
        return not any(group.cards for group in self.groups)

    def link(self) -> str:
        return f'<a href="#{self.key}">{self.title} {_counter(self.current)}</a>\n'

    def html(self) -> Iterator[str]:
        """A group at a time, so that a large page is never in memory whole."""
        yield f'<section id="{self.key}"><h2>{self.title}</h2>\n{self.figure}'
        if self.if_empty and (self.is_empty or self.current == 0):
            yield f'<p class="empty">{escape(self.if_empty)}</p>\n'
        yield from (group.html() for group in self.groups)
        yield "</section>\n"


@cache
def _shown_path(path: str) -> str:
    return escape(mask(path))


def _counter(number: int | None) -> str:
    return f'<span class="count">{f"{number:,}" if number else ""}</span>'


def spell(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}"


def fields(pairs: Iterable[tuple[str, str]]) -> str:
    """Labels beside their Markdown. A label with nothing to say is left out."""
    rows = "".join(
        f"<dt>{escape(label)}</dt>\n<dd>{markup.block(text)}</dd>" for label, text in pairs if text
    )
    if not rows:
        return ""
    return f"<dl>{rows}</dl>\n"


def anchor_of(item: Item) -> str:
    return f"{item.kind.value}-{crc32(ascii(item.path).encode()):x}-{item.line}"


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
