"""The capture protocol, as one edit."""

import re
from collections.abc import Iterator
from datetime import date, datetime

from pmm.analysis.budgets import budget_for
from pmm.analysis.history import archived_documents, recent_handoffs, session_number
from pmm.edit import lessons
from pmm.edit.archiving import archive_handoff
from pmm.edit.diary import add_diary_entry
from pmm.edit.editable import editable_core, free_text, holds
from pmm.edit.log_file import add_entry, log_file
from pmm.edit.thread_actions import close_thread, open_thread
from pmm.edit.thread_rows import threads_file
from pmm.edit.upkeep import tidy_log, tidy_threads
from pmm.edit.wrap_up import WrapUp
from pmm.errors import RefusedError
from pmm.formats.archive import Kind
from pmm.formats.handoff import Handoff, read_handoff
from pmm.formats.layout import ARCHIVE, OLDER_LESSONS, Role
from pmm.formats.lessons import with_reason
from pmm.formats.log import format_entry
from pmm.formats.threads import Thread
from pmm.markdown.document import Document, Splice
from pmm.project.project import Project
from pmm.wording import count, shorten


def close_session(project: Project, wrap_up: WrapUp, unseen: bool = False) -> list[str]:
    """Returns what it did. `unseen` says that the handoff has changed since this session woke."""
    _open_files(project)
    session = session_number(project)
    repeated = _is_recorded(project, _new_handoff(project, wrap_up))

    opened = [open_thread(project, texts, repeated) for texts in wrap_up.open_threads]
    closed = [close_thread(project, *closing) for closing in wrap_up.close_threads]
    done = [f"Opened {thread.id}: {thread.title}" for thread in opened]
    done += [f"Closed {thread.id}: {thread.title}" for thread in closed]
    if Role.THREADS in project.core and (archived := tidy_threads(project)):
        done.append(f"Moved {count(archived, 'closed thread')} to {ARCHIVE}/")
    done += _file_notes(project, wrap_up)
    if any(text.strip() for text in wrap_up.diary.values()):
        done.append(f"Wrote {add_diary_entry(project, session, wrap_up.diary)}")
    if Role.LOG in project.core:
        done += _write_entry(project, wrap_up, opened, closed, repeated)
    if not repeated:
        done += _replace_handoff(project, _new_handoff(project, wrap_up), unseen)

    if not project.tree.changes:
        return ["This wrap-up is saved already; nothing changed."]
    return [f"Session {session} saved: {wrap_up.title}", *(f"  {line}" for line in done)]


def _open_files(project: Project) -> None:
    """Refuses at once if one can't be edited, and creates those that git doesn't carry."""
    editable_core(project, Role.HANDOFF)
    if Role.THREADS in project.core:
        threads_file(project)
    if Role.LOG in project.core:
        log_file(project)
    if Role.PROFILE in project.core and project.config.private:
        editable_core(project, Role.PROFILE)


def _new_handoff(project: Project, wrap_up: WrapUp) -> Handoff:
    body = free_text(project, project.core[Role.HANDOFF]).block(wrap_up.now)
    return Handoff(body, wrap_up.title, datetime.now().astimezone(), (project.git.head or "")[:10])


def _is_recorded(project: Project, handoff: Handoff) -> bool:
    texts = [editable_core(project, Role.HANDOFF).text]
    texts += [archived.text for archived in recent_handoffs(project)]
    return any(handoff.repeats(read_handoff(text)) for text in texts if handoff.title[:8] in text)


def _replace_handoff(project: Project, handoff: Handoff, unseen: bool) -> Iterator[str]:
    old = editable_core(project, Role.HANDOFF)
    _check_budget(project, Document(old.path, handoff.format()))
    yield f"Replaced {old.path}"
    kept_in = archive_handoff(project, old.text, parallel=unseen)
    body = old.body_lines
    project.splice(old, Splice(body.start, len(body), [handoff.format().rstrip("\n")]))
    if unseen:
        yield (
            f"This replaced a handoff that you hadn't seen, written after you woke. It is kept in "
            f"{kept_in}, and the next briefing shows both. It said: {shorten(old.loaded_text, 600)}"
        )


def _check_budget(project: Project, handoff: Document) -> None:
    budget = budget_for(project.config, handoff.path, Role.HANDOFF)
    assert budget
    if budget.first_line_too_many(handoff):
        fault = (
            f"has {len(handoff.loaded)} lines, and {handoff.path} must stay under {budget.lines}"
        )
    elif budget.first_line_too_large(handoff):
        size = len(handoff.loaded_text)
        fault = f"has {size:,} characters, and {handoff.path} may hold {budget.characters:,}"
    else:
        return
    raise RefusedError(f"'now' {fault}. Keep where you are and the next step. Nothing was written")


def _file_notes(project: Project, wrap_up: WrapUp) -> Iterator[str]:
    added = sum(lessons.add_lesson(project, text, why) for text, why, _ in wrap_up.lessons)
    if added:
        yield f"Added {count(added, 'lesson')} to {project.core[Role.LESSONS]}"
        if moved := lessons.make_room(project):
            yield f"Made room by moving {count(moved, 'lesson')} to {OLDER_LESSONS}"
    for text, why, workspace in wrap_up.lessons:
        if workspace:
            yield f"Added a lesson to {lessons.add_workspace_lesson(project, workspace, text, why)}"
    for text, why, workspace in wrap_up.decisions:
        if workspace:
            yield f"Added a decision to {lessons.add_decision(project, workspace, text, why)}"


def _write_entry(
    project: Project, wrap_up: WrapUp, opened: list[Thread], closed: list[Thread], repeated: bool
) -> Iterator[str]:
    worked_on, files = wrap_up.worked_on or wrap_up.title, ", ".join(wrap_up.files)
    form = project.layout.log
    assert form
    fields = {
        "Worked on": worked_on,
        "What happened": worked_on,
        "Decisions": "; ".join(with_reason(text, why) for text, why, _ in wrap_up.decisions),
        "Files created": files,
        "What changed": files,
        "What's next": wrap_up.next_step,
        "Contacts": ", ".join(wrap_up.contacts),
        "Open threads created": _listed(opened),
        "Threads closed": _listed(closed),
    }
    as_text = free_text(project, project.core[Role.LOG]).inline
    fields = {label: as_text(fields[label]) for label in form.fields}
    logs = [log_file(project), *archived_documents(project, Kind.LOG)]
    title, copy = as_text(wrap_up.title), 1
    entry = format_entry(form, date.today(), title, fields)
    while any(holds(log, entry) for log in logs):
        if repeated:
            return
        # A different wrap-up that reads the same in the log must still count as a session.
        copy += 1
        entry = format_entry(form, date.today(), f"{title} ({copy})", fields)
    add_entry(project, entry)
    yield f"Added an entry to {project.core[Role.LOG]}"
    if archived := tidy_log(project):
        yield f"Moved {count(archived, 'older entry')} to {ARCHIVE}/"


def _listed(threads: list[Thread]) -> str:
    """Each title is only a reminder here, so it is cut down to words that can't be misread."""
    titles = {t.id: shorten(" ".join(re.findall(r"[^\s()\[\]`<@]+", t.title)), 60) for t in threads}
    return ", ".join(f"{name} ({title})" if title else name for name, title in titles.items())
