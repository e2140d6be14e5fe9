"""Two devices share a folder through a sync service, and have no git."""

import os
import shutil

import pytest

from machines import needs_sh
from support import LOG, THREADS, Folder

TERMS = "memory/sales/terms.md"


def other_device(project):
    return Folder(shutil.copytree(project.path, project.path.parent / "laptop"))


def sync(project, laptop, base, mark=" (laptop's conflicted copy 2020-01-02)"):
    for name, data in laptop.snapshot().items():
        ours = project.snapshot().get(name)
        if ours == base.get(name):
            project.write(name, data)
        elif name.endswith(".md") and data not in (ours, base.get(name)):
            project.write(f"{name[:-3]}{mark}.md", data)


@pytest.mark.parametrize("copy_has_the_change", [False, True])
@pytest.mark.parametrize("mark", [" (conflicted copy 2020-01-02)", " 2"])
def test_both_sides_news_stays_and_what_either_retired_goes(project, copy_has_the_change, mark):
    for fact in ("Buffet: 18 a head", "Tea: 2", "Cake: 3", "Soup: 4", "Jam: 1"):
        project.ok("remember", fact, "--in", "sales/terms.md", "--when", f"about {fact[:3]}")
    base, laptop = project.snapshot(), other_device(project)
    changes, adds = (project, laptop)[:: -1 if copy_has_the_change else 1]
    changes.ok("remember", "Buffet: 24 a head", "--replaces", "18 a head")
    adds.ok("remember", "Tastings: free", "--in", "sales/terms.md")
    sync(project, laptop, base, mark)
    assert f"terms{mark}.md" in project.ok("wake")
    assert f"{mark}.md:" not in project.ok("search", "buffet")
    project.ok("resolve")
    text = project.read(TERMS)
    assert "24 a head" in text and "Tastings" in text and "18 a" not in text
    assert text.count("Tea: 2") == text.count("about Tea") == 1 and project.rules() == []


def test_two_wrap_ups(project):
    project.close("First", open_threads=["Shared job", "Other job"])
    base, laptop = project.snapshot(), other_device(project)
    project.close("Desk", "At the desk", worked_on="Desk work", open_threads=["Desk job"])
    tax = {"thread": "Tax", "due": "2999-01-01"}
    closing = {"id": 1, "resolution": "Done on the train"}
    laptop.close(
        "Train", "On the train", worked_on="Train work", open_threads=[tax], close_threads=[closing]
    )
    laptop.ok("thread", "edit", "2", "--next", "Ring them")
    sync(project, laptop, base)
    said = project.ok("resolve")
    assert "OT-003 (Tax) is now OT-004" in said and "Ring them" in said
    assert [t["state"] for t in project.threads()] == ["open"] * 3 + ["closed"]
    assert "2999-01-01" in project.read(THREADS)
    assert "Desk work" in project.read(LOG) and "Train work" in project.read(LOG)
    briefing = project.ok("wake")
    assert "At the desk" in briefing and "On the train" in briefing and project.rules() == []


def test_a_row_changed_two_ways_is_named(project):
    project.append(TERMS, "\n| Client | Rate |\n|---|---|\n| Globex | 900 |\n")
    project.write(TERMS.replace(".md", " (conflict).md"), project.read(TERMS).replace("900", "950"))
    said = project.ok("resolve")
    assert "| 900 |" in said and "| 950 |" in said and "950" not in project.read(TERMS)


def test_a_copy_from_before_an_erasure_brings_nothing_back(project):
    project.ok("remember", "Marlowe likes green tea")
    old = project.read("MEMORY.md")
    project.ok("erase", "Marlowe", "--yes")
    project.write("MEMORY (conflict).md", old).ok("resolve")
    assert "Marlowe" not in project.all_text()


@needs_sh
def test_a_lost_run_bit_is_mended(make):
    project = make(bundle=True)
    (project.path / ".pmm/run").chmod(0o644)
    project.ok("wake")
    assert os.access(project.path / ".pmm/run", os.X_OK)


def test_a_fact_replaced_and_a_thread_closed_two_ways_are_named(project):
    project.ok("remember", "Globex: 900", "--in", TERMS), project.ok("thread", "add", "Quote")
    base, laptop = project.snapshot(), other_device(project)
    for device, price, ending in ((project, 950, "Won"), (laptop, 990, "Lost")):
        device.ok("remember", f"Globex: {price}", "--replaces", "Globex: 900")
        device.ok("thread", "close", "1", ending)
    laptop.ok("remember", "Tea is free", "--in", TERMS)
    sync(project, laptop, base)
    said = project.ok("resolve")
    assert "true: Globex: 950" in said and "has: Globex: 990" in said and "Tea" not in said
    assert "is: Lost" in said and "stays as: Won" in said
