"""The `paths:` of a file in .claude/rules/, which Claude Code reads like lines of a .gitignore."""

import re
from collections.abc import Iterator
from itertools import islice

from pmm.text.document import Document

RULES_FOLDER = ".claude/rules/"
_PATHS_KEY = r"(?m)^paths:(?P<beside>.*)(?P<below>(?:\n(?:[ \t#-].*)?(?<!---)$)*)"
_UNQUOTED_STAR = r"(?m)^\s*- +\*"
_COMMA_OUTSIDE_BRACES = r",(?![^{}]{0,200}\})"
_MOST_PATTERNS = 200
_WILDCARDS = {"*": "[^/\n]*", "?": "[^/\n]"}


def paths_line(document: Document) -> int:
    key = re.search(_PATHS_KEY, document.text[: document.front_matter_end])
    if not key:
        return 1
    return document.line_at(key.start())


def path_patterns(document: Document) -> list[str]:
    """The patterns that limit a rule to some files. A rule with none loads at start."""
    key = re.search(_PATHS_KEY, document.text[: document.front_matter_end])
    # To YAML, `- **/*.ts` is a syntax error, and the client then ignores the front matter.
    if not key or re.search(_UNQUOTED_STAR, key["below"]):
        return []
    expanded = (p for item in _items(key["beside"] + key["below"]) for p in _without_braces(item))
    patterns = list(islice(expanded, _MOST_PATTERNS))
    if set(patterns) <= {"**", "**/**", "/**"}:
        return []
    return patterns


def _items(value: str) -> Iterator[str]:
    """The strings of a YAML list in either style, or of one string with commas."""
    value = re.sub(r"(?m)(?:^|\s)#.*", "", value).strip()
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    for line in value.split("\n"):
        for item in re.split(_COMMA_OUTSIDE_BRACES, line.strip().removeprefix("- ")):
            if text := item.strip(" \t\"'"):
                yield text


def _without_braces(pattern: str) -> Iterator[str]:
    """`*.{js,ts}` gives `*.js` and `*.ts`."""
    pending = [pattern[:500]]
    while pending:
        pattern = pending.pop()
        braces = re.search(r"\{([^{}]*)\}", pattern)
        if not braces:
            yield pattern
            continue
        before, after = pattern[: braces.start()], pattern[braces.end() :]
        pending += [before + choice.strip() + after for choice in reversed(braces[1].split(","))]


def matches_any(pattern: str, base: str, listing: str) -> bool:
    """Whether a pattern matches below `base`, in a listing of lines like `/src/app.py/`."""
    if pattern.count("*") > 12:  # matching could take for ever
        return True
    pattern = pattern.removesuffix("/**")
    parts = pattern.strip("/").split("/")
    if "/" not in pattern.rstrip("/"):
        parts.insert(0, "**")  # a bare name matches at any depth
    expression = "".join("(?:[^/\n]+/)*" if p == "**" else f"{_part(p)}/" for p in parts)
    try:
        return bool(re.search(f"(?im)^/{re.escape(base)}{expression}", listing))
    except re.error:  # a range such as [z-a]
        return False


def _part(name: str) -> str:
    """One folder or file name of a pattern, as a regular expression."""
    pieces = []
    for piece in re.findall(r"\\.|\[[!\w.-]+\]|\*+|.", name):
        if piece[0] in _WILDCARDS:
            pieces.append(_WILDCARDS[piece[0]])
        elif piece[0] == "[" and len(piece) > 1:
            pieces.append(piece.replace("[!", "[^/"))
        else:
            pieces.append(re.escape(piece[-1]))
    return "".join(pieces)
