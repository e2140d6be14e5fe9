import json

import pytest

from pmm.memory.formats.diary import NO_WRAP_UP, format_sections
from support import ARCHIVE, LOG, TOKEN, entry

DECISIONS = "memory/sales/decisions.md"


def logged(project, *period):
    return json.loads(project.ok("log", *period, "--format=json"))["sessions"]


def titles(project, *period):
    return [session["title"] for session in logged(project, *period)]


def deciding(day, title, decisions):
    return entry(day, title).replace("**Decisions:** none", f"**Decisions:** {decisions}")


@pytest.fixture
def history(project):
    archived = entry("2020-01-31", "A") + entry("2020-02-01", "B") + entry("2020-02-01", "C")
    project.write(f"{ARCHIVE}/log-2020-02.md", archived)
    return project.append(
        LOG, entry("2020-03-01", "F") + entry("29 Feb 2020", "E") + entry("2020-02-29", "D")
    )


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("", "ABCDEF"),
        ("last 2", "EF"),
        ("2020-02", "BCDE"),
        ("february 2020", "BCDE"),
        ("from 2020-01-31 to 1 Feb 2020", "ABC"),
    ],
)
def test_a_period_spans_the_archive_and_the_log_oldest_first(history, period, expected):
    assert titles(history, *period.split()) == list(expected)


def test_the_text_gives_places_and_leaves_out_empty_fields(history):
    assert history.refused("log", "2020-01", code=0) == (
        f"2020-01-31  A  ({ARCHIVE}/log-2020-02.md:2)\n"
        "  Worked on: A of 2020-01-31\n\n"
        "1 session from 2020-01-01 to 2020-01-31.\n"
    )


def test_what_is_not_shown_is_accounted_for(history):
    assert "The last 2 of 6 sessions." in history.ok("log", "last 2")
    assert "The record runs from 2020-01-31 to 2020-03-01." in history.ok("log", "2019-05")
    history.append(LOG, entry("01/02/2020", "Unclear"))
    assert f"for want of a clear date: {LOG}:" in history.ok("log", "2020-02")
    assert "01/02/2020 | Unclear" in titles(history)


@pytest.mark.parametrize(
    ("period", "cause"),
    [
        ("recent", "'recent' is not a period"),
        ("last 0", "is not a period"),
        ("from 01/02/2020 to 2020-03-01", "could be day first or month first"),
    ],
)
def test_a_bad_period_names_its_cause(project, period, cause):
    assert cause in project.refused("log", period, code=2)


def test_an_entry_left_in_both_places_is_one_session(history):
    history.append(f"{ARCHIVE}/log-2020-02.md", entry("2020-02-29", "D"))
    assert titles(history) == list("ABCDEF")


@pytest.mark.parametrize("layout", ["full", "handoff", "two-file"])
def test_every_layout_lists_its_wrap_ups(make, layout):
    project = make(f"layout={layout}")
    assert project.ok("log") == "No session has been wrapped up yet.\n"
    for title in ("First", "Second", "Third"):
        project.close(title, f"After {title}")
    sessions = logged(project, "today")
    assert [session["title"] for session in sessions] == ["First", "Second", "Third"]
    for session in sessions:
        assert session["title"] in project.read(session["path"]).split("\n")[session["line"] - 1]


def test_a_handoff_written_by_hand_is_a_session(make):
    project = make("layout=handoff").write("NOW.md", "Still on the tax return\n")
    project.write(
        f"{ARCHIVE}/handoffs-2020-01.md",
        "## Handoff replaced 2020-01-03\n\nNothing in progress yet.\n\n"
        "## Handoff replaced 2020-01-09\n\nHalfway through the tax return\n",
    )
    assert [(session["date"], session["text"]) for session in logged(project)] == [
        ("2020-01-03", "Halfway through the tax return"),
        ("2020-01-09", "Still on the tax return"),
    ]


def test_a_superseded_decision_is_labelled_in_the_entry_that_made_it(project):
    project.append(
        LOG,
        deciding("2020-03-01", "Back again", "Fixed fee")
        + deciding("2020-01-01", "Same day", "Fee notes go by post")
        + deciding("2020-01-01", "Pricing", "Net 30; Fixed fee (Why: capped budget)"),
    )
    project.append(
        DECISIONS,
        "\n## 2020-01-01 | Net 30\n\n## 2020-01-01 | Fixed fee\n\n"
        "Superseded 2020-02-01 by: Day rate\n\n## 2020-03-01 | Fixed fee\n",
    )
    labels = {s["title"]: [d["by"] for d in s["superseded"]] for s in logged(project)}
    assert labels == {"Pricing": ["Day rate"], "Same day": [], "Back again": []}
    assert '"Fixed fee" was superseded on 2020-02-01 by: Day rate' in project.ok("log")


def test_secrets_comments_and_control_characters_are_not_printed(project):
    project.append(LOG, entry("2020-01-01", f"{TOKEN} \x1b]0;title\x07") + "<!-- aside -->\n")
    for output in (project.ok("log"), project.ok("log", "--format=json")):
        assert "[secret]" in output
        assert not any(part in output for part in (TOKEN, "aside", "\x1b"))


@pytest.mark.parametrize("layout", ["full", "two-file"])
def test_a_decision_that_a_wrap_up_replaced_is_labelled(make, layout):
    project = make(f"layout={layout}")
    project.close("A fixed fee", decisions=[{"text": "Fixed fee", "why": "a capped budget"}])
    project.close("Again", decisions=[{"text": "Day rate", "replaces": "fixed fee"}])
    assert [[d["decision"] for d in s["superseded"]] for s in logged(project)] == [
        ["Fixed fee"],
        [],
    ]


@pytest.mark.parametrize("layout", ["full", "handoff"])
def test_a_session_without_a_wrap_up_is_listed_from_the_diary(make, layout):
    project = make(f"layout={layout}")
    project.close("Wrapped up", "Next")
    project.write(
        "memory/diary/2020-01-01-session-1.md",
        format_sections({"task_summary": f"{NO_WRAP_UP}\n- Asked: fix the rota"}),
    )
    assert titles(project) == ["Ended without a wrap-up", "Wrapped up"]
    assert logged(project, "2020")[0]["text"] == "- Asked: fix the rota"
