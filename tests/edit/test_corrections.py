"""Whatever is shown can be corrected, and no more is retired than was named."""

from datetime import date

import pytest

from support import ARCHIVE, LOG, entry, wrap_up

TERMS, TODAY = "memory/sales/terms.md", date.today()
RETIRED = f"{ARCHIVE}/retired-{TODAY:%Y-%m}.md"


@pytest.mark.parametrize(
    ("before", "new", "words", "after"),
    [
        (
            "A is 10 MB. B is cold.\nC is new.",
            "A is 50 MB",
            "10 MB",
            "A is 50 MB. B is cold.\nC is new.",
        ),
        ("A: 5 zzgl. Gas. Bis 31. März. C.", "Bis Mai", "Bis 31", "A: 5 zzgl. Gas. Bis Mai. C."),
        ("A is 1. B is 2. C is 3.", "A is 4. B is 2.", "A is 1", "A is 4. B is 2. C is 3."),
        ("- [x] Renew by March", "Renew by May", "March", "- [x] Renew by May (DAY)"),
        ("A | B\n-|-\nx | 1", "x | 2", "x | 1", "A | B\n-|-\n| x | 2 |"),
        (
            "|A|B|C|\n|-|-|-|\n|x|e|1|\n|x|u|2|",
            "|x||3|",
            "u|2",
            "|A|B|C|\n|-|-|-|\n|x|e|1|\n| x | u | 3 |",
        ),
        ("Ask Dr. Who first. Then go.", "Ask nobody", "Who", "Ask nobody. Then go."),
        ("価格は九百円。支払いは月末。", "価格は千円", "九百円", "価格は千円。支払いは月末。"),
        ("- Globex: 900\n  - Net 30", "Globex: 950", "900", "- Globex: 950 (DAY)\n  - Net 30"),
        ("- Initech\n\t* Rate: 700", "Rate: 800", "700", "- Initech\n\t* Rate: 800 (DAY)"),
        ("- Bill\n  1. Export\n  2. Post", "Mail", "Post", "- Bill\n  1. Export\n  2. Mail (DAY)"),
        ("- It is user_data", "It is user-data", "user_data", "- It is user-data (DAY)"),
        ("- Use git branch -D", "Use git branch -d", "branch -D", "- Use git branch -d (DAY)"),
        ("- A: 650, net 45", "A: 700, net 30", "net 45", "- A: 700, net 30 (DAY)"),
        ("- Use rail, because it’s cheap", "Use road", "it's cheap", "- Use road (DAY)"),
    ],
)
def test_the_new_text_takes_the_place_of_what_was_named(project, before, new, words, after):
    project.write(TERMS, f"{before}\n")
    for _ in range(2):
        project.ok("remember", new, "--replaces", words)
        assert project.read(TERMS) == f"{after}\n".replace("DAY", str(TODAY))
    assert project.read(RETIRED).count("## Retired") == 1 and new not in project.read("MEMORY.md")


@pytest.mark.parametrize(
    ("before", "words", "after"),
    [
        ("- Globex: 900\n  - Net 30", "900", "- Globex:\n  - Net 30\n"),
        ("- We rent the old barn\n  - The van is red", "barn", "- The van is red\n"),
        ("- Initech\n  - Rate: 700", "Initech", ""),
        (
            "- Wayne gets 10%. Stark gets 5%. (2026-01-01)",
            "Stark",
            "- Wayne gets 10%. (2026-01-01)\n",
        ),
        ("> Vandelay wants PDF. Kramer wants paper.", "Vandelay", "> Kramer wants paper.\n"),
        ("- Globex: 900 a day. Net 30.", "900", "- Globex: Net 30.\n"),
        ("- Globex: 900 a day. Net 30.", "Globex", ""),
        ("Use gas. It is hot. Sell mugs.", "gas", "Sell mugs.\n"),
        ("- Never do these:\n  - Mail it", "Never", ""),
        ("- Keep\n- Never run\n`make wipe` as root", "Never run", "- Keep\n"),
        ("- [Cache](https://a.example): it is Redis", "Redis", ""),
        ("---\ndescription: No mocks\n---\nUse a database.\n\n**Why:** bugs", "mocks", ""),
    ],
)
def test_what_forget_leaves(project, before, words, after):
    project.write(TERMS, f"{before}\n").ok("forget", words)
    assert project.read(TERMS) == after
    assert words in project.ok("search", words).partition("No longer true")[0]


@pytest.mark.parametrize(
    "old",
    [
        "- Hooli: 650 a day, net 45, no weekend work",
        "- Hooli pays net 45 and travel is billed at cost",
        "- Hooli: net 45 (minimum five days)",
        "- Hooli pays net 45. The contact is in Leeds.",
        "| Client | Rate | Terms |\n|---|---|---|\n| Hooli | 650 a day | net 45 |",
        "- Hooli, net 45:\n  1. Export the hours\n  2. Post it",
    ],
)
def test_a_line_that_says_more_is_shown_whole_and_stays(project, old):
    said = project.write(TERMS, f"{old}\n").refused(
        "remember", "Hooli: net 30", "--replaces", "net 45"
    )
    assert old in said and "whole new line" in said


def test_what_is_retired_keeps_what_it_stood_under(project):
    project.write(
        TERMS, "## Rates\n\n- Initech\n  - 700 a day\n\n| Who | Fee |\n|-|-|\n| Al | 5 |\n"
    )
    project.ok("forget", "700"), project.ok("forget", "Al")
    assert "§ Rates › Initech\n\n- 700 a day\n" in project.read(RETIRED)
    assert "| Who | Fee |\n|-|-|\n| Al | 5 |" in project.read(RETIRED)


@pytest.mark.parametrize("name", ["memory-bank/techContext.md", "tasks/lessons.md", "memory/a.md"])
def test_an_adopted_note_is_corrected_where_it_stands(project, name):
    project.write(name, "# Notes\n\n- The shop is hosted at Larkspur\n")
    assert f"{name}:3" in project.ok("remember", "The shop is now hosted at Bramble")
    project.ok("forget", "Bramble")
    project.ok("remember", "The shop is hosted at Thistle", "--replaces", "Larkspur")
    assert project.read(name) == f"# Notes\n\n- The shop is hosted at Thistle ({TODAY})\n"
    assert "Thistle" not in project.read("MEMORY.md")


@pytest.mark.parametrize("name", ["CLAUDE.md", "NOW.md", "memory/project-profile.md", "docs/a.md"])
def test_where_we_may_not_write_the_file_and_line_are_named(project, name):
    project.append("CLAUDE.md", "\n@docs/a.md\n").write("docs/a.md", "# Manual\n")
    line = project.append(name, "\n- Ship by rail\n").read(name).count("\n")
    assert f"{name}:{line} says: Ship by rail" in project.refused("forget", "by rail")


def test_a_log_entry_is_named_by_the_field_that_has_the_words(project):
    line = project.append(LOG, entry("2020-01-01", "Rail")).read(LOG).count("\n") - 5
    assert f"{LOG}:{line} says" in project.refused("forget", "Rail of")


def test_the_day_of_saving_is_not_among_the_words(project):
    project.append("MEMORY.md", "- Give 10 percent (2026-10-03)\n- Retry 10 times (2026-03-04)\n")
    assert "is in 2 items" in project.refused("forget", "10")
    project.ok("forget", "Give 10 percent (2026-10-03)")
    assert "no live item" in project.refused("forget", "03")


def test_a_wrap_up_does_not_replace_what_it_saves_itself(project):
    keys = {
        "lessons": ["Capistrano hangs"],
        "decisions": [{"text": "Kamal", "replaces": "Capistrano"}],
    }
    assert "no live item" in project.refused("close", "-", stdin=wrap_up(**keys))
    project.ok("remember", "Deploy with Capistrano"), project.close(**keys)
    assert "hangs" in project.read("MEMORY.md") and "Deploy with" in project.read(RETIRED)


def test_words_that_were_used_before_still_find_another_files_line(project):
    project.write(TERMS, "- Shop runs on Heroku\n").ok("remember", "Fly", "--replaces", "Heroku")
    project.write("memory/sales/rules.md", "- Staging runs on Heroku\n")
    assert "rules.md:1 has those words too" in project.ok("remember", "Fly", "--replaces", "Heroku")
    project.ok("remember", "Fly", "--in", "sales/rules.md", "--replaces", "Heroku")
    assert "Staging" in project.read(RETIRED)


@pytest.mark.parametrize("unsaved", [TERMS, "memory/sales/rules.md", "MEMORY.md"])
def test_a_replacement_that_was_saved_in_part_is_finished(project, unsaved):
    project.write(TERMS, "- Globex: 900\n").append("MEMORY.md", "- Globex: 900\n")
    before, command = project.read(unsaved), ["remember", "Globex: 950", "--in", "sales/rules.md"]
    project.ok(*command, "--replaces", "900")
    whole = project.snapshot()
    project.write(unsaved, before).ok(*command, "--replaces", "900")
    assert project.snapshot() == whole


def test_a_retired_lesson_does_not_return_unremarked(project):
    (
        project.ok("remember", "Ship by rail"),
        project.ok("remember", "Ship by road", "--replaces", "rail"),
    )
    assert "replaced by: Ship by road" in project.close(lessons=["Ship by rail"])


def test_a_near_repeat_is_shown_as_it_stands(project):
    project.ok("remember", "Use git branch -D")
    assert "as: Use git branch -D" in project.ok("remember", "Use git branch -d")


@pytest.mark.parametrize(
    ("section", "is_new"), [("Price", False), ("prices", False), ("Prices (Spain)", True)]
)
def test_a_heading_is_found_by_nearly_its_name_and_a_new_one_is_said(project, section, is_new):
    project.write(TERMS, "# Terms\n\n## Prices (before VAT)\n")
    said = project.ok("remember", "400 a day", "--in", "sales/terms.md", "--section", section)
    assert ("new heading" in said) == is_new == (project.read(TERMS).count("## ") == 2)


def test_a_lesson_that_moves_out_of_a_full_memory_keeps_its_heading(project):
    project.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 10")
    project.write("MEMORY.md", "## Windows only\n- Use py (2020-01-01)\n" + "- a\n- b\n- c\n- d\n")
    project.ok("remember", "Sieve")
    assert "## Windows only\n\n- Use py" in project.read("memory/topics/older-lessons.md")


def test_one_line_of_a_decision_is_corrected_without_the_others(project):
    name = "memory/sales/decisions.md"
    project.write(name, "## 2026-04-01 | Pricing\n- Globex pays 900\n- Initech pays 500\n").commit()
    project.ok("remember", "Globex pays 950", "--replaces", "pays 900")
    assert project.read(name).endswith(f"- Globex pays 950 ({TODAY})\n- Initech pays 500\n")
    assert project.rules() == []


def test_one_step_in_the_state_is_corrected_without_the_others(make):
    project = make("layout=two-file")
    project.ok("remember", "Release\n1. Tag it\n2. Upload to Artifactory")
    project.ok("remember", "Upload to Nexus", "--replaces", "Artifactory")
    assert "  1. Tag it\n  2. Upload to Nexus" in project.read("current-state.md")


@pytest.mark.parametrize(
    "text",
    [
        "[2026-01-01] Use gas. It is hot, by Vulcan.\n[2026-02-01] Sell mugs.",
        "## Decision\n* Use gas\n## Rationale\n* Vulcan is hot\n## Decision\n* Sell mugs",
        "### Forno\n- **Scelta:** use gas\n- **Perché:** Vulcan\n### Sell mugs",
    ],
)
def test_a_decision_ends_with_its_reasons_in_any_form(project, text):
    project.write("memory/sales/decisions.md", f"{text}\n").ok("forget", "use gas")
    assert "No longer true" in project.ok("search", "Vulcan")
    assert "No longer true" not in project.ok("search", "mugs")


def test_lessons_that_fill_in_one_form_are_whole_in_any_language(project):
    form = "### {0}\n- 증상: {0}alpha\n- 해결: {0}omega\n"
    project.write("memory/sales/lessons.md", form.format("kiln") + form.format("glaze"))
    project.ok("forget", "kilnalpha")
    assert project.read("memory/sales/lessons.md") == form.format("glaze")


def test_a_notes_description_is_pointed_out_when_its_body_changes(project):
    project.write(
        "memory/a.md", "---\ndescription: Test on Oak\n---\nUse a real Oak.\n\nAsk first.\n"
    )
    assert "described as: Test on Oak" in project.ok(
        "remember", "Use Elm", "--replaces", "real Oak"
    )


@pytest.mark.parametrize("now", ["Port open. Deploys need no approval", "Production runs Debian"])
def test_what_is_true_gets_no_label(project, now):
    project.write(
        TERMS, "- Deploys need approval\n## Staging\n- Runs Debian\n## Production\n- Runs Debian\n"
    )
    project.close(now=now)
    project.ok("remember", "Deploys need no approval", "--replaces", "need approval")
    project.ok(
        "remember", "Runs Arch", "--in=sales/terms", "--section=Staging", "--replaces=Debian"
    )
    assert "No longer" not in project.ok("wake")


@pytest.mark.parametrize("path", ["MEMORY.md", "memory/sales/terms.md"])
def test_a_new_item_never_joins_a_list_that_has_a_lead_in(project, path):
    lists = (
        "Ask first about:\n- Refunds\n\nNever do these:\n\n- Deploy on Friday\n- Skip a review\n"
    )
    project.write(path, f"# Notes\n\n{lists}")
    place = ["--in", "sales/terms.md"] * (path != "MEMORY.md")
    project.ok("remember", "Run the tests first", *place)
    text = project.read(path)
    assert text.startswith("# Notes\n\n- Run the tests first") and text.endswith(f"\n\n{lists}")


def test_nor_one_whose_last_item_has_lines_below_it(project):
    led_in = "Never do these:\n\n- Deploy on Friday\n  - not even a small fix\n"
    project.write("MEMORY.md", f"# Notes\n\n{led_in}")
    project.ok("remember", "Run the tests first")
    assert project.read("MEMORY.md").endswith(f"\n\n{led_in}")
