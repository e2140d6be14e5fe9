"""What is no longer true: for each lesson or fact, all that it has been, and what it is now."""

from collections import defaultdict
from datetime import date

from pmm.memory.formats.holding import without_holding
from pmm.memory.formats.layout import OLDER_LESSONS, FileKind
from pmm.memory.history import archived_items
from pmm.memory.items import Item, ItemKind
from pmm.memory.memory import Memory
from pmm.operations.page import markup
from pmm.operations.page.parts import Card, Group, Section, anchor_of, spell
from pmm.operations.page.places import place_tags, unread
from pmm.text.compare import key_of
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.text.tables import read_tables, split_row


def section(memory: Memory) -> Section:
    """What has left the state is among the decisions."""
    found = archived_items(memory, FileKind.RETIRED)
    olds = [item for item in found if item.kind is not ItemKind.DECISION]
    olds.sort(key=lambda old: _ended(old) or date.min)
    today = _Today(memory)
    cards = [_card(history, today.successor(history[-1])) for history in _histories(olds, today)]
    group = Group(cards[::-1], "Replaced or forgotten", folded=True)
    return Section("retired", "No longer true", [group], warning=unread(memory, FileKind.RETIRED))


def _ended(old: Item) -> date | None:
    return old.ending.day if old.ending else None


def _successor(old: Item) -> str:
    return old.ending.successor if old.ending else ""


def _key(text: str) -> str:
    return key_of(without_holding(text).replace("|", " "))


def _keys(item: Item) -> set[str]:
    """A record names its successor with or without the reason."""
    return {_key(item.title), _key(item.text)}


class _Today:
    """The statements that stand in the files today."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._by_home: dict[str, defaultdict[str, list[Item]]] = {}

    def successor(self, old: Item) -> Item | None:
        if not _successor(old):
            return None
        homes = [old.home]
        if old.kind is ItemKind.LESSON:
            homes.append(OLDER_LESSONS)
        found = (item for home in homes for item in self._in(home)[_key(_successor(old))])
        return next((item for item in found if set(item.context[-1:]) <= set(old.context)), None)

    def _in(self, home: str) -> defaultdict[str, list[Item]]:
        if home not in self._by_home:
            by_key = self._by_home[home] = defaultdict(list)
            document = self._memory.document(home) or Document(home, "")
            for file in self._memory.with_waiting(document):
                for item in (part for top in file.items for part in (top, *top.parts)):
                    for key in _keys(item):
                        by_key[key].append(item)
        return self._by_home[home]


def _histories(olds: list[Item], today: _Today) -> list[list[Item]]:
    """Each is oldest first. `Rate: 950` under two clients' headings is in two of them."""
    histories: dict[Item, list[Item]] = {}  # by its last
    awaited: defaultdict[str, list[Item]] = defaultdict(list)
    for old in olds:
        named_it = [other for key in _keys(old) for other in awaited[key] if other in histories]
        before = [o for o in named_it if (o.home, o.context) == (old.home, old.context)]
        before = before or [other for other in named_it if not today.successor(other)][-1:]
        histories[old] = [item for other in before for item in histories.pop(other, ())] + [old]
        if _successor(old):
            awaited[_key(_successor(old))].append(old)
    return list(histories.values())


def _card(history: list[Item], now: Item | None) -> Card:
    last = history[-1]
    steps = []
    for old in history:
        when = "Earlier"
        if day := _ended(old):
            when = f"Until {spell(day)}"
        anchor = "" if old is last else f' id="{anchor_of(old)}"'  # the card has the last one's
        steps.append(f"<dt{anchor}>{when}</dt>\n<dd><del>{_as_it_stood(old)}</del></dd>")
    if successor := _successor(last):
        # Somebody may have changed it by hand since, so "Now" is said only of what is found.
        label = "Replaced by"
        if now and not now.ending and now.holding.covers(date.today()):
            label = "Now"
        steps.append(f"<dt>{label}</dt>\n<dd>{_in_its_columns(successor, last)}</dd>")
    places = dict.fromkeys(" › ".join([old.home, *old.context]) for old in history)
    body = f"<dl>{''.join(steps)}</dl>\n"
    card = Card(last.path, last.line, mask("; ".join(places)), body, retired=True)
    return card._replace(
        tags=list(dict.fromkeys(tag for old in history for tag in place_tags(old)))
    )


def _record(old: Item) -> str:
    """What stands between the archive's heading and the name of the successor."""
    below = old.written.partition("\n")[2]
    if _successor(old):
        return below.rpartition("\n")[0].strip("\n")
    return below.strip("\n")


def _as_it_stood(old: Item) -> str:
    if not old.is_section:  # someone has typed it into the archive
        return markup.block(old.standing_alone)
    record = _record(old)
    if "\n" not in record:
        record = record.removeprefix("- ")
    return markup.block(record)


def _in_its_columns(successor: str, old: Item) -> str:
    tables = read_tables(Document("", _record(old)))
    if successor.startswith("|") and tables and (header := tables[0].header):
        cells = split_row(successor)
        if len(cells) <= len(header.cells):
            return markup.table(header.cells, [cells])
    return markup.block(successor)
