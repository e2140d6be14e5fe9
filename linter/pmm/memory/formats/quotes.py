"""How the settings say what a briefing quotes: `newest:log.md`, or `STATE.md#Next`."""

from typing import NamedTuple

from pmm.memory.formats.toml_input import InvalidInputError

PARTS = {
    "top": "only the text above the first subheading",
    "newest": "the newest entry, by its date, its number or its commit",
    "end": "the last lines, of something that grows downwards",
    "open": "what isn't ticked, struck out or under a heading like Done",
    "name": "only its name and age. This also makes a file known to `search`",
}


class Quote(NamedTuple):
    part: str  # one of PARTS, or empty for all of it
    pattern: str  # a path, in which `*` or YYYY-MM-DD stands for the latest file
    heading: str  # words from it, or empty for the whole file


def read_quote(typed: str) -> Quote:
    place, _, heading = typed.partition("#")
    part, _, path = place.strip().rpartition(":")
    path = path.strip().replace("\\", "/").removeprefix("./")
    if part and part not in PARTS:
        raise InvalidInputError(f"'{typed}' can only start with one of {':, '.join(PARTS)}:")
    if not path.lower().endswith(".md") or {"", ".", ".."} & set(path.split("/")):
        raise InvalidInputError(f"'{typed}' must name a Markdown file in the project, from its top")
    return Quote(part, path, heading.strip("# "))
