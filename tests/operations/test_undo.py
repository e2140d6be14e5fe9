import json

import pytest

from support import Folder

TERMS = "memory/sales/terms.md"
SAVES = {
    "close": [
        "close",
        "--title",
        "Work",
        "--now",
        "Next",
        "--lesson",
        "Tea",
        "--open",
        "Job",
        "--worked-on",
        "Much",
    ],
    "replace": ["remember", "Buffet: 24 a head", "--replaces", "18 a head"],
    "thread": ["thread", "add", "Ring the mill", "--due", "2999-01-01"],
    "forget": ["forget", "18 a head"],
}


@pytest.mark.parametrize("name", SAVES)
@pytest.mark.parametrize("sharing", ["private", "shared"])
def test_every_byte_is_as_it_was(make, name, sharing):
    project = make(f"sharing={sharing}").write(
        TERMS, "\ufeff# Terms\r\n\r\n- Buffet: 18 a head\r\n"
    )
    if sharing == "private":
        project.commit()
    project.close("Earlier")
    before, briefing = project.snapshot(), project.ok("wake")
    project.ok(*SAVES[name])
    assert "Took back" in project.ok("undo")
    after = project.snapshot()
    assert {p for p in before | after if before.get(p) != after.get(p)} <= {"memory/diary/.entries"}
    assert project.ok("wake") == briefing and project.rules() == []
    assert "no save" in project.refused("undo")
    assert "Lost" not in project.close("Later")


def test_it_says_what_it_did_and_passes_over_a_hooks_save(project):
    project.ok("remember", "Buffet: 18 a head", "--in", "sales/terms.md")
    project.ok(*SAVES["replace"])
    summary = {"hook_event_name": "PostCompact", "compact_summary": "Priced the kiln"}
    project.ok("hook", stdin=json.dumps(summary))
    said = project.ok("undo")
    assert "- Buffet: 24" in said and "+ Buffet: 18" in said and "kiln" in project.all_text()


def test_a_later_edit_or_commit_stops_it(project):
    project.commit().ok("remember", "Tea is free")
    assert "has been committed" in project.commit().refused("undo")
    assert "MEMORY.md changed" in project.append("MEMORY.md", "- More\n").refused("undo")


def test_it_runs_unasked_so_it_leaves_the_instructions_alone(project):
    project.ok("route", "add", "legal", "contracts")
    assert "CLAUDE.md" in project.refused("undo")


def test_a_lost_copy_is_not_taken_for_a_file_that_was_new(project):
    project.ok("remember", "Tea is free")
    next(project.path.glob(".pmm-local/undo/*/before/MEMORY.md")).unlink()
    assert "no save" in project.refused("undo")


def test_erased_text_stays_away(project):
    project.ok("remember", "Marlowe likes tea"), project.ok("forget", "likes tea")
    project.ok("erase", "Marlowe", "--yes")
    project.refused("undo")
    assert not [p for p in project.path.rglob("*") if p.is_file() and b"Marlowe" in p.read_bytes()]


def test_a_wrap_up_in_a_worktree(make, tmp_path):
    project = make("sharing=private").commit()
    project.git("worktree", "add", tmp_path / "side")
    side = Folder(tmp_path / "side")
    side.close("Kiln", worked_on="Priced the kiln")
    assert "no save" in project.refused("undo")
    side.ok("undo")
    assert "kiln" not in project.all_text().lower() and "missing" not in project.ok("wake")
