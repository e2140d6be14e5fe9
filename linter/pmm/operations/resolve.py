"""`resolve`."""

from collections.abc import Iterator

from pmm.edit.merge import resolve as merging
from pmm.edit.merge.sync_copies import merge_copies
from pmm.edit.saving import save
from pmm.errors import CannotRunError
from pmm.memory.formats.ids import thread_id
from pmm.memory.memory import open_memory
from pmm.operations.call import Call, Result
from pmm.wording import count, shorten, some_of

_MENTIONS_SHOWN = 20


def resolve(call: Call) -> Result:
    copies = []
    if (memory := open_memory(call.root)).sync_copies:
        copies = save(call.root, merge_copies, guarded=False)[1]
    if not memory.git.top and not copies:
        raise CannotRunError(f"{call.root} has no conflicted copy, and is not in a git repository")
    if not memory.git.top:
        return Result("\n".join(copies))
    done = merging.resolve(call.root)
    lines = [*copies, *_what_was_done(done), *_what_is_left(done)]
    return Result(
        "\n".join(lines) or "No memory file is in conflict.", has_failed=bool(done.disputed)
    )


def _what_was_done(done: merging.Resolution) -> Iterator[str]:
    for path in done.staged:
        yield f"Merged and staged {path}"
    for thread, number in done.renumbered:
        yield f"{thread.id} ({thread.title}) is now {thread_id(number)}, mentions too."
    if done.handoff_archive:
        yield f"One handoff stays. The other is in {done.handoff_archive}; `wake` shows both."


def _what_is_left(done: merging.Resolution) -> Iterator[str]:
    if mentions := done.unchanged_mentions:
        yield "These lines were left as they are. Change any that means a renumbered thread:"
        for document, line in mentions[:_MENTIONS_SHOWN]:
            yield f"  {document.path}:{line}: {shorten(document.line(line).strip(), 100)}"
        if rest := mentions[_MENTIONS_SHOWN:]:
            paths = list(dict.fromkeys(document.path for document, _ in rest))
            yield f"  and {count(len(rest), 'more line')} in {some_of(paths, 20)}"
    for finding in done.doubled_ids:
        yield f"{finding.path}:{finding.line}: {finding.message}; {finding.help}."
    for path in done.disputed:
        yield f"Still in conflict: {path}. The sides disagree; choose, then `git add` it."
    if done.others:
        yield f"Not memory, so left for you: {some_of(done.others)}"
    elif done.staged and not done.disputed:
        yield "Now go on with git: commit, or --continue."
