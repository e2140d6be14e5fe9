def test_reflect_chooses_entries_and_writes_nothing(project):
    for day in (1, 2, 10):
        project.write(
            f"memory/diary/2020-01-{day:02}-session-{day}.md",
            f"## Work Done\nOther\n## User Preferences Observed\nLikes {day}.\n",
        )
    output = project.refused("reflect", "last", "2", code=0)
    assert "Likes 1." not in output and "Other" not in output
    assert "session-10.md:\nLikes 10." in output
    assert "Put the point first" in output
    assert project.ok("reflect", "from 2020-01-01 to 2020-01-02").count("Likes") == 2
    assert project.ok("reflect", "January", "2020").count("Likes") == 3
    assert "last 5" in project.refused("reflect", "recent", code=2)


def test_a_superseded_decision_is_labelled(project):
    project.close("Pricing", decisions=["Fixed fee"])
    project.close("Again", decisions=[{"text": "Day rate", "replaces": "fixed fee"}])
    assert project.ok("reflect").count('No longer stands: "Fixed fee"') == 1
