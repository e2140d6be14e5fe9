"""Where an item stands: its headings, its file and its branch, less what the template wrote."""

import re
from collections.abc import Iterable
from functools import lru_cache

from pmm.memory.formats.cues import read_cues
from pmm.memory.formats.layout import ARCHIVED, FULL, WORKSPACE_INDEX, FileKind
from pmm.memory.formats.starters import index_line, starter, workspace_starter
from pmm.memory.items import File, Item
from pmm.memory.memory import Memory
from pmm.operations.page.parts import Tag, masked_path
from pmm.text.blocks import headings_above
from pmm.text.document import Document, Heading
from pmm.text.secrets.scan import mask

_NO_SUBJECT = re.compile(r"(?i)^memory(?:/sessions/.*|/|\.md)|\.md$")
_STARTED = (FileKind.LESSONS, FileKind.PROFILE, FileKind.LOG, FileKind.THREADS)
# What the template and the archive write beside the starters.
_OURS = re.compile(
    r"""(?x)
      \#\ (?: Plans | (?:Earlier\ \w+ | Closed\ Threads | Retired:\ no\ longer\ true),\ [\d-]+ )
    | \#\#\ (?: Always\ read | Read\ when\ needed | (?:Session\ History|Closed\ Threads)\ \(Last.* )
    | What\ happened\ lately,\ and\ what\ is\ still\ open\.
    | -\ (?: \[session-log\.md\].*newest\ first | \[open-threads\.md\].*with\ an\ ID )
    | -\ (?: `decisions\.md`:.*once\ there\ is\ one | `archive/`:\ older\ entries.*WORDS` )
    | \|\ ID\ \|\ Thread\ \|.*
    """
)


def is_template(file: File, line: str) -> bool:
    """Whether a line was there before anyone typed. The profile's own lines do steer Claude."""
    if file.kind is FileKind.PROFILE and not line.startswith("#"):
        return False
    if line.startswith("- [") and line == index_line(line[3:].partition("]")[0]):
        return True
    return line in _starter_lines(file.kind, file.home) or bool(_OURS.fullmatch(line))


@lru_cache(maxsize=64)
def _starter_lines(kind: FileKind, path: str) -> list[str]:
    """An index has its folder's name for a title, as any other file has its own."""
    text = workspace_starter(path.removesuffix(f"/{WORKSPACE_INDEX}").rpartition("/")[2])
    if kind in _STARTED:
        text += starter(kind, FULL, 0)
    return text.split("\n")


def typed_titles(file: File, headings: Iterable[Heading]) -> list[str]:
    """A piece of a branch's note has our title, and CLAUDE.md the project's name."""
    if file.home != file.path or file.kind is FileKind.INSTRUCTIONS:
        headings = (h for h in headings if h is not title_heading(file.document))
    return [h.title for h in headings if not is_template(file, f"{'#' * h.level} {h.title}")]


def title_heading(document: Document) -> Heading | None:
    headings = document.headings
    if headings and headings[0].level == 1:
        return headings[0]
    return None


def titles_above(file: File, line: int) -> list[str]:
    return typed_titles(file, (h for h in headings_above(file.document, line) if h.line != line))


def place_tags(item: Item) -> list[Tag]:
    """What an item stands under, for a card that shows it away from there."""
    titles = [*titles_above(item.file, item.line), *filter(None, [item.lead_in])]
    titles = [title for title in titles if title != str(item.saved)]  # the card gives its day
    return [*map(Tag, dict.fromkeys(titles)), *branch_tags(item.file)]


def branch_tags(file: File) -> list[Tag]:
    if file.home == file.path:
        return []
    return [Tag("in a branch note", "strong")]


def subject(file: File) -> str:
    """The words of its path, since `clients/globex.md` needn't name Globex anywhere else."""
    if file.kind in ARCHIVED and file.kind is not FileKind.OLD_NOTE:
        return ""
    return _NO_SUBJECT.sub("", masked_path(file.home))


def about(item: Item) -> str:
    """What `search` finds an item by, beside its text."""
    return " ".join([subject(item.file), *read_cues(item.written)]).strip()


def unread(memory: Memory, *kinds: FileKind) -> str:
    """A warning for a section that draws on these kinds of file, if one of them can't be read."""
    causes = {path: str(cause) for path, cause in memory.unreadable.items()}
    for kind, path in memory.layout_files.items():
        if kind in kinds and not memory.tree.exists(path) and memory.missing([path]):
            causes.setdefault(path, "is missing")
    said = [f"{path} {cause}." for path, cause in causes.items() if memory.kind_of(path) in kinds]
    if not said:
        return ""
    return mask(f"This may be incomplete: {' '.join(said)}")
