"""The page around the sections: its style, script, policy, contents and filter box."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files

from pmm.operations.page.links import Links
from pmm.operations.page.parts import Section
from pmm.operations.page.words import Words

# A file that starts like this is a page of our own, and so may be replaced.
OPENING = "<!doctype html>\n<!-- Written by `pmm view`, which may replace this file. -->\n"

_TOP = """\
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>{name}: project memory</title>
<style>{style}</style>
</head>
<body>
<header>
<h1 dir="auto">{name}</h1>
<p class="quiet">{subtitle}</p>
<nav aria-label="Contents">
{links}</nav>
</header>
<search hidden>
<input id="filter" type="search" aria-label="Filter" aria-keyshortcuts="/" autocomplete="off"
 spellcheck="false" dir="auto" placeholder="Filter by a name, a word or a month">
<span id="tally" class="quiet" role="status"></span>
</search>
<main>
<p id="filtered" hidden></p>
<p id="nothing" class="quiet" hidden>Nothing here holds all of those words.</p>
"""
_BOTTOM = """\
<footer>{footer}</footer>
</main>
<script id="words" type="application/json">{words}</script>
<script>{script}</script>
</body>
</html>
"""


def framed(name: str, subtitle: str, sections: Sequence[Section], footer: str) -> Iterator[str]:
    style, script = _asset("page.css"), _asset("page.js")
    # Only our own style and script may run, and nothing at all may be fetched.
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    shown = [section for section in sections if section.is_shown]
    yield OPENING + _TOP.format(
        policy=policy,
        style=style,
        name=escape(name),
        subtitle=escape(subtitle),
        links="".join(section.link() for section in shown),
    )
    links, words = Links(shown), Words()
    for section in shown:
        for html in section.html(links.resolved):
            words.add(html)
            yield html
    yield _BOTTOM.format(footer=escape(footer), words=words.json(), script=script)


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
