"""What reaches the model in the real Codex, Gemini and Copilot."""

import re
import sys

import pytest

from agent_harness import AGENTS, run_agent
from claude_harness import why_unavailable
from support import LOG, run, wrap_up

pytestmark = pytest.mark.slow

LESSON = "Never ship glazed mugs before they have cooled"
FACT = "Kilnworks charges 480 for a pallet of stoneware clay"
REQUEST = "What does Kilnworks charge for a pallet of stoneware clay?"
UNFINISHED = "without a wrap-up"


@pytest.fixture(params=AGENTS)
def agent(request):
    if reason := why_unavailable(request.param):
        pytest.skip(reason)
    return request.param


@pytest.fixture
def project(generated, tmp_path, request):
    answers = ["agents_md=yes", *getattr(request, "param", [])]
    project = generated(tmp_path / "Bob's café", *answers, bundle=True)
    run(sys.executable, ".pmm/run.py", "status", cwd=project.path)
    project.close("Glazes", "Next: test the celadon", lessons=[LESSON], open_threads=["Pay rent"])
    project.ok("remember", FACT, "--in", "sales/terms.md")
    return project.commit()


@pytest.mark.parametrize("project", [[], ["sharing=private"]], indirect=True, ids=str)
def test_memory_arrives_once_and_a_wrap_up_is_clean(agent, project):
    # More than Codex takes from a hook by default.
    filler = "".join(
        f"- Batch {n} wants {n * 7} minutes more in the dryer. {'So it went. ' * 4}\n"
        for n in range(150)
    )
    project.append("MEMORY.md", f"{filler}- The last lesson\n")
    tools, form = AGENTS[agent], wrap_up("Clay", "Next: order clay")
    steps = [
        tools.write(project.path / "order.txt", "One pallet"),
        tools.shell(".pmm/run thread add 'Sieve the slip'"),
        tools.write(project.path / ".pmm/inbox/wrap-up.toml", form),
        tools.shell(".pmm/run close .pmm/inbox/wrap-up.toml"),
    ]
    told = run_agent(agent, project.path, REQUEST, steps)
    once = ["test the celadon", LESSON, "Batch 75 ", "The last lesson", "(memory briefing)", FACT]
    once += ["## Capture Protocol"]
    assert {text: told[0].count(text) for text in once} == dict.fromkeys(once, 1)
    assert re.search(r"close(/SKILL.md|</name>)", told[0])
    assert "Session 2 saved" in told[-1] and "order clay" in project.read("NOW.md")
    # Only if both commands knew their session:
    assert "Sieve the slip" in project.read(LOG).partition("| Clay\n")[2].partition("\n#")[0]
    assert UNFINISHED not in project.ok("wake") + project.all_text()
    assert "pmm-" not in project.git("status", "--porcelain").stdout


def test_a_forgotten_wrap_up_is_noticed(agent, project):
    tools = AGENTS[agent]
    steps = [
        tools.write(project.path / "order.txt", "One pallet"),
        tools.write(project.path / "memory/sales/notes.md", "<<<<<<< a\nx\n=======\n>>>>>>> b\n"),
        "The supplier closes for all of August, so orders must go out by July.",
    ]
    told = run_agent(agent, project.path, "Please write the order for Kilnworks", steps)
    assert "conflict-marker" in told[-1]
    briefing = project.ok("wake")
    (diary,) = (
        entry.read_text("utf-8")
        for entry in project.path.glob("memory/diary/2*.md")
        if "order" in entry.read_text("utf-8")
    )
    assert UNFINISHED in briefing and "order.txt" in diary and "briefing" not in diary
    assert diary.count("write the order for Kilnworks") == 1
    assert diary.count("closes for all of August") == (agent != "copilot")


@pytest.mark.skipif(bool(why_unavailable("codex")), reason=why_unavailable("codex"))
def test_codex_is_briefed_below_the_root_and_its_sandbox_is_on(project):
    steps = [AGENTS["codex"].shell("touch ../.git/probe")]
    told = run_agent("codex", project.path, "Hello", steps, folder="planning")
    assert LESSON in told[0] and not (project.path / ".git/probe").exists()


@pytest.mark.skipif(bool(why_unavailable("copilot")), reason=why_unavailable("copilot"))
def test_copilot_needs_no_file_of_its_own(make):
    project, copilot = make(bundle=True), AGENTS["copilot"]
    skill = project.read(".claude/skills/close/SKILL.md")  # whose variable it leaves as it is
    file, command = re.search(r"(?s)TOML below to `(.*?)`.*?Run `(.*?)`", skill).groups()
    steps = [copilot.write(project.path / file, wrap_up()), copilot.shell(command)]
    told = run_agent("copilot", project.path, "Wrap up", steps)
    assert "(memory briefing)" in told[0] and "Session 1 saved" in told[-1]
