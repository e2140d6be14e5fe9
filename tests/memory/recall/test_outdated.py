"""The live lines that new text may have outdated."""

import pytest

from pmm.memory.items import KNOWLEDGE, item_of
from pmm.memory.memory import open_memory
from pmm.memory.recall.outdated import may_be_outdated


@pytest.mark.parametrize(
    ("new", "lines"),
    [
        (["Globex: 1,050 a day"], ["Globex: 900 a day"]),
        (["Never deploy on Fridays"], ["Deploy on Fridays"]),
        (["Freight goes by road now (Why: strikes)"], ["Freight goes by rail"]),
        (["Oscorp pays 980 a day for coaching"], []),
        (["Globex's car park is small"], []),
        (["Initech moved to 14 Castle Street"], []),
        (["globex: 900 a day."], []),
        (["Globex: 1,050 a day", "Globex: 1,100 a day"], ["Globex: 900 a day"]),
        ([], []),
    ],
)
def test_only_lines_about_the_same_thing_are_listed(project, new, lines):
    project.append("memory/sales/terms.md", "- Globex: 900 a day\n")
    project.append("memory/sales/terms.md", "- Initech pays 750 a day for coaching\n")
    project.append("MEMORY.md", "- Deploy on Fridays (2020-01-01)\n")
    project.append("memory/sales/decisions.md", "\n## 2020-01-01 | Freight goes by rail\n\nWhy: x")
    loaded = open_memory(str(project.path))
    known = [each for file in loaded.knowledge_files() for each in file.items_of(*KNOWLEDGE)]
    assert [found.text.split("\n")[0] for found in may_be_outdated(new, known)] == lines


def test_a_new_price_is_not_offered_a_contact(project):
    row = "| Front desk | Globex | Orders | 2020-12-01 | prefers mornings |"
    project.ok("remember", row, "--in", "sales/contacts.md")
    price = ("remember", "Globex now pays 1,050 a day", "--in", "sales/terms.md")
    assert "Front desk" not in project.ok(*price)


def test_a_text_that_is_about_far_more_is_no_new_price():
    price = [item_of("- Croissants: 3.10")]
    assert may_be_outdated(["Croissants are 3.40 at the counter"], price) == price
    assert not may_be_outdated(["Croissants leak butter when proofed at 31C; proof at 26C"], price)
