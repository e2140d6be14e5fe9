"""Merges the handoff, where a branch's own wins or else the newer, and its archive."""

from pmm.edit.archiving import archive_handoff
from pmm.edit.editor import Editor, append, editable
from pmm.edit.merge.files import merge_file
from pmm.edit.merge.lines import merge_lines
from pmm.edit.merge.paused import PausedMerge
from pmm.edit.merge.sides import Clash, Files, Sides, versions
from pmm.memory.formats.archive import format_handoff, read_handoffs, text_above_handoffs
from pmm.memory.formats.handoff import read_handoff, read_state
from pmm.memory.formats.layout import FileKind
from pmm.memory.history import archived_documents, archived_handoffs
from pmm.text.document import Document, Splice


def merge_handoff_archive(
    editor: Editor, files: Sides[Files], paths: list[str], clashes: list[Clash]
) -> None:
    appended = []
    for path in paths:
        base, ours, theirs = versions(files, path)
        if theirs.text.startswith(base.text):
            editor.write(path, ours.raw or text_above_handoffs(theirs))
            appended += [(path, h) for h in read_handoffs(theirs)[len(read_handoffs(base)) :]]
        else:  # they edited what was there
            merge_file(editor, files, path, clashes)
    have = {handoff.text for handoff in archived_handoffs(editor)}
    arrivals = [(path, handoff) for path, handoff in appended if handoff.text not in have]
    if not arrivals:
        return
    unseen = _take_unseen(editor)
    for path, handoff in arrivals:
        append(editor, editable(editor, path), format_handoff(handoff))
    for text in unseen:
        archive_handoff(editor, text, parallel=True)


def _take_unseen(editor: Editor) -> list[str]:
    """Takes parallel sessions' handoffs off the archive's end, the only place briefings look."""
    unseen: list[str] = []
    for document in archived_documents(editor, FileKind.OLD_HANDOFFS, last=1):
        end = len(document.text)
        for handoff in reversed(read_handoffs(document)):
            start = document.text.rfind(format_handoff(handoff), 0, end)
            if not handoff.parallel or start < 0:
                break
            unseen.insert(0, handoff.text)
            end = start
        if unseen:
            first = document.last_filled_line(0, document.line_at(end) - 1) + 1
            editor.splice(document, Splice(first, len(document.lines) - first + 1))
    return unseen


def merge_handoff(
    editor: Editor, paused: PausedMerge, files: Sides[Files], clashes: list[Clash]
) -> str | None:
    """Returns the archive file that took the older handoff, if there was a contest."""
    sides = versions(files, editor.layout_files[FileKind.HANDOFF])
    base, ours, theirs = sides
    archived = {handoff.text for handoff in archived_handoffs(editor)}

    def is_superseded(document: Document) -> bool:
        return document.text in (base.text, "") or document.text.strip("\n") in archived

    def is_the_branchs_own(document: Document) -> bool:
        branch = read_handoff(document.text).branch
        return bool(branch) and branch == paused.branch != editor.branches.default

    if theirs.text in (base.text, ours.text):
        ours_wins = True
    elif ours.text != base.text and is_the_branchs_own(ours) != is_the_branchs_own(theirs):
        ours_wins = is_the_branchs_own(ours)
    elif is_superseded(ours) != is_superseded(theirs):
        ours_wins = is_superseded(theirs)
    else:
        our_time = _written(paused, ours, base, paused.commits.ours)
        ours_wins = our_time > _written(paused, theirs, base, paused.commits.theirs)
    if ours_wins:
        newer, older = ours, theirs
    else:
        newer, older = theirs, ours
    editor.write(newer.path, newer.raw)
    if editor.layout.state_has_sections:
        _merge_key_decisions(editor, sides, newer, clashes)
    if is_superseded(older) or older.text == newer.text:
        return None
    return archive_handoff(editor, older.text, parallel=True)


def _written(paused: PausedMerge, handoff: Document, base: Document, commit: str) -> float:
    """When a handoff was written. An edit by hand leaves the stamp as it was, so ask git then."""
    stamp = read_handoff(handoff.text).written
    if stamp and stamp != read_handoff(base.text).written:
        return stamp.timestamp()
    return float(paused.git.text("log", "-1", "--format=%at", commit, "--", handoff.path) or "inf")


def _merge_key_decisions(
    editor: Editor, sides: Sides[Document], newer: Document, clashes: list[Clash]
) -> None:
    """A decision stays until it is replaced, so the older handoff's are still in force."""
    states = sides.map(lambda side: read_state(read_handoff(side.text).body))
    base, ours, theirs = (state.decisions.splitlines() for state in states)
    decisions = "\n".join(merge_lines(base, ours, theirs, clashes))
    body = read_handoff(newer.text).body
    state = read_state(body)
    if decisions != state.decisions:
        stamp = newer.text.rstrip("\n").removesuffix(body)
        text = stamp + state._replace(decisions=decisions).format()
        editor.splice(newer, Splice(1, len(newer.lines), [text]))
