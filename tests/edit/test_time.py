"""Threads that repeat or wait, facts that start or end, and deadlines in tables."""

from datetime import datetime

import pytest
import time_machine

from support import ARCHIVE, THREADS, active

TERMS, SUPPLIERS = "memory/sales/terms.md", "memory/operations/suppliers.md"


@pytest.fixture(autouse=True)
def on(project):
    with time_machine.travel(datetime(2031, 1, 10, 12).astimezone(), tick=False) as clock:
        yield lambda day: clock.move_to(datetime.fromisoformat(f"{day} 12:00").astimezone())


def due_part(project):
    return project.ok("wake").partition("Due:\n")[2].partition("\n\n")[0]


@pytest.mark.parametrize(
    ("every", "days"),
    [
        ("month", ["2031-01-31", "2031-02-28", "2031-03-31", "2031-04-30", "2031-05-31"]),
        ("3 months", ["2031-11-30", "2032-02-29", "2032-05-30"]),
        ("Yearly", ["2032-02-29", "2033-02-28", "2034-02-28", "2035-02-28", "2036-02-29"]),
        ("every 2 weeks", ["2030-12-25", "2031-01-08"]),
    ],
)
def test_a_schedule_does_not_drift(project, every, days):
    project.ok("thread", "add", "Tax", "--due", f"{days[0]} 11:00", "--every", every)
    for number, day in enumerate(days[1:], 1):
        said = project.ok("thread", "close", str(number), "Filed")
        assert f"OT-00{number + 1} is due {day} 11:00" in said
    assert [t["due"] for t in project.threads() if t["state"] == "open"] == days[-1:]
    assert project.rules() == []


@pytest.mark.parametrize(
    ("cell", "said"),
    [("month", "every month"), ("monthly", "monthly"), ("Every 2 weeks", "Every 2 weeks")],
)
def test_a_period_reads_as_words_however_it_was_typed(project, cell, said):
    project.ok("thread", "add", "Tax", "--every", "quarter")
    project.write(THREADS, project.read(THREADS).replace("quarter", cell))
    assert f"[medium, {said}] Tax" in project.ok("thread", "list")


def test_closing_twice_opens_one_occurrence_and_none_ends_it(project):
    project.close(open_threads=[{"thread": "Tax", "due": "2031-02-01", "every": "month"}])
    for _ in range(2):
        project.close("Filed", close_threads=[{"id": 1, "resolution": "Filed"}])
    project.ok("thread", "reopen", "1"), project.ok("thread", "close", "1", "Filed anew")
    project.ok("thread", "edit", "2", "--every", "none"), project.ok("thread", "close", "2", "End")
    assert [thread["state"] for thread in project.threads()] == ["closed"] * 2


def test_a_waiting_thread_stays_out_of_the_briefing_until_its_day(project, on):
    project.ok("thread", "add", "Ring the mill", "--wait", "1 March 2031")
    assert "mill" not in project.ok("wake")
    assert "waits until 2031-03-01" in project.ok("thread", "list")
    on("2031-03-01")
    assert "Ring the mill" in due_part(project)


@pytest.mark.parametrize(
    ("option", "typed"),
    [
        ("--every", "often"),
        ("--wait", "later"),
        ("--due", "2031-01-05-07"),
        ("--due", "2031-02-30"),
    ],
)
def test_what_is_garbled_is_refused(project, option, typed):
    assert typed in project.refused("thread", "add", "Tax", option, typed)


@pytest.mark.parametrize(("typed", "says"), [("2030-01-20", "355 days ago"), ("2301-01-20", "270")])
def test_a_likely_slip_of_the_year_is_queried(project, typed, says):
    assert says in project.ok("thread", "add", "Tax", "--due", typed)


def test_this_week_comes_first_and_keeps_its_words(project):
    project.add_active(*(active(f"OT-00{n}", f"Job {n}") for n in range(1, 6)))
    dues = ["2030-01-01", "2031-01-08", "2031-06-30, notice by 2031-01-15", "10-12 January 2031"]
    for number, due in enumerate([*dues, "2040-01-01"], 1):
        project.ok("thread", "edit", str(number), "--due", due)
    lines = due_part(project.replace(THREADS, "2040-01-01", "Sun 12 Jan")).splitlines()
    assert [line[7] for line in lines] == list("42351")
    assert "due today (10-12 January 2031)" in lines[0] and f"5 days ({dues[2]})" in lines[2]
    assert "Sun 12 Jan (no date can be read" in lines[3]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_date_in_a_table_is_a_deadline(project, ending):
    rows = [
        "| Harbour | liability | 900 | 13 January 2031 |",
        "| Mill | flour | 80 | monthly |",
        "| Dairy | milk | 20 | 12/01/2031 |",
        "| Laundry | linen | paid | 2031-01-11 |",
        "| ~~Printer~~ | ~~cards~~ | ~~5~~ | ~~2031-01-11~~ |",
        "| Van | lease | 300 | 2031-09-01 |",
        "| Fair | stand | 50 | 2029-01-01 |",
    ]
    project.write(SUPPLIERS, (project.read(SUPPLIERS) + "\n".join(rows)).replace("\n", ending))
    assert due_part(project).splitlines() == [
        f"- [due in 3 days (13 January 2031)] Harbour, liability — Renews, in {SUPPLIERS}:7",
        f"- [due 12/01/2031 (no date can be read in that)] Dairy, milk — Renews, in {SUPPLIERS}:9",
    ]
    assert "Van" in project.ok("thread", "list", "--due") and "Van" in project.ok("status")


def test_the_briefing_gives_the_age_of_the_handoff(project, on):
    project.close(now="The demo is tomorrow")
    assert "was written" not in project.ok("wake")
    on("2031-01-30")
    assert "The handoff was written on 2031-01-10, 20 days ago." in project.ok("wake")


@pytest.mark.parametrize(
    "old",
    [
        "- Buffet: 18 a head (2030-01-01)\n<!-- when: quote -->\n- Tea is free\n",
        "- Tea is free\n  - Buffet: 18\n    a head\n",
        "Tea is free. Buffet: 18 a head.\n",
        "Buffet: 18 a head\n\nTea is free\n",
    ],
)
def test_a_new_price_takes_over_on_its_day(project, on, old):
    project.write(TERMS, f"# Terms\n\n{old}")
    command = ["remember", "Buffet: 24 a head", "--in", "sales/terms.md", "--from", "2031-02-01"]
    project.ok(*command, "--replaces", "18 a head")
    text = project.read(TERMS)
    assert "(holds until 2031-01-31)" in text and "24 a head (holds from 2031-02-01)" in text
    project.ok(*command, "--replaces", "18 a head")
    on("2031-01-31"), project.close()
    assert project.read(TERMS) == text
    on("2031-02-01")
    asked = '{"hook_event_name": "UserPromptSubmit", "prompt": "quote them for a buffet"}'
    recalled = project.ok("hook", stdin=asked)
    assert "24 a head" in recalled and "18" not in recalled
    assert "Its last day has passed" in project.close("Later")
    assert "18" not in project.read(TERMS) and "Tea is free" in project.read(TERMS)
    assert "Buffet: 18" in project.read(f"{ARCHIVE}/retired-2031-02.md")
    assert project.rules() == []


def test_a_row_changes_on_its_day(project, on):
    def save(row, *options):
        return project.ok("remember", row, "--in", "operations/suppliers.md", *options)

    save("| Mill | flour | 80 | |")
    for cost in (90, 95):
        save(f"| Mill | | {cost} |", "--from", "2031-02-01")
    save("| Mill | rye flour |")
    assert project.read(SUPPLIERS).endswith(
        "| Mill (holds until 2031-01-31) | rye flour | 80 |  |\n"
        "| Mill (holds from 2031-02-01) | flour | 95 |  |\n"
    )
    on("2031-02-01"), save("| Mill | | 99 |")
    assert project.read(SUPPLIERS).count("Mill") == 1 and "| 99 |" in project.read(SUPPLIERS)


def test_a_fact_ends_after_its_last_day(project, on):
    fact = {"file": "sales/terms.md", "text": "Tastings are free", "until": "2031-01-20"}
    project.close(facts=[fact])
    on("2031-01-21"), project.ok("thread", "add", "Anything")
    assert "Tastings" not in project.read(TERMS) and "Tastings" in project.ok("search", "tastings")
    assert "never hold" in project.refused("remember", "Cake is free", "--until", "2031-01-20")


def saved(project, *commands):
    """Runs each twice, since that must be harmless, and gives the lines without their dates."""
    for text, *options in commands:
        for _ in range(2):
            project.ok("remember", text, "--in", TERMS, *options)
    lines = [line for line in project.read(TERMS).splitlines() if line.startswith("- ")]
    return [line[2:].rpartition(" (")[0].replace("2031-", "") for line in lines]


FIVE = ("Acme: 5",)
SIX = ("Acme: 6", "--replaces", "Acme: 5", "--from", "2031-03-01")
OFFER = ("Acme: 4", "--replaces", "Acme: 5", "--until", "2031-02-20")
LATER_OFFER = (*OFFER, "--from", "2031-02-10")


@pytest.mark.parametrize(
    ("commands", "lines"),
    [
        (
            [LATER_OFFER],
            [
                "5 (holds until 02-09)",
                "4 (holds from 02-10 until 02-20)",
                "5 (holds again from 02-21)",
            ],
        ),
        ([OFFER], ["4 (holds until 02-20)", "5 (holds again from 02-21)"]),
        (
            [OFFER, ("Acme: 3", "--replaces", "Acme: 4", "--until", "2031-02-15")],
            ["3 (holds until 02-15)", "5 (holds again from 02-16)"],
        ),
        (
            [("Acme: 5", "--replaces", "Acme: 5", "--until", "2031-02-20")],
            ["5 (holds until 02-20)"],
        ),
        (
            [SIX, ("Acme: 7", "--replaces", "Acme: 5")],
            ["7 (holds until 02-28)", "6 (holds from 03-01)"],
        ),
        (
            [SIX, ("Acme: 7", "--replaces", "Acme: 6", "--from", "2031-03-01")],
            ["5 (holds until 02-28)", "7 (holds from 03-01)"],
        ),
        (
            [SIX, ("Acme: 6", "--replaces", "Acme: 6", "--from", "2031-04-01")],
            ["5 (holds until 03-31)", "6 (holds from 04-01)"],
        ),
    ],
)
def test_one_price_holds_on_each_day(project, commands, lines):
    assert saved(project, FIVE, *commands) == [f"Acme: {line}" for line in lines]


@pytest.mark.parametrize("change", [SIX, OFFER, LATER_OFFER])
def test_forgetting_a_change_leaves_what_held_before(project, change):
    saved(project, FIVE, change), project.ok("forget", change[0])
    assert saved(project) == ["Acme: 5"]


def test_an_offer_keeps_its_last_day_when_the_line_below_is_forgotten(project):
    saved(project, FIVE, OFFER, ("Tea is free", "--until", "2031-02-28"))
    saved(project, ("Rent doubles", "--from", "2031-03-01"))
    project.ok("forget", "Acme: 5"), project.ok("forget", "Rent")
    assert set(saved(project)) == {"Acme: 4 (holds until 02-20)", "Tea is free (holds until 02-28)"}


def test_a_row_holds_again_after_an_offer(project, on):
    project.ok("remember", "| Mill | flour | 80 | |", "--in", SUPPLIERS)
    project.ok("remember", "| Mill | | 60 |", "--in", SUPPLIERS, "--until", "2031-01-20")
    on("2031-01-21"), project.close()
    assert project.read(SUPPLIERS).endswith(
        "| Mill (holds again from 2031-01-21) | flour | 80 |  |\n"
    )
    assert "60" not in project.read(SUPPLIERS)


def test_a_line_that_has_started_is_corrected_without_its_first_day(project, on):
    saved(project, FIVE, SIX), on("2031-03-02")
    assert saved(project, ("Acme: 7", "--replaces", "Acme: 6")) == ["Acme: 7"]


def test_lines_are_not_alike_for_having_days(project):
    saved(project, FIVE, SIX)
    said = project.ok("remember", "Offer: 10 off", "--in", TERMS, "--until", "2031-02-10")
    assert "Acme" not in said and "should go" not in project.ok("tidy")


@pytest.mark.parametrize("day", ["7 März 2031", "7. März 2031", "7 de marzo de 2031", "2031年3月"])
def test_a_deadline_in_another_language_is_named(project, day):
    project.ok("remember", f"| Mill | flour | 80 | {day} |", "--in", SUPPLIERS)
    assert day in due_part(project)


def test_a_row_that_takes_over_repeats_no_deadline(project):
    project.ok("remember", "| Mill | flour | 80 | 2031-01-13 |", "--in", SUPPLIERS)
    for row in ("| Mill | | 95 |", "| Van | lease | 9 | 2031-01-14 |"):
        project.ok("remember", row, "--in", SUPPLIERS, "--from", "2031-04-01")
    mill, van = due_part(project).splitlines()
    assert "Mill, flour" in mill and "Van (holds from 2031-04-01)" in van


def test_undo_does_not_retire_again_what_it_puts_back(project, on):
    saved(project, ("Tea is free", "--until", "2031-01-20")), on("2031-01-22")
    before = project.read(TERMS)
    project.ok("remember", "Sieve twice")
    assert "last day" not in project.ok("undo") and project.read(TERMS) == before


@pytest.mark.parametrize("days", [("--from", "2031-03-01"), ("--until", "2031-02-20")])
def test_a_change_that_followed_a_hint_can_be_cancelled(project, days):
    saved(project, FIVE, ("Tea is free",), ("Acme: 6", *days))
    saved(project, (f"Acme: 6 (holds {days[0][2:]} {days[1]})", "--replaces", "Acme: 5"))
    project.ok("forget", "Acme: 6")
    assert saved(project) == ["Acme: 5", "Tea is free"]
