"""Replaces the handoff. In current-state.md, the decisions stay."""

from collections.abc import Iterator
from datetime import datetime

from pmm.edit.archiving import archive_handoff
from pmm.edit.decisions import file_decision
from pmm.edit.editor import Editor, editable_layout_file, free_text, keep_as_private
from pmm.edit.facts import as_bullet
from pmm.errors import RefusedError
from pmm.memory.budgets import budget_for
from pmm.memory.formats.handoff import Handoff, State, read_handoff, read_state
from pmm.memory.formats.layout import GENERAL_DECISIONS, FileKind
from pmm.memory.history import recent_handoffs
from pmm.memory.items import File, ItemKind
from pmm.text.document import Document, Splice
from pmm.wording import count, shorten

_EARLIER = f"- [Earlier decisions]({GENERAL_DECISIONS})"


def is_recorded(editor: Editor, fingerprint: str) -> bool:
    """Whether the wrap-up with this fingerprint has replaced the handoff before."""
    texts = [editable_layout_file(editor, FileKind.HANDOFF).text]
    texts += [archived.text for archived in recent_handoffs(editor)]
    return any(read_handoff(t).fingerprint == fingerprint for t in texts if fingerprint in t)


def handoff_body(editor: Editor, now: str, questions: list[str] | None) -> str:
    """With `questions` None, those that current-state.md has stay."""
    text = free_text(editor, editor.layout_files[FileKind.HANDOFF])
    body = text.block("\n".join(now.splitlines()).strip("\n").rstrip())
    if not editor.layout.state_has_sections:
        return body
    old, new = _state(editor), read_state(body)
    listed = "\n".join(f"- {text.inline(question)}" for question in questions or ())
    asked = "\n".join(filter(None, [new.questions, listed]))
    if questions is None and not asked:
        asked = old.questions
    return State(new.being_built, _joined(old.decisions, new.decisions), asked).format()


def _state(editor: Editor) -> State:
    return read_state(_handoff(editable_layout_file(editor, FileKind.HANDOFF)).body)


def _handoff(document: Document) -> Handoff:
    """Without the front matter, which stays in its place."""
    return read_handoff("".join(f"{document.line(number)}\n" for number in document.body_lines))


def _joined(old: str, new: str) -> str:
    """Both lists of decisions, with none twice."""
    have = {item.key for item in File(Document("", old), FileKind.NOTE).items}
    typed = Document("", new)
    repeats = [item for item in File(typed, FileKind.NOTE).items if item.key in have]
    added = typed.spliced(Splice(item.line, len(item.lines)) for item in repeats).strip("\n")
    return "\n".join(filter(None, [old, "" if added in old else added]))


def add_key_decision(editor: Editor, text: str) -> str:
    """Adds a decision to current-state.md, and returns that file's path."""
    document, state = editable_layout_file(editor, FileKind.HANDOFF), _state(editor)
    item = as_bullet(editor, document.path, text)
    body = state._replace(decisions=_joined(state.decisions, item)).format()
    old = _handoff(document)
    _write(editor, old._replace(body=body).format() if old.written else body)
    return document.path


def replace_handoff(
    editor: Editor, old: Document, body: str, title: str, fingerprint: str, unseen: bool
) -> Iterator[str]:
    """`unseen` says that the old one was written after this session woke."""
    clone, commit = editor.state.clone, (editor.git.head or "")[:10]
    branch = clone.branch if clone else ""
    new = Handoff(body, title, datetime.now().astimezone(), commit, branch, fingerprint)
    if editor.layout.is_own:
        from pmm.edit.their_handoff import add_wrap_up

        yield from add_wrap_up(editor, editable_layout_file(editor, FileKind.HANDOFF), new)
        return
    kept_in = archive_handoff(editor, old.text, parallel=unseen)
    _write(editor, new.format())
    yield f"Replaced {old.path}"
    if moved := _move_oldest_decisions(editor):
        yield f"Made room by moving {count(moved, 'decision')} to {GENERAL_DECISIONS}"
    _check_budget(editor)
    if unseen:
        yield (
            f"This replaced a handoff that you hadn't seen, written after you woke. It is kept in "
            f"{kept_in}, and the next briefing shows both. It said: {shorten(old.loaded_text, 600)}"
        )


def _write(editor: Editor, text: str) -> None:
    document = editable_layout_file(editor, FileKind.HANDOFF)
    body = document.body_lines
    editor.splice(document, Splice(body.start, len(body), [text.rstrip("\n")]))


def _move_oldest_decisions(editor: Editor) -> int:
    """They stay in force, in the file that current-state.md then links to."""
    moved = 0
    while editor.layout.state_has_sections and _budget_fault(editor):
        state = editable_layout_file(editor, FileKind.HANDOFF)
        decisions = editor.as_file(state).items_of(ItemKind.DECISION)
        if not decisions:
            break
        oldest = decisions[0]
        keep_as_private(editor, state.path, editor.tree.in_disk_case(GENERAL_DECISIONS))
        file_decision(editor, GENERAL_DECISIONS, oldest.text, "", oldest.saved or editor.today)
        pointer = []
        if _EARLIER not in state.lines:
            pointer = [_EARLIER]
        editor.splice(state, Splice(oldest.line, len(oldest.lines), pointer))
        moved += 1
    return moved


def _budget_fault(editor: Editor) -> str:
    handoff = editable_layout_file(editor, FileKind.HANDOFF)
    budget = budget_for(editor.config, handoff.path, FileKind.HANDOFF)
    assert budget
    if budget.first_line_too_many(handoff):
        return f"has {len(handoff.loaded)} lines, and {handoff.path} must stay under {budget.lines}"
    if budget.first_line_too_large(handoff):
        size = handoff.size
        return f"has {size:,} characters, and {handoff.path} may hold {budget.characters:,}"
    return ""


def _check_budget(editor: Editor) -> None:
    if fault := _budget_fault(editor):
        advice = "Keep where you are and the next step"
        raise RefusedError(f"'now' {fault}. {advice}. Nothing was written")
