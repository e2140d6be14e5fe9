"""A project's memory, as every rule and command reads it."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pmm import CONFIG
from pmm.commands import how_to
from pmm.errors import CannotRunError
from pmm.memory.branch_notes import BranchNote
from pmm.memory.config import Config, load_config
from pmm.memory.discovery import (
    find_layout,
    find_listed_files,
    find_other_files,
    is_always_listed,
    kind_of,
)
from pmm.memory.formats.branch_notes import format_old_name, may_be_a_note, read_titles
from pmm.memory.formats.layout import BRANCH_NOTES, DIARY, DRAFTS, HISTORY, FileKind
from pmm.memory.formats.names import is_named_for_decisions
from pmm.memory.imports import Imports, follow_imports
from pmm.memory.items import KNOWLEDGE, File, ItemKind, contents_of
from pmm.memory.private import PrivateMemory
from pmm.memory.sync_copies import SyncCopy, sync_copies
from pmm.system.branches import Branches
from pmm.system.git import Git
from pmm.system.gitignore import ignored_among
from pmm.system.tree import Tree, UnreadableError, decode, leaves_project
from pmm.text.document import Document, Reading, plain_lines
from pmm.wording import some_of

if TYPE_CHECKING:
    from pmm.memory.their_files import TheirFile
    from pmm.system.activity import Activity

_HOLD_RECORDS = (FileKind.LOG, FileKind.THREADS, FileKind.LESSONS, FileKind.DECISIONS)


class Memory:
    """One root's memory, made afresh for each operation. What is listed is not yet read.

    The root, `.claude/` and the layout's folders are always listed. `others` adds the memory files
    in the rest of the repository, which takes a walk through all of it.
    """

    strict_budgets = False  # true of Claude Code's own memory, which the client cuts off

    def __init__(self, tree: Tree, base: str | None = "HEAD", others: bool = True) -> None:
        self.tree = tree
        self.git = Git(tree.root)
        self.config: Config = load_config(tree)
        self.private = PrivateMemory(tree.root, self.config)
        self.private.show_in(tree)
        self.state = self.private.state
        self.layout, self.layout_files = find_layout(tree, self.config)
        self.base = base  # what the history rules compare with; None skips them
        self.others = others or not self.config.present
        self.today = date.today()
        self.unreadable: dict[str, UnreadableError] = {}
        self.remarks: list[str] = []  # what an edit did on the side, for the user to hear
        self._copies: list[SyncCopy] = []
        self._documents: dict[str, Document | None] = {}
        self._files: dict[Document, File] = {}
        self._ignored: dict[str, bool] = {}
        self._derived: dict[object, Any] = {}

    def require_layout(self) -> None:
        if not self.layout_files:
            root = self.tree.root
            raise CannotRunError(
                f"there is no project memory in {root}; `{how_to('init')}` adds it"
            )

    def with_others(self) -> "Memory":
        """The same memory, with the files in the rest of the repository."""
        if self.others:
            return self
        wider = Memory(self.tree, self.base)
        wider._listed_files = self._listed_files
        return wider

    def cached(self, reader: "Callable[[Memory], Reading]") -> Reading:
        """What `reader` makes of the project, worked out once until the next edit."""
        if reader not in self._derived:
            self._derived[reader] = reader(self)
        reading: Reading = self._derived[reader]
        return reading

    @cached_property
    def _listed_files(self) -> dict[str, FileKind]:
        return find_listed_files(self.tree, self.config, self.layout_files)

    @cached_property
    def _found_by_name(self) -> dict[str, FileKind]:
        if self.others:
            return self.other_files() | self._listed_files
        return self._listed_files

    @property
    def is_in_our_layout(self) -> bool:
        return self.config.present and not self.layout.is_own

    @cached_property
    def activity(self) -> "Activity":
        from pmm.system.activity import Activity

        return Activity(self.tree, self.git)

    @cached_property
    def their_files(self) -> "dict[str, TheirFile]":
        """What the instructions name as memory. Our layouts start a session without asking."""
        from pmm.memory.their_files import TheirFile, files_like, their_files

        named = their_files(self.tree, self._found_by_name, self.document, self.is_in_our_layout)
        for quote in self.config.quotes or ():
            for path in set(files_like(self.tree, quote.pattern)) - self._found_by_name.keys():
                named.setdefault(path, TheirFile(FileKind.NOTE, []))
        if self.others and not self.is_in_our_layout:  # a hook has no time to ask git
            return self.kept_up | named
        return named

    @cached_property
    def kept_up(self) -> "dict[str, TheirFile]":
        """What the commits show to be memory."""
        from pmm.memory.their_files import kept_up

        return kept_up(self.activity, self._found_by_name, self.document)

    @cached_property
    def named_files(self) -> dict[str, FileKind]:
        found = dict(self._found_by_name)
        if self.others or self.layout.is_own:
            for path, file in self.their_files.items():
                is_open = not self.is_in_our_layout or path not in found
                is_only_imported = file.is_imported and file.kind is FileKind.NOTE
                if is_open and not is_only_imported and self.tree.exists(path):
                    found[path] = file.kind
        # A symlink to another memory file is that file: report it once.
        twins = {
            self.tree.target(path) if path in self.layout_files.values() else path
            for path in found
            if self.tree.is_link(path) and self.tree.target(path) in found.keys() - {path}
        }
        self._copies = list(sync_copies(self.tree, found, self.layout_files.values()))
        twins.update(copy.path for copy in self._copies)
        return {path: found[path] for path in sorted(found) if path not in twins}

    @property
    def sync_copies(self) -> list[SyncCopy]:
        """They are left out of the files, since half of what they say may be out of date."""
        return self._copies if self.named_files else []

    def other_files(self) -> dict[str, FileKind]:
        return find_other_files(self.tree, self.config, self.layout_files)

    @cached_property
    def imports(self) -> Imports:
        instructions = FileKind.INSTRUCTIONS
        starts = [path for path, kind in self.named_files.items() if kind is instructions]
        return follow_imports(self.tree, starts, self.document)

    @cached_property
    def kinds(self) -> dict[str, FileKind]:
        """Every file to check: those found by name, and the Markdown that they import."""
        imported = (path for path in self.imports.reached if path.lower().endswith(".md"))
        return dict.fromkeys(imported, FileKind.NOTE) | self.named_files

    def document(self, path: str) -> Document | None:
        """None if the file is missing or unreadable."""
        if path not in self._documents:
            self._documents[path] = None
            try:
                if self.tree.exists(path) and not leaves_project(path):
                    self._documents[path] = Document(path, self.tree.read(path))
            except UnreadableError as error:
                self.unreadable[path] = error
        return self._documents[path]

    def text_of(self, path: str) -> str:
        """For a scan of many listed files, so it isn't kept. Nothing if it can't be read."""
        if path in self._documents:
            document = self._documents[path]
            return document.text if document else ""
        try:
            return plain_lines(self.tree.read(path))
        except UnreadableError as error:
            self.unreadable[path] = error
            return ""

    def kind_of(self, path: str) -> FileKind | None:
        """None for a path that is no memory. The file needn't exist."""
        return self.kinds.get(path) or kind_of(self.tree, self.config, self.layout_files, path)

    def contents_of(self, path: str) -> ItemKind:
        """The kind of item that a file is there to hold. Of the state, only the decisions last."""
        if self._is_state(path):
            return ItemKind.DECISION
        return contents_of(path, self.kind_of(path))

    def as_file(self, document: Document) -> File:
        """Any version of a file: today's, a commit's, or one side's of a merge."""
        if document not in self._files:
            path = document.path
            kind = self.kind_of(path) or FileKind.PLAN  # a draft, or no memory at all
            self._files[document] = File(document, kind, self._is_state(path))
            if may_be_a_note(path) and any(document.cached(read_titles).values()):
                self._files[document] = BranchNote(document, self._find)
        return self._files[document]

    def _find(self, named: str) -> tuple[str, FileKind | None]:
        path = self.tree.in_disk_case(named)
        top, *inside = path.split("/", 2)
        if len(inside) == 2 and not self.tree.exists(f"{top}/{inside[0]}"):
            for index in self.paths(FileKind.INDEX):
                if format_old_name(inside[0]) in self.text_of(index):
                    path = self.tree.in_disk_case(f"{index.rpartition('/')[0]}/{inside[1]}")
        return path, self.kind_of(path)

    def branch_notes(self) -> list[BranchNote]:
        """Oldest first."""
        files = map(self.file, self.cached(_note_paths))
        return [file for file in files if isinstance(file, BranchNote)]

    def waiting(self, home: str = "") -> list[File]:
        """The pieces of the branches' notes, or only those that are for one file."""
        pieces = (piece for note in self.branch_notes() for piece in note.pieces)
        return [piece for piece in pieces if home in ("", piece.home)]

    def with_waiting(self, document: Document) -> list[File]:
        """A file, and the pieces of notes that count as part of it."""
        return [self.as_file(document), *self.waiting(document.path)]

    @cached_property
    def branches(self) -> Branches:
        return Branches(self.git)

    def _is_state(self, path: str) -> bool:
        return self.layout.state_has_sections and path == self.layout_files[FileKind.HANDOFF]

    def file(self, path: str) -> File | None:
        document = self.document(path)
        if not document:
            return None
        return self.as_file(document)

    def files(self, *kinds: FileKind) -> Iterator[File]:
        """The readable files of these kinds, or of all."""
        return map(self.as_file, self.documents(*kinds or FileKind))

    def drafts(self) -> list[File]:
        """Plans in the making. They are searched and shown, but not checked."""
        paths = (path for path in self.tree.walk(DRAFTS) if path.lower().endswith(".md"))
        return [file for path in paths if path not in self.kinds and (file := self.file(path))]

    def knowledge_files(self) -> Iterator[File]:
        """The files whose lessons, facts and decisions are current unless they say otherwise."""
        return filter(None, map(self.file, self.paths_holding(*KNOWLEDGE)))

    def paths_holding(self, *kinds: ItemKind) -> list[str]:
        """The live files that are there to hold lessons, facts or decisions."""
        live = self.paths(FileKind.LESSONS, FileKind.DECISIONS, FileKind.HANDOFF)
        notes = self.paths(FileKind.NOTE)
        if ItemKind.FACT not in kinds:  # which is what nearly all of those hold
            notes = list(filter(is_named_for_decisions, notes))
        found = {path for path in live + notes if self.contents_of(path) in kinds}
        return sorted(found.union(p.path for p in self.waiting() if p.holds in kinds))

    def files_holding(self, kind: ItemKind) -> Iterator[File]:
        """The same as files, and of a note only the pieces that hold that kind."""
        for file in filter(None, map(self.file, self.paths_holding(kind))):
            yield from (piece for piece in file.pieces if piece is file or piece.holds is kind)

    def documents(self, *kinds: FileKind) -> Iterator[Document]:
        """The readable files of these kinds."""
        return filter(None, map(self.document, self.paths(*kinds)))

    def paths(self, *kinds: FileKind) -> list[str]:
        """The files of these kinds, whether or not they can be read."""
        by_kind = self.cached(_paths_by_kind)
        return sorted(path for kind in kinds for path in by_kind.get(kind, ()))

    def documents_in(self, focus: Collection[str]) -> Iterator[Document]:
        """The readable memory files among these."""
        return filter(None, (self.document(path) for path in self.kinds if path in focus))

    def live_documents_in(self, focus: Collection[str]) -> Iterator[Document]:
        """The same, less the archive and the diary."""
        live = (p for p, kind in self.kinds.items() if p in focus and kind not in HISTORY)
        return filter(None, map(self.document, live))

    def layout_document(self, kind: FileKind) -> Document | None:
        if kind not in self.layout_files:
            return None
        return self.document(self.layout_files[kind])

    def is_ours(self, path: str) -> bool:
        """Whether pmm.toml's layout makes this file answer to our headings and fields."""
        return self.is_in_our_layout and path in self.layout_files.values()

    def is_private(self, path: str) -> bool:
        prefixes = tuple(p.lower() for p in self.config.layout.private_paths)
        return self.config.private and f"{path.lower()}/".startswith(prefixes)

    def missing(self, paths: Iterable[str]) -> Collection[str]:
        """Those paths that should be here and aren't. A git-ignored file is never missing."""
        absent = {
            path
            for path in set(paths)
            if not self.tree.exists(path)
            and not leaves_project(path)
            and not self.is_private(path)
            and not self.tree.is_link(path)
        }
        # A submodule's files are another repository's business, and often aren't checked out.
        folders = {path.partition("/")[0] for path in absent if "/" in path}
        if folders:
            submodules = self.git.submodules(folders)
        else:
            submodules = ()
        absent = {path for path in absent if not path.startswith(submodules)}
        return absent - self.git.ignored(absent)

    def left_out(self) -> list[str]:
        """A sentence on each thing that is missing from what has been read so far."""
        lines = [f"{path} {cause}, so it was left out." for path, cause in self.unreadable.items()]
        if copies := [copy.path for copy in self.sync_copies if copy.path.lower().endswith(".md")]:
            lines.append(
                f"Left out, as a sync service's conflicted copy: {some_of(copies, 3)}. "
                f"`{how_to('resolve')}` merges it; a file of its own needs another name."
            )
        if vanished := self.private.vanished:
            lines.append(
                f"Private files have gone missing, as after `git clean` or a switch of branches: "
                f"{some_of(vanished, 3)}. `{how_to('restore')}` brings them back, "
                "if the user agrees."
            )
        waiting = self.private.waiting
        if self.tree.links_outside(DIARY) and waiting.listing(DIARY):
            lines.append(
                f"{DIARY} is a link out of the project, which pmm never writes through, so "
                f"entries are waiting in {waiting.on_disk(DIARY)}."
            )
        if self.config.private and self.git.top and not self.state.clone:
            lines.append(
                "This worktree can't reach its main checkout, which has the handoff, the log and "
                "the threads. If that was moved, run `git worktree repair` there."
            )
        return lines

    def is_shared(self, path: str) -> bool:
        """The one rule of privacy: text from any other file goes nowhere that this is true of."""
        if self._is_private_by_name(path) or self.is_ignored(path):
            return False
        is_only_imported = path not in self.named_files and path in self.imports.reached
        return not is_only_imported or path in self.cached(_imported_for_everyone)

    def _is_private_by_name(self, path: str) -> bool:
        lower = f"/{path.lower()}"
        is_personal = f"/{DIARY}/" in lower or lower.endswith(".local.md")
        return is_personal or lower.startswith(f"/{DRAFTS}/") or self.is_private(path)

    def ignored_files(self) -> list[str]:
        """The memory that only an ignore rule keeps out of git, in the places always listed."""
        paths = {*(self._ignored_on_disk or ()), *self.tree.changes} & self.kinds.keys()
        return sorted(p for p in paths if self._is_meant_for_git(p) and self.is_ignored(p))

    def _is_meant_for_git(self, path: str) -> bool:
        return not path.lower().startswith(f"{DIARY}/") and not self.is_private(path)

    @cached_property
    def _ignored_on_disk(self) -> set[str] | None:
        """One walk by git, which costs far less than a question about each file."""
        names = (n for n in self.tree.listing("") if n in self.kinds or is_always_listed(f"{n}/"))
        places = [*(f":(literal){name}" for name in names), f":(exclude){DIARY}", CONFIG]
        found = self.git.run("ls-files", "-z", "-oi", "--exclude-standard", "--", *places)
        if found is None:
            return None
        return set(os.fsdecode(found).split("\0"))

    def _was_walked(self, path: str) -> bool:
        """Git's walk finds no new file, and enters no link and no submodule."""
        folder, _, name = path.rpartition("/")
        if not self.tree.listing(folder).get(name) or self.tree.is_link(path):
            return False
        while folder and ".git" not in self.tree.listing(folder):
            folder = folder.rpartition("/")[0]
        is_listed = path in self.kinds and is_always_listed(path) and self._is_meant_for_git(path)
        return not folder and is_listed and self._ignored_on_disk is not None

    def is_ignored(self, path: str) -> bool:
        """Whether git leaves the file out, or would if there were the file and a repository."""
        if path not in self._ignored and self._was_walked(path):
            return path in (self._ignored_on_disk or ())
        if path not in self._ignored:
            asked = {path}
            if self.state.clone:  # for the questions that follow, each of which would start git
                asked.update(p for p in self.kinds if not is_always_listed(p))
            found = ignored_among(self.tree, asked)
            self._ignored = {each: each in found for each in asked} | self._ignored
        return self._ignored[path]

    def untracked_records(self) -> list[str]:
        """The files of entries, threads, lessons and decisions that git doesn't look after."""
        paths = self.paths(*_HOLD_RECORDS)
        if not self.state.clone:
            return paths
        return [
            p
            for p in paths
            if self.is_private(p) or (p in self.layout_files.values() and self.is_ignored(p))
        ]

    def last_saved(self) -> dict[str, Document]:
        """The files of records that git doesn't look after, as the last command left them."""
        copies, found = self.private.saved, {}
        for path in copies.walk("", lambda folder: folder.lower() != DIARY):
            if self.kind_of(path) not in _HOLD_RECORDS:
                continue
            is_kept = not self.state.clone or self.is_private(path) or self.is_ignored(path)
            if is_kept and path not in self.private.vanished:
                with contextlib.suppress(UnreadableError):
                    found[path] = Document(path, copies.read(path))
        return found

    def saved_text(self, path: str) -> str:
        """The file as it is on disk, without unsaved edits."""
        if not self.tree.was_saved(path):
            return ""
        return Document(path, decode(self.tree.saved_bytes(path))).text


def _paths_by_kind(memory: Memory) -> dict[FileKind, list[str]]:
    paths: dict[FileKind, list[str]] = {}
    for path, kind in memory.kinds.items():
        paths.setdefault(kind, []).append(path)
    return paths


def _note_paths(memory: Memory) -> list[str]:
    folder = memory.tree.in_disk_case(BRANCH_NOTES)
    paths = (f"{folder}/{name}" for name in memory.tree.listing(folder))
    return sorted(path for path in paths if path in memory.kinds)


def _imported_for_everyone(memory: Memory) -> Collection[str]:
    """What CLAUDE.local.md alone imports is as personal as that file."""

    def if_shared(path: str) -> Document | None:
        if memory._is_private_by_name(path) or memory.is_ignored(path):
            return None
        return memory.document(path)

    return follow_imports(memory.tree, memory.paths(FileKind.INSTRUCTIONS), if_shared).reached


def documents_at(git: Git, revision: str, paths: Sequence[str]) -> dict[str, Document]:
    """Those of `paths` that are text at a commit, or at an index stage."""
    files = {}
    for path, data in git.files_at(revision, paths).items():
        with contextlib.suppress(UnreadableError):
            files[path] = Document(path, decode(data))
    return files


def every_path(memory: Memory) -> str:
    """All files, memory or not, as lines like `/src/app.py/`. Only for confirming a suspect."""
    paths = memory.tree.walk("", lambda folder: not folder.endswith((".git", "node_modules")))
    return "".join(f"/{path}/\n" for path in paths)


def open_memory(root: str, base: str | None = None, others: bool = True) -> Memory:
    """A project in one of our layouts, which every command but `lint` needs."""
    memory = Memory(Tree(root), base, others)
    memory.require_layout()
    return memory
