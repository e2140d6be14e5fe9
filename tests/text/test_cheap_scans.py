"""A cheap scan may never clear what its reader would flag.

Where the reader can be called by itself, the two are compared. Where the scan only asks whether
a file holds some literal, adding that literal further down must change nothing above it.
"""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mistune import create_markdown

from pmm.lint.ignores import ignore_comments
from pmm.memory.formats.ids import find_mentions
from pmm.text.code_blocks import code_lines, may_hold_code, parse_code_lines
from pmm.text.damage import conflict_lines, hidden_runs, is_omission_marker, omission_lines
from pmm.text.dates import read_date
from pmm.text.document import Document
from pmm.text.links import find_imports, find_links, link_path, link_targets
from pmm.text.tables import may_have_broken_table, read_tables


def joined(*choices):
    """One of each list of choices, one after the other."""
    return st.tuples(*map(st.sampled_from, choices)).map("".join)


def lines_of(line, most=6):
    return st.lists(line, min_size=1, max_size=most).map("\n".join)


def document(text):
    return Document("a.md", text)


LEADS = ["", "", "", " ", "  ", "   ", "    ", "\t", "- ", "1. ", "2. ", "> ", "-     "]
BLOCKS = ["a", "a", "", "", "```", "```x", "~~~", "````", "# h", "---", "<div>", "<!--", "-->"]


@settings(max_examples=600)
@given(lines_of(joined(LEADS, LEADS, BLOCKS), most=8))
def test_code_blocks(text):
    lines = text.split("\n")
    with_words = {number for number, line in enumerate(lines, 1) if re.search("[a-z<]", line)}
    assert code_lines(text) & with_words == parse_code_lines(lines, 1)[0] & with_words


def test_a_fence_is_seen_behind_any_number_of_markers():
    assert may_hold_code("> " * 200 + "```")


def test_long_lists_and_plain_fences_never_reach_the_slow_parser(monkeypatch):
    sizes = []

    def counting(lines, first_number):
        sizes.append(len(lines))
        return parse_code_lines(lines, first_number)

    monkeypatch.setattr("pmm.text.code_blocks.parse_code_lines", counting)
    items = "- a\n    - b\n" * 50
    assert code_lines(f"```\na\n```\n{items}- c\n  ```\n  d\n  ```\n{items}") == {
        *(1, 2, 3),
        *(105, 106, 107),
    }
    assert sizes == [4]


TITLES = ["", ' "a"', " 'a'", " (a)", ' "Bob\'s notes"', " 'a \"b\"'", ' "a \\"b\\""', ' "a (b)"']
TARGETS = ["b.md", "<b c.md>", "b(1).md", "../b.md", "b.md#c"]


@settings(max_examples=200)
@given(
    joined(["[a](", "[a]( "], TARGETS, TITLES, [")", " )"])
    | joined(["[a]\n\n[a]:"], [" ", "\t", "  "], ["b.md", "<b.md>"], TITLES, ["", " "])
)
def test_links(text):
    [link] = create_markdown(renderer=None)(text)[0]["children"]
    assert link["type"] == "link"
    found = [reference.target for reference in find_links(document(text))]
    assert set(found) == link_targets(document(text))
    assert [link_path(target) for target in found] == [link_path(link["attrs"]["url"])]


@given(st.lists(st.sampled_from(["../", "a", "_", "-", "/", "1", ".md"])).map("".join))
def test_the_short_cut_for_plain_paths(target):
    assert link_path(target) == link_path(f"{target}#anchor")


ROWS = [
    "| a | b |", "|---|---|", "|---|---|", "| a |", "a | b", "-|-", "", "a", "| a \\| b | c |",
    "  | a | b |", "| a | b | ", "| a | b", "| a | b \\|", "| a <!-- | --> |", "| | |", "|-|",
    "| a | b |<!-- c -->", "<!-- | -->", "<!-- c -->| a |", "\xa0| a |", "> | a |", "|",
    "a | b | c",
]  # fmt: skip


@settings(max_examples=1000)
@given(st.sampled_from(["", "| a | b |\n|---|---|\n"]), lines_of(st.sampled_from(ROWS), most=4))
def test_tables(header, rows):
    text = document(header + rows)
    assert may_have_broken_table(text) or all(table.is_sound for table in read_tables(text))


@settings(max_examples=500)
@given(
    joined(
        ["", "- ", "> > ", "**", "_", "## ", "  \t", "-" * 9],
        ["", "", "[", "[... ", "(", "...", "… ", "<!-- ", "// ", "/* ", "{{", "<", "（"],
        ["", "the ", "The ", "THE "],
        ["rest", "Rest", "REST", "Remainder of the file", "previous entries", "x"],
        [" unchanged", " is unchanged", " omitted", "..."],
        ["", "", "]", " ...]", ")", " -->", ".", "**"],
    )
)
def test_elisions(line):
    assert list(omission_lines(document(f"a\n{line}\nb"))) == [2] * is_omission_marker(line)


# The reader, a line that gets past its scan, and the pieces of what it reads.
BEHIND_A_LITERAL = {
    "ignore comments": (
        lambda d: [found[:2] for found in ignore_comments(d)],
        "<!-- a --> pmm:",
        joined(["<!--", "a <!-- ", "<!--\n"], ["pmm", "Pmm", "PMM", "pMm"], [":", ": "]).map(
            lambda start: f"{start}ignore a -->"
        ),
    ),
    "conflict markers": (
        conflict_lines,
        "a <<<<<<< >>>>>>>",
        lines_of(joined(["<<<<<<<", ">>>>>>>", "=======", "<<<<<<"], ["", " a", "<"])),
    ),
    "hidden characters": (
        lambda d: [run.span() for run in hidden_runs(d.text)],
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e007f",
        st.text("aé語\u202a\u202d\u202e\U0001f3f4\U000e0000\U000e0041\U000e007f", max_size=3),
    ),
    "imports": (
        lambda d: list(find_imports(d)),
        "a@b",
        lines_of(joined(["", "a ", "**", "`"], ["@", "＠"], ["a.md", "./a"], ["", "`"])),
    ),
    "ID mentions": (
        lambda d: list(find_mentions(d.text)),
        "OT-",
        joined(["", "a ", "a"], ["OT", "ot", "Ot"], ["-", "‑", ""], ["1", "004"]),
    ),
    "comments": (
        lambda d: d.comments,
        "`<!--`",
        joined(["", "a "], ["<!--", "<!-", "<!---"], [" a ", "\n"], ["-->", "->"]),
    ),
    "dates": (
        lambda d: read_date(d.text),
        "x 9999",
        joined(["2020-", "3 May ", "May 3, ", "3.5.", "13/5/"], ["2020", "20", "05-03"]),
    ),
}


@pytest.mark.parametrize("name", BEHIND_A_LITERAL)
def test_scans_for_a_literal(name):
    reader, opens_the_way, texts = BEHIND_A_LITERAL[name]
    assert not reader(document(opens_the_way))
    flagged = []

    @given(texts)
    def check(text):
        flagged.append(reader(document(text)))
        assert flagged[-1] == reader(document(f"{text}\n\n{opens_the_way}"))

    check()
    assert any(flagged)
