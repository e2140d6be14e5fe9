"""The merge of one file's text, without git's index or a project."""

import random
import subprocess
from collections import Counter

import pytest

from pmm.edit.merge.lines import merge_lines

TABLE = "| Name | Mail | Phone |\n|---|---|---|\n"


def merge(base, ours, theirs):
    """The merged text, and each disagreement as (ours, theirs)."""
    clashes = []
    lines = merge_lines(*(text.splitlines() for text in (base, ours, theirs)), clashes, facts=True)
    return "".join(f"{line}\n" for line in lines), [clash[:2] for clash in clashes]


def code(*lines):
    return "```sh\n" + "".join(f"{line}\n" for line in lines) + "```\n"


# What stands in the base, what each side appends, and what follows the base after the merge.
APPENDED = {
    "items": ("- a\n", "- b\n", "- c\n", "- b\n- c\n"),
    "the first items": ("# T\n", "\n- b\n", "\n- c\n", "\n- b\n- c\n"),
    "a loose list": ("- a\n", "\n- b\n", "\n- c\n", "\n- b\n\n- c\n"),
    "an item that both have": ("- a\n", "- b\n- c\n", "- c\n- d\n", "- b\n- c\n- d\n"),
    "an item after a wrapped one": ("# T\n", "\n- b\n  on\n", "\n- c\n", "\n- b\n  on\n- c\n"),
    "a line under an item": ("- a\n", "- b\n", "  more on a\n", "  more on a\n- b\n"),
    "paragraphs": ("# T\n", "One.\n", "Two.\n", "One.\n\nTwo.\n"),
    "paragraphs after a squash": ("", "A\n\nB\n", "B\n\nC\n", "A\n\nB\n\nC\n"),
    "the other way round": ("", "B\n\nC\n", "A\n\nB\n", "B\n\nC\n\nA\n"),
    "a shared start": ("", "A\n\nB\n\nC\n", "A\n\nD\n\nB\n", "A\n\nB\n\nC\n\nD\n"),
    "passages that end alike": (
        "",
        "A\n\nCheck.\n",
        "B\n\nCheck.\n",
        "A\n\nCheck.\n\nB\n\nCheck.\n",
    ),
    "steps that start alike": (
        "",
        "Build:\n1. Pull\n2. Make\n",
        "Test:\n1. Pull\n2. Run\n",
        "Build:\n1. Pull\n2. Make\n\nTest:\n1. Pull\n2. Run\n",
    ),
    "code with a comment and a gap": (
        "# T\n",
        "\n" + code("# a", "", "fi"),
        "\n" + code("# b", "", "fi"),
        "\n" + code("# a", "", "fi") + "\n" + code("# b", "", "fi"),
    ),
    "a fence inside a fence": (
        "",
        "````\n```\n- a\n```\n- b\n````\n",
        "````\n```\n- a\n```\n- c\n````\n",
        "````\n```\n- a\n```\n- b\n````\n\n````\n```\n- a\n```\n- c\n````\n",
    ),
    "comments": ("", "<!--\na\n\n-->\n", "<!--\nb\n\n-->\n", "<!--\na\n\n-->\n\n<!--\nb\n\n-->\n"),
    "one new section": ("", "## P\n\n- a\n", "## P\n\n- b\n", "## P\n\n- a\n- b\n"),
    "underlined sections": ("", "P\n---\n- a\n", "Q\n---\n- a\n", "P\n---\n- a\n\nQ\n---\n- a\n"),
    "namesakes in two sections": (
        "",
        "## A\n### Steps\n- x\n",
        "## B\n### Steps\n- x\n",
        "## A\n### Steps\n- x\n\n## B\n### Steps\n- x\n",
    ),
    "a section and an item": ("- a\n", "\n## B\n\n- b\n", "- c\n", "- c\n\n## B\n\n- b\n"),
    "a paragraph and an item": ("- a\n", "\nB:\n- b\n", "- c\n", "- c\n\nB:\n- b\n"),
    "an item and a row": (TABLE, "\n- b\n", "| A | | |\n", "| A | | |\n\n- b\n"),
    "sections three deep": (
        "",
        "# T\n## A\n- a\n## B\n- b\n",
        "# T\n## B\n- c\n",
        "# T\n## A\n- a\n## B\n- b\n- c\n",
    ),
    "two entries with one dated heading": (
        "",
        "## 2026-01-02 Call\nWith Globex\n",
        "## 2026-01-02 Call\nAbout tax\n",
        "## 2026-01-02 Call\nWith Globex\n\n## 2026-01-02 Call\nAbout tax\n",
    ),
    "an entry that one side went on with": (
        "",
        "## 2026-01-02 Call\nWhy: tax\n",
        "## 2026-01-02 Call\nWhy: tax\n\nDone\n",
        "## 2026-01-02 Call\nWhy: tax\n\nDone\n",
    ),
    "one successor on two days": (
        "## Fee\n",
        "\nSuperseded 2026-01-02 by: Day rate\n",
        "\nSuperseded 2026-01-03 by: day rate.\n",
        "\nSuperseded 2026-01-02 by: Day rate\n",
    ),
    "one new table": (
        "",
        TABLE + "| A | | |\n",
        TABLE + "| B | | |\n",
        TABLE + "| A | | |\n| B | | |\n",
    ),
    "one row, filled in part": (TABLE, "| A | m | |\n", "| A | | 5 |\n", "| A | m | 5 |\n"),
    "rows of one day": (
        TABLE,
        "| May 5, 2026 | a | |\n| 1 | a | |\n",
        "| May 5, 2026 | b | |\n| 1 | b | |\n",
        "| May 5, 2026 | a | |\n| 1 | a | |\n| May 5, 2026 | b | |\n| 1 | b | |\n",
    ),
    "rows of a table that repeats its first cell": (
        TABLE + "| A | x | |\n",
        "| A | y | |\n",
        "| A | z | |\n",
        "| A | y | |\n| A | z | |\n",
    ),
}


@pytest.mark.parametrize(("base", "ours", "theirs", "merged"), APPENDED.values(), ids=APPENDED)
def test_additions_at_one_place(base, ours, theirs, merged):
    assert merge(base, base + ours, base + theirs) == (base + merged, [])


# The base, the two sides, and the merge, which is the same whichever side is ours.
EDITED = {
    "two sentences": ("- A. B.\n", "- A2. B.\n", "- A. B2.\n", "- A2. B2.\n"),
    "a sentence deleted": ("A. B. C.\n", "A. C.\n", "A2. B. C.\n", "A2. C.\n"),
    "a sentence that both added": ("A.\n", "A. B.\n", "A. B. C.\n", "A. B. C.\n"),
    "a sentence that both reworded alike": ("A. B.\n", "A2. B.\n", "A2. B2.\n", "A2. B2.\n"),
    "a rewording among deletions": (
        "- a\n- b\n- Net 60\n- c\n- d\n",
        "- a\n- b\n- d\n",
        "- a\n- b\n- Net 30\n- New\n- c\n- d\n",
        "- a\n- b\n- Net 30\n- New\n- d\n",
    ),
    "rewordings in a row": (
        "- Pay in 30 days. Ask.\n- Ship on Monday. Pack.\n- Bill by the hour. Log.\n",
        "- X\n- Pay in 60 days. Ask.\n- Ship on Friday. Pack.\n- Y\n- Bill by the day. Log.\n",
        "- Pay in 30 days. Ring.\n- Ship on Monday. Wrap.\n- Bill by the hour. Note.\n",
        "- X\n- Pay in 60 days. Ring.\n- Ship on Friday. Wrap.\n- Y\n- Bill by the day. Note.\n",
    ),
    "two cells": (
        TABLE + "| A | m |  |\n",
        TABLE + "| A | n |  |\n",
        TABLE + "| A | m | 5 |\n",
        TABLE + "| A | n | 5 |\n",
    ),
    "a cell emptied and reworded": (
        TABLE + "| A | m | 5 |\n",
        TABLE + "| A |  | 5 |\n",
        TABLE + "| A | n | 5 |\n",
        TABLE + "| A | n | 5 |\n",
    ),
    "two lines of code": (code("a", "b"), code("a2", "b"), code("a", "b2"), code("a2", "b2")),
    "front matter": (
        "---\na: 1\nb: 1\n---\n",
        "---\na: 2\nb: 1\n---\n",
        "---\na: 1\nb: 2\n---\n",
        "---\na: 2\nb: 2\n---\n",
    ),
    "deleted and reworded": ("- a\n- Net 30\n", "- a\n", "- a\n- Net 60\n", "- a\n- Net 60\n"),
    "two deletions": ("- a\n- b\n- c\n", "- b\n- c\n", "- a\n- b\n", "- b\n"),
    "a blank line added": ("# T\n- a\n", "# T\n\n- a\n", "# T\n- a\n- b\n", "# T\n\n- a\n- b\n"),
    "the first part deleted": ("A\n\nB\n", "B\n", "A\n\nB\n\nC\n", "B\n\nC\n"),
    "one line under two headings": (
        "## A\n## B\n",
        "## A\n- Late\n## B\n",
        "## A\n## B\n- Late\n",
        "## A\n- Late\n## B\n- Late\n",
    ),
    "a line added to a deleted section": (
        "## A\n\n- a\n\n## B\n\n### C\n\n- b\n",
        "## A\n\n- a\n",
        "## A\n\n- a\n\n## B\n\n### C\n\n- b\n- Late\n",
        "## A\n\n- a\n\n## B\n\n### C\n\n- Late\n",
    ),
    "a line added where only the heading went": (
        "- a\n\n## B\n\n- b\n",
        "- a\n- b\n",
        "- a\n\n## B\n\n- b\n- c\n",
        "- a\n- b\n- c\n",
    ),
    "a row added to a deleted table": (
        "T\n\n" + TABLE + "| A | | |\n",
        "T\n",
        "T\n\n" + TABLE + "| A | | |\n| B | | |\n",
        "T\n\n" + TABLE + "| B | | |\n",
    ),
    "a new section that ends like the one above": (
        "## A\nWhy: cost\n\n## C\nx\ny\n",
        "## A\nWhy: cost\n\n## B\nWhy: cost\n\n## C\nx\ny\n",
        "## A\nWhy: cost\nOn A\n\n## C\nx\ny\n",
        "## A\nWhy: cost\nOn A\n\n## B\nWhy: cost\n\n## C\nx\ny\n",
    ),
    "a rewording among additions": (
        "- Pay in 30 days. Ask.\n",
        "- New\n- Pay in 60 days. Ask.\n- Too\n",
        "- Pay in 30 days. Ring.\n",
        "- New\n- Pay in 60 days. Ring.\n- Too\n",
    ),
}


@pytest.mark.parametrize(("base", "one", "two", "merged"), EDITED.values(), ids=EDITED)
def test_edits_that_agree(base, one, two, merged):
    assert merge(base, one, two) == merge(base, two, one) == (merged, [])


def test_what_both_add_inside_a_line_or_a_code_block_is_kept():
    assert merge("A.\n", "A. B.\n", "A. C.\n") == ("A. B. C.\n", [])
    merged, _ = merge(code("a"), code("a", "if b", "fi"), code("a", "if c", "fi"))
    assert merged == code("a", "if b", "fi", "if c", "fi")


def test_outside_facts_rows_that_start_alike_are_two_rows():
    base, ours, theirs = ((TABLE + row).splitlines() for row in ("", "| A | m | |", "| A | n | |"))
    assert merge_lines(base, ours, theirs, []) == [*ours, theirs[-1]]


def test_an_item_that_both_added_at_different_lines_stands_once():
    assert merge("- a\n", "- b\n- a\n", "- a\n- b\n") == ("- b\n- a\n", [])


@pytest.mark.parametrize(
    ("above", "base", "ours", "theirs"),
    [
        ("", "- Net 30\n", "- Net 14\n", "- Net 60\n"),
        ("", "- Net 30\n", "- Cash\n", "- By cheque\n"),
        ("", "A. B.\n", "A.\n", "A. B2.\n"),
        ("", code("a"), code("b"), code("c")),
        ("", code("a", "b"), "Gone. Really.\n", code("a", "c")),
        (TABLE, "| A | m | |\n", "| A | m | 5 |\n", "| A | m | 6 |\n"),
        (TABLE, "| A | m | |\n", "| A | n | |\n", "| A | m | 6 | extra |\n"),
        (TABLE, "| A | m | | |\n", "| A | n | |\n", "| A | m | 6 |\n"),
        ("## Fee\n", "", "Superseded 2026-01-02 by: B\n", "Superseded 2026-01-02 by: A\n"),
        (TABLE, "", "| A | m | |\n", "| a | n | |\n"),
    ],
)
def test_one_thing_changed_two_ways_is_a_clash(above, base, ours, theirs):
    merged, clashes = merge(above + base, above + ours, above + theirs)
    assert (merged, clashes) == (above + ours, [(ours.strip(), theirs.strip())])


class Writer:
    """Writes notes at random. Each block has a word of its own, and lines that others have too."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def block(self):
        word = f"w{self.random.getrandbits(40):x}"
        inside = ["# comment", "", "- item", "| a | b |", "fi", "## Title", "    deep", "---"]
        lines = self.random.choices(inside, k=3)
        lines.insert(self.random.randint(0, 3), word)
        body = "\n".join(lines)
        return self.random.choice(
            [
                f"## {word}\n\nWhy: cost",
                f"{word}:\n\n1. Pull\n2. Build",
                f"{word}:\n\n```sh\nmake\n```",
                f"- {word}\n  see above",
                f"```\n{body}\n```",
                f"~~~text\n{body}\n```\n~~~",
                f"<!--\n{body}\n-->",
                f"- {word}\n\n  ```\n  # comment\n\n  fi\n  ```",
                f"| {word} | Phone |\n|---|---|\n| Desk | 5 |",
            ]
        )

    def with_additions(self, blocks):
        blocks = list(blocks)
        for _ in range(self.random.randint(1, 3)):
            place = self.random.choice([len(blocks), self.random.randint(0, len(blocks))])
            blocks.insert(place, self.block())
        return blocks


def by_git(folder, texts, *options):
    for name, text in zip(("base", "ours", "theirs"), texts, strict=True):
        (folder / name).write_bytes(text.encode())
    command = ["git", "merge-file", "-p", *options, "ours", "base", "theirs"]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    return result.stdout, result.returncode


@pytest.mark.parametrize("seed", range(10))
def test_nothing_that_a_union_merge_keeps_is_lost_and_no_block_is_split(tmp_path, seed):
    writer = Writer(seed)
    for _ in range(15):
        base = [writer.block() for _ in range(writer.random.randint(1, 4))]
        sides = [base, writer.with_additions(base), writer.with_additions(base)]
        texts = ["\n\n".join(blocks) + "\n" for blocks in sides]
        merged, clashes = merge(*texts)
        union, _ = by_git(tmp_path, texts, "--union")
        assert not clashes and not Counter(union.split()) - Counter(merged.split())
        blocks = {*sides[1], *sides[2]}
        assert [block for block in blocks if merged.count(block) != 1] == []
        assert Counter(merged.split()) == Counter(" ".join(blocks).split())
        plain, conflicts = by_git(tmp_path, texts)
        assert conflicts or sorted(merged.split("\n")) == sorted(plain.split("\n"))
