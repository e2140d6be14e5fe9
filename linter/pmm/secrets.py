"""Recognises credentials. The `secret` rule and all output share this one list."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MASK = "[secret]"

# (a literal that every match holds, kind, pattern). The literal spares most files the pattern.
_KINDS = (
    ("_", "GitHub token", r"gh[pousr]_[A-Za-z0-9]{30,}"),
    ("_pat_", "GitHub token", r"github_pat_\w{40,}"),
    ("glpat-", "GitLab token", r"glpat-[\w-]{20,}"),
    ("sk-", "API key", r"sk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{24,}|[A-Za-z0-9]{32,})"),
    ("k_live_", "Stripe key", r"[sr]k_live_[A-Za-z0-9]{20,}"),
    ("AK", "AWS access key", r"AKIA[A-Z0-9]{16}\b"),
    ("AIz", "Google API key", r"AIza[\w-]{35}"),
    ("xox", "Slack token", r"xox[abprs]-\d[A-Za-z0-9-]{20,}"),
    ("/services/T", "Slack webhook", r"hooks\.slack\.com/services/T\w+/B\w+/(\w{20,})"),
    ("npm_", "npm token", r"npm_[A-Za-z0-9]{36}"),
    ("pypi-A", "PyPI token", r"pypi-Ag[\w-]{50,}"),
    ("hf_", "Hugging Face token", r"hf_[A-Za-z0-9]{34,}"),
    (
        "PRIVATE KEY",
        "private key",
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s>#*-]|\\n){1,40}"
        r"(?:[\w-]{1,20}: .{1,80}[\s>]{1,40}){0,3}([A-Za-z0-9+/]{20}(?:[A-Za-z0-9+/=]|\\n"
        r"|[\s>#*-]{1,40}(?=[A-Za-z0-9+/]{16}|[\w+/=]{1,16}[\s>#*-]{1,40}END ))*)",
    ),
    (
        "@",
        "password in a URL",
        r"://[\w.%-]{0,64}:([^\s@/<>{}$*`\[\]]{8,128})@(?!localhost|127\.|[\w.-]{0,60}\bexample\b)",
    ),
)
_PLACEHOLDER = r"(?i)example|x{6}|your|placeholder|redacted|changeme|password|\.\.\."


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


_users_patterns: list[re.Pattern[str]] = []


def use_patterns(patterns: list[re.Pattern[str]]) -> None:
    """Sets the project's `[secrets] patterns`, for all that this process finds and prints."""
    _users_patterns[:] = patterns


def find_secrets(text: str) -> Iterator[Secret]:
    for own in _users_patterns:
        yield from (Secret("a pattern from pmm.toml", *m.span()) for m in own.finditer(text))
    for literal, kind, pattern in _KINDS:
        if literal[-1] not in text or literal not in text:  # one character is found far faster
            continue
        for match in re.finditer(pattern, text):
            start, end = match.span(match.lastindex or 0)
            inside_a_word = not match.lastindex and re.match("[A-Za-z0-9]", text[start - 1 : start])
            if not inside_a_word and not _is_placeholder(text[start:end], kind):
                yield Secret(kind, start, end)


def _is_placeholder(value: str, kind: str) -> bool:
    if kind == "private key":
        return False
    plain_words = kind == "password in a URL" and not re.search(r"\d", value)
    return plain_words or bool(re.search(_PLACEHOLDER, value))


def mask(text: str) -> str:
    """`text` without its secrets, on the same number of lines."""
    pieces, position = [], 0
    for secret in sorted(find_secrets(text), key=lambda found: found.start):
        if secret.start >= position:
            pieces += [text[position : secret.start], MASK]
        pieces.append("\n" * text.count("\n", max(position, secret.start), secret.end))
        position = max(position, secret.end)
    return "".join(pieces) + text[position:]
