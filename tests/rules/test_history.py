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
