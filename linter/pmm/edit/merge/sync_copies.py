"""Merges a sync service's conflicted copy into its file, and puts the whole copy in the archive.

No common version is known. But nothing leaves memory without going to the archive, so what only
one of the two has is new, unless the archive has it.
"""

import textwrap
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from pmm.edit import thread_rows
from pmm.edit.archiving import archive_handoff
from pmm.edit.diary import free_name
from pmm.edit.editor import Editor, editable, keep_as_private
from pmm.edit.log_file import add_entry, tidy_log, tidy_threads
from pmm.edit.merge.lines import merge_lines
from pmm.edit.merge.sides import Clash
from pmm.edit.thread_actions import close_thread, next_number
from pmm.memory.erased import erased_between, without
from pmm.memory.excerpts import masked
from pmm.memory.formats.handoff import read_handoff
from pmm.memory.formats.layout import ARCHIVE, ARCHIVED, FileKind
from pmm.memory.formats.log import read_entries
from pmm.memory.formats.threads import TIME_COLUMNS, Thread, read_threads
from pmm.memory.history import archived_documents, archived_handoffs
from pmm.memory.items import KNOWLEDGE, File, Item, ItemKind
from pmm.memory.recall.outdated import may_be_outdated
from pmm.memory.series import all_threads
from pmm.text.blocks import BlockKind
from pmm.text.compare import same_words
from pmm.text.document import Document, Splice
from pmm.text.secrets.scan import mask
from pmm.wording import shorten


def merge_copies(editor: Editor) -> list[str]:
    """Returns what it did, and what is left to judge."""
    said = []
    # The archive goes first, since it tells what has left the other files.
    copies = sorted(editor.sync_copies, key=lambda c: editor.kind_of(c.original) not in ARCHIVED)
    for path, original, _ in copies:
        if not path.lower().endswith(".md"):
            continue
        copy = Document(original, editable(editor, path).raw)
        if not editor.tree.exists(original) or editor.kind_of(original) is FileKind.DIARY:
            editor.write(home := free_name(editor, original), copy.raw)
            said.append(f"Renamed {path} to {home}")
        else:
            erased = erased_between({original: copy}, {original: editable(editor, original)})
            copy = Document(original, without(erased, copy.raw))
            doubts = [f"  {doubt}" for doubt in _merge(editor, copy)]
            said += [f"Merged {path} into {original}. It is kept in {_kept(editor, copy)}", *doubts]
        editor.tree.change(path, None)
    return said


def _kept(editor: Editor, copy: Document) -> str:
    name = f"{ARCHIVE}/copies/{editor.today}-{copy.path.rpartition('/')[2]}"
    keep_as_private(editor, copy.path, path := free_name(editor, name))
    editor.write(path, mask(copy.raw))
    return path


def _merge(editor: Editor, copy: Document) -> Iterable[str]:
    by_kind = {FileKind.HANDOFF: _handoff, FileKind.LOG: _log, FileKind.THREADS: _threads}
    kind = next((kind for kind in by_kind if editor.layout_files.get(kind) == copy.path), None)
    if kind and not editor.layout.is_own:
        return by_kind[kind](editor, copy)
    return _lines(editor, copy)


def _handoff(editor: Editor, copy: Document) -> Iterator[str]:
    """The later one stays, and the next briefing shows both."""
    ours = editable(editor, copy.path)
    if copy.text.strip("\n") in {
        ours.text.strip("\n"),
        *(h.text for h in archived_handoffs(editor)),
    }:
        return
    our_time, their_time = (read_handoff(each.text).written for each in (ours, copy))
    older = copy
    if their_time and (not our_time or their_time > our_time):
        editor.write(copy.path, copy.raw)
        older = ours
    archive_handoff(editor, older.text, parallel=True)
    yield "The newer handoff stays, and `wake` shows both."


def _log(editor: Editor, copy: Document) -> list[str]:
    logs = [editable(editor, copy.path), *archived_documents(editor, FileKind.OLD_LOG)]
    known = {entry.text for log in logs for entry in log.cached(read_entries)}
    for entry in reversed(read_entries(copy)):
        if entry.day and entry.text not in known:
            add_entry(editor, entry.text, entry.day)
    tidy_log(editor)
    return []


def _threads(editor: Editor, copy: Document) -> Iterator[str]:
    wordings = "".join(each.text for each in archived_documents(editor, FileKind.OLD_WORDING))
    for theirs in read_threads(copy):
        twins = [t for t in editor.cached(all_threads) if _are_one(t, theirs, wordings)]
        ours = min(twins, key=lambda thread: thread.id != theirs.id, default=None)
        if not ours:
            yield from _add_thread(editor, theirs)
        elif ours.is_open and not theirs.is_open and not ours.reopened:
            close_thread(editor, ours.id, theirs.cell("resolution") or "Closed elsewhere")
        elif ours.is_open == theirs.is_open:
            for column in theirs.cells if ours.is_open else ["resolution"]:
                text = theirs.cell(column)
                if text and text != ours.cell(column) and text not in wordings:
                    yield f"{ours.id} was left as it is. The copy's {column} is: {text}"
                    yield f"  It stays as: {ours.cell(column) or 'nothing'}"
    tidy_threads(editor)


def _are_one(ours: Thread, theirs: Thread, wordings: str) -> bool:
    """Each device gives the next ID, so two new threads may share one."""
    if same_words(ours.title, theirs.title):
        return ours.id == theirs.id or (ours.opened, ours.due) == (theirs.opened, theirs.due)
    return ours.id == theirs.id and (ours.title in wordings or theirs.title in wordings)


def _add_thread(editor: Editor, thread: Thread) -> Iterator[str]:
    if any(other.id == thread.id for other in editor.cached(all_threads)):
        old, thread = thread.id, thread.numbered(next_number(editor))
        yield f"The copy's {old} ({thread.title}) is now {thread.id}. No mention was changed."
    for column in TIME_COLUMNS:
        if thread.is_open and thread.cell(column):
            thread_rows.add_column(editor, column)
    thread_rows.insert(editor, thread)


def _lines(editor: Editor, copy: Document) -> Iterator[str]:
    ours, clashes = editable(editor, copy.path), list[Clash]()
    archive = "".join(f"\n{each.text}\n" for each in archived_documents(editor, FileKind.RETIRED))
    mine, theirs = (_retired_lines(editor.as_file(each), archive) for each in (ours, copy))
    # The common version had all that both have, and what one of them has retired since.
    base: list[str] = []
    matcher = SequenceMatcher(None, ours.lines, copy.lines, autojunk=False)
    for tag, start, end, first, last in matcher.get_opcodes():
        base += (ours.lines[n] for n in range(start, end) if tag == "equal" or n + 1 in mine)
        base += (copy.lines[n] for n in range(first, last) if tag != "equal" and n + 1 in theirs)
    has_facts = editor.contents_of(copy.path) is ItemKind.FACT
    merged = merge_lines(base, ours.lines, copy.lines, clashes, has_facts)
    editor.splice(ours, Splice(1, len(ours.lines), merged))
    for clash in clashes:
        yield f"Check which is true. It stays as: {shorten(clash.ours, 200)}"
        yield f"  The copy has: {shorten(clash.theirs, 200)}"
    yield from _rivals(editor, ours, copy)


def _rivals(editor: Editor, ours: Document, copy: Document) -> Iterator[str]:
    """What each device has added stays, though one line may contradict another."""
    mine, theirs, live = (
        {item.key: item for item in editor.as_file(each).statements() if not item.ending}
        for each in (ours, copy, editable(editor, copy.path))
    )
    added = [item for key, item in mine.items() if key in live and key not in theirs]
    for key, new in theirs.items():
        if key in live and key not in mine:
            for old in may_be_outdated([new.text], added):
                if {old.form, new.form} != {BlockKind.ROW}:  # of which a clash has told
                    yield f"Both stay, so check which is true: {shorten(masked(old).title, 200)}"
                    yield f"  The copy has: {shorten(masked(new).title, 200)}"


def _retired_lines(file: File, archive: str) -> set[int]:
    def among(items: list[Item]) -> Iterator[int]:
        for item in items:
            if f"\n{textwrap.dedent(item.written)}\n" in archive:
                yield from item.lines
            else:
                yield from among(item.parts)

    return set(among(file.items_of(*KNOWLEDGE)))
