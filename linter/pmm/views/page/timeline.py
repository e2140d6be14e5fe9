"""The sessions and the diary, newest first and month by month."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from pmm.analysis.decisions import Decision, superseded_in
from pmm.analysis.sessions import Session, all_sessions, diary_days
from pmm.formats import diary
from pmm.formats.periods import month_name
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.views.page import chart, markup
from pmm.views.page.decisions import decision_anchor
from pmm.views.page.parts import Group, Item, Section, fields

_SESSIONS_IN_SIGHT = 3


def sessions(project: Project) -> Section:
    items = [_session_item(session) for session in reversed(all_sessions(project))]
    groups = [Group(items[:_SESSIONS_IN_SIGHT]), *_by_month(items[_SESSIONS_IN_SIGHT:])]
    figure = chart.activity([item.day for item in items if item.day], date.today())
    if_empty = 'None yet. Tell Claude "let\'s wrap up" at the end of one.'
    return Section("sessions", "Sessions", groups, if_empty, len(items), figure)


def _session_item(session: Session) -> Item:
    body = markup.block(session.opening) + fields(session.fields)
    body += "".join(map(_superseded_note, session.superseded))
    return Item(session.path, session.line, session.title, body, session.day)


def _superseded_note(decision: Decision) -> str:
    link = f'<a href="#{decision_anchor(decision)}">Since superseded</a>'
    return f'<p class="note">{link}: <s>{markup.inline(decision.title)}</s></p>\n'


def _by_month(items: Iterable[Item]) -> list[Group]:
    months = defaultdict(list)
    for item in items:
        months[month_name(item.day) if item.day else "Undated"].append(item)
    return [Group(found, month, folded=True) for month, found in months.items()]


def diary_entries(project: Project) -> Section:
    items = [
        _diary_item(project, entry, day)
        for path, day in reversed(diary_days(project).items())
        if (entry := project.document(path)) and entry.text
    ]
    return Section("diary", "Private diary", _by_month(items), current=len(items))


def _diary_item(project: Project, entry: Document, day: date | None) -> Item:
    title, opening = "", diary.text_before_sections(entry)
    if opening.startswith("# "):
        title, _, opening = opening.removeprefix("# ").partition("\n")
    sections = entry.read_as(diary.read_sections).items()
    said = [
        (key.replace("_", " ").capitalize(), text)
        for key, text in sections
        if text != diary.EMPTY_SECTION
    ]
    body = markup.block(opening.strip()) + fields(said)
    body += "".join(map(_superseded_note, superseded_in(project, entry.text, day)))
    return Item(entry.path, 1, title.removesuffix(f", {day}"), body, day)
