import pytest

from support import LOG, THREADS, Folder, active, entry

DECISIONS = "memory/sales/decisions.md"
ROWS = [active("OT-001", "One"), active("OT-002", "Two"), active("OT-003", "Pricing table")]
ENTRY = entry("2020-01-01", "Kickoff", created="OT-002 (Pricing table)")
DECISION = "\n## 2020-01-01 | Fixed fee\n\nWhy: their budget is capped\n"


@pytest.fixture
def kept(project):
    project.commit().add_active(*ROWS).append(LOG, ENTRY)
    return project.append(
        DECISIONS, DECISION + "\n- 2020-01-02: Invoice monthly, in arrears\n"
    ).commit()


@pytest.mark.parametrize(
    ("name", "text"), [(THREADS, ROWS[2]), (LOG, ENTRY), (DECISIONS, DECISION)]
)
def test_a_loss_is_found_and_fix_restores_it(kept, name, text):
    assert kept.replace(name, text, "").rules() == ["lost-entry"]
    kept.ok("lint", "--fix", "--strict")
    assert all(
        words in kept.all_text()
        for words in ("| Pricing table |", "Call", ENTRY.strip(), DECISION.strip())
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (THREADS, "Pricing table", "[removed]"),
        (LOG, "| Kickoff", "| First meeting"),
        (LOG, ENTRY.partition("Kickoff")[2], "\n[removed]\n"),
        (DECISIONS, "Fixed fee", "A flat price"),
        (DECISIONS, "their budget is capped", "[removed]"),
        (DECISIONS, "Invoice monthly", "Invoice each month"),
    ],
)
def test_rewording_is_no_loss(kept, name, old, new):
    assert kept.replace(name, old, new).rules() == []


def test_renumbering_is_no_loss(kept):
    assert "lost-entry" not in kept.replace(THREADS, "OT-003", "OT-004").rules()


def test_a_revert_is_no_loss(kept):
    kept.git("revert", "--no-commit", "HEAD")
    assert kept.rules() == []
    kept.git("revert", "--continue")
    assert kept.rules("--base", "HEAD~1") == []


def test_the_base_is_the_merge_base(kept):
    kept.git("branch", "feature")
    kept.add_active(active("OT-004")).commit().git("switch", "feature")
    assert kept.rules("--base", "main") == []
    assert kept.replace(THREADS, ROWS[2], "").commit().rules() == []
    assert kept.rules("--base", "main") == ["lost-entry"]


@pytest.mark.parametrize("base", ["", "0" * 40, "1234567890" * 4])
def test_a_first_push_or_force_push_stays_green(kept, base):
    assert "history rules were skipped" in kept.ok("lint", "--base", base)


def test_a_shallow_clone_stays_green_but_a_typo_does_not(kept, tmp_path):
    kept.git("clone", "--depth=1", f"file://{kept.path}", tmp_path / "shallow")
    assert "skipped" in Folder(tmp_path / "shallow").ok("lint", "--base", "HEAD~1")
    assert "mian" in kept.refused("lint", "--base", "mian", code=2)


def test_without_git_the_summary_says_so(project):
    assert "history rules were skipped" in project.ok("lint")


def test_without_settings_losses_are_not_looked_for(kept):
    assert kept.remove("pmm.toml").replace(THREADS, ROWS[2], "").rules() == []


def test_a_checkout_that_git_refuses_is_an_error_with_its_reason(kept, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    for base in ("main", "1234567890" * 4):
        assert "safe.directory" in kept.refused("lint", "--base", base, code=2)
    assert "skipped" in kept.ok("lint")


@pytest.mark.parametrize("title", ["Book slot 5", "After OT-1"])
def test_fix_pads_the_id_and_no_other_cell(project, title):
    project.replace(THREADS, "| ID | Thread | Context", "| Thread | ID | Context")
    row = f"| {title} |  **OT-1** | OT-1 | 2020-01-01 | low | Call |\n"
    project.add_active(row).ok("lint", "--fix")
    assert row.replace("**OT-1**", "**OT-001**") in project.read(THREADS)


@pytest.fixture
def rivals(project):
    """Two branches that gave OT-001 to two threads. `feature` is checked out."""
    project.commit().git("branch", "feature")
    for branch in ("main", "feature"):
        project.git("switch", branch)
        project.add_active(active("OT-001", f"Job of {branch}")).commit()
    return project


@pytest.mark.parametrize(("kept_side", "dropped"), [("ours", "main"), ("theirs", "feature")])
def test_a_merge_that_keeps_one_of_two_threads_with_one_id(rivals, kept_side, dropped):
    rivals.git("merge", "--no-commit", "-X", kept_side, "main")
    assert rivals.rules() == ["lost-entry"]
    (finding,) = rivals.commit().findings("--base", "main")
    assert f"OT-001 (Job of {dropped}) is gone" in finding["message"]
    rivals.ok("lint", "--fix", "--strict", "--base", "main")
    restored = rivals.threads()[1]
    assert [restored[key] for key in ("id", "thread", "state")] == [
        "OT-002",
        f"Job of {dropped}",
        "open",
    ]


def test_a_thread_retitled_after_a_sound_merge_is_no_loss(rivals):
    rivals.git("merge", "main", check=False), rivals.ok("resolve"), rivals.commit()
    rivals.replace(THREADS, "Job of main", "Tax").replace(THREADS, "Job of feature", "Rent")
    assert rivals.commit().rules("--base", "main") == []


@pytest.mark.parametrize(
    ("row", "found"),
    [
        (active("OT-003", "Hire a van", opened="2021-05-05"), ["lost-entry"]),
        (active("OT-003", "Hire a van"), []),
        (active("OT-003", "Pricing table, in euros", opened="2021-05-05"), []),
    ],
)
def test_an_id_on_a_row_of_another_day_and_title_is_another_thread(kept, row, found):
    rules = kept.replace(THREADS, ROWS[2], row).rules()
    assert [rule for rule in rules if rule == "lost-entry"] == found
