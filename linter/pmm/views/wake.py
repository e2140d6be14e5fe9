"""Wakes a session: the briefing, with what it has now seen and what the last one forgot."""

from pmm.analysis.seen_handoffs import note_reading
from pmm.project.project import Project
from pmm.system import notes
from pmm.views.briefing import briefing
from pmm.wording import count, shorten


def wake(project: Project, session: str, task: str = "", hook: bool = False) -> str:
    root = project.tree.root
    note_reading(project, session)
    forgotten = sorted(
        note for lines in notes.forgotten_wrap_ups(root).everyones(True) for note in lines
    )
    notices = [shorten(note, 1000 // len(forgotten[-3:])) for note in forgotten[-3:]]
    if len(forgotten) > 3:
        notices.append(f"So did {count(len(forgotten) - 3, 'earlier session')}; see `git status`.")
    if notices:
        notices.append("That happens. The entry can still be written, now or with this session's.")
    return briefing(project, task, ["\n".join(notices)] if notices else [], hook)
