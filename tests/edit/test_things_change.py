"""`replaces`, facts, `remember` and `forget`: what is no longer true doesn't stay standing."""

import re
import shlex
from datetime import date

import pytest

from support import ARCHIVE, TOKEN, wrap_up

TODAY = date.today()
TERMS, CONTACTS = "memory/sales/terms.md", "memory/sales/contacts.md"
DECISIONS, RETIRED = "memory/sales/decisions.md", f"{ARCHIVE}/retired-{TODAY:%Y-%m}.md"


def price(text, **keys):
    return {"file": "sales/terms.md", "section": "Prices", "text": text, **keys}


def test_a_new_price_takes_the_old_ones_place(project):
    project.close(facts=[price("Globex: 900 a day"), price("Initech: 9000 a month")])
    change = {"facts": [price("Globex: 1,050 a day", replaces="GLOBEX:900")]}
    assert "Retired from memory/sales/terms.md" in project.commit().close("Raise", **change)
    assert (
        f"## Prices\n\n- Globex: 1,050 a day ({TODAY})\n- Initech: 9000 a month ({TODAY})\n\n## Pay"
        in project.read(TERMS)
    )
    assert project.read(RETIRED).endswith(
        f"## Retired {TODAY} from {TERMS} § Prices\n\n- Globex: 900 a day ({TODAY})\n\n"
        "Replaced by: Globex: 1,050 a day\n"
    )
    before = project.read(TERMS), project.read(RETIRED)
    project.close("Once more", **change)
    assert (project.read(TERMS), project.read(RETIRED)) == before and project.rules() == []


def test_a_lesson_goes_from_every_place_that_has_it(project):
    project.close(lessons=[{"text": "Globex does not need a PO number", "workspace": "sales"}])
    project.commit().ok("remember", "Globex needs a PO number", "--replaces", "does not need a PO")
    for name in ("MEMORY.md", "memory/sales/lessons.md"):
        assert "not need" not in project.read(name) and "needs a PO" in project.read(name)
    assert project.rules() == []


def test_a_replaced_decision_stays_and_says_so(project):
    project.close(decisions=[{"text": "Fixed fee", "why": "Capped", "workspace": "sales"}])
    change = {"decisions": [{"text": "Time and materials", "replaces": "fixed fee"}]}
    project.commit().close("Reversed", **change), project.close("Again", **change)
    assert project.read(DECISIONS).count("Superseded") == 1
    assert (
        f"Why: Capped\n\nSuperseded {TODAY} by: Time and materials\n\n## {TODAY} | Time and"
        in project.read(DECISIONS)
    )
    project.close("Back", decisions=[{"text": "Fixed fee", "replaces": "time and materials"}])
    assert project.read(DECISIONS).endswith(f"by: Fixed fee\n\n## {TODAY} | Fixed fee\n")
    assert project.rules() == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- 2020-01-02: Bill monthly\n", "- 2020-01-02: Bill monthly\n  {}\n"),
        ("| D | What |\n|-|-|\n| 1 | Bill monthly |\n", "| 1 | Bill monthly · {} |\n"),
    ],
)
def test_a_decision_in_another_form_is_marked_in_that_form(project, old, new):
    project.append(DECISIONS, f"\n{old}").ok("remember", "Bill weekly", "--replaces", "monthly")
    assert project.read(DECISIONS).endswith(new.format(f"Superseded {TODAY} by: Bill weekly"))
    assert "retired already" in project.refused("forget", "bill monthly", code=0)


def test_a_decision_without_a_workspace_has_a_home(project):
    project.close(worked_on="Terms", decisions=[{"text": "Four-day week", "why": "Rest"}])
    assert "| Four-day week\n\nWhy: Rest" in project.read("memory/sessions/decisions.md")
    assert "- Four-day week (Why: Rest)" in project.ok("reflect")
    assert "## Work Done\n\nTerms" in project.read(f"memory/diary/{TODAY}-session-1.md")


@pytest.mark.parametrize(
    ("words", "says", "names"),
    [
        ("a day", "is in 2 items", ["Globex: 900", "Initech: 800"]),
        ("Globex pays 700", "no live item", ["Globex: 900"]),
        ("90", "no live item", []),
    ],
)
def test_the_words_must_pick_out_one_item(project, words, says, names):
    project.close(facts=[price("Globex: 900 a day"), price("Initech: 800 a day")])
    for command in (["forget", words], ["remember", "New", "--replaces", words]):
        output = project.refused(*command)
        assert says in output and all(name in output for name in names)


def test_forget_can_be_repeated(project):
    project.ok("remember", "Sieve twice"), project.ok("remember", "Sieve twice for porcelain")
    project.commit().ok("forget", "sieve twice")
    assert re.findall("- (.*) ", project.read("MEMORY.md"))[-1:] == ["Sieve twice for porcelain"]
    assert "Replaced by" not in project.read(RETIRED) and project.rules() == []
    assert "retired already" in project.refused("forget", "sieve twice", code=0)


def test_with_private_sharing_a_retired_lesson_stays_in_git(make):
    project = make("sharing=private")
    project.ok("remember", "Sieve twice"), project.commit().ok("forget", "sieve")
    assert "memory/archive/retired-" in project.commit().git("ls-files").stdout


def test_a_row_is_found_by_its_first_column(project):
    def row(**cells):
        return {"facts": [{"file": "sales/contacts.md", "row": cells}]}

    project.close(**row(Name="Accounts | payable", Organisation="Globex", Role="Clerk"))
    project.close("Promoted", **row(name="accounts | PAYABLE", role="Head"))
    assert project.read(CONTACTS).endswith("| Accounts \\| payable | Globex | Head |  |  |\n")
    assert "| Clerk |" in project.read(RETIRED)
    project.ok("remember", "| Reception | Initech |", "--in", "sales/contacts")
    assert project.read(CONTACTS).endswith("| Reception | Initech |  |  |  |\n")
    for bad in (row(Name="a", Phone="1"), row(Role="b")):
        assert "Name, Organisation" in project.refused("close", "-", stdin=wrap_up(**bad))


def test_a_process_is_one_item(project):
    steps = "Invoicing\n1. Export\n2. Mail it\n\n```sh\n# first\nmake pdf\n```"
    project.ok("remember", steps, "--in", "memory\\Sales\\Processes.md")
    assert project.read("memory/sales/processes.md").endswith(
        f"- Invoicing ({TODAY})\n  1. Export\n  2. Mail it\n\n"
        "  ```sh\n  # first\n  make pdf\n  ```\n"
    )
    project.ok(
        "remember", "1. Upload\n2. Wait", "--in", "sales/processes.md", "--replaces", "mail it"
    )
    assert "make pdf" not in project.read(
        "memory/sales/processes.md"
    ) and "make pdf" in project.read(RETIRED)


def test_code_keeps_its_lines_in_a_cell(project):
    project.ok("thread", "add", "Build", "--context", "Run:\n```sh\ncd build\n# clean\nmake\n```")
    assert project.threads()[0]["context"] == "Run: `cd build` ↵ `# clean` ↵ `make`"


def test_a_fact_never_lands_under_a_heading_that_was_not_asked_for(project):
    project.ok("remember", "Refunds", "--in", "sales/terms.md")
    project.ok("remember", "Refunds", "--in", "sales/terms.md", "--section", "Extras")
    assert f"- Refunds ({TODAY})\n\n## Prices" in project.read(TERMS)
    assert project.read(TERMS).endswith(f"## Never agree to\n\n## Extras\n\n- Refunds ({TODAY})\n")


def test_a_new_file_is_indexed(project):
    project.ok("remember", "Two tiers", "--in", "sales/discounts.md")
    assert "(discounts.md)" in project.read("memory/sales/CONTEXT.md") and project.rules() == []


@pytest.mark.parametrize(
    "file",
    [
        "project-profile.md", "../CLAUDE.md", "sales/../../CLAUDE.md", "sales/CLAUDE.md",
        "sales/CONTEXT.md", "../decisions.md", "sales/run.py", "sessions/open-threads.md",
        "sale/terms.md", "sales/term.md", "sales/What?.md",
    ],
)  # fmt: skip
def test_facts_only_go_to_a_workspaces_notes(project, file):
    project.refused("remember", "Text", "--in", file)


def test_remember_refuses_a_secret(project):
    assert "secret" in project.refused("remember", f"Use {TOKEN}")


def test_close_points_at_what_may_be_outdated_and_its_command_works(project):
    project.close(facts=[price("Globex's rate: $900 a day"), price("Deposit: 30% up front")])
    output = project.close("Raise", lessons=["Globex's rate is now $1,050 a day"])
    assert "$900" in output and "Deposit" not in output
    project.ok(*shlex.split(output.splitlines()[-1])[1:])
    assert "$900" not in project.read(TERMS) and "$1,050" in project.read(TERMS)
    assert "untrue" not in project.close("Other", lessons=["Book the train a week ahead"])


def test_a_contact_who_is_not_in_the_table_is_named(project):
    output = project.close(contacts=["Front Desk (Globex)"])
    assert f"Front Desk isn't in {CONTACTS}" in output
    project.ok(*shlex.split(output.partition(": .pmm/run ")[2]))
    assert "isn't in" not in project.close("Again", contacts=["front desk, Globex"])


@pytest.mark.parametrize(
    ("other", "copies"),
    [
        ("sieve  the glaze, at 1.5 MM.", 1),
        ("Sieve the glaze at 15 mm", 2),
        ("Sieve the glaze at -1.5 mm", 2),
    ],
)
def test_a_lesson_is_not_added_twice(project, other, copies):
    project.close(lessons=["Sieve the glaze at 1.5 mm"]), project.ok("remember", other)
    assert project.read("MEMORY.md").lower().count("the glaze") == copies


def test_a_full_memory_gives_up_the_oldest_dated_lessons_first(project):
    project.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 12")
    project.write("MEMORY.md", "# M\n- Undated\n- Newer (2021-01-01)\n- Older (1 Jan 2020)\n")
    project.append("MEMORY.md", "## Pinned\n- Rule (2001-01-01)\n")
    moved = [re.findall("'(\\w+)'", project.ok("remember", f"Fresh{n}")) for n in range(6)]
    order = [name for names in moved for name in names]
    assert order[:3] == ["Older", "Newer", "Fresh0"] and not {"Rule", "Undated"} & set(order)
    assert "## Pinned\n- Rule (2001-01-01)\n\n## Lessons\n" in project.read("MEMORY.md")


def test_the_two_file_state_keeps_decisions_until_they_are_replaced(make):
    project = make("layout=two-file")
    project.close(
        now="A shop", decisions=[{"text": "MySQL", "why": "Known"}], open_questions=["VAT?"]
    )
    project.close("Second", "A cart", decisions=["Flask"])
    assert project.read("current-state.md").endswith(
        f"## Being built\n\nA cart\n\n## Key decisions and why\n\n- MySQL (Why: Known) ({TODAY})\n"
        f"- Flask ({TODAY})\n\n## Open questions\n\n- VAT?\n"
    )
    project.close("Third", decisions=[{"text": "Postgres", "replaces": "mysql"}], open_questions=[])
    project.ok("remember", "Ship on Tuesdays")
    state = project.read("current-state.md")
    assert re.findall(r"- (\w+)", state.partition("-->")[2]) == ["Flask", "Postgres", "Ship"]
    project.close("Many", decisions=[f"Choice number {n}" for n in range(55)])
    assert "| Flask" in project.read("memory/sessions/decisions.md") and project.rules() == []
    assert "Earlier decisions" in project.read("current-state.md")


def test_a_name_that_is_a_link_is_the_same_row(project):
    project.append(CONTACTS, "| [Reception](mailto:a@example.com) | Globex | | | |\n")
    assert "Updated" in project.ok("remember", "| Reception | Initech |", "--in", "sales/contacts")


def test_a_lesson_never_lands_under_a_heading_about_something_else(project):
    project.append("MEMORY.md", "\n## Windows only\n\n- Use py\n")
    project.ok("remember", "One"), project.ok("remember", "Two")
    assert project.read("MEMORY.md").endswith(f"## Lessons\n\n- One ({TODAY})\n- Two ({TODAY})\n")
    assert "no live item" in project.refused("forget", str(TODAY.year))


@pytest.mark.parametrize(("session", "is_listed"), [("same", False), ("later", True)])
def test_a_wrap_up_is_not_pointed_at_what_its_own_session_saved(project, session, is_listed):
    project.ok("remember", "Globex's rate: 900 a day", "--in", "sales/terms.md", session="same")
    output = project.close(decisions=["Globex's rate is now 1,050 a day"], session=session)
    assert ("900" in output) == is_listed


def test_a_lone_fence_is_text_like_any_other(project):
    project.ok("thread", "add", "Build", "--context", "Starts with\n~~~words")
    assert project.threads()[0]["context"] == "Starts with ~~~words"


@pytest.mark.parametrize(
    ("typed", "folder"),
    [
        ("sales/decisions.md", "sales"),
        ("memory/Sales/Decisions", "sales"),
        ("decisions.md", "sessions"),
    ],
)
def test_a_decision_is_saved_as_it_is_made(project, typed, folder):
    project.ok("remember", "Stay shut on Sundays", "--in", typed, "--when", "weekend")
    saved = project.read(f"memory/{folder}/decisions.md")
    assert " | Stay shut on Sundays\n" in saved and "when: weekend" in saved
    assert "last day" in project.refused(
        "remember", "X", "--in", typed, "--until", "2999-01-01", code=2
    )
    assert project.rules() == []


def test_a_bare_amount_with_its_cents_is_a_price(project):
    project.ok("remember", "Croissants: 3.10", "--in", "sales/terms.md")
    assert "## Prices\n\n- Croissants: 3.10" in project.read("memory/sales/terms.md")
