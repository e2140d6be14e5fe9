"""Wakes a session: the briefing, with the notices that depend on what earlier sessions did."""

from collections.abc import Iterator

from pmm.analysis.history import session_number
from pmm.analysis.seen_handoffs import note_reading
from pmm.analysis.session_notes import forgotten_wrap_ups
from pmm.formats.layout import DIARY
from pmm.project.project import Project
from pmm.system.notes import Notes
from pmm.views.briefing import briefing
from pmm.wording import count

_FORGOTTEN_SHOWN = 2


def wake(project: Project, session: str, task: str = "", hook: bool = False) -> str:
    note_reading(project, session)
    notices = [*_forgotten(project, session), *_offer_to_fill(project, session)]
    return briefing(project, task, notices, hook)


def _forgotten(project: Project, session: str) -> Iterator[str]:
    notices = forgotten_wrap_ups(project.tree.root, session)
    if earlier := notices[:-_FORGOTTEN_SHOWN]:
        yield f"{count(len(earlier), 'earlier session')} had no wrap-up; they are in {DIARY}/."
    yield from notices[-_FORGOTTEN_SHOWN:]
    if notices:
        yield "That happens. Whatever still matters can go into this session's wrap-up."


def _offer_to_fill(project: Project, session: str) -> Iterator[str]:
    """Only the first session hears this."""
    offered = Notes(project.tree.root, "offered")
    if project.derive(session_number) > 1 or offered.everyones():
        return
    from pmm.analysis.unfilled import unfilled_files

    if unfilled_files(project):
        offered.write(session, [session])
        yield "The routes' files are empty. Offer once to fill them, by asking or from the project."
