"""No input crashes a parser. That they take linear time is checked in benchmarks/hard_input.py."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pmm.edit.merge.lines import merge_lines
from pmm.errors import RefusedError
from pmm.memory.formats.answers import format_routes, parse_routes
from pmm.text.document import Document, Splice
from support import LOG, THREADS, active, sweep, toml

PIECES = [
    "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "|", "| a | b |\n", "|---|---|\n", "a | b\n",
    "-|-\n", "\\", "#", "## ", "### ", "- ", "1. ", "> ", "`", "```\n", "~~~", "<!--", "-->",
    "---\n", "===\n", "a: b\n", "[", "](", ")", "[a](b.md)", "@", "@a.md", "../", "OT-",
    "OT-001", "OT-000", "D-2", "99999999999999999999", "2020-01-01", "2020-13-45", "\ufeff",
    "\u2028", "\f", "語", "ſ", "İ", ":", ";", "->", "Last updated: ", "## Active Threads\n",
    "## Closed Threads\n", "## Session History\n", "- Threads closed: ",
    "| Task | Read |\n|-|-|\n", "| ID | Thread |\n|-|-|\n", "<<<<<<< a\n",
    "<!-- pmm: ignore id-gap -->", "%00", "²",
]  # fmt: skip
markdown = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
FILES = [
    "CLAUDE.md",
    "NOW.md",
    "MEMORY.md",
    LOG,
    THREADS,
    "memory/sales/decisions.md",
    "memory/sessions/archive/threads-2020-01.md",
]
COMMANDS = [
    "lint",
    "wake a",
    "status",
    "search a",
    "close --title a --now b --lesson c --open d",
    "thread close 1 x",
    "lint --fix",
]


@settings(max_examples=500)
@given(markdown)
def test_every_view_of_a_document_keeps_its_positions(text):
    document = Document("a.md", text)
    for view in (document.prose, document.plain):
        assert [len(line) for line in view.split("\n")] == [
            len(line) for line in document.text.split("\n")
        ]
    assert document.spliced([]) == text
    assert Document(
        "a.md", document.spliced([Splice(len(document.lines) + 1, 0, ["x"])])
    ).lines == [*document.lines, "x"]


@given(markdown)
def test_routes_are_refused_in_one_line_or_read_back(text):
    try:
        routes = parse_routes(f"a: {text}")
    except RefusedError as error:
        assert "\n" not in str(error)
    else:
        assert parse_routes(format_routes(routes)) == routes


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), max_size=6))
def test_a_merge_keeps_what_either_side_inserted(insertions):
    base = [f"- old {n}" for n in range(6)]
    sides = [list(base), list(base)]
    for number, (position, side) in enumerate(insertions):
        sides[side].insert(position, f"- new {number}")
    clashes = []
    assert (
        sorted(merge_lines(base, *sides, clashes)) == sorted({*sides[0], *sides[1]})
        and clashes == []
    )


@pytest.mark.parametrize("configured", [True, False])
@pytest.mark.parametrize("examples", sweep([10, 60], quick=1))
def test_no_file_crashes_a_command(generated, tmp_path, configured, examples):
    @settings(max_examples=examples)
    @given(st.sampled_from(FILES), markdown, st.floats(0, 1))
    def check(name, text, where):
        shutil.rmtree(tmp_path / "demo", ignore_errors=True)
        project = generated(tmp_path / "demo")
        old = project.read(name) if (project.path / name).exists() else ""
        cut = int(len(old) * where)
        project.write(name, old[:cut] + text + old[cut:])
        for command in COMMANDS:
            assert (
                project
                if configured or "pmm.toml" not in project.snapshot()
                else project.remove("pmm.toml")
            ).pmm(*command.split()).exit_code in (0, 1)

    check()


@pytest.mark.parametrize("examples", sweep([40, 150], quick=1))
def test_no_wrap_up_crashes_close(project, examples):
    keys = st.sampled_from(
        [
            "title",
            "now",
            "lessons",
            "decisions",
            "open_threads",
            "close_threads",
            "diary",
            "text",
            "id",
            "thread",
            "context",
        ]
    )
    values = st.recursive(
        markdown | st.integers() | st.booleans(),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=2),
        max_leaves=4,
    )

    @settings(max_examples=examples)
    @given(st.dictionaries(keys, values, max_size=2), markdown)
    def check(data, now):
        text = "\n".join(
            f"{key} = {toml(value)}" for key, value in ({"title": "a", "now": now} | data).items()
        )
        assert project.pmm("close", "-", stdin=text).exit_code in (0, 1)
        assert project.rules() == []

    check()


def test_extremes(project):
    project.add_active(active("OT-999999999"))
    assert "OT-001 to OT-999999998 are missing" in project.pmm("lint").output
    assert "OT-1000000000" in project.ok("thread", "add", "Next")
    project.write(
        "NOW.md", "```\n```\n" + "> " * 5000 + "\n" + "- " * 5000 + "[a](" + "a/" * 400 + "b.md)"
    )
    project.append("CLAUDE.md", "\n@" + "a/" * 5000 + "b.md\n")
    assert set(project.rules()) == {"id-gap", "size-budget", "broken-link", "broken-import"}
