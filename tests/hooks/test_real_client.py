"""What reaches the model, with the real client and a freshly generated project."""

import shutil
import sys

import pytest

from claude_harness import call, new_text, run_session, say, text_of, why_unavailable
from pmm.formats.wrap_up import example
from support import Folder, run

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason=why_unavailable())

DIARY = "<summary>So far.\n<diary>\n## Task Summary\nPriced the offer\n</diary></summary>"


def ready(project):
    run(sys.executable, ".pmm/run.py", "status", cwd=project.path)
    return project.commit()


@pytest.fixture
def project(generated, tmp_path):
    return ready(generated(tmp_path / "Bob's $5 café", bundle=True))


def test_one_session_reaches_the_next_without_a_prompt(project):
    form = example("full").replace("'name'", "'sales'").partition("[[close_threads]]")[0]
    form = form.replace("Where we are.", "Halfway through Globex").replace(
        "Short title", "Pricing table"
    )
    close = call("Bash", command=f"python3 .pmm/run.py close - <<'TOML'\n{form}\nTOML")
    wake = call("Bash", command='python3 .pmm/run.py wake "pricing"')
    replies = [wake, say("Awake"), call("Skill", skill="close"), close, say("Saved")]
    first = run_session(project.path, ["/wake", "Let's wrap up"], replies)
    assert first.denials == []
    assert "Where we are:\nNothing in progress yet." in new_text(first.requests[0])
    assert "close - <<'TOML'" in new_text(first.requests[3])
    assert "Opened OT-001" in new_text(first.requests[4])

    opening = new_text(run_session(project.path, ["Hello"]).requests[0])
    assert opening.count("Halfway through Globex") == 1
    assert "OT-001 [medium] Pricing table" in opening and "without a wrap-up" not in opening


def test_the_model_can_invoke_each_skill(project):
    replies = [
        call("Skill", skill="wake"),
        call("Skill", skill="reflect-diary", args="last 3"),
        call("Bash", command="python3 .pmm/run.py reflect last 3"),
    ]
    session = run_session(project.path, ["Where were we?"], replies)
    assert session.denials == [] and "Read 0 diary entries" in new_text(session.requests[3])


def test_an_overlong_handoff_draws_feedback(project):
    path = str(project.path / "NOW.md")
    replies = [call("Read", file_path=path), call("Write", file_path=path, content="x\n" * 30)]
    session = run_session(project.path, ["Note this"], replies, mode="acceptEdits")
    assert "30 lines; it must stay under 15" in new_text(session.requests[2])


def test_the_profile_and_the_bundle_ask_first(project):
    paths = [str(project.path / name) for name in ("memory/project-profile.md", ".pmm/run.py")]
    replies = [
        step
        for path in paths
        for step in (call("Read", file_path=path), call("Write", file_path=path, content="x"))
    ]
    assert len(run_session(project.path, ["Edit"], replies, mode="acceptEdits").denials) == 2


@pytest.mark.parametrize("automatic", [False, True])
def test_compaction_leaves_a_diary(project, automatic):
    session = run_session(
        project.path,
        ["One", "Two", "Three", *([] if automatic else ["/compact"]), "Four"],
        [say("1"), say("2"), say("3", input_tokens=95_000 if automatic else 100)],
        [say(DIARY)],
        env={"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "100000"},
    )
    assert "<diary>" in new_text(session.compactions[0])
    assert "Session 1 (memory briefing)" in text_of(session.requests[-1]["messages"])
    [entry] = (project.path / "memory/diary").glob("*-session-1.md")
    assert "Priced the offer" in entry.read_text()
    assert project.rules() == [] and project.git("status", "--porcelain").stdout == ""


def test_a_forgotten_wrap_up_is_in_the_next_briefing(project):
    replies = [
        call("Write", file_path=str(project.path / "offer.txt"), content="x"),
        say("Drafted it"),
    ]
    run_session(project.path, ["Draft the offer"], replies, mode="acceptEdits")
    opening = new_text(run_session(project.path, ["Hello"]).requests[0])
    assert (
        'It changed offer.txt. It began with: "Draft the offer" Its last reply: "Drafted it"'
        in opening
    )
    assert "without a wrap-up" not in project.ok("wake")


def test_a_missing_bundle_blocks_nothing_and_is_said_once(project):
    shutil.rmtree(project.path / ".pmm")
    replies = [
        call("Write", file_path=str(project.path / "a.txt"), content="x"),
        say("1"),
        say("2"),
    ]
    session = run_session(
        project.path, ["One", "Two", "/compact"], replies, [say(DIARY)], mode="acceptEdits"
    )
    assert (
        project.read("a.txt") == "x"
        and len(session.requests) == 3
        and len(session.compactions) == 1
    )
    assert text_of(session.requests[-1]["messages"]).count("café/.pmm/run") == 1


def test_a_fresh_project_adds_little_to_the_first_request(tmp_path):
    (tmp_path / "an-empty-f").mkdir()
    Folder(tmp_path).ok("init", "my-project")
    run(sys.executable, ".pmm/run.py", "status", cwd=tmp_path / "my-project")
    requests = [
        run_session(tmp_path / name, ["Hello"]).requests[0] for name in ("an-empty-f", "my-project")
    ]
    texts = [text_of(r["system"]) + text_of(r["messages"]) for r in requests]
    print("added characters:", len(texts[1]) - len(texts[0]))
    assert "Capture Protocol" in texts[1] and len(texts[1]) - len(texts[0]) <= 4500
