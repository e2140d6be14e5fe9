"""The lessons and the decisions, newest first."""

import textwrap
from collections import defaultdict
from datetime import date

from pmm.memory.excerpts import shown_whole
from pmm.memory.formats.decisions import format_supersession
from pmm.memory.formats.layout import OLDER_LESSONS, FileKind
from pmm.memory.history import archived_items
from pmm.memory.items import Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.startup import workspaces
from pmm.operations.page import markup
from pmm.operations.page.notes import folder_title
from pmm.operations.page.parts import (
    IN_SIGHT,
    Card,
    Group,
    Section,
    Tag,
    anchor_of,
    fields,
    masked_path,
    spell,
)
from pmm.operations.page.places import about, place_tags, unread
from pmm.text.blocks import BlockKind, without_bullet
from pmm.text.compare import words_of
from pmm.text.secrets.scan import mask


def lessons(memory: Memory) -> Section:
    main = memory.layout_files.get(FileKind.LESSONS)
    by_home = defaultdict[str, list[Item]](list)
    for file in sorted(memory.files_holding(ItemKind.LESSON), key=lambda f: f.path != f.home):
        by_home[file.home] += file.items_of(ItemKind.LESSON)
    groups = []
    for home in sorted(by_home, key=lambda path: (path != main, path == OLDER_LESSONS, path)):
        cards = [_lesson_card(item) for item in reversed(by_home[home])]
        groups.append(Group(cards, _lessons_title(memory, home), folded=len(cards) > IN_SIGHT))
    if_empty = ""
    if memory.layout.has_lessons:
        if_empty = "None yet."
    return Section("lessons", "Lessons", groups, if_empty, warning=unread(memory, FileKind.LESSONS))


def _lesson_card(item: Item) -> Card:
    """It is tagged with what it stands under, such as "Never forget"."""
    title, body = "", markup.block(item.text)
    if item.is_section:
        title, body = item.text.partition("\n")[0], markup.block(item.body)
    elif item.form is BlockKind.ROW:
        body = fields(item.blocks[0].cells)
    elif item.form is BlockKind.CODE:
        body = markup.block(item.written)
    elif len(item.blocks[0].lines) > 1:  # `text` would join its lines
        first, _, rest = without_bullet(item.written).partition("\n")
        body = markup.block(f"{first}\n{textwrap.dedent(rest)}")
    if item.ending:
        body = f"<del>{body}</del>"
    return _card(item, title, body, item.saved)


def _card(item: Item, title: str, body: str, day: date | None) -> Card:
    card = Card(item.path, item.line, title, body, day, place_tags(item), about=about(item))
    return card._replace(retired=bool(item.ending), counts=not item.ending)


def _lessons_title(memory: Memory, path: str) -> str:
    if path == memory.layout_files.get(FileKind.LESSONS):
        return "Read in every session"
    if path == OLDER_LESSONS:
        return "Older, and looked up when needed"
    folder, _, name = path.rpartition("/")
    if name.lower() == "lessons.md":
        return folder_title(folder)
    return masked_path(path)  # a folder may have both


def decisions(memory: Memory) -> Section:
    found = _all_decisions(memory)
    by_title = defaultdict(list)
    for decision in found:
        by_title[words_of(decision.title)].append(decision)
    successors = {decision: _successor(decision, by_title) for decision in found}
    names = workspaces(memory)
    cards = []
    for decision in reversed(found):
        folder = decision.file.home.rpartition("/")[0].removeprefix("memory/")
        card = _decision_card(decision, successors)
        if folder in names:
            card = card._replace(tags=[Tag(mask(folder)), *card.tags])
        cards.append(card)
    groups = [Group(cards[:IN_SIGHT]), Group(cards[IN_SIGHT:], "Earlier", folded=True)]
    return Section("decisions", "Decisions", groups, warning=unread(memory, FileKind.DECISIONS))


def _all_decisions(memory: Memory) -> list[Item]:
    """Oldest first. The state holds only those that stand, and the others have been retired."""
    items = list(archived_items(memory, FileKind.RETIRED))
    for file in memory.files_holding(ItemKind.DECISION):
        items += file.items
    found = (item for item in items if item.kind is ItemKind.DECISION)
    return sorted(found, key=lambda decision: decision.day or date.min)


def _successor(decision: Item, by_title: dict[str, list[Item]]) -> Item | None:
    """The decision that this one names as its successor: of namesakes, the one made that day."""
    if not decision.ending:
        return None
    day, successor = decision.ending
    named = [other for other in by_title.get(words_of(successor), []) if other is not decision]
    return max(reversed(named), key=lambda other: other.day == day, default=None)


def _now_note(successor: Item | None, successors: dict[Item, Item | None]) -> str:
    """What stands today, where the successor has been superseded in its turn."""
    seen, last = set(), successor
    while last and last.ending and last not in seen:
        seen.add(last)
        last = successors[last]
    if not last or last.ending or last is successor:
        return ""
    return (
        f'<p class="note">Now: <a href="#{anchor_of(last)}">{markup.inline(last.title)}</a></p>\n'
    )


def _decision_card(decision: Item, successors: dict[Item, Item | None]) -> Card:
    lines, note, successor = decision.body.split("\n"), "", successors[decision]
    if decision.reason:
        lines.insert(0, f"Why: {decision.reason}")
    if decision.ending:
        day, named = decision.ending
        note = "Superseded"
        if day:
            note = f"Superseded on {spell(day)}"
        if successor:
            note += f' by <a href="#{anchor_of(successor)}">{markup.inline(named)}</a>'
        elif named:
            note += f" by: {markup.inline(named)}"
        note = f'<p class="note">{note}</p>\n' + _now_note(successor, successors)
        if day:  # the note says as much
            lines = [line for line in lines if line.strip() != format_supersession(day, named)]
    body = markup.block("\n".join(lines).strip()) + note
    return _card(decision, _shown_title(decision), body, decision.day)


def _shown_title(item: Item) -> str:
    if item.form is BlockKind.ROW:
        return shown_whole(item)
    return item.title
