"""Every session on record.

They come from the log and its archive or, where there is no log, from the handoffs. One that
ended without a wrap-up is known only to the diary.
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from heapq import merge
from itertools import chain
from typing import NamedTuple

from pmm.analysis.decisions import Decision, superseded_by_day
from pmm.analysis.history import archived_documents
from pmm.formats import diary
from pmm.formats.archive import Kind, read_handoffs
from pmm.formats.handoff import read_handoff
from pmm.formats.items import gist
from pmm.formats.layout import DIARY, Role
from pmm.formats.log import NOTHING, Entry, in_order, read_entries
from pmm.markdown.dates import read_date
from pmm.markdown.document import Document
from pmm.project.project import Project

_FIELD_LABEL = re.compile(
    r"""
    ^(?:[-*+][ ])? \*\* ([^*:\n]{1,40}) (?: :\*\* | \*\*: ) [ ]*   # - **Worked on:**
    """,
    re.VERBOSE | re.MULTILINE,
)
_UNTITLED = "Handoff"
_UNFINISHED = "Ended without a wrap-up"


class Session(NamedTuple):
    day: date | None  # None where the date can't be read
    title: str
    text: str
    path: str
    line: int
    superseded: tuple[Decision, ...] = ()  # what it decided that no longer stands

    @property
    def opening(self) -> str:
        """The text above the first field, which is all of it in a handoff."""
        return _FIELD_LABEL.split(self.text, maxsplit=1)[0].strip()

    @property
    def fields(self) -> list[tuple[str, str]]:
        """Each label with its text, but for those that say "none" or only repeat the title."""
        parts = _FIELD_LABEL.split(self.text)
        pairs = zip(parts[1::2], map(_unindented, parts[2::2]), strict=True)
        needless = ("", NOTHING, self.title.lower())
        return [(label, text) for label, text in pairs if text.lower() not in needless]


def _unindented(text: str) -> str:
    first, _, rest = text.partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip() if rest else first.strip()


def all_sessions(project: Project) -> list[Session]:
    """Oldest first."""
    sessions = _logged(project) if Role.LOG in project.core else _handed_off(project)
    return _with_unfinished(_with_superseded(project, sessions), list(_unfinished(project)))


def diary_days(project: Project) -> dict[str, date | None]:
    """The path of each diary entry, oldest first, with the day that its name gives."""
    paths = project.tree.walk(project.tree.respelled(DIARY))
    names = {path: diary.read_name(path) for path in paths if path.lower().endswith(".md")}
    in_turn = sorted(names, key=lambda path: (names[path] or (date.min, 0), path))
    return {path: name[0] if (name := names[path]) else None for path in in_turn}


def _unfinished(project: Project) -> Iterator[Session]:
    for path, day in diary_days(project).items():
        entry = project.document(path)
        if not day or not entry or diary.NO_WRAP_UP not in entry.text:
            continue
        sections = entry.read_as(diary.read_sections)
        said = [sections.get("task_summary", ""), sections.get("work_done", "")]
        text = "\n\n".join(part for part in said if part != diary.EMPTY_SECTION)
        yield Session(day, _UNFINISHED, text.replace(diary.NO_WRAP_UP, "").strip(), path, 1)


def _with_unfinished(sessions: list[Session], unfinished: list[Session]) -> list[Session]:
    """Each goes after the wrap-ups of its day. An undated session stays beside its neighbour."""
    return list(merge(sessions, unfinished, key=lambda session: session.day or date.min))


def _logged(project: Project) -> list[Session]:
    logs = [(document, True) for document in archived_documents(project, Kind.LOG)]
    if (live := project.core_document(Role.LOG)) and project.layout.log:
        logs.append((live, not project.layout.log.newest_first))
    # By text, since a crash can leave an entry in both the log and the archive.
    places = {
        entry.text: (entry, log.path)
        for log, oldest_on_top in logs
        for entry in _oldest_first(log, oldest_on_top)
    }
    entries = in_order([entry for entry, _ in places.values()], newest_first=False)
    return [
        Session(e.day, _title(e), without_comments(e.body), places[e.text][1], e.line)
        for e in entries
    ]


def _oldest_first(log: Document, oldest_on_top: bool) -> list[Entry]:
    """`oldest_on_top` says how a log runs whose dates don't show it."""
    entries = [e for e in log.read_as(read_entries) if e.found or _FIELD_LABEL.search(e.text)]
    days = [entry.day for entry in entries if entry.day]
    if days and days[0] != days[-1]:
        oldest_on_top = days[0] < days[-1]
    return entries if oldest_on_top else entries[::-1]


def _title(entry: Entry) -> str:
    """A date that can't be read stays in the title, as it was typed."""
    return entry.title if entry.day else entry.heading


def without_comments(text: str) -> str:
    return Document("", text).loaded_text if "<!--" in text else text


def _handed_off(project: Project) -> list[Session]:
    sessions: list[Session] = []
    earlier_replaced = None
    for text, replaced, path, line in _handoff_texts(project):
        handoff = read_handoff(text)
        # One written by hand has no stamp. It was written when the one before it was replaced,
        # and the very first is only what the project started with.
        day = handoff.written.date() if handoff.written else earlier_replaced
        if day:
            title = handoff.title or _UNTITLED
            sessions.append(Session(day, title, without_comments(handoff.body), path, line))
        earlier_replaced = replaced
    return sorted(sessions, key=lambda session: session.day or date.max)


def _handoff_texts(project: Project) -> Iterator[tuple[str, date | None, str, int]]:
    """Each handoff's text, the day it was replaced, its path and its line."""
    for document in archived_documents(project, Kind.HANDOFFS):
        position = 0
        for handoff in document.read_as(read_handoffs):
            position = document.text.index(handoff.text, position)
            yield handoff.text, read_date(handoff.day), document.path, document.line_at(position)
            position += len(handoff.text)
    if current := project.core_document(Role.HANDOFF):
        yield current.text, None, current.path, 1


def _with_superseded(project: Project, sessions: list[Session]) -> list[Session]:
    """Gives each superseded decision to the session of its day that words it most alike."""
    by_day: dict[date | None, list[int]] = defaultdict(list)
    for index, session in enumerate(sessions):
        by_day[session.day].append(index)
    for decision in chain.from_iterable(project.derive(superseded_by_day).values()):
        likeness = {index: _likeness(decision, sessions[index]) for index in by_day[decision.day]}
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is not None and likeness[best] >= 0.5:
            superseded = (*sessions[best].superseded, decision)
            sessions[best] = sessions[best]._replace(superseded=superseded)
    return sessions


def _likeness(decision: Decision, session: Session) -> float:
    """The share of the decision's words that the session has. More, if it has them in order."""
    decided = [text for label, text in session.fields if label.lower().startswith("decision")]
    said, title = gist(" ".join(decided) or session.text), gist(decision.title)
    words = set(title.split())
    share = len(words.intersection(said.split())) / max(1, len(words))
    return share + (f" {title} " in f" {said} ") + bool(decided and share >= 0.5)
