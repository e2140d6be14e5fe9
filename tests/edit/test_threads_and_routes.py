import pytest

from support import ARCHIVE, LOG, THREADS, Folder, active, closed, entry


def test_the_next_id_counts_the_archive(project):
    project.add_active(active("OT-001")).write(f"{ARCHIVE}/threads-2020-01.md", closed("OT-002"))
    assert "OT-003" in project.write("NOW.md", "See OT-002").ok("thread", "add", "New")
    assert project.rules() == []


def test_reopening_brings_back_priority_and_next_action(project):
    project.ok("thread", "add", "A", "--priority=high", "--next-action=Call", "--context=Why")
    project.close(close_threads=[{"id": "1", "resolution": "Sent"}])
    project.ok("thread", "reopen", "ot-1")
    [thread] = project.threads()
    assert (thread["state"], thread["priority"], thread["next_action"]) == ("open", "high", "Call")
    assert "Sent" in thread["context"] and "Why" in thread["context"]
    project.ok("thread", "edit", "1", "--context=New reason")
    assert "Why" in project.all_text() and project.rules() == []


def test_reopening_from_the_archive(project):
    project.add_active(active("OT-002")).write(
        f"{ARCHIVE}/threads-2020-01.md", closed("OT-001")
    ).commit()
    project.ok("thread", "reopen", "1")
    assert "Old job" in project.read(THREADS) and project.rules() == []


def test_a_users_own_column_survives(project):
    project.replace(THREADS, "Next Action |\n|---|", "Next Action | Owner |\n|---|---|")
    project.ok("thread", "add", "A")
    project.replace(THREADS, "medium |  |  |", "medium |  | Finance |").ok(
        "thread", "close", "1", "Done"
    )
    assert project.threads()[0]["resolution"] == "Done · Owner: Finance"


def test_renumber_moves_the_newer_row_and_lists_mentions(project):
    project.add_active(
        active("OT-001", "Newer", opened="2020-02-01"), active("OT-001", "Older")
    ).write("NOW.md", "On OT-001")
    assert "renumber" in project.refused("thread", "close", "1", "Done")
    output = project.ok("thread", "renumber", "1")
    assert "Newer is now OT-002" in output and "NOW.md:1: On OT-001" in output
    assert project.rules() == []


@pytest.mark.parametrize(
    "command",
    ["close 9 x", "close 2 again", "reopen 1", "renumber 1", "edit 2 --context x", "close x y"],
)
def test_what_makes_no_sense_is_refused(project, command):
    project.add_active(active("OT-001")).append(THREADS, closed("OT-002"))
    assert project.refused("thread", *command.split()).startswith("Error: ")


def test_route_add_matches_the_template(project, tmp_path):
    routes = "legal: contracts | NDAs -> terms.md"
    Folder(tmp_path).ok("init", "other", f"routes={routes}")
    project.ok("route", "add", *routes.split(": "))
    other = Folder(tmp_path / "other")
    assert (
        Folder(project.path / "memory/legal").snapshot()
        == Folder(other.path / "memory/legal").snapshot()
    )
    assert next(
        line for line in other.read("CLAUDE.md").split("\n") if "| legal |" in line
    ) in project.read("CLAUDE.md")
    assert "legal: contracts | NDAs" in project.ok("route", "list") and project.rules() == []
    assert "already" in project.refused("route", "add", "Legal", "x")


def test_route_remove_archives_the_folder(project):
    project.close(decisions=[{"text": "Fixed fee", "workspace": "sales"}])
    before = Folder(project.commit().path / "memory/sales").snapshot()
    project.ok("route", "remove", "sales")
    assert Folder(project.path / ARCHIVE / "workspaces/sales").snapshot() == before
    assert not (project.path / "memory/sales").exists() and project.rules() == []
    assert "stays" in project.refused("route", "remove", "sessions")


def test_route_rename_follows_the_workspace_everywhere(project):
    project.close(lessons=[{"text": "Quote in euros", "workspace": "sales"}])
    project.append(
        "MEMORY.md", "- See [terms](memory/sales/terms.md), `memory/sales/contacts.md`\n"
    )
    project.append("memory/marketing/rules.md", "- Mind the [terms](../sales/terms.md#prices)\n")
    project.commit().ok("route", "rename", "Sales", "Client Work")
    assert not (project.path / "memory/sales").exists() and "sales/" not in project.read(
        "MEMORY.md"
    )
    assert "Quote in euros" in project.read("memory/client-work/lessons.md")
    assert "(../client-work/terms.md#prices)" in project.read("memory/marketing/rules.md")
    assert "| client-work | `memory/client-work/CONTEXT.md`" in project.read("CLAUDE.md")
    assert project.read("memory/client-work/CONTEXT.md").startswith("# Client work")
    assert project.rules() == [] == project.commit().rules("--base", "HEAD~1")


@pytest.mark.parametrize(
    "names", ["sales marketing", "legal law", "sessions past", "sales topics", "sales ../up"]
)
def test_route_rename_refuses_what_makes_no_sense(project, names):
    project.refused("route", "rename", *names.split())


def test_fix_repairs_everything_once(project):
    days = (3, 12, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11)
    project.append(LOG, "".join(entry(f"2999-01-{day:02}") for day in days))
    project.add_active(active("ot-1", priority="high"), "\n", active("OT-002"))
    project.append(THREADS, "".join(closed(f"OT-{n:03}") for n in range(3, 25)))
    for name in ("memory/topics/tax (old).md", "memory/sales/deep/notes.md", "planning/launch.md"):
        project.write(name, "# Text\n")
    project.append("MEMORY.md", "".join(f"- Lesson {n}\n" for n in range(220)))
    lines = set(project.all_text().split("\n"))
    assert "+| OT-001 |" in project.refused("lint", "--diff")
    project.ok("lint", "--fix", "--strict")
    assert {line[:12] for line in lines - set(project.all_text().split("\n"))} == {"| ot-1 | Boo"}
    once = project.snapshot()
    project.ok("lint", "--fix"), project.ok("lint", "--diff")
    assert project.snapshot() == once


def test_fix_leaves_conflicts_and_paths_alone(project):
    project.append(
        LOG, entry("2020-01-01") + "<<<<<<< HEAD\n" + entry("2020-01-02") + "=======\n>>>>>>> x\n"
    )
    project.append("MEMORY.md", "[a](terms.md)\n").refused("lint", "--fix")


def test_fix_keeps_words_typed_into_the_quick_reference(project):
    project.replace(
        LOG, "|---|---|---|---|\n", "|---|---|---|---|\n| | Ring the bank | high | |\n"
    ).ok("lint", "--fix", "--strict")
    assert "Ring the bank" in project.all_text()


def test_the_id_of_a_deleted_thread_is_not_given_out_again(project):
    row = active("OT-001", context="Important")
    project.add_active(row).commit().replace(THREADS, row, "")
    assert "OT-002" in project.ok("thread", "add", "Other")
    assert "Important" in project.read(THREADS) and project.rules() == []


def test_a_removed_route_stays_in_git_with_private_sharing(make, tmp_path):
    project = make("sharing=private")
    project.close(decisions=[{"text": "Fixed fee", "workspace": "sales"}])
    project.commit().ok("route", "remove", "sales")
    project.commit().git("clone", ".", tmp_path / "clone")
    assert Folder(tmp_path / "clone").rules("--base", "HEAD~1") == []


@pytest.mark.parametrize("form", ["- [ ] OT-00{}: {}\n", "### OT-00{} — {}\n- A detail\n"])
def test_threads_outside_a_table_are_shown(project, form):
    project.write(THREADS, f"# Threads\n{form.format(1, 'Call')}## Closed\n{form.format(2, 'Old')}")
    assert project.ok("thread", "list") == "OT-001 [medium] Call\n"


def test_threads_opened_together_come_out_as_they_would_one_by_one(generated, tmp_path):
    """OT-003 belongs to a deleted row, and the last mentions the one before it."""
    titles = ["Call Ann", "Call Bo", "Call Ann", "Call Cy", "Call Di", "Chase OT-005, not OT-009"]
    together, apart = generated(tmp_path / "a"), generated(tmp_path / "b")
    for project in (together, apart):
        project.add_active(active("OT-003", "Lost")).commit()
        project.replace(THREADS, active("OT-003", "Lost"), "")
    together.close(open_threads=titles)
    for title in titles:
        apart.ok("thread", "add", title)
    assert together.read(THREADS) == apart.read(THREADS)
    assert [t["id"] for t in together.threads() if t["state"] == "closed"] == ["OT-003"]
    assert "| OT-006 | Chase OT-005, not `OT-009` |" in together.read(THREADS)
