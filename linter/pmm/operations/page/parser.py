"""mistune, set to leave what people type as it is. Plain text never needs it loaded."""

from functools import cache
from html import escape
from typing import Any, ClassVar

from mistune import BlockParser, HTMLRenderer, InlineParser, Markdown
from mistune.plugins.formatting import strikethrough

_SAFE_LINKS = ("https://", "http://", "mailto:")


class _Renderer(HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        link = f'<a data-to="{escape(url)}">{text}</a>'
        if url.lower().startswith(_SAFE_LINKS):
            link = f'<a href="{escape(url)}" rel="noreferrer">{text}</a>'
        if title:
            return f'{link} <span class="quiet">({escape(title)})</span>'
        return link

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return self.link(f"Image: {text}", url, title)

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return f"<p><strong>{text}</strong></p>\n"  # the page has its own outline

    def list(self, text: str, ordered: bool, **attrs: Any) -> str:
        return super().list(text, ordered, **attrs).replace(">", ' dir="auto">', 1)

    def block_html(self, html: str) -> str:
        return f'<p class="typed">{escape(html.strip())}</p>\n'


class _InlineParser(InlineParser):
    """Leaves alone what is no emphasis: `__init__.py`, `10*12`, `src/*.py` and Windows paths."""

    # What the "escape" rule matches is taken literally.
    SPECIFICATION: ClassVar = InlineParser.SPECIFICATION | {
        "escape": r"_+|(?<=[\w/.)])\*(?=[\w/(]|\.\w)|(?<=\d)\*\*(?=\d)|(?<=/)\*\*(?=/)"
    }


@cache
def _markdown() -> Markdown:
    blocks = BlockParser()
    for rules in (blocks.rules, blocks.list_rules, blocks.block_quote_rules):
        rules.remove("ref_link")  # it would hide a line such as `[Globex]: overdue`
    inlines = _InlineParser(hard_wrap=True)
    return Markdown(_Renderer(escape=True), blocks, inlines, [strikethrough])


def inline(text: str) -> str:
    markdown = _markdown()
    assert markdown.renderer
    return str(markdown.renderer(markdown.inline(text, {}), markdown.block.state_cls()))


def block(text: str) -> str:
    return str(_markdown()(text))
