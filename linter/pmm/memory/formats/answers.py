"""Checks the answers that become folder names. The template, `init` and `route add` share it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from pmm.errors import RefusedError
from pmm.memory.formats.free_text import one_line
from pmm.memory.formats.layout import RESERVED_FOLDERS
from pmm.text.damage import hidden_runs
from pmm.text.secrets.scan import find_secrets
from pmm.wording import shorten

PRESETS = {
    "software": "code: features, bugs, refactoring -> architecture.md; "
    "testing: tests, flaky failures; releases: deploys, versions, incidents -> environments.md",
    "business": "sales: proposals, pricing, follow-ups -> contacts.md, terms.md; "
    "marketing: posts, newsletters, campaigns -> audience.md, voice.md; "
    "operations: invoices, suppliers, admin -> suppliers.md",
    "writing": "drafting: chapters, articles, outlines -> outline.md, voice.md; "
    "editing: revisions, feedback, proofreading -> style-sheet.md; "
    "publishing: pitches, submissions, promotion -> submissions.md",
    "research": "literature: reading, notes, citations -> sources.md; "
    "experiments: methods, data, analysis -> datasets.md, results.md; "
    "write-up: papers, talks, grants -> outline.md",
}
_ROUTE_FORM = "sales: proposals, pricing -> contacts.md; legal: contracts"
_WINDOWS_DEVICE = r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?"  # no file may have such a name
_UNSAFE_IN_A_SLUG = r"""(?x)
      [/\\:*?"<>|\x00-\x1f]  # Windows forbids these
    | [{}]                    # Jinja would read them
    | ^[\s.-] | [\s.]$        # hidden, taken for an option, or trimmed by Windows
"""
_CONTROL_OR_HALF_CHARACTER = r"[\x00-\x08\x0e-\x1f\ud800-\udfff]"
_NAME_LIMIT = 60  # at four bytes a character, still within every file system's 255


class NewRoute(NamedTuple):
    """A route that is yet to be made: its folder's name, its tasks, and the files that it loads."""

    name: str
    tasks: str
    files: list[str]


def slugify(text: str) -> str:
    """Lower case with hyphens. Letters of every script stay."""
    letters = unicodedata.normalize("NFC", text).lower().replace("'", "").replace("’", "")
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters)
    return "-".join(spaced.split())[:_NAME_LIMIT].strip("-")


def check_text(text: str) -> str:
    """Refuses what must never reach a memory file."""
    if secret := next(iter(find_secrets(text)), None):
        raise RefusedError(f"the text holds a secret ({secret.kind}): say where it is kept instead")
    control = re.search(_CONTROL_OR_HALF_CHARACTER, text)
    if found := control or next(iter(hidden_runs(text)), None):
        raise RefusedError(
            f"the text holds the invisible character U+{ord(found[0][0]):04X}: remove it"
        )
    return text


def check_slug(slug: str) -> str:
    unsafe = re.search(_UNSAFE_IN_A_SLUG, slug)
    if unsafe or not 0 < len(slug) <= _NAME_LIMIT or re.fullmatch(_WINDOWS_DEVICE, slug):
        raise RefusedError(f"project_slug {slug!r} must be one folder name, such as my-project")
    return slug


def check_window(window: object) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,3}", str(window).strip()):
        raise RefusedError(f"session_window {window!r} must be a whole number from 1, such as 10")
    return int(str(window))


def parse_routes(text: str) -> list[NewRoute]:
    """Reads `name: tasks -> files; name: tasks`, also with full-width colons and semicolons."""
    routes: list[NewRoute] = []
    for part in filter(str.strip, re.split("[;；\n]", text)):
        name, _, rest = part.partition(":" if ":" in part else "：")
        route = parse_route(name, rest)
        if any(route.name == earlier.name for earlier in routes):
            raise _bad_route(name, "is there twice")
        routes.append(route)
    return routes


def parse_route(name: str, tasks_and_files: str) -> NewRoute:
    tasks, _, files = check_text(tasks_and_files).partition("->")
    slug = slugify(name)
    if not slug or re.search(r"[/\\]|\.\.", name) or re.fullmatch(_WINDOWS_DEVICE, slug):
        raise _bad_route(name, "must be one folder name")
    if slug in RESERVED_FOLDERS:
        raise _bad_route(name, "has a reserved name")
    if not tasks.strip():
        raise _bad_route(name, "doesn't say which tasks it is for")
    names = [_file_name(name, file.strip()) for file in files.split(",") if file.strip()]
    return NewRoute(slug, one_line(tasks), list(dict.fromkeys(names)))


def format_routes(routes: Iterable[NewRoute]) -> str:
    """The text that `parse_routes` reads."""
    parts = (f"{r.name}: {r.tasks} -> {', '.join(r.files)}".removesuffix(" -> ") for r in routes)
    return "; ".join(parts)


def _file_name(route: str, typed: str) -> str:
    stem = re.sub(r"(?i)\.md$", "", typed)
    name = f"{slugify(stem)}.md"
    if re.search(r"[/\\.]|->", stem) or name == ".md" or re.fullmatch(_WINDOWS_DEVICE, name):
        raise _bad_route(route, f"lists {typed!r}, which is not a plain .md file name")
    return name


def _bad_route(name: str, fault: str) -> RefusedError:
    shown = shorten(name.strip(), 40)
    return RefusedError(f"route {shown!r} {fault}; write routes like this: {_ROUTE_FORM}")
