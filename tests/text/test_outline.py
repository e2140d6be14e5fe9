import random

import pytest

from pmm.edit.merge.outline import PartKind, parents, read_outline
from pmm.text.document import Document

# Each part of one document: its text, its kind, and the index of its owner.
PARTS = [
    ("---\na: 1\n\nb: 2\n---", PartKind.VERBATIM, None),
    ("# Title", PartKind.HEADING, None),
    ("Steps:", PartKind.PARAGRAPH, 1),
    ("in order", PartKind.HANGING, 2),
    ("1. Pull", PartKind.ITEM, 2),
    ("   ```\n   a\n\n   ```", PartKind.VERBATIM, 4),
    ("   then wait", PartKind.HANGING, 4),
    ("| a | b |\n|---|---|", PartKind.TABLE, 2),
    ("| 1 | 2 |", PartKind.ROW, 7),
    ("````\n```\n\n---\n````", PartKind.VERBATIM, 2),
    ("```\n```", PartKind.VERBATIM, 2),
    ("<!--\n\n# No title\n-->", PartKind.VERBATIM, 2),
    ("Next\n----", PartKind.HEADING, 1),
    ("Text <!-- with an aside -->", PartKind.PARAGRAPH, 12),
    ("```a span```", PartKind.PARAGRAPH, 12),
    ("- ```sh\n  left open", PartKind.VERBATIM, 14),
    ("Prose again", PartKind.PARAGRAPH, 12),
    ("~~~\nleft open\n\n- to the end", PartKind.VERBATIM, 16),
]


def test_each_kind_of_part_and_its_owner():
    touching = ("in order", "| 1 | 2 |")
    texts = (text if text in touching else f"\n{text}" for text, _, _ in PARTS)
    parts = read_outline(Document("", "\n".join(texts).lstrip() + "\n\n"))
    assert [
        (p.text, p.kind, owner) for p, owner in zip(parts, parents(parts), strict=True)
    ] == PARTS


@pytest.mark.parametrize("seed", range(5))
def test_an_outline_holds_every_line_once(seed):
    chance = random.Random(seed)
    pieces = ["", "", " ", "# a", "a", "===", "---", "- a", "  a", "    a", "```", "- ```", "> ```"]
    pieces += ["~~~", "<!--", "-->", "<!-- a --> b", "a <!--", "| a | b |", "|---|---|", "a: 1"]
    for _ in range(200):
        lines = [*chance.choices(pieces, k=chance.randint(0, 12)), "end"]
        parts = read_outline(Document("", "\n".join(lines)))
        assert [line for p in parts for line in [*p.gap, *p.text.split("\n")]] == lines


@pytest.mark.parametrize(
    "texts",
    [
        ["---\na: 1\n---", "Text"],
        ["```\na\n```", "***"],
        ["````\n```\na\n```\n````", "```\nb\n```"],
    ],
)
def test_a_verbatim_part_ends_where_it_closes(texts):
    assert [part.text for part in read_outline(Document("", "\n".join(texts)))] == texts
