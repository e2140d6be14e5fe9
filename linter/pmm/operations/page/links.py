"""Makes a link from one note to another lead to that note's card."""

import re
from collections import defaultdict
from collections.abc import Iterable
from html import escape, unescape
from urllib.parse import unquote

from pmm.operations.page.markup import UNRESOLVED
from pmm.operations.page.parts import Card, Section, anchor_of
from pmm.text.compare import words_of
from pmm.text.links import beside, link_path


class Links:
    def __init__(self, sections: Iterable[Section]) -> None:
        self._cards: defaultdict[str, list[Card]] = defaultdict(list)
        for section in sections:
            for card in section.cards if section.is_their_place else ():
                self._cards[card.path.casefold()].append(card)

    def resolved(self, card: Card, html: str) -> str:
        if "<a data-to=" not in html:
            return html
        return UNRESOLVED.sub(lambda link: self._link(card.path, link), html)

    def _link(self, source: str, link: re.Match[str]) -> str:
        """A link to what isn't on the page is shown with its target."""
        target, text = unescape(link["target"]), link["text"]
        if card := self._card(source, target):
            return f'<a href="#{anchor_of(card)}">{text}</a>'
        shown = escape(unquote(target))
        if text == shown:
            return text
        return f'{text} <span class="quiet">({shown})</span>'

    def _card(self, source: str, target: str) -> Card | None:
        """The one with the heading that the link names, or else the file's first."""
        cards = self._cards[source.casefold()]
        if not target.startswith("#"):
            path = link_path(target).casefold()
            cards = self._cards[beside(source.casefold(), path)] or self._cards[path.lstrip("/")]
        if "#" in target:
            heading = words_of(unquote(target.partition("#")[2]))
            cards = [card for card in cards if heading in words_of(card.title)] or cards
        return min(cards, key=lambda card: card.line, default=None)
