"""Replaces a text in every copy that pmm keeps. This is the only edit that destroys.

It works on the files as they lie on disk, in one save. A copy that kept the text, even for a
moment, could be taken for the last saved state and bring it back.
"""

import contextlib
import html
import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pmm import INBOX
from pmm.edit.editor import open_editor
from pmm.errors import RefusedError
from pmm.lint.engine import errors
from pmm.lint.rules.budgets import size_budget
from pmm.memory.auto_memory import auto_memory_folder
from pmm.memory.formats.layout import DIARY, DRAFTS, SESSIONS
from pmm.memory.memory import Memory, open_memory
from pmm.system import files
from pmm.system.cache import project_cache
from pmm.system.clone import repository_top
from pmm.system.lock import locked
from pmm.system.state import SPARE
from pmm.system.store import Write, write_all, write_for
from pmm.system.tree import Tree, UnreadableError
from pmm.text.document import Document
from pmm.text.erasure import Erasure

_OWN = "among pmm's own copies"


class Place(NamedTuple):
    """Some of the files below one folder."""

    tree: Tree
    paths: list[str]
    label: str = ""  # what the user is told about a place other than the project itself


class Holder(NamedTuple):
    """A file that holds the text."""

    path: str
    label: str
    lines: list[int]
    write: Write


class Plan(NamedTuple):
    holders: list[Holder]
    forms: set[str]  # the text as it was found written
    inside_words: list[str]  # the files in which it stays, as part of a longer word
    in_names: list[str]
    unreadable: list[str]  # each with its cause
    read_only: list[str]  # outside the project, where a sandbox lets nothing be written


def plan_erasure(root: str, erasure: Erasure, claudes_too: bool) -> Plan:
    """What erasing would change. It is refused if that would break a memory file's form."""
    plan = _search_everywhere(root, erasure, claudes_too)
    if plan.holders:
        _refuse_damage(root, erasure)
    return plan


def _search_everywhere(root: str, erasure: Erasure, claudes_too: bool) -> Plan:
    plan = Plan([], set(), [], [], [], [])
    for place in _places(open_memory(root), claudes_too):
        for path in sorted(set(place.paths)):
            _search(place, path, erasure, plan)
    return plan


def erase(root: str, erasure: Erasure, claudes_too: bool, agreed: Plan) -> Plan:
    """It searches again, since memory may have changed while the user thought it over."""
    with locked(root):
        plan = _search_everywhere(root, erasure, claudes_too)
        if plan.holders != agreed.holders:
            _refuse_damage(root, erasure)
        # Two names may lead to one file.
        write_all(list({holder.write.target: holder.write for holder in plan.holders}.values()))
    return plan


def _places(memory: Memory, claudes_too: bool) -> Iterator[Place]:
    root, private = memory.tree.root, memory.private
    tree = Tree(root)  # without the files that only appear here, which follow
    paths = [*memory.kinds, *(copy.path for copy in memory.sync_copies)]
    for folder in (SESSIONS, DIARY, DRAFTS, INBOX):
        paths += tree.walk(tree.in_disk_case(folder))
    yield Place(tree, [path for path in paths if tree.exists(path)])
    # What git doesn't carry between checkouts, pmm does: their copies would come back.
    for top in memory.git.other_checkouts():
        other = Tree(os.path.join(top, memory.git.subfolder))
        paths = private.files_in(other)
        for folder in (DRAFTS, INBOX):
            paths += other.walk(other.in_disk_case(folder))
        if private.home and other.root == private.home.root:
            yield Place(other, paths, f"in the main checkout, {other.root}")
        else:
            yield Place(other, paths, f"in another worktree, {other.root}")
        spare = Tree(os.path.join(other.root, SPARE))
        yield Place(spare, list(spare.walk("")), _OWN)
    # This is loaded in every session, and `init --auto-memory` copies from it.
    if claudes_too:
        claudes = Tree(auto_memory_folder(memory.tree, memory.git))
        if not os.path.join(claudes.root, "").startswith(os.path.join(root, "")):
            notes = [path for path in claudes.walk("") if path.lower().endswith(".md")]
            yield Place(claudes, notes, f"in Claude Code's own memory, {claudes.root}")
    # 0.1.0 kept notes in the cache.
    for folder in (
        memory.state.folder,
        memory.state.spare,
        *memory.state.left_behind(),
        project_cache(root),
    ):
        own = Tree(folder)
        yield Place(own, list(own.walk("")), _OWN)


def unseen_by_git(root: str, erasure: Erasure) -> Iterator[str]:
    """The files that hold the text where git can't say so: beside the memory, or with no git."""
    tree = Tree(root)
    for folder in ("memory", "planning") if repository_top(root) else ("",):
        for path in tree.walk(tree.in_disk_case(folder), _is_own_work):
            with contextlib.suppress(UnreadableError):
                if erasure.matches(tree.read_bytes(path).decode(errors="replace")):
                    yield path


def _is_own_work(folder: str) -> bool:
    return "/." not in f"/{folder}" and not folder.endswith(("node_modules", "venv"))


def _search(place: Place, path: str, erasure: Erasure, plan: Plan) -> None:
    if path.rpartition("/")[2].startswith("."):
        return  # ignore rules, and the system's own files
    is_the_page = place.label == _OWN and path.endswith(".html")
    try:
        if is_the_page:  # which may be larger than any memory file
            data = files.content(place.tree.on_disk(path)) or b""
        else:
            data = place.tree.read_bytes(path)
        if b"\0" in data:
            raise UnreadableError("is binary, or was saved as UTF-16")
    except (UnreadableError, OSError) as error:
        plan.unreadable.append(f"{path} {error}")
        return
    text = data.decode(errors="surrogateescape")  # so that a file in another encoding stays whole
    if not erasure.is_ascii and re.search("[\udc80-\udcff]", text):
        plan.unreadable.append(f"{path} is not UTF-8 text, and may spell it otherwise")
    if place.label and not os.access(place.tree.root, os.W_OK):
        if erasure.matches(text):
            plan.read_only.append(place.tree.on_disk(path))
    elif is_the_page:
        # Markup may break the text up in the page that `view` wrote, and it can write another.
        if plan.holders or erasure.matches(html.unescape(text)):
            place.tree.change(path, None)
            removal = write_for(place.tree, path)._replace(expected=files.hash_of(data))
            plan.holders.append(Holder(path, place.label, [], removal))
    elif matches := erasure.matches(text):
        place.tree.change(path, erasure.applied_to(text).encode(errors="surrogateescape"))
        by_newline = Document(path, text.replace("\r", " ").replace("\ufeff", " "))
        lines = sorted({by_newline.line_at(match.start()) for match in matches})
        plan.holders.append(Holder(path, place.label, lines, write_for(place.tree, path)))
        plan.forms.update(match[0] for match in matches)
    if not place.label and erasure.is_inside_a_word(text):
        plan.inside_words.append(path)
    if not place.label and erasure.matches(path):
        plan.in_names.append(path)


def _refuse_damage(root: str, erasure: Erasure) -> None:
    """A text such as `2027` or `Active` is also part of the dates and headings that pmm reads."""
    after = open_editor(root)
    for document in list(after.documents_in(after.kinds)):
        if erasure.matches(document.raw):
            after.write(document.path, erasure.applied_to(document.raw))
    if not (found := errors(after, None)):
        return
    known = Counter(finding.rule for finding in errors(open_memory(root), None))
    grown = Counter(finding.rule for finding in found) - known
    for finding in found:
        # `[removed]` may be longer than what it replaces, which is no reason to keep a secret.
        if finding.rule in grown and finding.rule != size_budget.name:
            raise RefusedError(
                f"erasing that would break {finding.path}: {finding.message} [{finding.rule}]. "
                "Give more of the text, or change that file by hand first; nothing was written"
            )
