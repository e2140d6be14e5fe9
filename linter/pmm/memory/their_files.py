"""The memory that a project's own instructions name, whatever its files are called.

A file counts if they say to read it first or to keep it up. Its name, or else its headings, then
say what it is for. A mere mention is enough only where the name says so by itself, or where the
commits show that it is kept up.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatch
from typing import NamedTuple

from pmm.memory import signs
from pmm.memory.discovery import is_open_to_memory
from pmm.memory.formats.layout import TODAY, FileKind
from pmm.memory.formats.names import day_of_note, usual_kind
from pmm.memory.formats.next_steps import has_next_steps, is_a_task_list
from pmm.memory.formats.orders import Mention, mentions
from pmm.memory.formats.purposes import (
    HANDOFF_IN_ASIA,
    is_a_spec,
    is_in_a_memory_folder,
    plain_purpose,
    purpose,
    words_in_name,
)
from pmm.memory.imports import follow_imports
from pmm.memory.routines import routines
from pmm.system.activity import Activity
from pmm.system.git import Git
from pmm.system.tree import Tree, leaves_project
from pmm.text.dates import read_date
from pmm.text.document import Document
from pmm.text.links import beside

Load = Callable[[str], Document | None]

# Any repository keeps these up, for its readers.
_FOR_PEOPLE = r"(?i)(?:^|/)(?:readme|change_?log|contributing|licen[sc]e|security|skill)\b[^/]*$"
_NOT_IN_USE = r"(?i)template|archive[sd]?(?:/|\.md$)"
_NO_NOTE = r"(?i)^(?:readme|_?index)\.|template"
# Unlike `frontend/STATUS.md`, which is one part's own.
_FOR_THE_WHOLE_PROJECT = r"""(?x)
    (?: (?: [._][\w-]+ | docs? | tasks | state | notes | plans | progress | wiki ) / ){0,2} [^/]+"""
_A_DAYS_NOTE = r"(?:[\w.]+/)?(?:(?:work)?logs?|daily|journal|diary|sessions)/\d{4}-\d\d-\d\d\.md"
_AT_THE_ROOT = ("todo.md", "todos.md", "tasks.md", "plan.md")
_ON_THEIR_COMPUTER = r"(?:Users|home)/\w+/[^.]"  # and not in ~/.claude
_STAND_IN = r"YYYY|[<*{]"  # as in memory/YYYY-MM-DD.md, which names a folder of notes
_ABOUT_LESSONS = (
    r"(?i)\b(?:lessons|learnings|mistakes|corrections?|pitfalls|gotchas)\b|教[訓训]|교훈|함정|урок"
)
_SCRIPTS = ("*.sh", "*.ps1", "*.bat", "*.cmd", "*.command", "*.py", "*.js", "*.mjs", "*Makefile")
_COPIES = r"rsync|(^|[^[:alnum:]])cp |copy"
KEPT_UP = (FileKind.HANDOFF, FileKind.LESSONS, FileKind.LOG)


class TheirFile(NamedTuple):
    kind: FileKind
    mentions: list[Mention]
    is_imported: bool = False

    @property
    def is_ordered(self) -> bool:
        """Whether the agent is told to use it, and not only that it exists."""
        if any(TODAY in path for mention in self.mentions for path in mention.paths):
            return True  # nobody spells out how a day's note is named, but to have one written
        return self.is_imported or any(m.says_write or m.says_read_first for m in self.mentions)

    @property
    def is_named_at_the_top(self) -> bool:
        """CLAUDE.md and AGENTS.md speak for the whole project, and other rules for a part."""
        return self.is_imported or any(map(_is_from_the_top, self.mentions))


def _is_from_the_top(mention: Mention) -> bool:
    return "rules/" not in mention.source


def their_files(
    tree: Tree, found: Mapping[str, FileKind], load: Load, is_our_layout: bool
) -> dict[str, TheirFile]:
    """`found` is what its usual name has shown to be memory. A file to write may be missing."""
    starts = [path for path, kind in found.items() if speaks_for_the_project(path, kind)]
    imported = follow_imports(tree, starts, load).reached
    loaded = filter(None, map(load, dict.fromkeys([*starts, *imported])))
    sources = [each for each in loaded if each.path in starts or not purpose(each.path)]
    if not is_our_layout:
        sources += (routine.document for routine in routines(tree, load))
    said = [mention for source in sources for mention in source.cached(mentions)]
    folders = {posixpath.dirname(p) for mention in said for p in mention.paths} | {"memory"}
    folders |= {posixpath.dirname(path) for path, kind in found.items() if kind in KEPT_UP}
    named: dict[str, list[Mention]] = {path: [] for path in imported if path not in starts}
    for mention in said:
        for written in mention.paths:
            for path in _meant(tree, mention, written, sorted(folders)):
                named.setdefault(path, []).append(mention)
    files = {}
    for path, about_it in named.items():
        if _may_be_memory(path) and (kind := _kind(path, about_it, path in imported, load)):
            files[path] = TheirFile(kind, about_it, path in imported)
    known = {path: file.kind for path, file in files.items() if tree.exists(path)} | dict(found)
    unnamed = dict(_beside_an_index(tree, known, load)) | dict(_companions(tree, known))
    if not is_our_layout:
        unnamed |= dict(_at_the_root(tree, known))
    return unnamed | files


def files_like(tree: Tree, pattern: str) -> list[str]:
    """`*` and YYYY-MM-DD stand for any text within one name. No README or template is meant."""
    pattern = pattern.replace(TODAY, "????-??-??")
    if not re.search("[*?]", pattern):
        return list(filter(None, [tree.existing_path(pattern)]))
    paths = [""]
    for name in pattern.lower().replace("[", "[[]").split("/"):
        inside = ((path, each) for path in paths for each in tree.listing(path))
        paths = [posixpath.join(path, each) for path, each in inside if fnmatch(each.lower(), name)]
    return sorted(path for path in paths if not re.search(_NO_NOTE, posixpath.basename(path)))


def kept_up(activity: Activity, found: Mapping[str, FileKind], load: Load) -> dict[str, TheirFile]:
    """The files that are changed time after time, if their name or their other signs say why."""
    starts = (path for path, kind in found.items() if speaks_for_the_project(path, kind))
    said = [each for source in filter(None, map(load, starts)) for each in source.cached(mentions)]
    files = {}
    for path in sorted(activity.changes.keys() - found.keys()):
        if re.fullmatch(_A_DAYS_NOTE, path) and load(path):
            files[path] = TheirFile(FileKind.NOTE, [])
        is_a_handoff = usual_kind(path) is FileKind.HANDOFF and is_in_a_memory_folder(path)
        is_kept_up = activity.is_kept_up(path) or _hands_work_on(activity, path, load)
        is_likely = (is_a_handoff or is_kept_up) and path.count("/") < 4
        if not is_likely or not _may_be_memory(path) or is_a_spec(path) or read_date(path):
            continue
        about_it = [each for each in said if {path, posixpath.basename(path)} & {*each.paths}]
        is_near = is_a_handoff or re.fullmatch(_FOR_THE_WHOLE_PROJECT, path)
        kind = plain_purpose(path) or (about_it and purpose(path))
        is_known = kind and (about_it or is_near) and load(path)
        if is_known or _has_the_signs(activity, path, bool(about_it), load):
            files[path] = TheirFile(kind or FileKind.NOTE, about_it)
    return files


def _hands_work_on(activity: Activity, path: str, load: Load) -> bool:
    """A log or a status with next steps, rewritten at least once. Any repository has a TODO.md."""
    if len(activity.changes[path]) < 2 or not plain_purpose(path):
        return False
    document = load(path)
    return bool(document and not is_a_task_list(document) and has_next_steps(document))


def _has_the_signs(activity: Activity, path: str, is_named: bool, load: Load) -> bool:
    changed = max(activity.changes[path])
    points = signs.for_its_name(path) + signs.for_its_upkeep(activity, path, changed)
    points += signs.FOR_BEING_NAMED * is_named
    if points + signs.MOST_FOR_TEXT < signs.LIKELY or not (document := load(path)):
        return False
    for_its_text = signs.for_its_text(document, changed)
    return for_its_text > 0 and points + for_its_text >= signs.LIKELY


def sign_of_a_copy(git: Git, path: str, load: Load) -> str:
    """The file, if any, that shows this to be a copy of Claude Code's own memory."""
    if (document := load(path)) and "claude/projects/" in "".join(document.lines[:5]):
        return path
    folder = posixpath.dirname(path)
    if not is_in_a_memory_folder(path):
        return ""
    # Scripts for Windows have backslashes.
    ours = "[/\\\\]+".join(re.sub(r"[^\w-]", ".", name) for name in folder.split("/"))
    patterns = (r"\.claude[/\\]+projects", "memory", rf"(^|[^[:alnum:]_-]){ours}", _COPIES)
    options = [option for pattern in patterns for option in ("-e", pattern)]
    scripts = git.paths("grep", "-liE", "--all-match", *options, "--", *_SCRIPTS)
    return next(iter(scripts), "")


def speaks_for_the_project(path: str, kind: FileKind) -> bool:
    is_at_the_top = "/" not in path or path.startswith(".")
    return kind is FileKind.INSTRUCTIONS and is_at_the_top and ".local." not in path.lower()


def _meant(tree: Tree, mention: Mention, written: str, folders: list[str]) -> list[str]:
    """People leave out the folders in front, and name files that git ignores."""
    folder, _, name = written.rpartition("/")
    if leaves_project(posixpath.normpath(written)):
        return []
    if not name or re.search(_STAND_IN, name):
        if plain_purpose(folder):  # which may be sorted by subject or by day
            return list(tree.walk(folder))
        inside = [f"{folder}/{each}" for each in tree.listing(folder) if folder]
        if usual_kind(f"{folder}/a.md"):
            return inside
        # A day and a subject, as in 2026-03-04-pricing.md, is how reports are named too.
        days = [p for p in inside if day_of_note(p) and (not words_in_name(p) or purpose(p))]
        return days if mention.says_write or "YYYY" in name else []
    places = [posixpath.normpath(written), beside(mention.source, written)]
    if not folder:
        places += [f"{each}/{name}" for each in folders if each and not leaves_project(each)]
    if path := next(filter(None, map(tree.existing_path, places)), None):
        return [path]
    if re.match(_ON_THEIR_COMPUTER, written):  # from which the project's folder can be cut
        endings = (written.split("/", cut)[-1] for cut in range(3, written.count("/") + 1))
        return list(filter(None, map(tree.existing_path, endings)))[:1]
    if " " in written:  # it may be a command, such as `cat notes.md`
        return _meant(tree, mention, written.rpartition(" ")[2], folders)
    if mention.says_write and purpose(written) and (not folder or tree.exists(folder)):
        return places[:1]
    return []


def _may_be_memory(path: str) -> bool:
    is_markdown = path.lower().endswith(".md") and not leaves_project(path)
    if not is_markdown or re.search(_FOR_PEOPLE, path) or re.search(_NOT_IN_USE, path):
        return False
    return is_open_to_memory(path)


def _kind(path: str, said: list[Mention], is_imported: bool, load: Load) -> FileKind | None:
    usual = usual_kind(path)
    if usual not in (None, FileKind.NOTE):
        return usual
    folder = posixpath.dirname(path)
    orders = [mention for mention in said if mention.says_write]
    is_read_first = is_imported or any(mention.says_read_first for mention in said)
    is_by_name = any(path.endswith(written) for mention in said for written in mention.paths)
    if plain_purpose(folder) is FileKind.LESSONS:
        return FileKind.LESSONS
    is_deep_inside = not plain_purpose(folder) and any(map(plain_purpose, folder.split("/")))
    if (day_of_note(path) or is_deep_inside) and not is_by_name:
        return FileKind.NOTE
    is_told = bool(orders) or is_read_first
    if not is_told and is_by_name and not plain_purpose(path) and any(m.is_of_memory for m in said):
        return FileKind.NOTE
    if (is_told or path.count("/") < 3) and (kind := plain_purpose(path)):
        return kind
    if not is_told and not (plain_purpose(folder) and path.count("/") < 3):
        return usual
    if not is_told:
        return FileKind.NOTE
    if is_by_name and not (read_date(path) or "archive" in path.lower() or is_a_spec(path)):
        if orders and (kind := purpose(path)):
            return kind
        if any(len(o.paths) == 1 and re.search(_ABOUT_LESSONS, o.text) for o in orders):
            return FileKind.LESSONS
        may_hand_over = is_read_first and (any(map(_is_from_the_top, orders)) or purpose(path))
        if may_hand_over and (document := load(path)) and has_next_steps(document):
            return FileKind.HANDOFF
    return FileKind.NOTE


def _beside_an_index(
    tree: Tree, known: dict[str, FileKind], load: Load
) -> Iterator[tuple[str, TheirFile]]:
    """A folder by any name holds notes if its MEMORY.md lists a good part of what is in it."""
    for folder, _, name in (path.rpartition("/") for path in known):
        if folder and name == "MEMORY.md" and (index := load(f"{folder}/{name}")):
            names = [each for each in tree.listing(folder) if each.endswith(".md")]
            if sum(f"({each})" in index.text for each in names) >= max(2, len(names) / 3):
                paths = {f"{folder}/{each}" for each in names} - known.keys()
                yield from ((p, TheirFile(FileKind.NOTE, [])) for p in paths if _may_be_memory(p))


def _at_the_root(tree: Tree, known: dict[str, FileKind]) -> Iterator[tuple[str, TheirFile]]:
    """Any repository may have a TODO.md. It is memory in one that has other memory."""
    others = (path for path in known if path.lower() not in ("now.md", "memory.md"))
    if any(known[path] in KEPT_UP or is_in_a_memory_folder(path) for path in others):
        for name in tree.listing(""):
            is_lessons = name.lower().endswith(".md") and plain_purpose(name) is FileKind.LESSONS
            if (is_lessons or name.lower() in _AT_THE_ROOT) and name not in known:
                yield name, TheirFile(purpose(name) or FileKind.NOTE, [])


def _companions(tree: Tree, known: dict[str, FileKind]) -> Iterator[tuple[str, TheirFile]]:
    """`todo.md` is memory beside `lessons.md`, even if only the user's global rules name it."""
    kept_up = {posixpath.dirname(path) for path, kind in known.items() if kind in KEPT_UP}
    kept_up |= set(filter(plain_purpose, set(map(posixpath.dirname, known))))
    for folder in sorted(kept_up | {"", "docs", ".claude", "memory"}):
        for name in tree.listing(folder):
            path = posixpath.join(folder, name)
            is_telling = re.search(f"(?i)session|m[eé]mo[ri]|{HANDOFF_IN_ASIA}", name)
            is_likely = folder in kept_up - {""} or folder in (".claude", "memory") or is_telling
            if not is_likely or not name.lower().endswith(".md") or name[0].isdigit():
                continue
            kind = known.get(path) in (None, FileKind.NOTE) and plain_purpose(path)
            if kind and _may_be_memory(path):
                yield path, TheirFile(kind, [])
