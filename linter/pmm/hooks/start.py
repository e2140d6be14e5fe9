"""SessionStart."""

from pmm.analysis.session_notes import note_start
from pmm.claude.events import Event
from pmm.project.project import open_project
from pmm.views.wake import wake


def start_session(event: Event) -> str:
    project = open_project(event.root, others=False)
    note_start(event.root, event.session)
    # The briefing comes first, since the imports were read before anything could be delivered.
    briefing = wake(project, event.session, hook=True)
    if project.private.files_in(project.private.waiting):
        from pmm.hooks.saving import catch_up

        catch_up(event.root)
    return briefing
