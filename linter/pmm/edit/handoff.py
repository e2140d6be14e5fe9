"""Replaces the handoff. In current-state.md, the decisions stay."""

from collections.abc import Iterator
from datetime import datetime

from pmm.edit.archiving import archive_handoff
from pmm.edit.decisions import file_decision
from pmm.edit.editor import Editor, editable_core, free_text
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


def is_recorded(project: Editor, fingerprint: str) -> bool:
    """Whether the wrap-up with this fingerprint has replaced the handoff before."""
    texts = [editable_core(project, FileKind.HANDOFF).text]
    texts += [archived.text for archived in recent_handoffs(project)]
    return any(read_handoff(t).fingerprint == fingerprint for t in texts if fingerprint in t)


def handoff_body(project: Editor, now: str, questions: list[str] | None) -> str:
    """With `questions` None, those that current-state.md has stay."""
    text = free_text(project, project.core[FileKind.HANDOFF])
    body = text.block("\n".join(now.splitlines()).strip("\n").rstrip())
    if not project.layout.state_has_sections:
        return body
    old, new = _state(project), read_state(body)
    listed = "\n".join(f"- {text.inline(question)}" for question in questions or ())
    asked = "\n".join(filter(None, [new.questions, listed]))
    if questions is None and not asked:
        asked = old.questions
    return State(new.being_built, _joined(old.decisions, new.decisions), asked).format()


def _state(project: Editor) -> State:
    return read_state(_handoff(editable_core(project, FileKind.HANDOFF)).body)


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


def add_key_decision(project: Editor, text: str) -> str:
    """Adds a decision to current-state.md, and returns that file's path."""
    document, state = editable_core(project, FileKind.HANDOFF), _state(project)
    item = as_bullet(project, document.path, text)
    body = state._replace(decisions=_joined(state.decisions, item)).format()
    old = _handoff(document)
    _write(project, old._replace(body=body).format() if old.written else body)
    return document.path


def replace_handoff(
    project: Editor, old: Document, body: str, title: str, fingerprint: str, unseen: bool
) -> Iterator[str]:
    """`unseen` says that the old one was written after this session woke."""
    clone, commit = project.state.clone, (project.git.head or "")[:10]
    branch = clone.branch if clone else ""
    kept_in = archive_handoff(project, old.text, parallel=unseen)
    now = datetime.now().astimezone()
    _write(project, Handoff(body, title, now, commit, branch, fingerprint).format())
    yield f"Replaced {old.path}"
    if moved := _move_oldest_decisions(project):
        yield f"Made room by moving {count(moved, 'decision')} to {GENERAL_DECISIONS}"
    _check_budget(project)
    if unseen:
        yield (
            f"This replaced a handoff that you hadn't seen, written after you woke. It is kept in "
            f"{kept_in}, and the next briefing shows both. It said: {shorten(old.loaded_text, 600)}"
        )


def _write(project: Editor, text: str) -> None:
    document = editable_core(project, FileKind.HANDOFF)
    body = document.body_lines
    project.splice(document, Splice(body.start, len(body), [text.rstrip("\n")]))


def _move_oldest_decisions(project: Editor) -> int:
    """They stay in force, in the file that current-state.md then links to."""
    moved = 0
    while project.layout.state_has_sections and _budget_fault(project):
        state = editable_core(project, FileKind.HANDOFF)
        decisions = project.as_file(state).items_of(ItemKind.DECISION)
        if not decisions:
            break
        oldest = decisions[0]
        file_decision(project, GENERAL_DECISIONS, oldest.text, "", oldest.saved or project.today)
        pointer = [] if _EARLIER in state.lines else [_EARLIER]
        project.splice(state, Splice(oldest.line, len(oldest.lines), pointer))
        moved += 1
    return moved


def _budget_fault(project: Editor) -> str:
    handoff = editable_core(project, FileKind.HANDOFF)
    budget = budget_for(project.config, handoff.path, FileKind.HANDOFF)
    assert budget
    if budget.first_line_too_many(handoff):
        return f"has {len(handoff.loaded)} lines, and {handoff.path} must stay under {budget.lines}"
    if budget.first_line_too_large(handoff):
        size = handoff.size
        return f"has {size:,} characters, and {handoff.path} may hold {budget.characters:,}"
    return ""


def _check_budget(project: Editor) -> None:
    if fault := _budget_fault(project):
        advice = "Keep where you are and the next step"
        raise RefusedError(f"'now' {fault}. {advice}. Nothing was written")
