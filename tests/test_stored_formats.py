"""What users stored with a release opens, whole, in every later one. Never edit tests/stored/."""

import shutil

from pmm import FORMAT_VERSION
from support import REPOSITORY, Folder

STORED = REPOSITORY / "tests/stored"


def test_the_current_format_has_a_sample():
    assert (STORED / f"format-{FORMAT_VERSION}/pmm.toml").exists()


def test_format_1(tmp_path):
    project = Folder(shutil.copytree(STORED / "format-1", tmp_path / "old"))
    assert project.rules() == []
    assert [(thread["id"], thread["thread"], thread["state"]) for thread in project.threads()] == [
        ("OT-003", "Open | thread", "open"),
        ("OT-001", "Archived thread", "closed"),
        ("OT-002", "Closed thread", "closed"),
    ]
    assert project.ok("wake").startswith("Session 3\n\nWhere we are:\nThe second handoff\n")
    project.ok("upgrade")
    assert "OT-004" in project.close(open_threads=[{"thread": "New"}])
    for words in ("first handoff", "first lesson", "capped budget", "Its context", "action: Call"):
        assert words in project.ok("search", words)
    assert project.rules() == []
