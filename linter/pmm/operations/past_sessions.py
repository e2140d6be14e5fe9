"""`init --transcripts`: diary entries for the sessions from before there was a memory."""

from collections.abc import Iterable
from functools import partial

from pmm.commands import how_to
from pmm.edit.diary import add_diary_entry
from pmm.edit.editor import Editor, open_editor
from pmm.edit.saving import save
from pmm.memory.formats.diary import TRANSCRIPT
from pmm.memory.formats.layout import DIARY, FileKind
from pmm.memory.memory import open_memory
from pmm.operations.call import Call, Result
from pmm.operations.write_up import is_worth_keeping, write_up
from pmm.system.notes import IMPORTED, SessionNotes
from pmm.system.transcript import Transcript
from pmm.wording import count


def import_sessions(
    call: Call, sessions: Iterable[tuple[str, Transcript]], dry_run: bool = False
) -> Result:
    """It passes over those that a hook or an earlier import has dealt with, or will."""
    memory, notes = open_memory(call.root, others=False), call.notes
    lines = (line for entry in memory.documents(FileKind.DIARY) for line in entry.lines)
    known = {line.partition(TRANSCRIPT)[2] for line in lines if TRANSCRIPT in line}
    known.update(notes.ended.read(), [call.session], (each.session for each in notes.running()))
    entries, withheld = {}, 0
    for session, transcript in sessions:
        asked = transcript.requests
        replies = transcript.replies_to_last(len(asked))
        if session in known or transcript.has_wrap_up or not is_worth_keeping(asked, replies, ()):
            continue
        if SessionNotes(call.root, session).may_know_erased_text:
            withheld += 1
        else:
            entries[session] = write_up(session, asked, replies, (), ()), transcript.day

    def add(editor: Editor) -> dict[str, str]:
        return {key: add_diary_entry(editor, 0, *entry) for key, entry in entries.items()}

    said = ["There is no earlier session to add."]
    if entries and dry_run:
        said = [f"{count(len(entries), 'earlier session')} would go to {DIARY}/."]
    elif entries:
        for session, path in save(call.root, add, partial(open_editor, others=False))[1].items():
            SessionNotes(call.root, session).forgotten.write([f"{session}\t{path}{IMPORTED}"])
        said = [
            f"Added {count(len(entries), 'earlier session')} to {DIARY}/, which git ignores. "
            f"`search` finds them, and `{how_to('tidy')}` brings them up to be filed."
        ]
    if withheld:
        said.append(f"Left out: {count(withheld, 'session')} that may hold erased text.")
    return Result("\n".join(said))
