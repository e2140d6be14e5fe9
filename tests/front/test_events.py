"""`pmm hook`, given events as the client sends them."""

import json
import time
from datetime import date

import pytest

from pmm.front.agents.claude import Event
from pmm.front.hook import answer
from pmm.system.lock import locked
from support import PMM, TOKEN, run

DIARY = f"memory/diary/{date.today()}-session-"


def hook(project, name, session="s1", **payload):
    event = {"hook_event_name": name, "session_id": session, "cwd": str(project.path), **payload}
    result = run(*PMM, "hook", cwd=project.path, input=json.dumps(event))
    assert result.stderr == ""
    return (
        json.loads(result.stdout)["hookSpecificOutput"]["additionalContext"]
        if result.stdout.startswith("{")
        else result.stdout
    )


def edit(project, name, text, session="s1"):
    project.write(name, text)
    return hook(project, "PostToolUse", session, tool_input={"file_path": str(project.path / name)})


def test_the_briefing_does_not_repeat_an_import(project):
    project.close("Earlier work", "The handoff")
    briefing = hook(project, "SessionStart", source="compact")
    assert "Earlier work" in briefing and "The handoff" not in briefing
    assert "The handoff" in hook(project.replace("CLAUDE.md", "@NOW.md", ""), "SessionStart")


def test_feedback_is_about_the_edited_memory_file_alone(project):
    project.append("MEMORY.md", "[a](gone.md)")
    feedback = edit(project, "NOW.md", "x\n" * 30)
    assert "30 lines" in feedback and "gone.md" not in feedback
    assert (
        edit(project, "NOW.md", "x\n")
        == edit(project, "src/a.py", TOKEN)
        == edit(project, "docs/a.md", "[a](b.md)")
        == ""
    )
    assert "not valid TOML" in edit(project, "pmm.toml", "[")


def test_compaction_writes_the_diary_and_overwrites_nothing(project):
    reply = "<analysis>a <diary> is due</analysis><summary>S\n<diary>\n"
    reply += f"## Task Summary\nPricing {TOKEN}\n**Context:** Shop\n</diary></summary>"
    hook(project.commit(), "PostCompact", compact_summary=reply)
    hook(project, "PostCompact", compact_summary="<summary>Only a summary</summary>")
    hook(project, "PostCompact", compact_summary="A subagent's", agent_id="a1")
    assert "## Task Summary\n\nPricing [secret]\n" in project.read(f"{DIARY}1.md") and project.read(
        f"{DIARY}1.md"
    ).endswith("\nShop\n")
    assert "Only a summary" in project.read(f"{DIARY}2.md") and "subagent" not in project.all_text()
    assert project.rules() == [] and project.git("status", "--porcelain").stdout == ""


@pytest.mark.parametrize("through_a_shell", [False, True])
@pytest.mark.parametrize("in_git", [False, True])
def test_a_forgotten_wrap_up_is_told_until_it_is_settled(project, through_a_shell, in_git):
    hook(project.commit() if in_git else project, "SessionStart")
    project.write("offer.txt", "x") if through_a_shell else edit(project, "offer.txt", "x")
    assert "wrap-up" not in hook(project, "SessionStart", "other")
    project.close("Another session's", session="other")
    hook(project, "SessionEnd")
    assert "Changed offer.txt" in project.read(f"{DIARY}2.md")
    hook(project, "SessionStart", "nightly"), hook(project, "SessionEnd", "nightly")
    told = hook(project, "SessionStart", "s2")
    project.close(session="s2")
    assert "- Changed offer.txt" in told and "- Changed offer.txt" in project.ok("wake")
    project.ok("tidy", "--done", told.partition("tidy --done ")[2][:6])
    assert "without a wrap-up" not in project.ok("wake") and project.rules() == []


@pytest.mark.parametrize("layout", ["full", "handoff", "two-file"])
@pytest.mark.parametrize("prompts", [2, 3])
def test_three_requests_are_worth_saving(make, layout, prompts):
    project = make(f"layout={layout}").commit()
    hook(project, "SessionStart")
    for prompt in [f"Compare kiln brands with {TOKEN}", "And the prices?", "Thanks"][:prompts]:
        hook(project, "UserPromptSubmit", prompt=prompt)
    hook(project, "SessionEnd")
    assert ("Compare kiln brands with [secret]" in project.ok("search", "kiln")) == (prompts == 3)
    assert "session-" not in project.git("status", "--porcelain", "-uall").stdout
    assert project.rules() == []
    assert not [
        p for p in project.path.rglob("*") if p.is_file() and TOKEN.encode() in p.read_bytes()
    ]


def test_a_hook_keeps_its_text_when_the_lock_is_held(project):
    with locked(project.commit().path):
        hook(project, "PostCompact", compact_summary="Priced the kiln")
    assert "Priced the kiln" in project.ok("search", "kiln")
    project.close()
    assert "Priced the kiln" in project.all_text() and project.rules() == []


def test_a_stale_rewrite_of_the_lessons_draws_feedback(project):
    stale = project.read("MEMORY.md")
    project.close(lessons=["Cone 6 glaze runs on porcelain"])
    assert "Cone 6" in edit(project, "MEMORY.md", f"{stale}- Wedge the clay twice\n")


def test_hooks_can_be_switched_off(project):
    event = json.dumps({"hook_event_name": "SessionStart"})
    assert run(*PMM, "hook", cwd=project.path, input=event, env={"PMM_HOOKS": "off"}).stdout == ""


def test_a_damaged_note_is_passed_over(project):
    hook(project, "SessionStart"), edit(project, "a.txt", "x"), hook(project, "SessionEnd")
    hook(project, "SessionStart")
    for note in (project.path / ".pmm-local/notes").glob("*/*"):
        note.write_bytes(b"\xff\xfe\0")
    assert hook(project, "SessionStart").startswith("Session 1")
    assert "saved" in project.close(session="s1")


def test_only_the_first_briefing_offers_to_fill_the_routes(project):
    assert "Offer once" in hook(project, "SessionStart")
    assert "Offer once" not in hook(project, "SessionStart", "s2")


@pytest.mark.parametrize("how", ["command", "terminal", "by hand", "changed nothing"])
def test_other_sessions_are_never_reported(project, how):
    hook(project.commit().write("dirty.txt", "x"), "SessionStart")
    if how == "changed nothing":
        edit(project, "offer.txt", "x", session="another")
    else:
        edit(project, "offer.txt", "x")
        edit(project, "NOW.md", "Next") if how == "by hand" else project.close(
            session="s1" if how == "command" else None,
            decisions=[{"text": "x", "workspace": "sales"}],
        )
    time.sleep(0.01)
    hook(project, "SessionEnd")
    assert "without a wrap-up" not in project.ok("wake")


@pytest.mark.parametrize(
    "payload",
    [
        "",
        "[]",
        "null",
        "{",
        '{"hook_event_name": "beforeShell"}',
        '{"hook_event_name": "PostToolUse", "tool_input": 3}',
        '{"hook_event_name": "PostCompact"}',
    ],
)
def test_an_unfamiliar_payload_is_passed_over(project, payload):
    result = run(*PMM, "hook", cwd=project.path, input=payload)
    assert result.stdout == result.stderr == ""


def test_broken_settings_are_said_once_at_start(project):
    project.append("pmm.toml", "[")
    assert "pmm.toml: not valid TOML" in hook(project, "SessionStart", source="startup")
    assert (
        hook(project, "SessionStart", source="compact")
        == edit(project, "NOW.md", "x")
        == hook(project, "SessionEnd")
        == ""
    )


def test_a_handoff_that_another_session_wrote_by_hand_is_unseen(project):
    hook(project, "SessionStart", "first")
    edit(project, "NOW.md", "Written by hand", session="second")
    assert "Written by hand" in project.close(session="first")


def in_process(project, name, session="s1", **payload):
    event = Event({"hook_event_name": name, "session_id": session, **payload})
    event.root = str(project.path)
    return answer(event)


def transcript(folder, *said):
    records = ({"message": {"role": role, "content": text}} for role, text in said)
    (folder / "t.jsonl").write_text("\n".join(map(json.dumps, records)))
    return str(folder / "t.jsonl")


@pytest.mark.parametrize("source", ["running", "resume", "startup"])
def test_only_a_session_begun_since_an_erasure_has_its_words_saved(project, tmp_path, source):
    in_process(project, "SessionStart", source="startup")
    project.ok("erase", "Marlowe", "--yes")
    if source != "running":
        in_process(project, "SessionEnd"), in_process(project, "SessionStart", source=source)
    in_process(project, "SessionStart", source="compact")
    in_process(project, "PostCompact", compact_summary="Summed up Marlowe")
    for _ in range(3):
        in_process(project, "UserPromptSubmit", prompt="Asking about Marlowe")
    path = transcript(tmp_path, ("assistant", "Replied on Marlowe at length"))
    in_process(project, "SessionEnd", transcript_path=path)
    for words in ("Summed up", "Asking about", "Replied on"):
        assert (f"{words} Marlowe" in project.all_text()) == (source == "startup")
    assert "without a wrap-up" in project.ok("wake")


@pytest.mark.parametrize("seen_by_hooks", [True, False])
def test_what_the_client_adds_to_a_prompt_is_not_a_request(project, tmp_path, seen_by_hooks):
    project.ok("remember", "Globex invoices go through Coupa", "--in", "sales/terms.md")
    editor = "<ide_opened_file>Globex invoices</ide_opened_file>\n<ide_selection>x</ide_selection>"
    prompts = ["<task-notification>Globex invoices</task-notification> Read the output"]
    prompts += [f"{editor}\nfix <b> number {number}" for number in range(3)]
    for prompt in prompts if seen_by_hooks else ():
        assert in_process(project, "UserPromptSubmit", prompt=prompt) == ""
    path = transcript(tmp_path, *(("user", prompt) for prompt in prompts))
    in_process(project, "SessionEnd", transcript_path=path)
    assert "User: fix <b> number 0" in project.ok("wake")
    assert "Globex" not in project.read(f"{DIARY}1.md")


@pytest.mark.parametrize("lines_read", [5, 9])
def test_a_read_that_was_cut_short_holds_nothing_back(project, lines_read):
    project.ok("remember", "Globex invoices go through Coupa", "--in", "sales/terms.md")
    read = {"tool_name": "Read", "tool_input": {"file_path": "memory/sales/terms.md"}}
    response = {"file": {"numLines": lines_read, "totalLines": 9}}
    in_process(project, "PostToolUse", tool_response=response, **read)
    recalled = in_process(project, "UserPromptSubmit", prompt="send the Globex invoices")
    assert ("Coupa" in recalled) == (lines_read < 9)
