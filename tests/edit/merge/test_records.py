"""Threads, log entries and handoffs that both sides change, by command or by hand."""

import re

import pytest

from branches import merge, thread
from pmm.edit.merge.numbering import Versions, final_numbers
from pmm.memory.formats.threads import Thread
from support import LOG, THREADS, active, entry


def resolved(project, on_main, on_feature):
    merge(project, on_main, on_feature).ok("resolve")
    assert project.git("diff", "--name-only").stdout == ""
    assert [f for f in project.findings("--base", "main") if f["severity"] == "error"] == []
    return project


def edit(path, old, new):
    return lambda project: project.replace(path, old, new)


def rows(project):
    """Each thread's cells, without the dates."""
    lines = re.findall(r"(?m)^\| (OT-.*) \|$", project.read(THREADS))
    return [re.sub(r" \| \d{4}-\d\d-\d\d", "", line) for line in lines]


@pytest.fixture
def room(project):
    return project.add_active(active("OT-001", "Room"))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("one", "two", "row"),
    [
        (("medium", "low"), ("medium", "high"), "Room |  | high | Call"),
        (("Room", "Hall"), ("Call", "Write"), "Hall |  | medium | Write"),
        (
            ("Call", "Ring Sales"),
            ("Call", "Ring Sales today"),
            "Room |  | medium | Ring Sales today",
        ),
        (("01-01", "01-05"), ("01-01", "01-06"), "Room |  | medium | Call"),
    ],
)
def test_cells_changed_by_hand(room, one, two, row, order):
    resolved(room, *[edit(THREADS, f"{old} |", f"{new} |") for old, new in (one, two)][::order])
    assert rows(room) == [f"OT-001 | {row}"]


def test_an_empty_cell_takes_what_both_wrote(room):
    resolved(room, *(thread("edit", "1", f"--context=Pay {sum}") for sum in (100, 1000)))
    assert rows(room) == ["OT-001 | Room | Pay 1000 · Pay 100 | medium | Call"]


@pytest.mark.parametrize("order", [1, -1])
def test_closed_wins_and_keeps_what_the_other_side_wrote(room, order):
    def reword(project):
        project.ok("thread", "edit", "1", "--title=Hall", "--next=Write")

    resolved(room, *[thread("close", "1", "Booked"), reword][::order])
    assert rows(room) == ["OT-001 | Hall | Booked · Next action: Call · Next action: Write"]


def test_both_close_it(room):
    resolved(room, thread("close", "1", "Booked"), thread("close", "1", "Paid"))
    assert rows(room) == ["OT-001 | Room | Paid · Next action: Call · Booked"]


def test_namesakes_of_one_day_stay_apart(project):
    project.add_active(active("OT-001", "Rent", context="May"), active("OT-002", "Rent"))
    resolved(project, thread("close", "2", "Paid"), thread("edit", "1", "--next=Pay"))
    assert [row[:20] for row in rows(project)] == ["OT-001 | Rent | May ", "OT-002 | Rent | Paid"]


def test_text_around_the_tables_is_merged_too(room):
    def annotate(project):
        project.append(THREADS, "\n## Notes\n\nAsk first.\n").ok("thread", "add", "Van")

    text = resolved(room, annotate, thread("close", "1", "Booked")).read(THREADS)
    assert text.endswith("Call |\n\n## Notes\n\nAsk first.\n") and len(rows(room)) == 2


def groups(*pairs):
    def row(number):
        return number and Thread(number, {})

    return [Versions(None, row(ours), row(theirs)) for ours, theirs in pairs]


@pytest.mark.parametrize(
    ("pairs", "theirs_keeps", "final"),
    [
        ([(1, 1), (2, None), (None, 2)], False, [1, 2, 3]),
        ([(1, 1), (2, None), (None, 2)], True, [1, 3, 2]),
        ([(1, None), (None, 1), (None, 2), (None, 3)], False, [1, 4, 2, 3]),
        ([(1, None), (2, None), (None, 2), (None, 1)], False, [1, 2, 4, 3]),
        ([(1, None), (None, 5)], False, [1, 2]),
        ([(3, None), (None, 1)], False, [3, 1]),
        ([(1, None), (1, None)], False, [1, 2]),
        ([(None, 1), (None, 1), (None, None)], False, [1, 2, None]),
        ([(None, 2)], False, [1]),
    ],
)
def test_final_numbers(pairs, theirs_keeps, final):
    assert final_numbers(groups(*pairs), theirs_keeps) == final


def test_the_side_that_is_on_the_remote_keeps_its_ids(project):
    merge(project, thread("add", "Local"), thread("add", "Pushed"))
    project.git("update-ref", "refs/remotes/origin/main", "feature")
    assert "OT-001 (Local) is now OT-002" in project.ok("resolve")


@pytest.mark.parametrize("order", [1, -1])
def test_an_entry_reworded_on_both_sides_stands_once(project, order):
    project.append(LOG, entry("2020-01-02", "Later") + entry("2020-01-01", "Kickoff"))

    def retitle(project):
        project.replace(LOG, "| Kickoff", "| First meeting").close("One")

    def fill_in(project):
        project.replace(LOG, "Kickoff of 2020-01-01", "The agenda").close("Two")

    merge(project, *[retitle, fill_in][::order]).ok("resolve")
    log = project.read(LOG)
    assert "| First meeting\n- **Worked on:** The agenda\n" in log and log.count("###") == 4


def test_their_entries_of_one_day_keep_their_order(project):
    def twice(project):
        project.close("First"), project.close("Second")

    log = resolved(project, twice, lambda p: p.close("Ours")).read(LOG)
    assert re.findall(r"### .* \| (\w+)", log) == ["Second", "First", "Ours"]


def test_a_handoff_edited_by_hand_is_dated_by_its_commit(project, monkeypatch):
    project.close("Start", "Old text")

    def rewrite(text, when):
        def work(project):
            monkeypatch.setenv("GIT_AUTHOR_DATE", f"{when}-01-01T00:00:00")
            project.replace("NOW.md", "Old text", text)

        return work

    resolved(project, rewrite("Theirs", 2001), rewrite("Ours", 2002))
    assert "Ours" in project.read("NOW.md") and "Theirs" in project.ok("wake")


@pytest.mark.parametrize("order", [1, -1])
def test_a_handoff_that_one_side_left_alone_is_no_contest(project, order):
    project.close("Start", "Old text")
    sides = [
        lambda p: p.close("One", "New text", lessons=["A"]),
        lambda p: p.append("MEMORY.md", "\n- B\n"),
    ]
    assert "handoff stays" not in merge(project, *sides[::order]).ok("resolve")
    assert "New text" in project.read("NOW.md") and project.all_text().count("Old text") == 1


def test_a_file_that_one_side_deleted_and_the_other_added_to_stays_whole(project):
    path = "memory/topics/kiln.md"
    project.write(path, "# Kiln\n\n- Fire slowly\n").append("MEMORY.md", f"\n- [Kiln]({path})\n")
    resolved(project, lambda p: p.remove(path), lambda p: p.append(path, "- Vent it\n"))
    assert project.read(path) == "# Kiln\n\n- Fire slowly\n- Vent it\n"


def test_a_file_half_settled_by_hand_is_refused(project):
    merge(project, *(lambda p, text=text: p.append("MEMORY.md", f"\n- {text}\n") for text in "AB"))
    assert "MEMORY.md is half settled" in project.append("MEMORY.md", "- C\n").refused("resolve")


def test_an_unreadable_file_is_refused_by_name(project):
    merge(project, *(lambda p, text=text: p.append("MEMORY.md", f"\n- {text}\n") for text in "AB"))
    assert "MEMORY.md" in project.write("MEMORY.md", b"caf\xe9\n").refused("resolve")


def test_outside_a_merge_and_outside_git(project):
    assert "not in a git repository" in project.refused("resolve", code=2)
    assert "No memory file" in project.commit().refused("resolve", code=0)


@pytest.mark.parametrize("order", [1, -1])
def test_text_that_one_side_erased_does_not_come_back_with_the_other(make, order):
    project, word = make("session_window=1"), "Fake0Fake1"
    opened = [{"thread": f"Change {word}", "context": f"It is {word}"}]
    project.close(f"Set {word}", f"Use {word}", lessons=[f"Code {word}"], open_threads=opened)

    def erase(project):
        for path in ("NOW.md", "MEMORY.md", LOG, THREADS):
            project.replace(path, word, "[removed]")

    def move_on(project):
        project.close("Next", close_threads=[{"id": 1, "resolution": "Done"}])
        project.append("memory/sales/rules.md", f"\n- Copied {word}\n")

    text = resolved(project, *[erase, move_on][::order]).all_text()
    assert word not in text and text.count("| Set [removed]") == 1 and len(rows(project)) == 1


def test_a_word_erased_in_one_line_only_stays_in_the_others(project):
    project.append("MEMORY.md", "\n- Ships Friday\n- Ill on Friday\n")
    erase = edit("MEMORY.md", "on Friday", "on [removed]")
    resolved(project, erase, lambda p: p.append("MEMORY.md", "- Pays Friday\n"))
    assert project.read("MEMORY.md").endswith("Ships Friday\n- Ill on [removed]\n- Pays Friday\n")
