import pytest

from support import THREADS

NOTE = "memory/topics/chapter.md"
TEXT = "# Chapter\n\nThe storm.\nThe harbour.\nThe letter.\nThe return.\n"


def reported(project):
    found = (f for f in project.findings() if f["rule"] == "sync-conflict")
    return {finding["path"]: finding["severity"] for finding in found}


def test_copies_of_a_core_file_are_reported_whatever_they_hold(project):
    copies = {
        "NOW (conflicted copy 2026-03-04).md": "error",
        "NOW.sync-conflict-20260304-101500-ABC.md": "error",
        "MEMORY-DESKTOP-4F2K9QX.md": "error",
        "NOW 2.md": "warning",
        "MEMORY (1).md": "warning",
        "NOW-Office’s MacBook Pro.md": "warning",
        "NOW-NB-04231.md": "warning",
        THREADS.replace(".md", "-LAPTOP.md"): "warning",
    }
    for name in [*copies, "NOW-API.md", "MEMORY-ARCHIVE.md", "NOW-2026.md", "NOW 2026.md"]:
        project.write(name, "Something else\n")
    assert reported(project) == copies


@pytest.mark.parametrize("mark", [" 2", "-LAPTOP"])
def test_any_other_file_is_a_copy_only_if_it_reads_alike(project, mark):
    copy = NOTE.replace(".md", f"{mark}.md")
    project.write(NOTE, TEXT).write(copy, "# Chapter\n\nThe storm.\nA calm.\nA ship.\nA song.\n")
    assert reported(project) == {}
    assert reported(project.write(copy, f"{TEXT}The end.\n")) == {copy: "warning"}


def test_a_name_that_no_service_gives_is_no_copy(project):
    project.write(NOTE, TEXT).write(NOTE.replace(".md", "-API.md"), TEXT)
    assert reported(project.write("memory/topics/lesson 2.md", TEXT)) == {}
