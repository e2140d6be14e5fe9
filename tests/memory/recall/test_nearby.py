"""The quick way to an item in a long file agrees with reading all of it."""

import pytest

from messy import DECISIONS, FORM, SEVERAL, SINGLE, Messy
from pmm.memory.formats.layout import FileKind
from pmm.memory.items import File
from pmm.memory.recall.nearby import item_near
from pmm.text.document import Document

LESSONS = [
    "- Short (2020-01-01)\n",
    "- Cued\n<!-- when: a, b -->\n",
    "- Steps:\n  1. One\n\n  ```\n  - code\n  ```\n",
    "- Long\n" + "  and more\n" * 70,
]
DECIDED = ["\n## 2020-01-01 | Do it\n\nWhy: x\n<!-- when: a -->\n", "\n## 2020-01-02 | Or not\n"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("kind", "usual"), [(FileKind.LESSONS, LESSONS), (FileKind.DECISIONS, DECIDED)]
)
def test_it_agrees_with_the_whole_file(seed, kind, usual):
    messy = Messy(seed)
    text = "# Title\n\n" * (seed % 2) + "".join(usual * 3 + messy.chance.choices(usual[:3], k=30))
    untouched = File(Document("a.md", text + usual[0] * 100), kind)
    assert item_near(untouched, 20).text and "items" not in vars(untouched)
    for form in messy.chance.sample(SINGLE + SEVERAL + FORM + DECISIONS, 12):
        text += messy.chance.choice(["", "\n"]) + f"{messy.filled(form)}\n"
        text += "".join(messy.chance.choices(usual[:3], k=3))
    file = File(Document("a.md", text), kind)
    for line in range(1, len(file.document.lines) + 1):
        near, whole = item_near(file, line), file.item_at(line)
        assert (near.lines, near.kind, near.context) == (whole.lines, whole.kind, whole.context)
