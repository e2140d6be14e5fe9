"""Lessons, facts, decisions and deadlines that two branches change at once."""

import re
from datetime import date

import pytest

from branches import merge, thread
from support import ARCHIVE, THREADS

OLDER = "memory/topics/older-lessons.md"
TERMS = "memory/sales/terms.md"
CONTACTS = "memory/sales/contacts.md"
DECISIONS = "memory/sales/decisions.md"
RETIRED = f"{ARCHIVE}/retired-{date.today():%Y-%m}.md"
LESSON = "- Globex needs no PO number (2026-03-01)\n"
FACT = "- Globex: 900 a day. Net 30. (2026-03-01)\n"


def merged(project, on_main, on_feature, code=0):
    """What `resolve` says about the two branches' work."""
    result = merge(project, on_main, on_feature).pmm("resolve")
    assert result.exit_code == code, result.output
    if not code:
        assert project.git("diff", "--name-only").stdout == ""
        assert project.rules("--base", "main") == []
    return result.output


def conflicts(text):
    return re.findall(r"(?s)<<<<<<< [^\n]*\n(.*?)\n=======\n(.*?)\n>>>>>>> ", text)


@pytest.fixture
def known(project):
    project.append("MEMORY.md", f"\n{LESSON}" + "".join(f"- Rule {n}x holds\n" for n in range(4)))
    project.write(TERMS, f"# Terms\n\n{FACT}")
    return project.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 12")


def forget(words):
    return lambda project: project.ok("forget", words)


def remember(*arguments):
    return lambda project: project.ok("remember", *arguments)


def price(text):
    return remember(text, "--in", "sales/terms.md", "--replaces", "Globex:")


def fill_memory(project):
    project.close(lessons=[f"Thing {word} matters" for word in "pqrstu"])
    assert LESSON in project.read(OLDER)


def redate(project, path, old="2026-04-01"):
    project.write(path, project.read(path).replace(str(date.today()), old))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "retire", [forget("no PO number"), remember("Always quote a PO", "--replaces", "no PO number")]
)
def test_a_retired_lesson_stays_retired_where_the_other_side_moved_it(known, retire, order):
    merged(known, *[retire, fill_memory][::order])
    assert LESSON not in known.read("MEMORY.md") + known.read(OLDER)
    assert known.read(RETIRED).count(LESSON) == 1 and "Thing u matters" in known.read("MEMORY.md")


def test_both_sides_move_every_lesson_out_and_add_as_many(project):
    def move_and_learn(text):
        def work(project):
            project.replace("MEMORY.md", LESSON, f"- {text}\n").write(OLDER, f"# Older\n\n{LESSON}")

        return work

    project.append("MEMORY.md", f"\n{LESSON}- [Older lessons]({OLDER})\n")
    merged(project.write(OLDER, "# Older\n"), move_and_learn("Vent"), move_and_learn("Sieve"))
    assert (
        "- Sieve\n- Vent\n" in project.read("MEMORY.md") and project.read(OLDER).count(LESSON) == 1
    )


def test_where_git_merges_that_by_itself_lint_says_so(known):
    def move(project):
        project.replace("MEMORY.md", LESSON, "").write(OLDER, f"# Older lessons\n\n{LESSON}")

    known.commit().git("switch", "-c", "feature")
    known.ok("forget", "no PO number"), known.commit().git("switch", "main")
    move(known), known.commit().git("merge", "feature")
    assert "revived-lesson" in known.rules()


def test_a_lesson_that_was_squashed_in_and_then_retired(known):
    def learn_and_forget(project):
        project.ok("remember", "Ring before noon"), project.ok("forget", "before noon")
        project.ok("remember", "Write instead")

    merged(known, remember("Ring before noon"), learn_and_forget)
    assert "noon" not in known.read("MEMORY.md") and "Write instead" in known.read("MEMORY.md")


def test_a_lesson_saved_afresh_after_the_other_side_retired_it_stays(known):
    def forget_long_ago(project):
        project.ok("forget", "no PO number"), redate(project, RETIRED)

    merged(known, forget_long_ago, lambda p: p.replace("MEMORY.md", "03-01", "05-01"))
    assert "no PO number (2026-05-01)" in known.read("MEMORY.md")


@pytest.mark.parametrize("path", ["MEMORY.md", "memory/sales/lessons.md"])
def test_one_lesson_learned_on_two_days_stands_once(known, path):
    wordings = ("\n- ring before noon! (2026-04-01)\n", "\n- Ring before noon (2026-04-02)\n")
    merged(known, *(lambda p, text=text: p.append(path, text) for text in wordings))
    assert known.read(path).count("before noon") == 1


def test_two_retirements_of_one_day_stay_two_records(known):
    merged(known, forget("Rule 1x"), remember("Rule 2x is over", "--replaces", "Rule 2x"))
    records = known.read(RETIRED).split("## Retired")[1:]
    assert [("1x" in r, "2x is over" in r) for r in records] == [(False, True), (True, False)]


@pytest.mark.parametrize(
    ("main", "feature"),
    [
        ("Globex: 1,050 a day. Net 30.", "Globex: 1,100 a day. Net 30."),
        ("Globex: 1,050 a day. Net 30.", "Globex: 900 a day. Net 60."),
        ("Globex: by the hour. Paid in advance.", "Globex: a flat fee of 5,000. Net 10."),
    ],
)
def test_one_fact_replaced_in_two_ways_is_a_true_conflict(known, main, feature):
    assert f"Still in conflict: {TERMS}" in merged(known, price(main), price(feature), code=1)
    today = date.today()
    assert conflicts(known.read(TERMS)) == [(f"- {feature} ({today})", f"- {main} ({today})")]
    assert known.read(TERMS).count("Globex") == 2
    assert all(f"Replaced by: {text}" in known.read(RETIRED) for text in (main, feature))
    assert TERMS in known.refused("resolve")


def test_it_is_the_last_of_several_replacements_that_conflicts(known):
    def twice(project):
        price("Globex: 950. Net 30")(project), price("Globex: 1,000. Net 30")(project)

    merged(known, twice, price("Globex: 800. Net 30"), code=1)
    ((ours, theirs),) = conflicts(known.read(TERMS))
    assert "800" in ours and "1,000" in theirs and "950" not in known.read(TERMS)


def test_one_fact_replaced_in_one_way_on_two_days(known):
    def earlier(project):
        price("Globex: 1,050. Net 30")(project), redate(project, TERMS)

    merged(known, earlier, price("Globex: 1,050. Net 30"))
    assert known.read(TERMS).count("Globex") == 1


def test_a_side_that_went_on_from_the_same_replacement_wins(known):
    def twice(project):
        price("Globex: 950. Net 30")(project), price("Globex: 1,000. Net 30")(project)

    merged(known, twice, price("Globex: 950. Net 30"))
    assert re.findall(r"Globex: ([\d,]+)", known.read(TERMS)) == ["1,000"]


def test_both_forget_one_fact_and_each_adds_another(known):
    def swap(text):
        return lambda p: (
            p.ok("forget", "Globex:"),
            p.ok("remember", text, "--in", "sales/terms.md"),
        )

    merged(known, swap("Initech: 700"), swap("Hooli pays late"))
    assert re.findall(r"(?m)^- (\w+)", known.read(TERMS)) == ["Hooli", "Initech"]


def decide(text, **keys):
    decision = {"text": text, "why": "Cost", "workspace": "sales", **keys}
    return lambda project: project.close(text, decisions=[decision])


@pytest.mark.parametrize("order", [1, -1])
def test_superseded_stays_with_its_decision(project, order):
    decide("Fixed fee")(project)
    merged(project, *[decide("Day rate", replaces="Fixed fee"), decide("Invoice monthly")][::order])
    sections = project.read(DECISIONS).split("\n## ")[1:]
    assert ["Superseded" in section for section in sections] == [True, False, False]


def test_a_decision_replaced_in_two_ways_is_a_true_conflict(project):
    decide("Fixed fee")(project)
    rivals = (decide(text, replaces="Fixed fee") for text in ("Day rate", "Retainer"))
    merged(project, *rivals, code=1)
    ((ours, theirs),) = conflicts(project.read(DECISIONS))
    assert ours.endswith("by: Retainer") and theirs.endswith("by: Day rate")


def test_the_key_decisions_of_both_states_stay_in_force(make):
    def state(text, **keys):
        return lambda p: p.close(text, f"Building {text}", decisions=[{"text": text, **keys}])

    project = make("layout=two-file")
    state("Postgres")(project), state("Monthly releases")(project)
    merged(project, state("SQLite", replaces="Postgres"), state("Dark theme"))
    kept = project.read("current-state.md").partition("ecisions")[2]
    words = ("SQLite", "Dark theme", "Monthly releases", "Postgres")
    assert [kept.count(text) for text in words] == [1, 1, 1, 0]


def test_the_first_key_decisions_of_two_states(make):
    project = make("layout=two-file")
    project.close("Start")
    merged(project, *(lambda p, t=t: p.close(t, t, decisions=[{"text": t}]) for t in ("Aa", "Bb")))
    assert re.findall(r"(?m)^- (\w+)", project.read("current-state.md")) == ["Bb", "Aa"]
    assert "Wrap-up of" in project.read("current-state.md")


def test_the_words_of_a_retired_fact_may_be_true_under_another_heading(project):
    def term(client):
        return remember("Net 30", "--in", "sales/terms.md", "--section", client)

    project.write(TERMS, "# Terms\n"), term("Globex")(project)
    merged(project, forget("Net 30"), term("Initech"))
    assert project.read(TERMS).index("Net 30") > project.read(TERMS).index("Initech")


def test_a_workspace_lesson_replaced_in_two_ways_conflicts_in_both_its_files(project):
    def learn(text, **keys):
        lesson = {"text": text, "why": "Asked", "workspace": "sales", **keys}
        return lambda p: p.close(text, lessons=[lesson])

    learn("Ring first")(project)
    merged(project, *(learn(text, replaces="Ring first") for text in ("Write", "Visit")), code=1)
    for path in ("MEMORY.md", "memory/sales/lessons.md"):
        ((ours, theirs),) = conflicts(project.read(path))
        assert ours.startswith("- Visit") and theirs.startswith("- Write")


def row(**cells):
    return lambda p: p.close(str(cells), facts=[{"file": "sales/contacts.md", "row": cells}])


@pytest.fixture
def desk(project):
    table = "| Name | Organisation | Phone |\n|---|---|---|\n| Desk | Globex | 1 |\n"
    return project.write(CONTACTS, f"# Contacts\n\n{table}")


def test_two_cells_of_one_row(desk):
    merged(desk, row(Name="Desk", Phone="2"), row(Name="Desk", Organisation="Initech"))
    assert desk.read(CONTACTS).endswith("|---|\n| Desk | Initech | 2 |\n")


@pytest.mark.parametrize("name", ["Desk", "Sales"])
def test_one_cell_set_two_ways_is_a_true_conflict(desk, name):
    merged(desk, row(Name=name, Phone="2"), row(Name=name, Phone="3"), code=1)
    ((ours, theirs),) = conflicts(desk.read(CONTACTS))
    assert (ours[-5:], theirs[-5:]) == ("| 3 |", "| 2 |")


def test_a_column_added_on_one_side_and_a_row_on_the_other(desk):
    def add_column(project):
        project.replace(CONTACTS, "Phone |\n|---|", "Mail | Phone |\n|---|---|")
        project.replace(CONTACTS, "| 1 |", "| a@example.com | 1 |")

    merged(desk, add_column, lambda p: p.append(CONTACTS, "| Sales | Hooli | 7 |\n"))
    assert desk.read(CONTACTS).endswith("| a@example.com | 1 |\n| Sales | Hooli |  | 7 |\n")


@pytest.mark.parametrize("order", [1, -1])
def test_one_side_adds_the_due_column(project, order):
    project.ok("thread", "add", "Tax")

    def no_deadlines(project):
        project.ok("thread", "edit", "1", "--next=File it"), project.ok("thread", "add", "Rent")

    merged(project, *[thread("edit", "1", "--due=2031-03-26"), no_deadlines][::order])
    assert [(t["thread"], t["due"]) for t in project.threads()] == [
        ("Tax", "2031-03-26"),
        ("Rent", None),
    ]
    assert "File it" in project.read(THREADS)


@pytest.mark.parametrize("command", [("edit", "1"), ("add", "Rent")])
def test_two_deadlines_for_one_thread_are_a_true_conflict(project, command):
    project.ok("thread", "add", "Tax")
    merged(project, *(thread(*command, f"--due=2031-03-{day}") for day in (26, 27)), code=1)
    ((ours, theirs),) = conflicts(project.read(THREADS))
    assert "2031-03-27" in ours and theirs == ours.replace("03-27", "03-26")


def test_a_thread_that_both_opened_keeps_the_deadline_that_one_gave_it(project):
    merged(project, thread("add", "Tax", "--due=2031-03-26"), thread("add", "Tax"))
    assert [t["due"] for t in project.threads()] == ["2031-03-26"]
