"""Where things stand, from files that the user keeps in their own way and that may be long."""

import re
from collections.abc import Iterator, Sequence

from pmm import CONFIG
from pmm.commands import ADOPT, how_to
from pmm.memory.chosen import Chosen, chosen_files
from pmm.memory.formats.latest import Background
from pmm.memory.formats.layout import BEGIN, FileKind
from pmm.memory.formats.next_steps import is_all_ticked, our_wrap_up, says_next, sections_of_work
from pmm.memory.formats.purposes import is_in_a_memory_folder, plain_purpose
from pmm.memory.formats.quoted_lines import lines_of_quotes
from pmm.memory.memory import Memory
from pmm.memory.routines import shown_at_start
from pmm.memory.startup import loaded_at_start
from pmm.memory.work_in_hand import SOME_COMMITS, Role, Work, is_on_one_subject, quoted_and_named
from pmm.operations.views.excerpt import excerpt, quotation
from pmm.operations.views.fitting import BriefingPart
from pmm.text.dates import read_date
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten, some_of

_NAMED, _COMMITS_NAMED = 3, 6


def their_work(memory: Memory, hook: bool) -> Iterator[BriefingPart]:
    """For a `hook`, without what CLAUDE.md imports, and only naming what their own hook shows."""
    loaded = {document.path for document in memory.cached(loaded_at_start)}
    skipped = loaded if hook else set()
    handoff = memory.layout_document(FileKind.HANDOFF)
    if handoff and handoff.path not in skipped and (ours := our_wrap_up(handoff)):
        wrap_up = Document(handoff.path, mask(handoff.between(ours[0], ours[-1])))
        lines = [line for _, line in wrap_up.loaded if line]
        yield BriefingPart(f"The last wrap-up, in {handoff.path}:", lines, f"read {handoff.path}")
    if memory.config.quotes is None:
        yield from _guessed(memory, hook, loaded)
    else:
        yield from _chosen(memory, skipped)
    lessons = _lessons(memory)
    is_known = lessons in loaded or any(lessons in d.text for d in memory.cached(loaded_at_start))
    closing = []
    if lessons and not is_known:
        closing.append(f"Lessons are in {lessons}.")
    if hook and not any(BEGIN in each.text for each in memory.cached(loaded_at_start)):
        search = how_to("search", words="WORDS")
        closing.append(f"To look something up in this project's notes: `{search}`")
    yield BriefingPart("", closing, "")


def _chosen(memory: Memory, skipped: set[str]) -> Iterator[BriefingPart]:
    """What the settings list. Of a file whose heading has gone, the likeliest part."""
    chosen, faults = chosen_files(memory)
    quoted = [each for each in chosen if each.quotes]
    if quoted:
        yield _commits_since(memory, quoted[0])
    for each in (each for each in quoted if each.path not in skipped):
        title, rest = _title(memory, each), f"read {each.path}"
        masked = Document(each.path, mask(each.document.text))
        latest = lines_of_quotes(masked, each.quotes, each.written)
        if latest.lines and not each.lost_headings:
            if all(quote.part or quote.heading for quote in each.quotes):
                title += ", in part"
            yield quotation(title, masked, rest, latest)
        elif each.lost_headings:
            yield excerpt(title, masked, rest, Background(each.written))
        else:
            yield BriefingPart("", [f"{title}: nothing is open."], "")
    lines = list(
        _naming(memory, "To read when needed", [each for each in chosen if not each.quotes], 8)
    )
    if faults:
        lines.append(f"{CONFIG} is out of date: {some_of(faults, 3)}. `{ADOPT}` shows the choices.")
    yield BriefingPart("", lines, "")


def _guessed(memory: Memory, hook: bool, loaded: set[str]) -> Iterator[BriefingPart]:
    quoted, named = quoted_and_named(memory)
    skipped = loaded if hook else set()
    if quoted:
        yield _commits_since(memory, quoted[0])
    shown = shown_at_start(memory.tree, [each.path for each in quoted]) if hook else set()
    for each in quoted:
        if each.path in shown:
            named.insert(0, each)
        elif each.path not in skipped:
            title = _title(memory, each)
            if each.role is Role.TASKS and is_all_ticked(each.document):
                title += ", where every task is ticked"
            background = _background(memory, each, is_the_best=each == quoted[0])
            yield excerpt(title, each.document, f"read {each.path}", background)
    named = [each for each in named if each.path not in skipped]
    yield BriefingPart("", list(_where_else(memory, named, loaded, bool(quoted))), "")


def _title(memory: Memory, file: Work | Chosen) -> str:
    handoff, age = memory.layout_document(FileKind.HANDOFF), memory.activity.age(file.time)
    if handoff and file.path == handoff.path and our_wrap_up(handoff):
        return f"From the rest of {file.path} (changed {age}; the newer one holds)"
    return f"From {file.path} (changed {age})"


def _naming(memory: Memory, words: str, files: Sequence[Work | Chosen], most: int) -> Iterator[str]:
    if files:
        names = [f"{each.path} (changed {memory.activity.age(each.time)})" for each in files]
        yield f"{words}: {some_of(names, most)}."


def _background(memory: Memory, work: Work, is_the_best: bool) -> Background:
    """Old next steps come only from the best file, and only while few commits have followed."""
    file, activity = memory.their_files.get(work.path), memory.activity
    is_read_anyway = bool(file and any(each.says_read_first for each in file.mentions))
    overtaken = work.changed
    if is_the_best:
        overtaken = min(overtaken, activity.day_of_commit(SOME_COMMITS))
    is_the_log = work.path == memory.config.own.get("log")
    return Background(activity.of_lines(work.path), overtaken, is_read_anyway, is_the_log)


def _commits_since(memory: Memory, file: Work | Chosen) -> BriefingPart:
    """They may have done what the notes still list."""
    later = memory.activity.commits_after(file.time)
    subjects = list(dict.fromkeys(f"'{shorten(commit.subject, 60)}'" for commit in later))
    if len(later) > 2 and len({re.sub(r"\d", "", subject) for subject in subjects}) == 1:
        return BriefingPart("", [], "")  # a nightly backup says nothing
    said = some_of(subjects, _COMMITS_NAMED)
    line = f"Committed since {file.path} changed, so some of it may be done: {said}."
    return BriefingPart("", [line] if later else [], "")


def _where_else(
    memory: Memory, named: list[Work], loaded: set[str], has_any: bool
) -> Iterator[str]:
    for path in filter(loaded.__contains__, memory.paths(FileKind.INSTRUCTIONS)):
        document = memory.document(path)
        if document and "/rules/" not in path and (found := sections_of_work(document)):
            found.sort(key=lambda heading: not says_next(heading.title))
            titles = some_of([f"'{shorten(heading.title, 60)}'" for heading in found], 3)
            yield f"{path} has more under {titles}."
    in_use = [each for each in named if not each.is_left_behind]
    old = [each for each in named if each.is_left_behind and not is_on_one_subject(each)]
    if has_any:  # Claude would only open those that the instructions name
        old = [each for each in old if _is_mentioned(memory, each.path)]
    yield from _naming(memory, "Also in use", in_use, _NAMED)
    yield from _naming(memory, "Perhaps out of date", old, _NAMED)
    notes = set(memory.paths(FileKind.NOTE, FileKind.DECISIONS)) - loaded - {e.path for e in named}
    notes = {path for path in notes if not path.lower().endswith("readme.md")}
    if any(each.role is Role.DAY for each in named):
        notes = {path for path in notes if not read_date(path)}
    if notes and not has_any and not _lessons(memory).endswith(("/MEMORY.md", "/")):
        latest = sorted(notes, key=lambda p: (-max(memory.activity.changes.get(p, [0])), p))
        yield f"Notes, the latest first: {some_of(latest, _NAMED)}."


def _is_mentioned(memory: Memory, path: str) -> bool:
    return path in memory.their_files and memory.their_files[path].is_named_at_the_top


def _lessons(memory: Memory) -> str:
    """Their file, or else their folder."""
    folders = (path.rpartition("/")[0] for path in memory.paths(FileKind.LESSONS))
    if named_so := [folder for folder in folders if plain_purpose(folder) is FileKind.LESSONS]:
        return f"{min(named_so, key=len)}/"
    document = memory.layout_document(FileKind.LESSONS)
    near = (path for path in memory.paths(FileKind.LESSONS) if is_in_a_memory_folder(path))
    return document.path if document else next(near, "")
