"""The top of the page: where we are, what is due, and the threads."""

from datetime import date

from pmm.memory.earlier_handoff import earlier_handoff
from pmm.memory.formats.handoff import read_handoff
from pmm.memory.formats.layout import FileKind
from pmm.memory.formats.threads import Thread
from pmm.memory.items import Item
from pmm.memory.memory import Memory
from pmm.memory.replaced import Replaced
from pmm.memory.series import all_threads
from pmm.operations.page.notes import section_cards
from pmm.operations.page.parts import Card, Group, Section, Tag, fields, untrue_notes
from pmm.operations.views.handoffs import parallel_handoffs
from pmm.operations.views.threads import Deadline, deadline_of, deadlines, open_threads
from pmm.text.document import Document

_DEADLINES_IN_SIGHT = 3  # and any more that are near
# These cells go in an item's heading. Any others, a user's own included, go below it.
_IN_THE_HEADING = ("id", "thread", "priority", "opened", "closed", "due")
_PRIORITY_TAGS = {"high": Tag("high priority", "strong"), "low": Tag("low priority")}


def handoff_path(memory: Memory) -> str:
    earlier = earlier_handoff(memory)
    if earlier:
        return earlier.document.path
    return memory.layout_files[FileKind.HANDOFF]


def handoff(memory: Memory) -> Section:
    file = memory.file(handoff_path(memory))
    parallel = [card for other in parallel_handoffs(memory) for card in _archived(memory, other)]
    groups = [
        Group(_handoff_cards(memory, file.items) if file else []),
        Group(parallel, "From sessions that ran at the same time"),
    ]
    path = memory.layout_files[FileKind.HANDOFF]
    if_empty = f"{path} {memory.unreadable.get(path, 'has nothing to say yet')}."
    return Section("now", "Where we are", groups, if_empty)


def _handoff_cards(memory: Memory, items: list[Item]) -> list[Card]:
    cards = list(section_cards(items, memory.cached(Replaced)))
    stamp = read_handoff("\n".join(item.written for item in items) + "\n")
    if cards and stamp.written:
        cards[0] = cards[0]._replace(title=cards[0].title or stamp.title, day=stamp.written.date())
    return cards


def _archived(memory: Memory, handoff: Document) -> list[Card]:
    """The cards of a handoff that is only part of its file."""
    archive = memory.file(handoff.path)
    assert archive
    line = archive.document.line_at(archive.document.text.rindex(handoff.text))
    return _handoff_cards(memory, [archive.item_at(line)])


def _labelled(memory: Memory, card: Card) -> Card:
    replaced, file = memory.cached(Replaced), memory.file(card.path)
    if not replaced.items or not file:
        return card
    return card._replace(
        body=card.body + untrue_notes(replaced.repeated_in(file.item_at(card.line)))
    )


def due(memory: Memory) -> Section:
    found = deadlines(memory)
    in_sight = max(_DEADLINES_IN_SIGHT, sum(deadline.is_near for deadline in found))
    cards = [_deadline_card(deadline) for deadline in found]
    groups = [Group(cards[:in_sight]), Group(cards[in_sight:], "Later", folded=True)]
    if_empty = ""
    if memory.layout.has_threads:
        if_empty = "Nothing has a deadline."
    return Section("due", "Due", groups, if_empty, len(cards))


def _deadline_card(deadline: Deadline) -> Card:
    thread = deadline.thread
    return Card(thread.path, thread.line, thread.title, "", deadline.day, [_deadline_tag(deadline)])


def _deadline_tag(deadline: Deadline) -> Tag:
    if deadline.is_past:
        return Tag(str(deadline), "late")
    return Tag(str(deadline), "soon" if deadline.is_near else "plain")


def threads(memory: Memory) -> Section:
    active = [_labelled(memory, _open_card(thread)) for thread in open_threads(memory)]
    closed = [
        _labelled(memory, _closed_card(thread))
        for thread in all_threads(memory)
        if not thread.is_open
    ]
    closed.sort(key=lambda card: card.day or date.min, reverse=True)
    groups = [Group(active), Group(closed, "Closed", folded=True)]
    if_empty = ""
    if memory.layout.has_threads:
        if_empty = "Nothing is open."
    return Section("threads", "Open threads", groups, if_empty, len(active))


def _open_card(thread: Thread) -> Card:
    tags = [Tag(thread.id)] if thread.id else []
    if thread.priority in _PRIORITY_TAGS:
        tags.append(_PRIORITY_TAGS[thread.priority])
    if deadline := deadline_of(thread):
        tags.append(_deadline_tag(deadline))
    return Card(
        thread.path, thread.line, thread.title, _cells(thread), thread.opened, tags, dated="Opened"
    )


def _closed_card(thread: Thread) -> Card:
    tags = [Tag(thread.id)] if thread.id else []
    return Card(
        thread.path, thread.line, thread.title, _cells(thread), thread.closed, tags, dated="Closed"
    )


def _cells(thread: Thread) -> str:
    cells = thread.cells.items()
    return fields((name.capitalize(), text) for name, text in cells if name not in _IN_THE_HEADING)
