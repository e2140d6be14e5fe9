"""Finds the words that `[removed]` replaced, so that no earlier version brings them back."""

import re
from collections.abc import Iterable, Iterator

from pmm.memory.baseline import base_commit, earlier_files, memory_places
from pmm.memory.memory import Memory, documents_at
from pmm.text.blocks import without_bullet
from pmm.text.document import Document
from pmm.text.erasure import REMOVED, Erasure
from pmm.text.secrets.scan import mask

_COMMITS_SEARCHED, _MOST_ERASURES = 300, 10


def cleaned(memory: Memory, text: str) -> str:
    """A text from an earlier version, without secrets and without what has been erased since."""
    return mask(without(memory.cached(_erased_since_base), text))


def without(erased: Iterable[str], text: str) -> str:
    # The longest go first, since one may hold another.
    for words in sorted(erased, key=lambda words: (-len(words), words)):
        text = Erasure(words).applied_to(text)
    return text


def _erased_since_base(memory: Memory) -> set[str]:
    now = {document.path: document for document in memory.documents_in(memory.kinds)}
    found = erased_between(memory.cached(earlier_files), now)
    # A line that was erased in one commit may have been dropped in the next.
    git, places = memory.git, memory_places(memory)
    search = ("--format=%H", f"-G{re.escape(REMOVED)}", f"{base_commit(memory)}..HEAD")
    for commit in git.text("log", *search, "--", *places).split():
        found |= erased_between(*_changed_by(memory, commit))
    return found


def _changed_by(memory: Memory, commit: str) -> tuple[dict[str, Document], dict[str, Document]]:
    """The memory files that it changed, before and after."""
    git, options = memory.git, ("--name-only", "--no-renames", "--relative")
    paths = git.paths("diff", *options, f"{commit}^", commit, "--", *memory_places(memory))
    return documents_at(git, f"{commit}^", paths), documents_at(git, commit, paths)


def erased_lately(memory: Memory) -> dict[str, str]:
    """What the latest commits to memory have erased, each with its commit. Only git knows it."""
    git, places = memory.git, memory_places(memory)
    if not git.paths("grep", "-l", "-F", "-e", REMOVED, "--", *places):
        return {}
    latest = git.text("rev-list", f"-{_COMMITS_SEARCHED}", "HEAD", "--", *places).split()
    search = (f"-G{re.escape(REMOVED)}", "--no-walk", "--format=%h", "--", *places)
    found = {}
    for commit in memory.branches.history(latest, *search).split()[:_MOST_ERASURES]:
        before, after = _changed_by(memory, commit)
        for text in erased_between(before, after):
            if _times_in(after, text) < _times_in(before, text):  # or it has only moved
                found[text] = commit
    return found


def _times_in(files: dict[str, Document], text: str) -> int:
    return sum(len(Erasure(text).matches(document.text)) for document in files.values())


def erased_between(before: dict[str, Document], after: dict[str, Document]) -> set[str]:
    """The texts that `[removed]` has taken the place of, from one version of files to the next."""
    texts = {text.strip() for text in _replaced_texts(before, after)}
    return {text for text in texts if text not in REMOVED and re.search(r"[^\W_]", text)}


def _replaced_texts(before: dict[str, Document], after: dict[str, Document]) -> Iterator[str]:
    holders = [document for document in after.values() if REMOVED in document.text]
    marked = {line for document in holders for line in document.lines if REMOVED in line}
    marked -= {line for document in before.values() for line in document.lines}
    if not marked:
        return
    # What is left of a line shows which it was, even if it has moved to another file.
    recognisable = {line for line in marked if re.search(r"[^\W_]", line.replace(REMOVED, ""))}
    for path, then in before.items():
        lines = []
        if path in after:
            lines = after[path].lines
        for old in set(then.lines).difference(lines):
            for line in recognisable:
                if texts := _in_place_of_marks(line, old):
                    marked.discard(line)
                    yield from texts
    for document in holders:
        if document.path in before:
            yield from _overwritten_lines(before[document.path], document, marked)


def _in_place_of_marks(marked: str, old: str) -> list[str]:
    """What `old` has where `marked` has `[removed]`, if they are otherwise the same."""
    first, *middle, last = marked.split(REMOVED)
    if not old.startswith(first) or not old[len(first) :].endswith(last):
        return []
    rest = old[len(first) : len(old) - len(last)]
    texts = []
    for kept in middle:
        if kept not in rest:
            return []
        if kept:
            text, _, rest = rest.partition(kept)
            texts.append(text)
        else:
            texts.append("")
    return [*texts, rest]


def _overwritten_lines(then: Document, now: Document, marked: set[str]) -> Iterator[str]:
    """The lines that stood where a marked one stands. If there were several, any may be meant."""
    from difflib import SequenceMatcher

    for _, start, end, first, last in SequenceMatcher(None, then.lines, now.lines).get_opcodes():
        if not marked.isdisjoint(now.lines[first:last]):
            for line in then.lines[start:end]:
                yield without_bullet(line).strip("# ")
