"""One project, carried on in turn by every client."""

import sys

import pytest

from agent_harness import AGENTS, run_agent
from chat import chatting
from claude_harness import call, new_text, run_session, why_unavailable
from support import run

MISSING = next(filter(None, map(why_unavailable, ["claude", *AGENTS])), "")


def closing(name):
    return f".pmm/run close --title Work --now 'Next: what {name} left' --lesson 'As {name} found'"


def knows(told, *earlier):
    has_lessons = all(f"As {name} found" in told for name in earlier)
    return has_lessons and f"what {earlier[-1]} left" in told and "without a wrap-up" not in told


@pytest.mark.skipif(bool(MISSING), reason=MISSING)
@pytest.mark.slow
def test_each_knows_what_the_last_one_saved(make):
    project = make("agents_md=yes", bundle=True)
    run(sys.executable, ".pmm/run.py", "status", cwd=project.commit().path)
    run_session(project.path, ["Wrap up"], [call("Bash", command=closing("claude"))])
    with chatting(project.path) as chat:
        assert knows(chat.ok("wake", request="Go on"), "claude")
        chat.ok("close", title="Work", now="Next: what chat left", lessons=["As chat found"])
    earlier = ["claude", "chat"]
    for name, agent in AGENTS.items():
        told = run_agent(name, project.path, "Go on", [agent.shell(closing(name))])
        assert knows(told[0], *earlier), name
        earlier.append(name)
    last = run_session(project.path, ["Go on"]).requests[0]
    assert knows(new_text(last), *earlier) and "Session 6" in new_text(last)
    assert project.rules() == []
