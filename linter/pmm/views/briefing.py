"""`wake`: what a new session needs to know, in a fixed amount of room."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from pmm import COMMAND
from pmm.analysis.history import archived_documents, live_entries, session_number
from pmm.analysis.startup import all_routes, loaded_at_start
from pmm.formats.archive import Kind, read_handoffs
from pmm.formats.handoff import read_handoff
from pmm.formats.layout import HISTORY, ROLLING_LOG, Role
from pmm.formats.log import NOTHING, Entry
from pmm.formats.threads import Thread
from pmm.lint.engine import errors
from pmm.markdown.document import Document
from pmm.project.project import Project
from pmm.recall.matching import matching_threads, route_for
from pmm.secrets import mask
from pmm.views.thread_list import age_in_days, open_threads, thread_line
from pmm.wording import count, shorten, some_of

LIMIT = 4_000
_STALE_DAYS = 30
_RESERVE = 700  # so that a long handoff can't crowd out every thread and entry


def briefing(
    project: Project, task: str = "", notices: Sequence[str] = (), hook: bool = False
) -> str:
    """For a `hook`, it leaves out the handoff if CLAUDE.md has imported that already."""
    threads = open_threads(project)
    opening = f"Session {project.derive(session_number)}" + (" (memory briefing)" if hook else "")
    closing = [*_route(project, task), *_commits(project), *_stale(threads), *_lint(project)]
    blocks = [opening, *notices]
    room = LIMIT - 1 - sum(len(text) + 2 for text in blocks + closing)

    def add(title: str, lines: list[str], share: int, rest: str) -> None:
        nonlocal room
        if block := _fit(title, lines, min(share, room), rest):
            blocks.append(block)
            room -= len(block) + 2

    parallel = _parallel_handoffs(project)
    handoff = project.core_document(Role.HANDOFF)
    if handoff and not (hook and handoff in project.derive(loaded_at_start)):
        share = room - _RESERVE - (500 if parallel else 0)
        add("Where we are:", _lines_of(handoff), share, f"read {handoff.path}")
    for document in parallel:
        title = "A parallel session left this handoff, which was replaced unseen:"
        add(title, _lines_of(document), (room - _RESERVE) // len(parallel), f"read {document.path}")
    form = project.layout.log or ROLLING_LOG
    entries = [
        _entry_text(e, form.briefed_characters)
        for e in live_entries(project)[: form.briefed_entries]
    ]
    rest = f"`{COMMAND} thread list`"
    add("Open threads:", _thread_lines(threads, task), room - min(400, len("".join(entries))), rest)
    log = project.core.get(Role.LOG)
    add(f"Latest entries in {log}:", entries, room, "read that file")
    if project.derive(session_number) > len(entries) + 1:
        add(f"For anything earlier: `{COMMAND} search WORDS`", [""], room, "")
    return "\n\n".join([*blocks, *filter(None, ["\n".join(closing)])])


def _fit(title: str, lines: list[str], room: int, rest: str) -> str:
    """As many lines as there is room for, and a last one that says what was left out."""
    whole = "\n".join([title, *lines]).rstrip()
    if not lines or len(whole) <= room:
        return whole if lines else ""
    kept = [title]
    room -= len(title) + len(rest) + 40
    for line in lines:
        if len(line) >= room:
            break
        kept.append(line)
        room -= len(line) + 1
    left_out = len(lines) - len(kept) + 1
    if len(kept) == 1 and room > 80:
        kept.append(shorten(lines[0], room))
    return "\n".join([*kept, f"({left_out:,} more left out: {rest})"]) if room >= 0 else ""


def _lines_of(handoff: Document) -> list[str]:
    return mask(handoff.loaded_text).splitlines()


def _parallel_handoffs(project: Project) -> list[Document]:
    """Those replaced unseen since the last ordinary wrap-up."""
    shelves = archived_documents(project, Kind.HANDOFFS)[-1:]
    latest = ((shelf.path, h) for shelf in shelves for h in read_handoffs(shelf)[:-3:-1])
    return [Document(path, h.text) for path, h in takewhile(lambda pair: pair[1].parallel, latest)]


def _thread_lines(threads: list[Thread], task: str) -> list[str]:
    matching = matching_threads(task, threads)
    lines = [f"- {thread_line(thread, 200)} (matches the task)" for thread in matching]
    return lines + [f"- {thread_line(t, 200)}" for t in threads if t not in matching]


def _entry_text(entry: Entry, width: int) -> str:
    lines = (line.strip("-*# ").replace("**", "") for line in entry.body.split("\n"))
    idle = (f": {NOTHING}", f": {entry.title}")
    said = "; ".join(line for line in lines if line and not line.endswith(idle))
    return shorten(f"- {entry.day} {entry.title}. {said}", width)


def _route(project: Project, task: str) -> Iterator[str]:
    routes = [route for route in all_routes(project) if not route.is_universal] if task else []
    if best := route_for(task, routes):
        yield shorten(f"Route: {best.workspace or best.task}. Read {' + '.join(best.paths)}", 300)
    elif routes:
        yield "No route matches those words: choose one from CLAUDE.md."


def _commits(project: Project) -> Iterator[str]:
    """Commits after the handoff was written, up to the one that brought it into git."""
    document = project.core_document(Role.HANDOFF)
    if not document or not project.git.top or project.derive(session_number) == 1:
        return
    handoff = read_handoff(document.text)
    after = [f"^{handoff.commit}"] if handoff.commit else []
    if handoff.written:
        after.append(f"--since={handoff.written.isoformat()}")
    elif project.git.text("status", "--porcelain", "--ignored", "--", document.path):
        after.append(f"--since=@{os.stat(f'{project.tree.root}/{document.path}').st_mtime:.0f}")
    options = ("-100", "--ignore-missing", "--no-merges", "--name-only", "--relative")
    log = project.git.text("log", *options, "--format=%x00%s", "HEAD", *after, "--", ".")
    commits = (commit.split("\n") for commit in log.split("\0")[1:])
    subjects = [lines[0] for lines in takewhile(lambda c: document.path not in c[1:], commits)]
    if subjects:
        number = count(len(subjects), "commit") + " or more" * (len(subjects) == 100)
        yield f"{number} since the last wrap-up: {some_of([shorten(s, 60) for s in subjects], 3)}"


def _stale(threads: list[Thread]) -> Iterator[str]:
    oldest = max(threads, key=lambda thread: age_in_days(thread) or 0, default=None)
    if oldest and (age := age_in_days(oldest) or 0) >= _STALE_DAYS:
        name = shorten(f"{oldest.id} ({oldest.title})", 80)
        yield f"{name} has been open for {age:,} days. If it no longer matters, it can be closed."


def _lint(project: Project) -> Iterator[str]:
    live = {path for path, role in project.files.items() if role not in HISTORY}
    if found := errors(project, live):
        places = list(dict.fromkeys(f"{f.rule} in {re.sub('.*/', '', f.path)}" for f in found))
        summary = shorten(some_of(places, 3), 160)
        yield f"Lint: {count(len(found), 'error')} ({summary}). `{COMMAND} lint` explains."
