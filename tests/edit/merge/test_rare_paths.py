"""Merges of several branches, single commits out of many, and files that one side lacks."""

import re

import pytest

from branches import merge, thread
from support import ARCHIVE, LOG, THREADS, active, entry


def on(project, branch, work):
    project.git("switch", branch)
    work(project)
    return project.commit(branch)


def test_every_unseen_handoff_is_shown_after_several_merges(project):
    project.close("Start", "From the start")
    branches = ["main", "one", "two", "three"]
    for branch in branches[1:]:
        project.commit().git("branch", branch)
    for branch in branches:
        on(project, branch, lambda p, b=branch: (p.close(b, f"Early {b}"), p.close(b, f"Late {b}")))
    project.git("switch", "main")
    for branch in branches[1:]:
        project.git("merge", branch, check=False), project.ok("resolve"), project.commit()
    archive = "".join(path.read_text("utf-8") for path in project.path.glob(f"{ARCHIVE}/hand*"))
    marks = re.findall(r"(?s)## Handoff replaced \S+( \(from)?.*?-->\n(\w+)", archive)
    assert marks[1:] == [("", "From"), *[("", "Early")] * 4, *[(" (from", "Late")] * 3]
    assert all(project.all_text().count(f"\nLate {branch}\n") == 1 for branch in branches)


def test_a_picked_commit_brings_only_its_own_thread(project):
    project.commit().git("branch", "feature")
    on(project, "feature", thread("add", "Left behind"))
    on(project, "feature", thread("add", "Picked"))
    on(project, "main", thread("add", "Ours")).git("cherry-pick", "feature", check=False)
    project.ok("resolve")
    assert [(t["id"], t["thread"]) for t in project.threads()] == [
        ("OT-001", "Ours"),
        ("OT-002", "Picked"),
    ]


@pytest.mark.parametrize("command", ["rebase --apply main", "cherry-pick ..feature"])
def test_a_later_mention_is_found_however_commits_are_replayed(project, command):
    project.commit().git("branch", "feature")
    on(project, "main", thread("add", "Ours"))
    on(project, "feature", thread("add", "Theirs")).write("later.md", "OT-001").commit()
    project.git("switch", "feature" if "rebase" in command else "main")
    project.git(*command.split(), check=False)
    assert f"`git {command.split()[0]} --abort`" in project.refused("resolve")


def test_a_merge_that_git_paused_without_a_conflict_is_renumbered_too(project):
    project.add_active(*(active(f"OT-00{n}", f"Job {n}") for n in (1, 2, 3)))

    def at_the_top(project):
        project.add_active(active("OT-004", "Top"))

    assert "(End) is now OT-005" in merge(
        project,
        at_the_top,
        lambda p: p.replace(
            THREADS, active("OT-003", "Job 3"), active("OT-003", "Job 3") + active("OT-004", "End")
        ),
    ).ok("resolve")


def test_a_file_that_one_side_deleted_is_renumbered_with_the_side_that_kept_it(project):
    path = "memory/sales/rules.md"

    def delete(project):
        project.remove(path).ok("thread", "add", "Main")

    def mention(project):
        project.append(path, "\n- See OT-001\n").ok("thread", "add", "Feature")

    merge(project, delete, mention).ok("resolve")
    assert project.read(path).endswith("- See OT-002\n")


def test_a_threads_file_that_they_deleted_stays(project):
    merge(project, lambda p: p.remove(THREADS), thread("add", "Kept")).ok("resolve")
    assert project.threads()[0]["thread"] == "Kept" and project.rules() == []


def test_an_entry_that_they_reworded_is_replaced_whole(project):
    last = entry("2020-01-01", "Kickoff")
    project.append(LOG, entry("2020-01-02", "Later") + last)
    merge(project, lambda p: p.replace(LOG, "| Later", "| Then"), lambda p: p.close()).ok("resolve")
    assert project.read(LOG).endswith(
        entry("2020-01-02", "Later").replace("| Later", "| Then") + last
    )


def test_their_archived_entries_keep_their_order(make):
    project = make("session_window=1")
    merge(project, lambda p: [p.close(title) for title in "ABC"], lambda p: p.close("D")).ok(
        "resolve"
    )
    archive = "".join(path.read_text("utf-8") for path in project.path.glob(f"{ARCHIVE}/log*"))
    assert re.findall(r"### .* \| (\w+)", archive)[:2] == ["A", "B"]


def test_markdown_whose_sides_differ_only_in_a_renumbered_id_is_settled(project):
    def work(*titles):
        def add(project):
            for title in titles:
                project.ok("thread", "add", title)
            project.write("docs/plan.md", f"See OT-00{len(titles)}\n")

        return add

    assert "left for you" not in merge(project, work("Main", "Both"), work("Both")).ok("resolve")
    assert project.read("docs/plan.md") == "See OT-002\n"


def test_one_deadline_in_two_spellings_is_no_conflict(project):
    project.ok("thread", "add", "Tax", "--due=2031-01-01")
    spellings = ("2031-03-26", "26 March 2031")
    merge(project, *(lambda p, s=s: p.replace(THREADS, "2031-01-01", s) for s in spellings))
    project.ok("resolve")
    assert project.threads()[0]["due"] == "2031-03-26"


def test_a_second_run_changes_nothing(project):
    merge(project, lambda p: p.close("A", lessons=["Aa"]), lambda p: p.close("B", lessons=["Bb"]))
    project.ok("resolve")
    assert "No memory file" in project.refused("resolve", code=0)


def test_a_file_staged_by_hand_leaves_the_others_to_be_merged(project):
    merge(project, lambda p: p.close("A"), lambda p: p.close("B"))
    project.write("NOW.md", "Settled\n").git("add", "NOW.md")
    assert f"Merged and staged {LOG}" in project.ok("resolve")


def test_a_true_conflict_is_marked_in_a_file_that_git_merged_by_itself(project):
    def replace_both(path, word):
        def work(project):
            for old in ("Globex", "Initech"):
                project.ok("remember", f"{word} {old[:3]}", "--in", path, "--replaces", old)

        return work

    project.write("memory/sales/terms.md", "# Terms\n\n- Globex: 900\n- Initech: 700\n")
    merge(
        project, replace_both("sales/rules.md", "Drop"), replace_both("marketing/rules.md", "Woo")
    )
    assert project.pmm("resolve").exit_code == 1
    assert project.read("memory/marketing/rules.md").count("<<<<<<<") == 2
    assert "Still in conflict: memory/marketing/rules.md" in project.refused("resolve")


def test_a_rebase_never_renumbers_what_it_is_replayed_onto(project):
    project.commit().git("branch", "feature")
    on(project, "feature", thread("add", "Onto"))
    on(project, "main", thread("add", "Replayed")).git("rebase", "feature", check=False)
    assert "(Replayed) is now OT-002" in project.ok("resolve")
