"""Reads an agent's event from stdin and answers it. Whatever happens, the session goes on.

Most events come with every prompt or tool call, and get no answer. So until there may be something
to say, nothing is imported but the agent's module and `system/`.
"""

import os
import sys

from pmm import CONFIG, SETTINGS
from pmm.front.agents import last_asked, read_event
from pmm.front.agents.claude import Event
from pmm.system.loaded import Loaded
from pmm.system.notes import SessionNotes
from pmm.system.recall_sources import may_be_named, may_have_conflict
from pmm.system.root import find_root

_MOST_WRITTEN_UP = 5
_OF_A_PROMPT = 4_000  # characters


def run_hook(notice: str = "") -> None:
    """`notice` is for the user, at the start of a session."""
    if os.environ.get("PMM_HOOKS") == "off":
        return
    event = read_event(sys.stdin.buffer.read())
    if event is None or event.name not in _ANSWERS:
        return
    # A subagent's edits are the session's, but its start and its compactions are not.
    if event.is_from_subagent and event.name != "PostToolUse":
        return
    try:
        event.root = _project_of(event)
        _reply(event, answer(event), event.shown or notice)
    except Exception as error:
        if event.name == "SessionStart" and not event.follows_compaction:  # said once
            message = f"Project memory is not loading by itself: {str(error) or repr(error)}"
            advice = "Meanwhile, the protocols in CLAUDE.md can be followed by hand."
            _reply(event, f"{message}. {advice}", message)


def answer(event: Event) -> str:
    notes = SessionNotes(event.root, event.session)
    if notes.state.can_take_in_spare:
        _perform("take_in_spare", event)
    return _ANSWERS[event.name](event, notes)


def _project_of(event: Event) -> str:
    """The checkout that Claude is in, or the one where it started if it has left for elsewhere."""
    for folder in event.folders:
        root = find_root(folder)
        if os.path.exists(f"{root}/{CONFIG}"):
            return root
    return find_root(event.folders[0])


def _reply(event: Event, to_model: str, to_user: str) -> None:
    if to_model:
        from pmm.text.secrets.scan import mask

        print(event.reply(mask(to_model), mask(to_user)))


def _perform(name: str, event: Event, **arguments: object) -> str:
    from pmm.operations.call import Call
    from pmm.operations.table import perform

    result = perform(name, Call(event.root, event.session), **arguments)
    event.shown = " ".join(filter(None, [event.shown, result.shown]))
    return result.text


def _session_start(event: Event, notes: SessionNotes) -> str:
    if not event.is_resumed:
        notes.forget_context()
        if not event.follows_compaction:
            notes.note_fresh_start()
    notes.note_activity(event.agent, event.transcript_path)
    # A session that is killed sends no event. A hook has little time, so a few are enough.
    idle = [each for each in notes.running() if each.session != event.session and each.is_idle]
    for other in idle[:_MOST_WRITTEN_UP]:
        _end(other, *other.agent_and_transcript, has_gone_silent=True)
    files = ""
    if not event.loads_instructions and not event.is_resumed:
        files = _perform("give_instructions", event)
    return "\n\n".join(filter(None, [files, _perform("start_session", event)]))


def _prompt(event: Event, notes: SessionNotes) -> str:
    if not event.shell_names_session:
        last_asked(event.root).write([event.session])
    if not event.prompt:
        return ""
    from pmm.text.request import request_terms
    from pmm.text.secrets.scan import mask

    notes.note_activity(event.agent, event.transcript_path)
    try:
        said = []
        if Loaded(notes).changed():
            said.append(_perform("recall_changes", event))
        if request_terms(event.prompt):
            said.append(_perform("recall_for_prompt", event, prompt=event.prompt))
        else:
            _use_own_patterns(event.root)
        return "\n".join(filter(None, said))
    finally:
        if notes.may_know_erased_text:
            notes.requests.add("(not kept, after an erasure)")
        else:
            # Masked while it has its lines: a table on one line has no columns.
            notes.requests.add(
                " ".join(mask(event.prompt[: 2 * _OF_A_PROMPT]).split())[:_OF_A_PROMPT]
            )


def _use_own_patterns(root: str) -> None:
    """Few projects have any, and the others needn't wait for their settings to be parsed."""
    with open(f"{root}/{CONFIG}", "rb") as file:
        has_any = any(b"patterns" in line.partition(b"#")[0] for line in file)
    if has_any:
        from pmm.memory.config import load_config
        from pmm.system.tree import Tree

        load_config(Tree(root))


def _tool_use(event: Event, notes: SessionNotes) -> str:
    react = _edit
    if event.is_a_read:
        react = _read
    return "\n".join(filter(None, (react(event, notes, path) for path in event.files)))


def _edit(event: Event, notes: SessionNotes, path: str) -> str:
    notes.edited.add(path)
    if not path.lower().endswith(".md") and path not in (CONFIG, SETTINGS):
        return ""
    if not event.is_from_subagent and path in (loaded := Loaded(notes)).lines:
        loaded.catch_up([path])
    return _perform("check_edit", event, path=path)


def _read(event: Event, notes: SessionNotes, path: str) -> str:
    # A subagent has a context of its own, and would use up what its parent hasn't been told.
    if event.is_from_subagent:
        return ""
    if event.reads_whole_file and path.lower().endswith(".md"):
        notes.files_read.add(path)
        Loaded(notes).add(path)
    if path.lower().endswith(".md") and may_have_conflict(f"{event.root}/{path}"):
        return _perform("check_conflict", event, path=path)
    if not may_be_named(notes.sources, path):
        return ""
    return _perform("recall_for_file", event, file=path)


def _before_compaction(event: Event, notes: SessionNotes) -> str:
    return _perform("ask_for_diary", event)


def _after_compaction(event: Event, notes: SessionNotes) -> str:
    return _perform("save_summary", event, summary=event.summary)


def _session_end(event: Event, notes: SessionNotes) -> str:
    _end(notes, event.agent, event.transcript_path)
    return ""


def _end(notes: SessionNotes, agent: str, path: str, has_gone_silent: bool = False) -> None:
    from pmm.front.agents.transcripts import read_transcript
    from pmm.operations.call import Call
    from pmm.operations.table import perform

    call = Call(notes.root, notes.session)
    transcript = read_transcript(path, agent)
    perform("end_session", call, transcript=transcript, has_gone_silent=has_gone_silent)


_ANSWERS = {
    "SessionStart": _session_start,
    "UserPromptSubmit": _prompt,
    "PostToolUse": _tool_use,
    "PreCompact": _before_compaction,
    "PostCompact": _after_compaction,
    "SessionEnd": _session_end,
}
