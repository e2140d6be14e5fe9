from datetime import date, timedelta

import pytest

from support import ARCHIVE, THREADS, active, wrap_up


def day(offset):
    return date.today() + timedelta(offset)


@pytest.mark.parametrize("typed", ["2030-03-26", "26 March 2030", "26.03.2030", "03/26/2030"])
def test_the_table_gains_a_column_when_it_first_needs_one(project, typed):
    project.add_active(active("OT-001")).ok("thread", "add", "No deadline", "--due", "none")
    assert "Due" not in project.read(THREADS)
    project.ok("thread", "add", "Tax", "--due", typed)
    assert [thread["due"] for thread in project.threads()] == ["2030-03-26", None, None]
    assert project.rules() == []


@pytest.mark.parametrize(("typed", "says"), [("03/04/2030", "day first"), ("soon", "not a date")])
def test_an_unclear_date_is_refused(project, typed, says):
    assert says in project.refused("thread", "add", "Tax", "--due", typed)


def test_a_wrap_up_updates_a_thread_and_takes_a_bare_date(project):
    project.add_active(active("OT-001"))
    update = "\n[[update_threads]]\nid = 1\nnext_action = 'Send it'\ndue = 2030-03-26"
    assert "Updated OT-001" in project.ok("close", "-", stdin=wrap_up() + update)
    [thread] = project.threads()
    assert (thread["next_action"], thread["due"]) == ("Send it", "2030-03-26")
    assert "next action: Call" in project.read(f"{ARCHIVE}/notes-{date.today():%Y-%m}.md")
    project.ok("thread", "close", "1", "Sent"), project.ok("thread", "reopen", "1")
    assert project.threads()[0]["due"] == "2030-03-26"


def test_the_briefing_leads_with_what_is_due_and_never_suggests_closing_it(project):
    project.add_active(*(active(f"OT-00{n}", f"Job {n}") for n in (1, 2, 3)))
    for number, offset in ((1, 8), (2, 7), (3, -2)):
        project.ok("thread", "edit", str(number), "--due", str(day(offset)))
    briefing = project.ok("wake")
    due = briefing.split("\n\n")[1]
    assert due.startswith("Due:\n- OT-003 [medium, was due 2 days ago") and "OT-002" in due
    assert "OT-001" not in due and "can be closed" not in briefing
    listed = project.ok("thread", "list", "--due").splitlines()
    assert [line[:6] for line in listed] == ["OT-003", "OT-002", "OT-001"]


def test_opening_a_namesake_says_so(project):
    project.ok("thread", "add", "Pay invoice", "--context", "amount 1000")
    output = project.ok("thread", "add", "pay invoice.", "--context", "amount 100")
    assert "Opened OT-002" in output and "OT-001 is open under the same title" in output


def test_a_handoff_that_names_a_closed_thread_is_marked(project):
    project.close(now="Next: OT-001", open_threads=["Kiln"])
    assert "closed since" not in project.ok("wake")
    project.ok("thread", "close", "1", "Delivered")
    assert f"names OT-001, closed since ({day(0)}): Delivered" in project.ok("wake")
