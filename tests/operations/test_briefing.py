from support import LOG, active, entry


def test_the_briefing_names_route_and_errors(project):
    project.add_active(active("OT-001"), active("OT-002", opened="2019-01-01")).append(
        "MEMORY.md", "[a](gone.md)"
    )
    briefing = project.ok("wake", "write the newsletter")
    assert "Route: marketing. Read memory/marketing/CONTEXT.md" in briefing
    assert "tidy" not in briefing  # two quiet threads are not worth a line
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
