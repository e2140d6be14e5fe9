"""Sessions without a wrap-up, and what is saved while one runs."""

import json
import os
import re
import time
from datetime import date, timedelta
from pathlib import Path

import pytest
import time_machine

from support import LOG, TOKEN, Folder

FACT = "Initech needs a PO number on every invoice from now on"
FINDING = "The export fails because the tax column has commas."


def hook(project, name, session="a", **payload):
    event = {"hook_event_name": name, "session_id": session, "cwd": str(project.path), **payload}
    said = project.ok("hook", stdin=json.dumps(event))
    if not said.startswith("{"):
        return said
    return json.loads(said)["hookSpecificOutput"]["additionalContext"]


def records(*turns, **more):
    roles = ["user", "assistant"] * len(turns)
    said = zip(roles, turns, strict=False)
    return "".join(
        f"{json.dumps({'message': {'role': r, 'content': t}, **more})}\n" for r, t in said
    )


def talk(project, *turns, session="a", ends=True, source="startup"):
    path = project.path.parent / f"{session}.jsonl"
    hook(project, "SessionStart", session, transcript_path=str(path), source=source)
    for prompt in turns[::2]:
        hook(project, "UserPromptSubmit", session, prompt=prompt)
    with path.open("a") as file:
        file.write(records(*turns))
    if ends:
        hook(project, "SessionEnd", session, transcript_path=str(path))


def test_the_words_are_shown_until_they_are_settled(project):
    talk(
        project,
        "Draft the menu",
        FINDING,
        FACT,
        "Noted.",
        "Thanks a lot for that",
        "You are welcome!",
    )
    project.close("Flyers", session="b")
    told = hook(project, "SessionStart", "c")
    assert FACT in told and FINDING in told and "Thanks" not in told
    assert "welcome" not in project.all_text() and "None noted" not in project.all_text()
    project.ok("tidy", "--done", re.search(r"--done (\w+)", told)[1])
    assert "wrap-up" not in hook(project, "SessionStart", "d")


@pytest.mark.parametrize(
    ("prompt", "is_kept"),
    [
        (FACT, True),
        ("Die Miete steigt im März auf 900 Euro", True),
        ("Write to the mill. " * 40 + FACT, True),
        ("What does Initech need?", False),
        ("Draft a note to the mill, please", False),
    ],
)
def test_one_statement_is_enough(project, prompt, is_kept):
    talk(project, prompt, "Here it is.")
    assert (prompt[-20:] in hook(project, "SessionStart", "b")) == is_kept


def test_what_was_saved_at_once_needs_no_filing(project):
    talk(project, FACT, "Saved.", ends=False)
    project.ok("remember", "Initech needs a PO number on every invoice", session="a")
    hook(project, "SessionEnd")
    assert "wrap-up" not in hook(project, "SessionStart", "b")


def test_a_killed_session_is_written_up_under_its_own_day(project):
    talk(project, FACT, FINDING, ends=False)
    today = date.today()
    assert FACT not in hook(project, "SessionStart", "b")
    with time_machine.travel(time.time() + timedelta(3).total_seconds()):
        told = hook(project, "SessionStart", "c")
        assert f"on {today} ended" in told and FACT in told and FINDING in told
        hook(project, "SessionEnd", transcript_path=str(project.path.parent / "a.jsonl"))
    assert project.all_text().count(FACT) == 1  # it was only idle


def test_a_compaction_is_part_of_the_session(project):
    hook(project, "SessionStart")
    hook(project, "PostCompact", compact_summary=f"<diary>## Context\n{FINDING}</diary>")
    hook(project, "SessionEnd")
    assert FINDING in project.ok("wake")


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of a move")
def test_moving_a_file_is_work(project):
    hook(project.write("offer.txt", "x"), "SessionStart")
    time.sleep(0.02)  # a file's time is coarse
    (project.path / "offer.txt").rename(project.path / "sent.txt")
    hook(project, "SessionEnd")
    assert "Changed sent.txt" in project.ok("wake")


def test_a_resumed_session_is_the_same_session(project):
    project.ok("remember", "Playwright needs the tunnel", "--in", "operations/lessons.md")
    talk(project, "run Playwright", "Done.", FACT, FINDING)
    assert "wrap-up" not in hook(project, "SessionStart", source="resume")
    assert hook(project, "UserPromptSubmit", prompt="run Playwright") == ""
    project.close(session="a")
    talk(project, source="resume")
    assert "wrap-up" not in project.ok("wake") and project.all_text().count(FINDING) == 1
    assert "wrap-up" not in project.ok("log")


def test_a_session_that_ends_twice_is_listed_once(project):
    talk(project, FACT, "Noted.")
    talk(project, "The mill has moved to Quay Street", "Noted.", source="resume")
    told = project.ok("wake")
    assert FACT in told and "Quay Street" in told
    assert told.count("without a wrap-up") == project.ok("log").count("without a wrap-up") == 1


def test_the_log_entry_has_what_was_saved_on_the_way(project):
    project.ok("thread", "add", "Old job")
    project.ok("remember", FACT, "--in", "sales/terms.md", session="a")
    project.ok("thread", "add", "Ring the mill", session="a")
    project.ok("thread", "close", "1", "Done", session="a")
    project.ok("remember", "A slip", session="a"), project.ok("undo", session="a")
    project.close("Invoices", session="a")
    log = project.read(LOG)
    assert f"Invoices. Saved: {FACT}\n" in log
    assert "Worked on: Invoices" not in project.ok("wake")  # which gives the title already
    assert "created:** OT-002 (Ring the mill)" in log and "closed:** OT-001 (Old job)" in log
    assert "saved already" in project.close("Invoices", session="a")
    project.close("Later", session="a")
    assert project.read(LOG).count(FACT) == 1 and project.rules() == []


def test_a_shared_log_does_not_quote_a_private_fact(project):
    project.write(".gitignore", "terms.md\n").commit()
    project.ok("remember", FACT, "--in", "sales/terms.md", session="a")
    project.close(session="a")
    assert "Saved: one in memory/sales/terms.md" in project.read(LOG)


@pytest.fixture
def past(empty):
    root = empty.path.resolve()
    name = re.sub("[^A-Za-z0-9]", "-", str(root))
    projects = Folder(Path(os.environ["CLAUDE_CONFIG_DIR"]) / "projects")
    stamp = {"cwd": str(root), "timestamp": "2020-03-04T12:00:00.000Z"}
    projects.write(f"{name}/one.jsonl", records(f"{FACT}. Use {TOKEN}", FINDING, **stamp) + "{")
    projects.write(f"{name}/idle.jsonl", records("hello", "Hello!", **stamp))
    return empty, projects.write(f"{name}-2/x.jsonl", records(f"Other: {FACT}", cwd=f"{root}-2"))


def test_earlier_sessions_become_diary_entries_once(past):
    project, _ = past
    said = project.ok("init", ".", "--transcripts")
    assert "Reading 3 transcripts" in said and "Added 1 earlier session" in said
    [entry] = project.path.glob("memory/diary/2020-03-0*")
    assert f"{FACT}. Use [secret]" in entry.read_text() and FINDING in project.ok("tidy")
    assert "1 unfiled session" in project.ok("wake") and project.rules() == []
    before = project.snapshot()
    assert "no earlier session" in project.ok("init", ".", "--transcripts")
    assert project.snapshot() == before


def test_an_import_brings_back_nothing_erased(past):
    project, _ = past
    project.ok("init", "."), project.ok("erase", "Initech", "--yes")
    assert "may hold erased text" in project.ok("init", ".", "--transcripts")
    assert "Initech" not in project.all_text()
