"""The lessons and the decisions, newest first, and what is no longer true."""

from collections import defaultdict
from datetime import date

from pmm.memory.excerpts import shown_whole
from pmm.memory.formats.decisions import format_supersession
from pmm.memory.formats.layout import OLDER_LESSONS, FileKind
from pmm.memory.formats.reading import without_comments
from pmm.memory.history import archived_items
from pmm.memory.items import Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.startup import workspaces
from pmm.operations.page import markup
from pmm.operations.page.notes import folder_title
from pmm.operations.page.parts import IN_SIGHT, Card, Group, Section, Tag, anchor_of, fields, spell
from pmm.text.blocks import BlockKind
from pmm.text.compare import words_of
from pmm.text.secrets.scan import mask


def lessons(memory: Memory) -> Section:
    main = memory.layout_files.get(FileKind.LESSONS)
    by_home = defaultdict[str, list[Item]](list)
    for file in sorted(memory.files_holding(ItemKind.LESSON), key=lambda f: f.path != f.home):
        by_home[file.home] += file.items_of(ItemKind.LESSON)
    groups, current = [], 0
    for home in sorted(by_home, key=lambda path: (path != main, path == OLDER_LESSONS, path)):
        cards = [_lesson_card(item) for item in reversed(by_home[home])]
        groups.append(Group(cards, _lessons_title(memory, home), folded=len(cards) > IN_SIGHT))
        current += sum(not card.retired for card in cards)
    if_empty = ""
    if memory.layout.has_lessons:
        if_empty = "None yet."
    return Section("lessons", "Lessons", groups, if_empty, current)


def _lesson_card(item: Item) -> Card:
    """It is tagged with what it stands under, such as "Never forget"."""
    title, text = "", item.text
    if item.is_section:
        title, text = item.title, item.body
    elif item.form is BlockKind.ROW:
        text = item.standing_alone
    tags = [Tag(above) for above in dict.fromkeys([*item.headings, *item.context])]
    body = markup.block(without_comments(text))
    return Card(item.path, item.line, title, body, item.saved, tags, retired=bool(item.ending))


def _lessons_title(memory: Memory, path: str) -> str:
    if path == memory.layout_files.get(FileKind.LESSONS):
        return "Read in every session"
    if path == OLDER_LESSONS:
        return "Older, and looked up when needed"
    return folder_title(path.rpartition("/")[0])


def retired(memory: Memory) -> Section:
    """What has left the state is among the decisions."""
    found = archived_items(memory, FileKind.RETIRED)
    cards = [_retired_card(item) for item in found if item.kind is not ItemKind.DECISION]
    cards.sort(key=lambda card: card.day or date.min)
    group = Group(cards[::-1], "Replaced or forgotten", folded=True)
    return Section("retired", "No longer true", [group], current=len(cards))


def _retired_card(item: Item) -> Card:
    assert item.ending
    title, _, rest = item.text.partition("\n")
    body = ""
    if rest:
        body = f"<del>{markup.block(rest)}</del>"
    place = " › ".join([item.home, *item.context])
    body += fields([("Replaced by", item.ending.successor), ("Stood in", place)])
    card = Card(item.path, item.line, title, body, item.ending.day, retired=True, dated="Retired")
    return card._replace(anchor=anchor_of(item))


def decisions(memory: Memory) -> Section:
    found = _all_decisions(memory)
    by_title = defaultdict(list)
    for decision in found:
        by_title[words_of(decision.title)].append(decision)
    names = workspaces(memory)
    cards = []
    for decision in reversed(found):
        folder = decision.file.home.rpartition("/")[0].removeprefix("memory/")
        tags = []
        if folder in names:
            tags = [Tag(mask(folder))]
        tags += map(Tag, decision.context if decision.file.home == decision.home else ())
        cards.append(_decision_card(decision, _successor(decision, by_title))._replace(tags=tags))
    groups = [Group(cards[:IN_SIGHT]), Group(cards[IN_SIGHT:], "Earlier", folded=True)]
    standing = sum(not decision.ending for decision in found)
    return Section("decisions", "Decisions", groups, current=standing)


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


def _decision_card(decision: Item, successor: Item | None) -> Card:
    lines, note = without_comments(decision.body).split("\n"), ""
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
        note = f'<p class="note">{note}</p>\n'
        if day:  # the note says as much
            lines = [line for line in lines if line.strip() != format_supersession(day, named)]
    return Card(
        decision.path,
        decision.line,
        shown_title(decision),
        markup.block("\n".join(lines).strip()) + note,
        decision.day,
        retired=bool(decision.ending),
        anchor=anchor_of(decision),
    )


def shown_title(item: Item) -> str:
    if item.form is BlockKind.ROW:
        return shown_whole(item)
    return item.title
