"""After an edit to a memory file: what it broke or lost, while the model can still mend it."""

from pmm import CONFIG, SETTINGS
from pmm.commands import how_to
from pmm.errors import CannotRunError
from pmm.lint.engine import Finding, check, errors
from pmm.lint.losses import can_lose
from pmm.lint.report import describe
from pmm.lint.rules.history import lost_lesson
from pmm.memory.formats.layout import DRAFTS, FileKind
from pmm.memory.memory import Memory, open_memory
from pmm.operations.call import Call, Result
from pmm.operations.session import note_wrap_up
from pmm.text.damage import conflict_lines
from pmm.wording import count

_SHOWN = 8


def check_edit(call: Call, path: str) -> Result:
    return Result(_feedback(call, path))


def check_conflict(call: Call, path: str) -> Result:
    """After a read, since Claude would next settle it by hand, and take one ID for two threads."""
    memory = open_memory(call.root, others=False)
    document = memory.document(path)
    if not document or not memory.kind_of(path) or not conflict_lines(document):
        return Result("")
    return Result(
        f"{path} is memory, and in conflict. Before any edit by hand, run `{how_to('resolve')}`: "
        "it keeps both sides, and leaves only what needs a choice."
    )


def _feedback(call: Call, path: str) -> str:
    is_draft = path.lower().startswith(f"{DRAFTS}/")
    try:
        memory = open_memory(call.root, others=False)
        paths = {p for p in memory.layout_files.values() if memory.tree.target(p) == path} | {path}
        # Their own protocols may wrap up in any of their files.
        is_their_way = memory.layout.is_own and memory.kind_of(path) not in (
            None,
            FileKind.INSTRUCTIONS,
        )
        if is_their_way or memory.layout_files.get(FileKind.HANDOFF) in paths:
            note_wrap_up(memory, call.notes, by_hand=True)
        if is_draft or (memory.state.is_linked and memory.private.covers(path)):
            return _keep_safe(call.root, path, is_draft)
        found = _findings(memory, paths)
    except CannotRunError as error:
        if path != CONFIG:
            return ""
        return str(error)
    if not found:
        return ""
    heading = f"The memory linter finds {count(len(found), 'problem')} in {path} after this edit:"
    lines = [heading, *map(describe, found[:_SHOWN])]
    if len(found) > _SHOWN:
        lines.append(f"`lint` shows the other {len(found) - _SHOWN:,}.")
    return "\n".join(lines)


def _findings(memory: Memory, paths: set[str]) -> list[Finding]:
    is_known = paths & (memory.kinds.keys() | {CONFIG, SETTINGS})
    if not is_known and not any(map(memory.kind_of, paths)):
        return []
    # Only a file that can lose something need wait for git, and only a lesser one for a search.
    may_lose = any(can_lose(memory, path) for path in paths if path in memory.kinds)
    if may_lose or not is_known:
        memory = Memory(memory.tree, "HEAD" if may_lose else None)
    found = errors(memory, paths) + (check(memory, [lost_lesson], paths) if may_lose else [])
    return [finding for finding in dict.fromkeys(found) if finding.path in paths]


def _keep_safe(root: str, path: str, is_draft: bool) -> str:
    """A draft is only copied, which Claude needn't know."""
    from pmm.operations.unattended import catch_up

    remarks = catch_up(root)
    if remarks or is_draft:
        return "\n".join(remarks)
    return f"{path} is private, so it has been moved from this worktree to the clone's memory."
