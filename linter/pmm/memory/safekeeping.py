"""Saves to the clone's private memory, and keeps its copies and its ignore rules current."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from pmm import INBOX
from pmm.errors import RefusedError
from pmm.memory.discovery import is_always_listed
from pmm.memory.formats.layout import ARCHIVE, ARCHIVED, DIARY, DRAFTS, patterns_for_copies
from pmm.memory.memory import Memory
from pmm.memory.private import DIARY_LIST, WAS_SHARED, PrivateMemory
from pmm.system import files
from pmm.system.gitignore import ignored_among, pattern_for, with_block
from pmm.system.ownership import make_folders, take_owner
from pmm.system.state import WITHOUT_GIT
from pmm.system.store import Write, write_all, write_for
from pmm.system.tree import Tree, UnreadableError


def _in_state(place: Tree, path: str, data: bytes | None, sources: list[str]) -> Iterator[Write]:
    target = place.on_disk(path)
    if (found := files.content(target)) != data:
        yield Write(path, os.path.dirname(place.root), target, data, files.hash_of(found), sources)


def writes_for(memory: Memory, path: str) -> Iterator[Write]:
    """How to save one change. From a linked worktree, a private file goes to `waiting/`."""
    private, tree, data = memory.private, memory.tree, memory.tree.changes[path]
    if data is None and private.covers(path):
        yield from _removals(private, path)
        return
    if not private.state.is_linked or not private.covers(path):
        yield write_for(tree, path)
        return
    sources = [tree.real_path(path), *tree.sources_of(path)]
    with contextlib.suppress(OSError):  # the write will name the cause
        private.state.make_writable()
    yield from _in_state(private.waiting, path, data, sources)
    if path in private.read_at_home:  # so that a later edit there can be told from this one
        yield from _in_state(private.saved, path, private.read_at_home[path], sources)


def _removals(private: PrivateMemory, path: str) -> Iterator[Write]:
    """Its copies go first, or it would be taken to have vanished."""
    for copies in (private.saved, private.waiting):
        yield from _in_state(copies, path, None, [])
    if (home := private.home) and home.exists(path):
        home.change(path, None)
        yield write_for(home, path)


def _to_home(private: PrivateMemory, home: Tree, paths: list[str]) -> list[Write]:
    """The writes after which the main checkout and the copy have the latest text of `paths`."""
    first: list[Write] = []
    last: list[Write] = []
    for path in paths:
        if private.waiting.exists(path):
            data, sources = private.read(path), [private.waiting.on_disk(path)]
        else:
            data = private.copy_of(path)
            sources = [copies.on_disk(path) for copies in (private.saved, private.ignored)]
        home.change(path, data)
        first.append(write_for(home, home.in_disk_case(path))._replace(sources=sources))
        if private.covers(path):
            last += _in_state(private.saved, path, data, sources)
        last += _in_state(private.waiting, path, None, [])
    return first + last


def deliver(private: PrivateMemory) -> list[str]:
    """Moves what is waiting to the main checkout, and returns it. The caller holds the lock."""
    waiting = []
    if private.state.clone:
        waiting = private.files_in(private.waiting)
    if not waiting or not (home := private.home):
        return []
    # Nothing is written through a link out of the project, so such a file goes on waiting.
    paths = [p for p in waiting if p not in private.vanished and not home.links_outside(p)]
    try:
        write_all(_to_home(private, home, paths))
    except (RefusedError, UnreadableError):
        if not private.state.is_linked:
            raise
        return []  # a sandbox forbids it, and they count where they are
    return paths


def restore(private: PrivateMemory) -> list[str]:
    """Brings back the files that have vanished, and returns them. The caller holds the lock."""
    if home := private.home:
        write_all([*_ignore_again(private, home), *_to_home(private, home, private.vanished)])
    return private.vanished


def _ignore_again(private: PrivateMemory, home: Tree) -> list[Write]:
    """`git clean` may have taken a file's ignore rule along with it."""
    paths = {path for path in private.vanished if not private.covers(path)}
    for path in sorted(paths - ignored_among(home, paths)):
        folder, slash, name = path.rpartition("/")
        rules, old = f"{folder}{slash}.gitignore", b""
        if home.exists(rules):
            old = home.read_bytes(rules).rstrip(b"\n") + b"\n"
        home.change(rules, old + os.fsencode(f"{pattern_for(name)}\n"))
    return [write_for(home, rules) for rules in home.changes]


def discard(private: PrivateMemory) -> list[str]:
    """Deletes the copies of the files that have vanished. The caller holds the lock."""
    places = (private.waiting, private.saved, private.ignored)
    write_all([w for p in private.vanished for t in places for w in _in_state(t, p, None, [])])
    if private.taken_by_git:
        os.unlink(private.state.path(WAS_SHARED))
    return private.vanished


def back_up(memory: Memory) -> None:
    """Follows each save. The text is saved already, so a folder that forbids this is no fault."""
    if not memory.config.present:
        return
    private = PrivateMemory(memory.tree.root, memory.config)
    with contextlib.suppress(OSError, RefusedError, UnreadableError):
        _exclude(memory, private)
    with contextlib.suppress(OSError, RefusedError, UnreadableError):
        if deliver(private):
            private = PrivateMemory(memory.tree.root, memory.config)
        _refresh_copies(memory, private)
    with contextlib.suppress(OSError):
        _copy_drafts(memory, private)
    with contextlib.suppress(OSError, RefusedError):
        _note_sharing(memory, private)


def _note_sharing(memory: Memory, private: PrivateMemory) -> None:
    if not private.state.clone or private.state.is_linked:
        return
    mark = private.state.path(WAS_SHARED)
    if not memory.config.private and not os.path.exists(mark):
        private.state.make()
        write_all([Write(WAS_SHARED, private.state.folder, mark, b"", None)])
    elif memory.config.private and os.path.exists(mark) and not private.taken_by_git:
        os.unlink(mark)


def _exclude(memory: Memory, private: PrivateMemory) -> None:
    """A branch from before `init` has none of our `.gitignore` files, but this one holds there."""
    clone, tree = private.state.clone, memory.tree
    if not clone:
        return
    places = [*private.places, f"{INBOX}/"]
    if memory.layout.has_plans:
        places.append(f"{DRAFTS}/")
    patterns = []
    for place in places:
        spelled = pattern_for(
            f"{clone.subfolder}/{tree.in_disk_case(place.rstrip('/'))}".lstrip("/")
        )
        # In the layout `own`, a diary that starts by itself must give git nothing new to show.
        has_own_rules = place in (f"{DIARY}/", f"{DRAFTS}/") and not memory.layout.is_own
        patterns += [f"{spelled}/*", f"!{spelled}/.gitignore"] if has_own_rules else [spelled]
        patterns += patterns_for_copies(spelled)
    path = os.path.join(clone.git_folder, "info", "exclude")
    old = files.content(path)
    # The archive's own ignore rules are committed, so an earlier branch lacks them too.
    for hidden in (p for p in memory.ignored_files() if memory.kinds[p] in ARCHIVED):
        folder, _, file = hidden.rpartition("/")
        pattern = pattern_for(f"{clone.subfolder}/{hidden}".lstrip("/"))
        rules = memory.document(f"{folder}/.gitignore")
        is_ours = rules and pattern_for(file) in rules.lines
        if is_ours or os.fsencode(pattern) in (old or b"").splitlines():
            patterns.append(pattern)
    _set_excludes(private, patterns)


def drop_excludes(memory: Memory) -> None:
    _set_excludes(memory.private, [])


def _set_excludes(private: PrivateMemory, patterns: list[str]) -> None:
    if not (clone := private.state.clone):
        return
    path = os.path.join(clone.git_folder, "info", "exclude")
    old, name = files.content(path), f"pmm: private files in /{clone.subfolder}"
    # A worktree may be on an older branch, so only the main checkout takes a rule out.
    new = os.fsencode(with_block(os.fsdecode(old or b""), name, patterns, keep=clone.is_linked))
    if new != (old or b""):
        write_all([Write(path, private.state.folder, path, new, files.hash_of(old))])


def _refresh_copies(memory: Memory, private: PrivateMemory) -> None:
    home, state = private.home, private.state
    if not home:
        return
    for path, copies in private.deleted_on_purpose.items():
        os.unlink(copies.on_disk(path))
    paths = []
    if not state.is_linked:
        paths = memory.untracked_records()
    if state.clone:
        paths += private.files_in(home)
        shutil.rmtree(os.path.join(state.root, WITHOUT_GIT), ignore_errors=True)  # git came later
    for path in paths:
        if home.exists(path) and not private.waiting.exists(path) and not home.is_link(path):
            _copy(private, home.on_disk(path), private.saved.on_disk(path))
    for path in memory.last_saved().keys() - set(paths) - set(private.vanished):
        if not private.covers(path):  # it has moved, or git has it now
            os.unlink(private.saved.on_disk(path))
    others = [path for path in private.ignored.walk("") if path.lower() in private.listed]
    if state.clone and not state.is_linked:
        others = _copy_ignored(memory, private, home)
    _list_copied(home, paths, others)


def _copy_ignored(memory: Memory, private: PrivateMemory, home: Tree) -> list[str]:
    """Keeps copies of the drafts and of memory that the user's rules ignore. Returns the paths."""
    drafts = (p for p in home.walk(home.in_disk_case(DRAFTS)) if p.lower().endswith(".md"))
    ours = (p for p in memory.ignored_files() if is_always_listed(p) and not private.covers(p))
    paths = [p for p in {*drafts, *ours} if home.exists(p) and not home.is_link(p)]
    for path in list(private.ignored.walk("")):
        if path not in paths and home.exists(path):  # git has it now
            os.unlink(private.ignored.on_disk(path))
    for path in paths:
        _copy(private, home.on_disk(path), private.ignored.on_disk(path))
    return paths


def _was_cleaned(private: PrivateMemory, home: Tree) -> bool:
    """Whether git has taken the private files since the last save."""
    had_a_list = any(private.saved.walk(private.saved.in_disk_case(DIARY)))
    if had_a_list:
        return not home.existing_path(DIARY_LIST)
    return any(map(private.covers, private.vanished))


def set_aside_same_names(private: PrivateMemory) -> bool:
    """A file written since a `git clean` is another file, so the old one's copy gets a new name.

    Returns whether there was one. The caller holds the lock.
    """
    home, found = private.home, False
    if not home or not private.state.clone:
        return False
    suspects = {
        p: private.ignored for p in private.ignored.walk("") if p.lower() not in private.listed
    }
    if _was_cleaned(private, home):
        suspects |= dict.fromkeys(private.files_in(private.saved), private.saved)
    for path, copies in suspects.items():
        copy = copies.on_disk(path)
        old, new = files.content(copy) or b"", files.content(home.on_disk(path))
        if new is None or old in new or private.waiting.exists(path):
            continue
        folder, _, name = path.rpartition("/")
        if copies is private.saved and folder.lower() != DIARY:
            folder = f"{ARCHIVE}/earlier"
        stem, ending = os.path.splitext(name)
        aside = copies.on_disk(f"{folder}/{stem}-{os.stat(copy).st_mtime_ns}{ending}")
        make_folders(os.path.dirname(aside))
        os.replace(copy, aside)
        found = True
    return found


def _copy_drafts(memory: Memory, private: PrivateMemory) -> None:
    """Plan mode needs a draft where it wrote it, so the main checkout gets a copy, by worktree."""
    home, tree = private.home, memory.tree
    clone = private.state.clone
    if not home or not clone or not clone.is_linked:
        return
    drafts = tree.in_disk_case(DRAFTS)
    folder = f"{home.in_disk_case(DRAFTS)}/worktree-{clone.worktree_name}"
    for path in tree.walk(drafts):
        if "/." not in path and not tree.is_link(path):
            _copy(private, tree.on_disk(path), home.on_disk(folder + path.removeprefix(drafts)))


def _copy(private: PrivateMemory, source: str, copy: str) -> None:
    def size_and_time(path: str) -> tuple[int, int]:
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns

    with contextlib.suppress(FileNotFoundError, PermissionError):
        if size_and_time(source) == size_and_time(copy):
            return
        if files.content(source) == files.content(copy):  # as after `restore`
            shutil.copystat(source, copy)
            return
    staged = os.path.join(private.state.make(), "copying")
    make_folders(os.path.dirname(copy))
    shutil.copy2(source, staged)
    take_owner(staged, source)
    files.put(staged, copy, files.content(staged))


def _list_copied(home: Tree, paths: list[str], others: list[str]) -> None:
    names = sorted(p[len(DIARY) + 1 :] for p in paths if p.lower().startswith(f"{DIARY}/"))
    names += sorted(f"/{path}" for path in others)
    target = home.on_disk(home.in_disk_case(DIARY_LIST))
    listed, found = "".join(f"{name}\n" for name in names).encode(), files.content(target)
    if listed != (found or b""):
        write_all([Write(DIARY_LIST, home.root, target, listed, files.hash_of(found))])
