"""What reaches the model, with the real client and a freshly generated project."""

import json
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from claude_harness import call, new_text, run_session, say, text_of, why_unavailable
from machines import needs
from pmm.memory.formats.layout import FULL
from pmm.memory.formats.wrap_up import example
from support import Folder, filled_in, run, wrap_up

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason=why_unavailable())

DIARY = "<summary>So far.\n<diary>\n## Task Summary\nPriced the offer\n</diary></summary>"


def ready(project):
    run(sys.executable, ".pmm/run.py", "status", cwd=project.path)
    return project.commit()


@pytest.fixture
def project(generated, tmp_path):
    return ready(generated(tmp_path / "Bob's $5 café", bundle=True))


def wrapping_up(folder, form):
    return [
        call("Write", file_path=str(folder / ".pmm/inbox/a.toml"), content=form),
        call("Bash", command=".pmm/run close '.pmm/inbox/a.toml'"),
    ]


@needs("bwrap", "socat")
def test_a_wrap_up_in_a_sandboxed_worktree_outlives_it(generated):
    # The sandbox lets a command write anywhere in the temporary folder, so this can't be there.
    with tempfile.TemporaryDirectory(dir=Path.home()) as outside:
        main = generated(Path(outside, "main"), "sharing=private", bundle=True)
        sandbox = {"enabled": True, "failIfUnavailable": True, "autoAllowBashIfSandboxed": False}
        settings = json.loads(main.read(".claude/settings.json")) | {"sandbox": sandbox}
        del settings["hooks"]["SessionEnd"]  # the worktree may be gone before that can run
        ready(main.write(".claude/settings.json", json.dumps(settings))).close(open_threads=["One"])
        tree = Path(outside, "tree")
        main.git("worktree", "add", tree)
        form = wrap_up("Kiln", "Next: fire it", open_threads=["Glaze"], diary={"context": "Cone 6"})
        session = run_session(tree, ["Wrap up"], wrapping_up(tree, form), trusted=[main.path])
        assert session.denials == [] and "Opened OT-002" in new_text(session.requests[2])
        assert "fire it" not in main.read("NOW.md")  # the sandbox was really on
        main.git("worktree", "remove", tree)

        opening = new_text(run_session(main.path, ["Hello"]).requests[0])
        assert all(text in opening for text in ("Next: fire it", "OT-002 [medium] Glaze", "Kiln"))
        assert "Cone 6" in main.all_text() and main.rules() == []


def test_one_session_reaches_the_next_without_a_prompt(project):
    form = filled_in(example(FULL)).replace("Where we are.", "Halfway through Globex")
    form = form.replace("Short title", "Pricing table").partition("[[update_threads]]")[0]
    replies = [call("Bash", command=".pmm/run wake pricing"), say("Awake")]
    replies += [call("Skill", skill="close"), *wrapping_up(project.path, form), say("Saved")]
    first = run_session(project.path, ["/wake", "Let's wrap up"], replies)
    assert first.denials == []
    assert "Where we are:\nNothing in progress yet." in new_text(first.requests[1])
    assert re.search(r"close '\.pmm/inbox/[0-9a-f-]+\.toml'", new_text(first.requests[3]))
    assert "Opened OT-001" in new_text(first.requests[5])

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
        say("Drafted it. The PDF export fails on long titles."),
    ]
    run_session(project.path, ["Draft the offer"], replies, mode="acceptEdits")
    opening = new_text(run_session(project.path, ["Hello"]).requests[0])
    assert "- User: Draft the offer\n- Changed offer.txt" in opening
    assert "The PDF export fails on long titles." in opening
    assert "Drafted it" in project.ok("search", "drafted")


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
    assert "Capture Protocol" in texts[1] and len(texts[1]) - len(texts[0]) <= 2800


def test_single_quotes_keep_a_fact_and_need_no_approval(project):
    text = 'Bob\'s rate: $950 a day, `date` and "$(id)" too!'
    replies = [call("Bash", command=f".pmm/run remember {shlex.quote(text)}")]
    session = run_session(project.path, ["Note the rate"], replies)
    assert "remember 'TEXT'" in new_text(session.requests[0]) and session.denials == []
    assert text in project.read("MEMORY.md") and text in new_text(session.requests[1])


def test_a_session_that_began_in_a_subfolder_can_close(project):
    write, _ = wrapping_up(project.path, wrap_up("Kiln", "Next: fire it"))
    replies = [write, call("Bash", command="../../.pmm/run close .pmm/inbox/a.toml")]
    below = project.write("src/app/a.txt", "a").path / "src/app"
    session = run_session(below, ["/close"], replies, trusted=[project.path])
    assert "`../.pmm/run close" in new_text(session.requests[0]) and session.denials == []
    assert "fire it" in project.read("NOW.md")
