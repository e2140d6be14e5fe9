"""An edit changes what was named, all of it, and nothing beside it."""

import os
from datetime import date

import pytest

from support import ARCHIVE, TOKEN, Folder

TERMS, CONTACTS = "memory/sales/terms.md", "memory/sales/contacts.md"
FACT = ("--in", "sales/terms.md")
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no modes or free links")


def test_a_wrap_up_keeps_a_handoff_written_by_hand_in_a_worktree(make):
    main = make("sharing=private").commit()
    main.close("Main", "Main's step"), main.git("worktree", "add", "../feature")
    Folder(main.path.parent / "feature").write("NOW.md", "Fire the kiln\n").close()
    assert main.all_text().count("Fire the kiln") == main.all_text().count("Main's step") == 1


def test_remember_keeps_what_stands_above_the_stamp(make):
    project = make("layout=two-file")
    project.close()
    project.write("current-state.md", "---\na: b\n---\nUrgent\n" + project.read("current-state.md"))
    project.ok("remember", "Use tabs")
    state = project.read("current-state.md")
    assert state.count("Urgent") == state.count("a: b") == 1


def test_an_unknown_section_is_not_another_ones_table(project):
    project.write(TERMS, "# Terms\n\n## Globex\n\n| Item | Price |\n|---|---|\n| Day | 900 |\n")
    project.refused("remember", "| Day | 700 |", *FACT, "--section", "Initech")


def test_columns_may_differ_by_a_sign_alone(project):
    project.write(TERMS, "| Item | Price € | Price $ |\n|---|---|---|\n| Day | 900 | 990 |\n")
    project.ok("remember", "| Day | 950 | |", *FACT)
    assert "| Day | 950 | 990 |" in project.read(TERMS)
    assert "two columns" in project.replace(TERMS, "$", "€").refused("remember", "|Day|1|", *FACT)


def test_a_replaced_row_keeps_its_other_cells(project):
    project.append(CONTACTS, "| Buyer | Globex | Head | | rate 900 |\n")
    for _ in range(2):
        row = "| Buyer | | | | rate 950 |"
        project.ok("remember", row, "--in", "sales/contacts", "--replaces", "rate 900")
        assert project.read(CONTACTS).endswith("-|\n| Buyer | Globex | Head |  | rate 950 |\n")


@pytest.mark.parametrize("words", ["Ann", "plan", "gtake"])
def test_words_match_whole(project, words):
    project.ok("remember", "Planning takes two weeks")
    assert "no live item" in project.refused("forget", words)


def test_an_equal_fact_under_another_heading_stays(project):
    project.write(TERMS, "## Globex\n\n- Pays in 30 days\n\n## Initech\n\n- Pays in 30 days\n")
    assert "2 places" in project.refused("forget", "30 days")
    for _ in range(2):
        project.ok("remember", "Pays late", *FACT, "--section", "Initech", "--replaces", "30 days")
        assert "30 days\n\n## Initech\n\n- Pays late" in project.read(TERMS)


def test_one_line_of_a_list_is_replaced_where_it_stands(project):
    project.write(TERMS, "- Day rates\n  - Globex: 900\n  - Initech: 700\n")
    project.ok("remember", "Globex: 950", *FACT, "--replaces", "Globex: 900")
    assert (
        project.read(TERMS) == f"- Day rates\n  - Globex: 950 ({date.today()})\n  - Initech: 700\n"
    )


@pytest.mark.parametrize("words", ["Invoicing", "Export"])
def test_a_process_may_keep_its_first_line(project, words):
    project.ok("remember", "Invoicing\n1. Export\n2. Post", *FACT)
    for step in ("Mail", "Upload", "Upload"):
        project.ok("remember", f"Invoicing\n1. Export\n2. {step}", *FACT, "--replaces", words)
        assert project.read(TERMS).count("Invoicing") == 1 and step in project.read(TERMS)


def test_a_wrapped_sentence_goes_whole(project):
    project.write(TERMS, "Globex pays 900, and we never\nwork at weekends.\nInitech pays 700.\n")
    project.ok("forget", "pays 900")
    assert project.read(TERMS) == "Initech pays 700.\n"


@pytest.mark.parametrize("first", [["remember", "Sieve twice"], ["restore"]])
def test_a_name_used_again_after_git_clean_costs_no_text(make, first):
    project = make("sharing=private").commit()
    project.close("First", "Fire the kiln", diary={"work_done": "Mixed glaze"})
    project.git("clean", "-fdx")
    project.write("NOW.md", "By hand\n").write(f"memory/diary/{date.today()}-session-1.md", "Too\n")
    project.ok(*first), project.ok("restore")
    assert all(text in project.all_text() for text in ("Fire the kiln", "Mixed glaze", "By hand"))


def test_a_route_with_a_secret_is_not_archived(project):
    assert "secret" in project.append(TERMS, f"- {TOKEN}\n").refused("route", "remove", "sales")


@posix_only
def test_the_files_behind_a_linked_workspace_stay(project):
    (project.path / "memory/sales").rename(project.path / "docs")
    (project.path / "memory/sales").symlink_to("../docs")
    assert "is a link" in project.refused("route", "remove", "sales")


@posix_only
def test_text_from_a_closed_folder_stays_closed(project):
    (project.path / "memory/sales").chmod(0o700)
    project.ok("remember", "Globex: 900", *FACT), project.ok("forget", "Globex")
    assert next((project.path / ARCHIVE).glob("retired-*")).stat().st_mode & 0o044 == 0


def test_an_ignored_fact_is_not_quoted_where_git_sees_it(project):
    project.write(".gitignore", "terms.md\n").commit().ok("remember", "Globex pays little")
    project.ok("remember", "Globex pays 950", *FACT, "--replaces", "pays little")
    assert not project.commit().git("grep", "-l", "pays 950", check=False).stdout


def test_a_replaced_lesson_stays_pinned(project):
    project.write("MEMORY.md", "# M\n\n## Pinned\n\n- Tax on the 7th\n\n## Lessons\n\n- Sieve\n")
    project.ok("remember", "Tax on the 10th", "--replaces", "the 7th")
    assert "## Pinned\n\n- Tax on the 10th" in project.read("MEMORY.md")


def test_a_lesson_may_change_only_its_reason(project):
    project.close(lessons=[{"text": "Go by train", "why": "Cheap"}])
    for title in ("Changed", "Again"):
        project.close(title, lessons=[{"text": "Go by train", "why": "Fast", "replaces": "cheap"}])
        assert "Cheap" not in project.read("MEMORY.md") and "Fast" in project.read("MEMORY.md")


def test_a_pending_decision_is_not_in_force(make):
    project = make("layout=two-file")
    project.close(now="A cart\n\n## Pending decisions\n\n- Maybe Redis"), project.close("Next")
    assert "Redis" not in project.read("current-state.md")
