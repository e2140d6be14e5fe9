"""Cue words are saved with an item, go where it goes, and add nothing to what loads."""

import re

import pytest

from pmm.text.document import Document
from support import ARCHIVE

TERMS = "memory/sales/terms.md"


def test_they_do_not_load(project):
    empty, loaded = project.read("MEMORY.md"), []
    for cues in ("", "deploy, ship it"):
        project.write("MEMORY.md", empty)
        for text in ("Tag first", "Steps:\n1. Build\n2. Push", "Run:\n```\nmake\n```", "Sign last"):
            project.ok("remember", text, "--when", cues)
        loaded.append(Document("", project.read("MEMORY.md")).loaded_text)
    assert project.read("MEMORY.md").count("\n<!-- when: deploy, ship it -->") == 4
    assert loaded[0] == loaded[1]


def test_they_pass_to_the_successor_and_leave_with_the_item(project):
    project.ok("remember", "Rate: 900", "--in", TERMS, "--when", "charge")
    project.ok("remember", "Net 30", "--in", TERMS)
    project.ok("remember", "Rate: 950", "--in", TERMS, "--replaces", "Rate: 900")
    assert "Rate: 950" in project.ok("search", "charge").splitlines()[1]
    assert "below it" not in project.ok("forget", "Rate: 950")
    assert "charge" not in project.read(TERMS) and "Net 30" in project.read(TERMS)
    assert "charge" in "".join(f.read_text() for f in project.path.glob(f"{ARCHIVE}/retired*"))


def test_saving_again_adds_only_cues_and_they_stay_text(project):
    project.ok("remember", "Tag first", "--when", "deploy")
    assert "cue words" in project.ok("remember", "Tag first", "--when", "a --> b\n@c.md")
    text = project.read("MEMORY.md")
    assert text.count("Tag first") == 1 and text.endswith("\n<!-- when: deploy, a - b @c.md -->\n")


def test_a_wrap_up_gives_them_to_each_kind_and_a_row_keeps_them(project):
    row = {"file": "sales/rates.md", "row": {"Client": "Globex", "Rate": "900"}, "when": "charge"}
    wrap_up = {
        "lessons": [{"text": "Tag first", "when": "deploy"}],
        "decisions": [{"text": "No Klarna", "why": "fees", "when": "instalments"}],
        "facts": [row],
    }
    project.close("Work", **wrap_up)
    project.close("More", **wrap_up)
    for cue, text in ("deploy", "Tag first"), ("instalments", "No Klarna"), ("charge", "Globex"):
        found = project.ok("search", cue, "--limit", "1")
        assert text in found and "<!--" not in found
    assert project.read("memory/sessions/decisions.md").count("No Klarna") == 1
    project.ok("remember", "| Globex | 950 |", "--in", "sales/rates.md")
    assert "| Globex | 950 <!-- when: charge --> |" in project.read("memory/sales/rates.md")
    project.ok("forget", "No Klarna")
    assert "No longer true" in project.ok("search", "instalments")


def test_one_sentence_of_a_cued_item_can_be_retired(project):
    project.ok("remember", "Globex pays 900. Initech pays late.", "--in", TERMS, "--when", "bill")
    project.ok("forget", "Initech pays late")
    text = project.read(TERMS)
    assert "Globex pays 900" in text and "late" not in text and text.count("\n<!-- when: bill") == 1


def test_a_bullet_with_steps_gains_cues_and_no_copy(project):
    path = "memory/sales/terms.md"
    project.write(path, "# Terms\n\nNever do these:\n\n- Ship unpaid\n  - unless it is a sample\n")
    project.ok("remember", "Ship unpaid", "--in", "sales/terms.md", "--when", "send, post")
    assert project.read(path).count("Ship unpaid") == 1 and "send, post" in project.read(path)


def test_they_follow_a_lesson_that_was_deleted_by_hand(project):
    project.ok("remember", "Use the blue forms")
    project.ok("remember", "Deploy with Kamal", "--when", "go live")
    lines = project.commit().read("MEMORY.md").splitlines(keepends=True)
    project.write("MEMORY.md", "".join(line for line in lines if "Kamal" not in line))
    project.ok("lint", "--fix")
    assert "go live" not in project.read("MEMORY.md") and "go live" in project.all_text()


@pytest.mark.parametrize("by_hand", ["", "- Cake is 3\n"])
def test_a_deleted_facts_cues_do_not_pass_to_its_neighbour(project, by_hand):
    project.ok("remember", "Tea is free", "--in", "sales/rules.md")
    project.ok("remember", "Cake is 2", "--in", "sales/rules.md", "--when", "dessert")
    text = project.read("memory/sales/rules.md")
    project.write("memory/sales/rules.md", re.sub("- Cake.*\n", by_hand, text))
    project.ok("thread", "add", "Anything")
    assert ("dessert" in project.read("memory/sales/rules.md")) == bool(by_hand)
