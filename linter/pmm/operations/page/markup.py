"""Turns users' Markdown into HTML that can neither run nor load anything."""

import re
from functools import cache
from html import escape
from typing import Any, ClassVar
from urllib.parse import unquote

from mistune import BlockParser, HTMLRenderer, InlineParser, Markdown
from mistune.plugins.formatting import strikethrough
from mistune.plugins.table import table

_SAFE_LINKS = ("https://", "http://", "mailto:")
_INLINE_MARKUP = re.compile(r"[`*]|\]\(|~~|<https?:")
_BLOCK_MARKUP = re.compile(r"(?m)^(?:\W|\d+[.)] )|\|")
_LONGEST_PARSED = 50_000  # parsing more than this in one piece could take seconds


class _Renderer(HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        if url.lower().startswith(_SAFE_LINKS):
            return f'<a href="{escape(url)}" rel="noreferrer">{text}</a>'
        target = escape(unquote(url))
        if text == target:
            return text
        return f'{text} <span class="quiet">({target})</span>'

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return self.link(f"Image: {text}", url)

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return f"<p><strong>{text}</strong></p>\n"  # the page has its own outline

    def table(self, text: str) -> str:
        return f'<div class="wide"><table>\n{text}</table></div>\n'

    def table_cell(self, text: str, align: str | None = None, head: bool = False) -> str:
        text = text.replace("\\|", "|")
        if head:
            return f"<th>{text}</th>\n"
        return f"<td>{text}</td>\n"

    def block_html(self, html: str) -> str:
        return as_typed(html.strip())


class _InlineParser(InlineParser):
    """Leaves underscores and backslashes alone, as in `__init__.py` and Windows paths."""

    # What the "escape" rule matches is taken literally.
    SPECIFICATION: ClassVar = InlineParser.SPECIFICATION | {"escape": "_+"}


@cache
def _markdown() -> Markdown:
    blocks = BlockParser()
    for rules in (blocks.rules, blocks.list_rules, blocks.block_quote_rules):
        rules.remove("ref_link")  # it would hide a line such as `[Globex]: overdue`
    inlines = _InlineParser(hard_wrap=True)
    return Markdown(_Renderer(escape=True), blocks, inlines, [table, strikethrough])


def inline(text: str) -> str:
    """A title or a cell."""
    if len(text) > _LONGEST_PARSED or not _INLINE_MARKUP.search(text):
        return escape(text)
    markdown = _markdown()
    assert markdown.renderer
    return str(markdown.renderer(markdown.inline(text, {}), markdown.block.state_cls()))


def block(text: str) -> str:
    """Paragraphs, lists, tables and code."""
    if not text:
        return ""
    if len(text) > _LONGEST_PARSED:
        return as_typed(text)
    if "\n" not in text and not _BLOCK_MARKUP.search(text):
        return f"<p>{inline(text)}</p>\n"
    return str(_markdown()(text))


def as_typed(text: str) -> str:
    return f'<p class="typed">{escape(text)}</p>\n'
