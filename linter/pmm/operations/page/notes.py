"""The workspaces' files, and every item that no other section shows: a card for each section."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.reading import is_ours, without_comments
from pmm.memory.formats.starters import workspace_starter
from pmm.memory.items import KNOWLEDGE, File, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.replaced import Replaced
from pmm.memory.startup import workspaces
from pmm.operations.page import markup
from pmm.operations.page.parts import IN_SIGHT, Card, Group, Section, untrue_notes
from pmm.text.blocks import BlockKind, headings_above
from pmm.text.document import Document, Heading
from pmm.text.secrets.scan import mask
from pmm.wording import all_of

_MOST_FORMATTED = 50  # in a folder of more files than this, formatting them would be slow
_SHOWN_WHOLE = (FileKind.DIARY, FileKind.PROFILE)


def section_cards(items: Iterable[Item], replaced: Replaced, name: str = "") -> Iterator[Card]:
    """Each is titled `name`, then its headings. Comments are left out, as they are for Claude."""
    for (headings, has_ended), group in groupby(_opened(items), key=_place):
        members = list(group)
        said = [item for item in members if _is_text(item)]
        first = members[0]
        if not any(not item.is_form for item in said) and not _is_a_bare_heading(first):
            continue
        title = " › ".join(filter(None, [name, *(heading.title for heading in headings)]))
        untrue = [old for item in said if not has_ended and (old := replaced.why_untrue(item))]
        body = markup.block(_text_of(said)) + untrue_notes(untrue)
        if first.form is BlockKind.HEADING and headings:
            line = first.line
        else:
            line = (said or members)[0].line
        yield Card(first.path, line, title, body, retired=has_ended)


def _opened(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if (
            item.kind in (ItemKind.HANDOFF, ItemKind.DIARY)
            and item.parts
            and not item.file.is_state
        ):
            yield from item.parts
        else:
            yield item


def _place(item: Item) -> tuple[tuple[Heading, ...], bool]:
    document = item.file.document
    above = headings_above(document, item.line)
    return tuple(h for h in above if h is not _title_heading(document)), item.ending is not None


def _is_text(item: Item) -> bool:
    if item.kind is ItemKind.OTHER and item.form is BlockKind.HEADING:
        return False
    return item.form is not BlockKind.COMMENT and not is_ours(item.file.document, item.line)


def _text_of(items: list[Item]) -> str:
    pieces, end = [], 0
    for item in items:
        text = item.written
        if item.form is BlockKind.HEADING:  # which is the card's title
            text = item.body
        elif item.form is BlockKind.FRONT_MATTER:
            text = f"{item.title}\n\n{item.body}"
        pieces += ["\n" if item.line == end else "\n\n", without_comments(text)]
        end = item.lines.stop
    return "".join(pieces).strip("\n")


def _is_a_bare_heading(item: Item) -> bool:
    """One that somebody typed, and that has nothing below it."""
    if item.form is not BlockKind.HEADING or item.is_form or item.file.holds not in KNOWLEDGE:
        return False
    document = item.file.document
    heading = headings_above(document, item.line)[-1]
    if heading.level == 1 or document.between(item.lines.stop, heading.end).strip():
        return False
    return item.written not in workspace_starter(item.path.rpartition("/")[2]).split("\n")


def _title_heading(document: Document) -> Heading | None:
    headings = document.headings
    if headings and headings[0].level == 1:
        return headings[0]
    return None


def title_of(document: Document) -> str:
    """The heading at the top, or else the file's name."""
    heading = _title_heading(document)
    if heading:
        return heading.title
    return document.path.rpartition("/")[2]


class Rest:
    """What is left to show once the sections for one kind of item each have taken theirs."""

    def __init__(self, memory: Memory, sections: Sequence[Section], handoff: str) -> None:
        self._memory, self._replaced = memory, memory.cached(Replaced)
        self._workspaces = workspaces(memory)
        self._shown: defaultdict[str, set[int]] = defaultdict(set)
        for section in sections:
            for card in (card for group in section.groups for card in group.cards):
                self._shown[card.path].add(card.line)
        self._by_folder: defaultdict[str, list[File]] = defaultdict(list)
        for file in (*memory.files(), *memory.drafts()):
            if file.document.text and file.kind not in _SHOWN_WHOLE and file.path != handoff:
                self._by_folder[self._folder_of(file.path)].append(file)

    def _folder_of(self, path: str) -> str:
        """A workspace's subfolders count as part of it."""
        parts = path.split("/")
        if len(parts) > 2 and parts[0] == "memory" and parts[1] in self._workspaces:
            return "/".join(parts[:2])
        return "/".join(parts[:-1])

    def workspaces(self) -> Section:
        groups = []
        for name, index in self._workspaces.items():
            files = self._by_folder.get(f"memory/{name}", [])
            is_long = len(self._workspaces) > IN_SIGHT or len(files) > IN_SIGHT
            groups.append(Group(list(self._cards(files, index)), folder_title(name), is_long))
        return Section("workspaces", "Workspaces", groups, current=len(groups))

    def others(self) -> Section:
        groups = []
        if profile := self._memory.layout_document(FileKind.PROFILE):
            cards = section_cards(self._memory.as_file(profile).items, self._replaced)
            groups.append(Group(list(cards), "Your preferences"))
        for folder, files in self._by_folder.items():
            if folder.removeprefix("memory/") not in self._workspaces:
                groups.append(Group(list(self._cards(files)), folder_title(folder), folded=True))
        return Section("notes", "Other notes", groups)

    def _cards(self, files: list[File], index: str = "") -> Iterator[Card]:
        blank = []
        for file in sorted(files, key=lambda file: file.path != index):
            name = mask(file.path.rpartition("/")[2])
            if len(files) > _MOST_FORMATTED and _can_be_shown_as_typed(file):
                text = without_comments(file.document.text)
                yield Card(file.path, 1, name, markup.as_typed(text))
            elif file.path == index:
                yield from self._index_cards(file)
            elif said := list(section_cards(self._left(file), self._replaced, _title(file))):
                yield from said
            elif file.kind is FileKind.NOTE and file.path not in self._shown:
                blank.append(name)
        if index and blank:
            names = escape(all_of(blank))
            yield Card(index, 1, body=f'<p class="quiet">Nothing is written yet in {names}.</p>\n')

    def _left(self, file: File) -> Iterator[Item]:
        taken = self._shown.get(file.path, set())
        return (item for item in file.items if taken.isdisjoint(item.lines))

    def _index_cards(self, index: File) -> Iterator[Card]:
        """What the workspace is for. Its lists of files only repeat what follows."""
        for item in index.items:
            if item.is_form and item.text.startswith("For: "):
                yield Card(index.path, item.line, body=markup.block(item.text))
        yield from section_cards((item for item in index.items if not item.is_form), self._replaced)


def _can_be_shown_as_typed(file: File) -> bool:
    """True of a plain note, in which nothing can have ended that doesn't say so itself."""
    return file.kind in (FileKind.NOTE, FileKind.PLAN) and "decision" not in file.path.lower()


def _title(file: File) -> str:
    return mask(title_of(file.document))


def folder_title(folder: str) -> str:
    name = mask(folder).removeprefix("memory/")
    if not name:
        return "At the top of the project"
    if "/" in name:
        return name
    return name.replace("-", " ").capitalize()
