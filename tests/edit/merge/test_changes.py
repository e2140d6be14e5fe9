import pytest

from pmm.edit.merge.columns import align_fact_columns
from pmm.edit.merge.sides import Sides
from pmm.edit.merge.wording import find_changes
from pmm.text.document import Document


@pytest.mark.parametrize(
    ("base", "side", "became"),
    [
        # Of two lines that read the same, the one that was there before is the first.
        ("a b why c d e f", "a b why new why c d e f", {0: 0, 1: 1, 2: 2, 3: 5, 4: 6, 5: 7, 6: 8}),
        ("a b why gone why c d e f", "a b why c d e f", {0: 0, 1: 1, 2: 2, 5: 3, 6: 4, 7: 5, 8: 6}),
        ("a z", "a z", {0: 0, 1: 1}),
        ("z a z", "q z a z", {0: 1, 1: 2, 2: 3}),
        # One line is the new wording of one line only.
        ("price1 price2", "q r price3", {0: 2}),
        ("price1 price2", "q price3", {0: 1}),
    ],
)
def test_what_each_text_became(base, side, became):
    assert find_changes(base.split(), side.split()).became == became


def test_a_column_is_added_to_its_own_table_only():
    narrow, wide = "| A | B |\n|---|---|\n| 1 |\n", "| A | B | C |\n|---|---|---|\n| 1 |  |  |\n"
    page = "# {}\n## One\n{}\n## Two\n" + narrow + "\n## Twins\n" + narrow + "\nAnd:\n\n" + narrow
    texts = page.format("T", narrow), page.format("Retitled", narrow), page.format("T", wide)
    files = Sides(*({"a.md": Document("a.md", text)} for text in texts))
    align_fact_columns(files, "a.md")
    assert files.ours["a.md"].text == page.format("Retitled", wide)
