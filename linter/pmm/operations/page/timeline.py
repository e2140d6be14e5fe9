"""The sessions and the diary, newest first and month by month."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from pmm.memory.formats import diary
from pmm.memory.formats.layout import GROWING_LOG, ROLLING_LOG, FileKind
from pmm.memory.formats.log import read_fields
from pmm.memory.history import all_sessions, diary_days
from pmm.memory.items import Item, ItemKind
from pmm.memory.memory import Memory
from pmm.memory.replaced import Replaced
from pmm.operations.page import chart, markup
from pmm.operations.page.parts import Card, Group, Section, fields, untrue_notes
from pmm.operations.page.places import place_tags, unread
from pmm.text.document import Document
from pmm.text.periods import month_name

_SESSIONS_IN_SIGHT = 3
_LABEL = re.compile(r"\*\*([^*:\n]+)(?::\*\*|\*\*:)")
_OUR_FIELDS = (*ROLLING_LOG.fields, *GROWING_LOG.fields)
_TO_PRINT = '<label><input id="print-diary" type="checkbox"> Include it in a printout</label>\n'


def sessions(memory: Memory) -> Section:
    untrue = memory.cached(Replaced).in_sessions(all_sessions(memory))
    cards = [_session_card(session, untrue[session]) for session in reversed(untrue)]
    groups = _by_month(cards)
    if groups:
        groups[0] = groups[0]._replace(folded=False, in_sight=_SESSIONS_IN_SIGHT)
    figure = chart.activity([card.day for card in cards if card.day], memory.today)
    if_empty = 'None yet. Tell Claude "let\'s wrap up" at the end of one.'
    if set(memory.paths(FileKind.LOG)).difference(memory.layout_files.values()):
        if_empty = "No wrap-up yet. An earlier log is among the other notes."
    warning = unread(memory, FileKind.LOG, FileKind.OLD_LOG)
    return Section("sessions", "Sessions", groups, if_empty, figure=figure, warning=warning)


def _session_card(session: Item, untrue: list[Item]) -> Card:
    opening, said = read_fields(session.title, session.body)
    # Someone's own label says something, too.
    if set(_LABEL.findall(session.body)).difference(_OUR_FIELDS, dict(said)):
        opening, said = session.body, []
    body = markup.block(opening) + fields(said) + untrue_notes(untrue)
    tags = []
    if session.kind is ItemKind.SESSION:
        tags = place_tags(session)
    return Card(session.path, session.line, session.title, body, session.saved, tags)


def _by_month(cards: Iterable[Card]) -> list[Group]:
    months = defaultdict(list)
    for card in cards:
        months[month_name(card.day) if card.day else "Undated"].append(card)
    return [Group(found, month, folded=True) for month, found in months.items()]


def diary_entries(memory: Memory) -> Section:
    cards = [
        _diary_card(memory, entry, day)
        for path, day in reversed(diary_days(memory).items())
        if (entry := memory.document(path)) and entry.text
    ]
    warning = unread(memory, FileKind.DIARY)
    return Section("diary", "Private diary", _by_month(cards), figure=_TO_PRINT, warning=warning)


def _diary_card(memory: Memory, entry: Document, day: date | None) -> Card:
    title, opening = "", diary.text_before_sections(entry)
    if opening.startswith("# "):
        title, _, opening = opening.removeprefix("# ").partition("\n")
    sections = entry.cached(diary.read_sections).items()
    said = [
        (key.replace("_", " ").capitalize(), text)
        for key, text in sections
        if text != diary.EMPTY_SECTION
    ]
    body = markup.block(opening.strip()) + fields(said)
    replaced = memory.cached(Replaced)
    for item in memory.as_file(entry).items if replaced.items else ():
        body += untrue_notes(replaced.repeated_in(item))
    return Card(entry.path, 1, title.removesuffix(f", {day}"), body, day)
