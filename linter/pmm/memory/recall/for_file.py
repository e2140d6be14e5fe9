"""The lessons and decisions that name a file."""

import re
from datetime import date

from pmm.memory.formats.branch_notes import may_be_a_note
from pmm.memory.formats.layout import TOPICS
from pmm.memory.items import KNOWLEDGE, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.recall.nearby import item_near
from pmm.memory.startup import loaded_at_start
from pmm.text.words import lower_plain

_MOST_IN_A_FILE = 200  # far more than the allowance has room for
# A project has many files of these names, so they only count together with their folder.
_USUAL_NAMES = r"""(?x)
    (?: index | main | mod | lib | __init__ | utils? | types | readme | page | layout | route
      | models | views | tests? | urls | context | lessons | decisions | rules ) \.\w+
"""


def source_paths(memory: Memory) -> list[str]:
    """The files of lessons and decisions that don't load at start, other people's among them."""
    loaded = {document.path for document in memory.cached(loaded_at_start)}
    paths = memory.paths_holding(*KNOWLEDGE)
    return [
        path for path in paths if path not in loaded and not _is_a_workspaces_facts(memory, path)
    ]


def _is_a_workspaces_facts(memory: Memory, path: str) -> bool:
    """Those come with their route, and there may be thousands."""
    in_a_workspace = path.lower().startswith("memory/") and not path.startswith(f"{TOPICS}/")
    return in_a_workspace and not may_be_a_note(path) and memory.contents_of(path) is ItemKind.FACT


def items_naming(memory: Memory, file: str) -> list[Item]:
    """Those that still hold, newest first."""
    wanted, found = lower_plain(file), []
    name = wanted.rpartition("/")[2]
    sources = (path for path in memory.cached(source_paths) if path != file)
    for source in filter(None, map(memory.file, sources)):
        lines = enumerate(lower_plain(source.document.text).split("\n"), 1)
        for number, line in [pair for pair in lines if name in pair[1]][-_MOST_IN_A_FILE:]:
            if _names(line, wanted):
                found.append(item_near(source, number))
    latest = dict.fromkeys(reversed(found))
    current = [each for each in latest if each.kind in KNOWLEDGE and not each.ending]
    return sorted(current, key=lambda each: each.day or date.min, reverse=True)


def _names(line: str, file: str) -> bool:
    """Whether the line has the file's path, or an end of it that can mean no other file."""
    name = file.rpartition("/")[2]
    ends_there = r"(?![a-z0-9_/-]|\.[a-z0-9])"
    for match in re.finditer(re.escape(name) + ends_there, line):
        before = line[max(0, match.start() - 300) : match.start()].replace("\\", "/")
        if before[-1:] not in ("", "/") and re.match(r"[a-z0-9_.-]", before[-1]):
            continue  # the end of a longer name
        folders = re.split(r"[\s`'\"(<*=,;:|]", before)[-1].lstrip("[")
        folders = re.sub(r"^(?:\.{0,2}/)+", "", folders)
        if folders and f"/{file}".endswith(f"/{folders}{name}"):
            return True
        if not folders and _stands_alone(file, line, match.start()):
            return True
    return False


def _stands_alone(file: str, line: str, position: int) -> bool:
    """Whether a name without its folder is enough."""
    folder, _, name = file.rpartition("/")
    if "." not in name and not name.endswith("file"):  # `build` is a word, unless it is in code
        return line[position - 1 : position] == "`"
    return not folder or not re.fullmatch(_USUAL_NAMES, name)
