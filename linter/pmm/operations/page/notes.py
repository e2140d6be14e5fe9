"""The workspaces' files, and every item that no other section shows: a card for each section."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.names import is_named_for_decisions
from pmm.memory.formats.reading import is_ours
from pmm.memory.items import File, Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.replaced import Replaced
from pmm.memory.series import thread_files
from pmm.memory.startup import workspaces
from pmm.operations.page import markup
from pmm.operations.page.parts import IN_SIGHT, Card, Group, Section, masked_path, untrue_notes
from pmm.operations.page.places import (
    branch_tags,
    is_template,
    subject,
    title_heading,
    typed_titles,
    unread,
)
from pmm.text.blocks import BlockKind, headings_above
from pmm.text.document import Document, Heading
from pmm.text.secrets.scan import mask
from pmm.wording import all_of

_MOST_FORMATTED = 50  # in a folder of more files than this, formatting them would be slow
_SHOWN_WHOLE = (FileKind.DIARY, FileKind.PROFILE)


def section_cards(items: Iterable[Item], replaced: Replaced, name: str = "") -> Iterator[Card]:
    """Each is titled `name`, then its headings. Comments are left out, as they are for Claude."""
    for (above, has_ended), group in groupby(_opened(items), key=_place):
        members = list(group)
        said = [item for item in members if _is_text(item)]
        first = members[0]
        if not any(map(_was_typed, said)) and not _is_a_bare_heading(first):
            continue
        top = title_heading(first.file.document)
        headings = [heading for heading in above if heading is not top]
        titles = [heading.title for heading in headings]
        if top and not name:
            titles = [*typed_titles(first.file, [top]), *titles]
        title = " › ".join(filter(None, [name, *titles]))
        untrue = [old for item in said if not has_ended and (old := replaced.why_untrue(item))]
        body = markup.block(_text_of(said))
        if has_ended:
            body = f"<del>{body}</del>"
        if first.form is BlockKind.HEADING and headings:
            line = first.line
        else:
            line = (said or members)[0].line
        card = Card(first.path, line, title, body + untrue_notes(untrue), retired=has_ended)
        is_one = len(said) == 1 and said[0].is_section
        yield card._replace(
            tags=branch_tags(first.file), about=subject(first.file), has_several=not is_one
        )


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
    return headings_above(item.file.document, item.line), item.ending is not None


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
        pieces += ["\n" if item.line == end else "\n\n", text]
        end = item.lines.stop
    return "".join(pieces).strip("\n")


def _was_typed(item: Item) -> bool:
    """Some of a file's form is somebody's too: a list of links, or a table without rows."""
    if item.form is BlockKind.TABLE_HEAD:
        has_rows = item.file.document.line(item.lines.stop).strip()  # which bring it along
        return not has_rows and not is_template(item.file, item.written.partition("\n")[0])
    if item.is_form and "](" not in item.written and "`" not in item.written:
        return False
    return not is_template(item.file, item.written)


def _is_a_bare_heading(item: Item) -> bool:
    """One that somebody typed, and that has nothing below it."""
    if item.form is not BlockKind.HEADING or item.is_form:
        return False
    document = item.file.document
    heading = headings_above(document, item.line)[-1]
    if not typed_titles(item.file, [heading]):
        return False
    below = (n for n in range(item.lines.stop, heading.end + 1) if document.line(n).strip())
    return all(item.file.statement_at(line).is_form for line in below)


def title_of(document: Document) -> str:
    """The heading at the top, or else the file's name."""
    heading = title_heading(document)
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
            for card in section.cards if section.is_their_place else ():
                self._shown[card.path].add(card.line)
        whole = {handoff, *thread_files(memory)}
        self._by_folder: defaultdict[str, list[File]] = defaultdict(list)
        for file in (*memory.files(), *memory.drafts()):
            if file.document.text and file.kind not in _SHOWN_WHOLE and file.path not in whole:
                for piece in file.pieces:
                    self._by_folder[self._folder_of(piece.home)].append(piece)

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
        return Section("workspaces", "Workspaces", groups, is_counted=False)

    def others(self) -> Section:
        groups = []
        if profile := self._memory.layout_document(FileKind.PROFILE):
            cards = section_cards(self._memory.as_file(profile).items, self._replaced)
            groups.append(Group(list(cards), "Your preferences"))
        for folder, files in self._by_folder.items():
            if folder.removeprefix("memory/") not in self._workspaces:
                groups.append(Group(list(self._cards(files)), folder_title(folder), folded=True))
        warning = unread(self._memory, FileKind.NOTE, FileKind.PLAN, FileKind.PROFILE)
        return Section("notes", "Other notes", groups, is_counted=False, warning=warning)

    def _cards(self, files: list[File], index: str = "") -> Iterator[Card]:
        blank = []
        for file in sorted(
            files, key=lambda file: (file.path != index, file.home, file.path != file.home)
        ):
            name = masked_path(file.home).rpartition("/")[2]
            if len(files) > _MOST_FORMATTED and _can_be_shown_as_typed(file):
                text = markup.uncommented(file.document.text)
                yield Card(file.path, 1, name, markup.as_typed(text), about=subject(file))
            elif file.path == index:
                yield from self._index_cards(file)
            elif said := list(section_cards(self._left(file), self._replaced, self._title(file))):
                yield from said
            elif file.kind is FileKind.NOTE and not self._has_text_elsewhere(file):
                blank.append(name)
        if index and blank:
            names = escape(all_of(blank))
            yield Card(index, 1, body=f'<p class="quiet">Nothing is written yet in {names}.</p>\n')

    def _has_text_elsewhere(self, file: File) -> bool:
        return file.path in self._shown or bool(self._memory.waiting(file.home))

    def _title(self, file: File) -> str:
        """What waits in a branch's note has the title of the file that it is for."""
        return mask(title_of(self._memory.document(file.home) or Document(file.home, "")))

    def _left(self, file: File) -> Iterator[Item]:
        taken = self._shown.get(file.path, set())
        for item in file.items:
            if file.kind is FileKind.RETIRED and item.kind is not ItemKind.OTHER:
                continue  # it is in some card's history
            if item.kind is ItemKind.THREAD and item.line not in taken:
                yield item  # only a row below its heading may have a card
            elif taken.isdisjoint(item.lines):
                yield item

    def _index_cards(self, index: File) -> Iterator[Card]:
        """What the workspace is for, and what people have added to our lists of its files."""
        rest = []
        for item in index.items:
            if item.written.startswith("For: ") and item.is_form:
                yield Card(index.path, item.line, body=markup.block(item.text))
            elif item.form is BlockKind.HEADING or not is_template(index, item.written):
                rest.append(item)
        yield from section_cards(rest, self._replaced)


def _can_be_shown_as_typed(file: File) -> bool:
    """True of a plain note, in which nothing can have ended that doesn't say so itself."""
    is_plain = file.kind in (FileKind.NOTE, FileKind.PLAN) and file.home == file.path
    return is_plain and not is_named_for_decisions(file.path)


def folder_title(folder: str) -> str:
    name = mask(folder).removeprefix("memory/")
    if not name:
        return "At the top of the project"
    if "/" in name:
        return name
    return name.replace("-", " ").capitalize()
