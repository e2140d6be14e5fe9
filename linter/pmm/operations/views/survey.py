"""What `adopt` tells a reader: the notes that a program can find, and how to choose among them."""

import posixpath
import re
from collections.abc import Iterator

from pmm import COMMAND
from pmm.memory.config import place_for
from pmm.memory.discovery import is_open_to_memory
from pmm.memory.formats.layout import HISTORY, TODAY, FileKind
from pmm.memory.formats.quotes import PARTS
from pmm.memory.memory import Memory
from pmm.memory.routines import routines, shown_at_start
from pmm.memory.startup import loaded_at_start
from pmm.memory.work_in_hand import work_in_hand
from pmm.operations.views.briefing import LIMIT
from pmm.wording import all_of, count, shorten

_LISTED, _FROM_ONE_FOLDER, _LATEST_COMMITS = 20, 6, 8

_TASK = f"""\
Choose, once, what every session's briefing quotes from this project's own notes: where things
stand, and what is next. Go by its instructions, and look into the likeliest files. Leave out
history, reference, blank templates, and whatever a newer note or commit has outdated. The notes
will change, so choose what will still be right in a month. {LIMIT:,} characters fit."""

_HOW = f"""\
Try a choice, read the briefing that it gives, and mend it. Then run it without --dry-run, and tell
the user in a sentence. Change none of their files.

  {COMMAND} adopt --dry-run 'QUOTE' 'QUOTE' [--log FILE] [--lessons FILE]

A QUOTE is FILE.md, or FILE.md#Words from a heading; later ones are cut first. Give the words
that stay when the heading is rewritten; if several have them, the newest counts. In FILE, * stands
for any text and {TODAY} for a date alone, and the latest such file is quoted. `none` quotes
nothing. To narrow a QUOTE, start it with one of these. For a log, use 'newest:log.md', no heading.
"""

_SAVES = f"""\
The commands `close` and `remember` can save a session's wrap-up and a lesson. Give --log FILE if
each session adds a whole entry to one file (or to FOLDER/{TODAY}.md), and --lessons FILE if one
file is there for every lesson. Otherwise, or if the project has a command of its own for that,
give `none`. A log is quoted too while it is the latest file, unless it is listed with `name:`."""

_OUR_SAVES = """\
Our protocols are in CLAUDE.md, and have you save a wrap-up and lessons to files of ours. If the
user didn't ask for them, and the project has its own file for where things stand, that would be a
second memory: add `--protocols theirs`. If it has none, `none` is the whole choice."""


def survey(memory: Memory) -> str:
    parts = "\n".join(f"  {part + ':':<8} {meaning}" for part, meaning in PARTS.items())
    found = "\n".join(_files(memory)) or "  none"
    paragraphs = [_TASK, f"Notes, the likeliest first:\n{found}", *_other_signs(memory)]
    saves = _SAVES if memory.config.own.get("protocols") == "theirs" else _OUR_SAVES
    return "\n\n".join([*paragraphs, _HOW + parts, f"{saves} So far:\n{where_saves_go(memory)}"])


def where_saves_go(memory: Memory) -> str:
    said = []
    for command, kind in (("close", FileKind.HANDOFF), ("remember", FileKind.LESSONS)):
        place = place_for(kind, memory.config.own)
        if memory.config.own.get("protocols") != "theirs":
            place = place or memory.layout_files[kind]
        if place and kind is FileKind.HANDOFF and "log" not in memory.config.own:
            place += " (--handoff)"
        if place:
            said.append(f"`{command}` writes to {place}")
        else:
            said.append(f"`{command}` writes nothing")
    return f"{all_of(said)}."


def _files(memory: Memory) -> Iterator[str]:
    """Any Markdown that has changed lately may be a note that nothing else gives away."""
    activity = memory.activity
    latest_first = sorted(activity.changes, key=lambda path: -activity.changes[path][0])
    known = {path for path, kind in memory.kinds.items() if kind not in HISTORY}
    likely = [work.path for work in work_in_hand(memory)]
    likely += sorted(known, key=lambda path: (activity.changes.get(path, [0])[0], path))[::-1]
    by_folder: dict[str, list[str]] = {}
    for path in dict.fromkeys([*likely, *latest_first]):
        if is_open_to_memory(path) and memory.tree.exists(path):
            by_folder.setdefault(posixpath.dirname(path), []).append(path)
    most = {folder: _FROM_ONE_FOLDER if folder else _LISTED for folder in by_folder}
    room = {path for folder, paths in by_folder.items() for path in paths[: most[folder]]}
    listed = [path for path in dict.fromkeys([*likely, *latest_first]) if path in room][:_LISTED]
    loaded = {document.path for document in memory.cached(loaded_at_start)}
    loaded |= shown_at_start(memory.tree, listed)
    for path, time in activity.last_changes(listed).items():
        if document := memory.document(path):
            facts = [count(len(document.lines), "line"), f"changed {activity.age(time)}"]
            if commits := len(activity.changes.get(path, ())):
                facts.append(f"in {count(commits, 'commit')}")
            if path in loaded:
                facts.append("loads at start already")
            yield f"  {path} ({', '.join(facts)})"
    for folder, paths in by_folder.items():
        if (more := len(set(paths) - set(listed))) and more < len(paths):
            yield f"  and {more:,} more in {folder or '.'}/"


def _other_signs(memory: Memory) -> Iterator[str]:
    if paths := [each.document.path for each in routines(memory.tree, memory.document)]:
        yield f"Its own commands to start or end a session: {all_of(paths)}"
    # Of a job that commits each night, the latest is enough.
    alike = {re.sub(r"\d", "", c.subject): c for c in reversed(memory.activity.commits_after(0))}
    if commits := sorted(alike.values(), reverse=True)[:_LATEST_COMMITS]:
        lines = (f"  {memory.activity.age(time)}: {shorten(said, 100)}" for time, said in commits)
        yield "\n".join(["The latest commits:", *lines])
