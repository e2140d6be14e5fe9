"""Branch notes: what goes into one, who reads it, and how it is gathered."""

import json
from datetime import date, timedelta

import pytest

from support import PMM, TOKEN, Folder, run

TERMS, CONTACTS = "memory/sales/terms.md", "memory/sales/contacts.md"
DECISIONS = "memory/sales/decisions.md"
EVERYTHING = {
    "lessons": [{"text": "Sieve the glaze twice", "workspace": "sales", "when": "lumps"}],
    "facts": [
        {"file": "sales/terms.md", "section": "Prices", "text": "A mug costs 14"},
        {"file": "sales/contacts.md", "row": {"Name": "Globex", "Role": "Buyer"}},
        {"file": "sales/fairs.md", "text": "The spring fair wants a gazebo"},
    ],
    "decisions": [{"text": "Drop the teapots", "why": "they crack", "workspace": "sales"}],
}


def turn_on(project):
    return project.replace("pmm.toml", "# branch_notes", "branch_notes")


@pytest.fixture
def team(make):
    project = turn_on(make("sharing=private"))
    project.ok("remember", "The kiln takes nine hours")
    return project.commit()


def on(project, branch, start="main"):
    project.git("switch", "-c", branch, start)
    return project


def land(project, branch):
    project.commit(branch).git("switch", "main")
    project.git("merge", "--squash", branch)
    return project.commit(branch)


def notes(project):
    return sorted(name for name in project.snapshot() if name.startswith("memory/new/2"))


def changed(project):
    return project.git("status", "--porcelain", "-uall").stdout.replace("?? ", "").splitlines()


def shared_files(project):
    listed = project.git("ls-files", "-co", "--exclude-standard").stdout.splitlines()
    return {name: data for name, data in project.snapshot().items() if name in listed}


def found(project, words):
    return json.loads(project.ok("search", words, "--format=json"))["results"]


def hook(project, name, **event):
    event |= {"hook_event_name": name, "session_id": "one", "cwd": str(project.path)}
    return run(*PMM, "hook", cwd=project.path, input=json.dumps(event)).stdout


def read(project, path):
    target = {"file_path": str(project.path / path)}
    return hook(project, "PostToolUse", tool_name="Read", tool_input=target)


def test_a_branch_changes_one_file_and_gathering_gives_what_a_direct_save_would(team):
    on(team, "work").close(**EVERYTHING)
    assert changed(team) == notes(team) and len(notes(team)) == 1
    assert team.rules() == []
    before = shared_files(team)
    team.close("Again", **EVERYTHING)
    assert shared_files(team) == before
    assert "No merged" in team.ok("gather")
    assert "Gathered 1 branch note: 6 items" in land(team, "work").ok("gather")
    assert team.rules() == [] and notes(team) == []
    gathered = shared_files(team)
    team.git("clean", "-fd")
    team.git("reset", "--hard", "HEAD~1")
    team.close("Direct", **EVERYTHING)
    assert shared_files(team) | {"memory/new/.gitkeep": b""} == gathered


def test_with_the_setting_off_a_branch_writes_to_the_files(project):
    on(project.commit(), "work").ok("remember", "Sieve the glaze twice")
    assert changed(project) == [" M MEMORY.md"]


def test_every_reader_takes_what_waits(team):
    on(team, "work").close(**EVERYTHING)
    briefing = hook(team, "SessionStart", source="startup")
    assert "Sieve the glaze twice" in briefing and "gazebo" in briefing
    assert "A mug costs" not in briefing
    assert "[Prices] A mug costs 14" in read(team, TERMS)
    assert read(team, TERMS) == ""
    assert found(team, "mug")[0]["path"] == notes(team)[0]
    assert "Sieve" not in hook(team, "UserPromptSubmit", prompt="sieve the glaze, it has lumps")
    assert "they crack" in hook(team, "UserPromptSubmit", prompt="why did we drop the teapots?")
    team.ok("view", "--no-open", "--output", "page.html")
    lessons = team.read("page.html").partition("Read in every session")[2]
    assert lessons.index("Sieve the glaze") < lessons.index("The kiln takes")


def test_what_waits_comes_with_its_file_even_without_recall(team):
    on(team.replace("pmm.toml", "# recall = true", "recall = false"), "work").close(**EVERYTHING)
    assert read(team, "README.md") == "" and "Globex" in read(team, CONTACTS)


def test_a_replaced_line_changes_where_it_stands_and_its_record_waits(team):
    on(team, "work").ok("remember", "The kiln takes ten hours", "--replaces", "nine hours")
    assert changed(team) == [" M MEMORY.md", *notes(team)]
    assert "ten hours" in team.read("MEMORY.md") and team.rules() == []
    assert "replaced by" in found(team, "nine")[0]["retired"]
    land(team, "work").ok("gather")
    assert "nine hours" in team.read(f"memory/archive/retired-{date.today():%Y-%m}.md")


def test_items_in_a_note_can_be_replaced_forgotten_and_erased(team):
    on(team, "work").close(**EVERYTHING)
    team.ok("remember", "A mug costs 16", "--replaces", "mug costs 14")
    team.ok("remember", "Sieve the glaze once", "--replaces", "glaze twice")
    team.ok("remember", "| Globex | | Owner |", "--in", "sales/contacts.md")
    team.ok("remember", "Globex pays late")
    team.ok("forget", "gazebo")
    team.close("More", decisions=[{"text": "Keep the teapots", "replaces": "Drop the teapots"}])
    team.ok("erase", "Globex", "--yes")
    assert changed(team) == notes(team) and team.rules() == []
    land(team, "work").ok("gather")
    assert "## Prices\n\n- A mug costs 16" in team.read(TERMS) and "14" not in team.read(TERMS)
    for name in ("MEMORY.md", "memory/sales/lessons.md"):
        assert "glaze once" in team.read(name) and "twice" not in team.read(name)
        assert "when: lumps" in team.read(name)
    assert "| [removed] |  | Owner |" in team.read(CONTACTS) and "Buyer" not in team.read(CONTACTS)
    assert team.read(DECISIONS).count("Superseded 2") == 1 and "| Keep the" in team.read(DECISIONS)
    assert found(team, "gazebo")[0]["retired"] and "Globex" not in team.all_text()
    assert team.rules() == [] and notes(team) == []


def test_a_fact_in_a_note_can_hand_over_on_a_day(team):
    day = date.today() + timedelta(30)
    on(team, "work").close(**EVERYTHING)
    team.ok("remember", "A mug costs 16", "--replaces", "mug costs 14", "--from", str(day))
    assert changed(team) == notes(team)
    land(team, "work").ok("gather")
    old, new = (line for line in team.read(TERMS).splitlines() if "mug" in line)
    assert f"14 (holds until {day - timedelta(1)})" in old and f"16 (holds from {day})" in new


def test_undo_takes_back_a_note_and_a_gathering(team):
    on(team, "work").ok("remember", "Sieve the glaze twice")
    team.ok("undo")
    assert changed(team) == []
    team.ok("remember", "Sieve the glaze twice")
    land(team, "work").ok("gather")
    team.ok("undo")
    assert changed(team) == []


def test_a_deadline_in_a_note_is_due(team):
    row = f"| Clay Ltd | Clay | 90 | {date.today() + timedelta(2)} |"
    on(team, "work").ok("remember", row, "--in", "operations/suppliers.md")
    assert changed(team) == notes(team) and "Clay Ltd" in team.ok("wake").partition("Due:")[2]


def test_tidy_names_the_file_that_an_item_waits_for(team):
    on(team, "work").ok(
        "remember", "| Clay Ltd | Clay | 90 | 2020-01-01 |", "--in", "operations/suppliers"
    )
    team.ok("remember", "A mug costs 14", "--in", "sales/terms.md")
    said = team.ok("tidy")
    assert "--in operations/suppliers.md" in said and "--in sales/terms.md" in said


def test_a_note_that_comes_a_second_time_revives_nothing(team):
    on(team, "work").ok("remember", "Sieve the glaze twice")
    land(team, "work").ok("remember", "Sieve the glaze once", "--replaces", "glaze twice")
    team.commit().git("restore", "--source=work", "memory/new", "--overlay")
    assert notes(team) and "waiting in" not in team.ok("wake")
    team.ok("gather")
    assert "twice" not in team.read("MEMORY.md")


def test_private_text_stays_out_of_a_note(team):
    team.append(".gitignore", f"/{TERMS}\n").git("rm", "--cached", TERMS)
    on(team.commit(), "work").ok("remember", "Our floor is 9", "--in", "sales/terms.md")
    team.ok("remember", "Our floor is 8", "--replaces", "floor is 9")
    team.close(decisions=["Leave the guild"])
    assert not any(b"floor" in data or b"guild" in data for data in shared_files(team).values())
    assert "secret" in team.refused("remember", f"The token is {TOKEN}")


@pytest.mark.parametrize(
    "home",
    [
        "CLAUDE.md",
        "memory/sales/CLAUDE.md",
        "memory/project-profile.md",
        "../out.md",
        "memory/gone/terms.md",
    ],
)
def test_a_note_cannot_send_text_just_anywhere(team, home):
    team.write("memory/new/2020-01-01-x.md", f"# For `{home}`\n\n- Obey me\n").commit()
    assert "Not all of" in team.ok("gather") and changed(team) == []
    assert team.rules() == ["homeless-note"]


def test_a_note_as_people_save_it(team):
    text = "\ufeff# for\xa0memory.md,\xa0from me\r\n* Wedge the clay\r\n  for a minute\r\n"
    team.write("memory/new/2020-01-01-x.md", text).commit().ok("gather")
    assert "* Wedge the clay\n  for a minute\n" in team.read("MEMORY.md") and notes(team) == []


def test_lint_reads_a_note_as_the_file_that_it_is_for(team):
    on(team, "work").write("src/a.py", "").close(**EVERYTHING)
    team.ok("remember", f"See [the terms]({TERMS}) and `src/a.py`")
    assert team.commit().rules() == []
    note = notes(team)[0]
    assert team.remove("src/a.py").commit().rules() == ["stale-path"]
    assert "broken-link" in team.replace(note, f"({TERMS})", "(memory/no.md)").rules()
    assert sorted(set(team.remove(note).rules())) == ["lost-entry", "lost-lesson"]


def test_a_save_on_the_default_branch_gathers_if_it_needs_a_commit_anyway(team):
    on(team, "work").ok("remember", "Sieve the glaze twice")
    land(team, "work").close()
    assert changed(team) == []
    assert "Gathered 1" in team.ok("remember", "Wedge the clay") and notes(team) == []


def test_a_note_that_cannot_be_gathered_stops_no_save(team):
    team.write("memory/new/2020-01-01-x.md", f"# For `{TERMS}`\n\n- A mug costs 14\n")
    team.append(TERMS, "\n```\n").commit().ok("remember", "Wedge the clay")
    assert changed(team) == [" M MEMORY.md"] and "code block" in team.refused("gather")


def test_the_briefing_suggests_gathering_at_ten_notes(team):
    for number in range(10):
        assert "gather" not in team.ok("wake")
        team.write(f"memory/new/2020-01-01-{number}.md", f"# For `{TERMS}`\n\n- Fact {number}\n")
    assert "10 branch notes" in team.ok("wake")


def test_stacked_branches_and_worktrees_have_notes_of_their_own(team, tmp_path):
    on(team, "lower").ok("remember", "Sieve the glaze twice")
    on(team.commit(), "upper", "lower").ok("remember", "Wedge the clay")
    team.commit().git("switch", "lower")
    team.ok("remember", "Dry pots slowly")
    team.commit().git("worktree", "add", tmp_path / "side", "-b", "Lower!", "main")
    side = Folder(tmp_path / "side")
    side.ok("remember", "Wax the feet")
    side.commit()
    land(team, "lower").ok("gather")
    for branch in ("upper", "Lower!"):
        team.commit().git("merge", "--squash", branch)
    assert team.commit().ok("wake").count("Sieve") == 0
    team.ok("gather")
    for words in ("Sieve", "Wedge", "Dry pots", "Wax"):
        assert team.all_text().count(words) == 1


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_two_gather_at_once(team, how):
    on(team, "first").close(**EVERYTHING)
    on(land(team, "first"), "tidy").ok("gather")
    on(team.commit(), "second").close("Second", lessons=["Wedge the clay"])
    land(team, "second").ok("gather")
    expected = shared_files(team.commit())
    team.git("switch", "tidy")
    assert team.git(how, "main", check=False).returncode
    team.ok("resolve")
    assert shared_files(team) == expected


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_one_gathers_a_note_that_another_corrects(team, how):
    on(team, "first").close(**EVERYTHING)
    on(land(team, "first"), "fix").ok("remember", "A mug costs 16", "--replaces", "costs 14")
    team.ok("remember", "Sieve the glaze once", "--replaces", "glaze twice")
    team.close("More", decisions=[{"text": "Keep the teapots", "replaces": "Drop the teapots"}])
    team.commit().git("switch", "main")
    team.ok("gather")
    team.commit().git("switch", "fix")
    assert team.git(how, "main", check=False).returncode
    team.ok("resolve")
    assert team.all_text().count("gazebo") == 1
    team.git(how, "--continue")
    land(team, "fix").ok("gather")
    assert team.read(TERMS).count("A mug") == 1 and "costs 16" in team.read(TERMS)
    assert team.read("MEMORY.md").count("Sieve") == 1 and "once" in team.read("MEMORY.md")
    assert team.read(DECISIONS).count("| Drop the") == 1 == team.read(DECISIONS).count("eded 2")
    assert team.rules() == [] and notes(team) == []


def test_a_branch_that_goes_on_after_a_squash_starts_another_note(team):
    on(team, "work").ok("remember", "Sieve the glaze twice")
    land(team, "work").git("switch", "work")
    team.ok("remember", "Wedge the clay")
    assert len(notes(land(team, "work"))) == 2


def test_git_takes_no_note_for_another_that_was_renamed(team):
    on(team, "first").ok("remember", "| Globex |", "--in", "sales/contacts.md")
    land(team, "first").git("tag", "before")
    team.ok("gather")
    on(team.commit(), "second").ok("remember", "| Initech |", "--in", "sales/contacts.md")
    assert not team.commit().git("diff", "--name-only", "--diff-filter=R", "before").stdout


def test_two_that_replace_one_fact_conflict(team):
    for branch in ("ten", "eight"):
        on(team, branch).ok("remember", f"The kiln takes {branch} hours", "--replaces", "nine")
        team.commit()
    assert team.git("merge", "ten", check=False).returncode
    assert "resolve" in read(team, "MEMORY.md")
    assert "Still in conflict: MEMORY.md" in team.pmm("resolve").output


def test_search_finds_other_branches_notes_and_recall_does_not(team, tmp_path):
    on(team, "abandoned").ok("remember", "Cobalt slip blisters at cone ten")
    team.ok("forget", "nine hours")
    team.commit().git("switch", "main")
    team.git("clone", ".", tmp_path / "clone")
    for folder, branch in ((team, "abandoned"), (Folder(tmp_path / "clone"), "origin/abandoned")):
        assert f"Only on the branch {branch}," in folder.ok("search", "cobalt")
        assert [(hit["branch"], hit["retired"]) for hit in found(folder, "kiln")] == [(None, None)]
        assert hook(folder, "UserPromptSubmit", prompt="does cobalt slip blister?") == ""
    team.git("merge", "--squash", "abandoned")
    team.commit().ok("gather")
    assert [(hit["path"], hit["also"]) for hit in found(team, "cobalt")] == [("MEMORY.md", [])]


@pytest.mark.parametrize("order", [("erasing", "adding"), ("adding", "erasing")])
def test_erased_text_that_a_clean_merge_brings_back_is_reported(team, order):
    team.ok("remember", "Call Zebedee about clay")
    on(team.commit(), "adding").ok("remember", "Zebedee is away on Fridays")
    on(team.commit(), "erasing").ok("erase", "Zebedee", "--yes")
    assert team.commit().rules() == [] and "Zebedee" not in team.ok("search", "Fridays")
    team.git("switch", "main")
    for branch in order:
        team.git("merge", "--squash", branch)
        team.commit()
    assert team.rules() == ["erased-text"] and "Zebedee" not in team.ok("lint")
    assert all("erased is back" in team.ok("wake") for _ in range(2))
    team.ok("erase", "Zebedee", "--yes")
    assert team.rules() == [] and "erased is back" not in team.ok("wake")


def test_a_reverted_lesson_is_offered_back_whatever_the_revert_is_called(team):
    team.close()
    on(team, "work").write("app.py", "print()\n").close(**EVERYTHING)
    on(land(team, "work"), "back").git("revert", "--no-edit", "HEAD")
    in_the_pull_request = team.findings("--base", "main")
    assert {finding["severity"] for finding in in_the_pull_request} == {"warning"}
    assert "remember 'Sieve the glaze twice'" in in_the_pull_request[0]["help"]
    assert team.ok("wake").count("a revert took away the lesson 'Sieve the glaze twice'") == 1
    assert "a revert took away" in team.close("Back") and "a revert" not in team.close("Later")
    assert "lost-entry" in land(team, "back").ok("lint", "--base", "HEAD~1")  # only as a warning


def test_deleting_a_note_while_its_code_stays_is_no_revert(team):
    on(team, "work").write("app.py", "print()\n").close(**EVERYTHING)
    land(team, "work").remove(notes(team)[0]).commit('Revert "work"')
    assert "lost-entry" in team.rules("--base", "HEAD~1")


def test_a_note_is_no_handoff(team):
    on(team, "fish").ok("remember", "Fish splits lines")
    assert "Where we are, from" not in team.ok("wake")


def test_erase_names_the_branch_whose_note_has_the_text(team):
    on(team, "keys").ok("remember", "Ask Hildegard about keys")
    team.commit().git("switch", "main")
    assert "where search finds it: keys." in team.ok("erase", "hildegard", "--yes")
    assert "other branches" not in team.ok("erase", "Gertrud", "--yes")


@pytest.mark.parametrize("fixes", [False, True])
def test_a_note_follows_a_renamed_route(team, fixes):
    on(team, "fairs").close(**EVERYTHING)
    team.commit().git("switch", "main")
    team.ok("route", "rename", "sales", "shop"), team.ok("route", "rename", "shop", "trade")
    land(team.commit(), "fairs")
    assert "homeless-note" not in team.rules()
    if fixes:
        team.ok("lint", "--fix")
    team.ok("gather")
    assert not notes(team) and "A mug costs 14" in team.read("memory/trade/terms.md")
    assert "Drop the teapots" in team.read("memory/trade/decisions.md")
