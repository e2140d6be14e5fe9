import json

from support import LOG, active, entry


def test_the_briefing_names_route_stale_thread_and_errors(project):
    project.add_active(active("OT-001"), active("OT-002", opened="2019-01-01")).append(
        "MEMORY.md", "[a](gone.md)"
    )
    briefing = project.ok("wake", "write the newsletter")
    assert "Route: marketing. Read memory/marketing/CONTEXT.md" in briefing
    assert (
        briefing.count("has been open") == 1 and "OT-002 (Book the room) has been open" in briefing
    )
    assert "Lint: 1 error (broken-link in MEMORY.md)" in briefing


def test_the_briefing_is_capped_and_says_what_it_left_out(project):
    project.add_active(*(active(f"OT-{n:03}", "Long " * 90) for n in range(1, 300)))
    project.append(LOG, entry("2020-01-01", "x" * 5000) * 3).write(
        "NOW.md", "word word word\n" * 900
    )
    briefing = project.ok("wake", "long")
    assert len(briefing) <= 4000
    assert (
        "more left out: read NOW.md" in briefing
        and "thread list`)" in briefing
        and "OT-001" in briefing
    )


def test_commits_since_the_wrap_up(project):
    project.write("a.py", "1").commit("Before").close()
    assert "commit" not in project.ok("wake")
    assert "commit" not in project.commit("The wrap-up").ok("wake")
    assert "1 commit since the last wrap-up: After" in project.write("a.py", "2").commit(
        "After"
    ).ok("wake")


def test_status(project):
    project.add_active(active("OT-001", priority="low"), active("OT-002", priority="high")).write(
        "NOW.md", "x\n" * 7
    )
    status = json.loads(project.ok("status", "--format=json"))
    assert {"name": "NOW.md", "unit": "lines", "used": 7, "limit": 14} in status["budgets"]
    assert [thread["id"] for thread in status["threads"]] == ["OT-002", "OT-001"]
    assert [route["name"] for route in status["routes"]] == ["sales", "marketing", "operations"]
    assert "█" * 10 + "░" * 10 + " 7 of 14 lines" in project.ok("status")


def test_reflect_chooses_entries_and_writes_nothing(project):
    for day in (1, 2, 10):
        project.write(
            f"memory/diary/2020-01-{day:02}-session-{day}.md",
            f"## Work Done\nOther\n## User Preferences Observed\nLikes {day}.\n",
        )
    output = project.refused("reflect", "last", "2", code=0)
    assert (
        "Likes 1." not in output and "session-10.md:\nLikes 10." in output and "Other" not in output
    )
    assert "Put the point first" in output
    assert project.ok("reflect", "from 2020-01-01 to 2020-01-02").count("Likes") == 2
    assert "last 5" in project.refused("reflect", "recent", code=2)
