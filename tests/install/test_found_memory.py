"""What `init .` does with the memory, and the look-alikes, that a folder has already."""

import os
import time
from datetime import date

import pytest

from pmm.memory.formats.orders import orders_to_write
from pmm.memory.memory import open_memory
from pmm.memory.startup import unfilled_files
from pmm.memory.work_in_hand import earlier_handoff
from pmm.text.document import Document
from support import LOG, TOKEN, run

PAGE = "---\npermalink: /now/\n---\nLiving by the sea.\n"
BANK = {
    "memory-bank/activeContext.md": "Halfway through the importer\n",
    "memory-bank/progress.md": "Parser done\n",
    "memory-bank/techContext.md": "Python\n",
}


def holding(folder, files):
    for name, text in files.items():
        folder.write(name, text)
    return folder


def line_about(output, path):
    return next(line for line in output.splitlines() if line.startswith(f"  {path} "))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("now.md", PAGE),
        ("NOW.md", PAGE),
        ("Now.md", "+++\ntitle = 'Now'\n+++\nLiving by the sea.\n"),
        ("memory.md", "# Memory\n\nThe allocator.\n"),
        ("MEMORY.md", "# Memory management\n\nThe allocator.\n"),
    ],
)
def test_a_page_is_never_taken_for_memory(empty, name, text):
    empty.write(name, text).write("CLAUDE.md", f"The site has a page {name}.\n")
    for options in ([], ["--dry-run"]):
        refusal = empty.refused("init", ".", *options)
        assert name in refusal and "layout=two-file" in refusal
    empty.ok("init", ".", "layout=two-file"), empty.close()
    assert empty.read(name) == text


@pytest.mark.parametrize("instructions", ["@memory.md\n", "Add what you learn to `memory.md`.\n"])
def test_a_file_in_lower_case_is_memory_if_the_instructions_use_it_so(empty, instructions):
    empty.write("memory.md", "- Old lesson\n").write("CLAUDE.md", instructions)
    assert "gains the new lessons" in line_about(empty.ok("init", ".", "layout=full"), "memory.md")
    assert "MEMORY.md" not in os.listdir(empty.path) and "MEMORY.md" not in empty.read("CLAUDE.md")
    assert empty.read("CLAUDE.md").count("@memory.md") == 1


@pytest.mark.parametrize("name", [".claude/Settings.json", "PMM.toml"])
def test_settings_in_another_letter_case_are_refused_by_name(empty, name):
    assert f"{name} and" in empty.write(name, "{}").refused("init", ".", "--dry-run")


def test_a_skill_or_workflow_in_another_letter_case_is_kept(empty):
    theirs = {".claude/skills/close/skill.md": "Mine", ".github/workflows/Memory.yml": "name: Mine"}
    holding(empty, theirs).ok("init", ".")
    assert os.listdir(empty.path / ".claude/skills/close") == ["skill.md"]
    assert sorted(os.listdir(empty.path / ".github/workflows")) == ["Memory.yml", "pmm-memory.yml"]
    assert all(empty.read(name) == text for name, text in theirs.items())


@pytest.mark.parametrize("sharing", ["shared", "private"])
def test_no_folder_differs_from_another_only_in_case(empty, sharing):
    holding(empty, {"Memory/Sales/a.txt": "", "Planning/b.txt": ""}).commit()
    empty.ok("init", ".", "preset=business", f"sharing={sharing}")
    empty.close(lessons=[{"text": "Quote in euros", "workspace": "sales"}])
    empty.ok("route", "add", "legal", "contracts")
    empty.ok("upgrade")
    names = [path.relative_to(empty.path).as_posix().lower() for path in empty.path.rglob("*")]
    assert len(names) == len(set(names))
    for name in ("CLAUDE.md", ".claude/settings.json"):
        assert "memory/" not in empty.read(name) and "planning/" not in empty.read(name)
    assert "euros" in empty.read("Memory/Sales/lessons.md") and empty.rules() == []
    assert (LOG in empty.commit().git("ls-files").stdout.lower()) == (sharing == "shared")


def test_it_says_what_becomes_of_each_file(empty):
    files = {"CLAUDE.md": "# Mine\n", "MEMORY.md": "- A\n", "a/CLAUDE.md": "A", "b/CLAUDE.md": "B"}
    output = (
        holding(empty, BANK | files).ok("init", ".", "layout=full").partition("here already")[2]
    )
    assert "marked block" in line_about(output, "CLAUDE.md")
    assert "new lessons" in line_about(output, "MEMORY.md")
    assert "until your first wrap-up" in line_about(output, "memory-bank/activeContext.md")
    assert "checked and searched" in line_about(output, "memory-bank/ (2 files)")
    assert "stays as it is" in line_about(output, "**/CLAUDE.md (2 files)")
    assert "Parser done" in empty.ok("search", "parser")


def test_it_names_what_needs_the_users_eye(empty):
    empty.write("HANDOFF.md", f"Deploy\nwith {TOKEN}\n").write("MEMORY.md", "- A lesson\n" * 250)
    output = empty.write("NOW.md", "Next".encode("utf-16")).ok("init", ".", "layout=full")
    assert "UTF-16" in line_about(output, "NOW.md")
    assert "Look at HANDOFF.md:2" in output and TOKEN not in output
    assert "older-lessons.md" in line_about(output, "MEMORY.md")


def test_a_folder_without_memory_gets_no_such_list(empty):
    output = empty.write("a.py", "").ok("init", ".")
    assert "here already" not in output and "send notes" not in output


def test_it_names_the_lines_that_send_notes_elsewhere(empty):
    instructions = [
        "Read `memory-bank/activeContext.md` first.",
        "Update `activeContext.md` after each task.",
        "Add lessons to MEMORY.md, and update docs/api.md and CHANGELOG.md.",
        "Before you stop, write:",
        "- `HANDOFF.md`, which git ignores",
        "",
        "Keep the Memory Bank current.",
        "Record rules in `memory/code/rules.md`.",
    ]
    holding(empty, BANK).write("CLAUDE.md", "\n".join(instructions))
    output = empty.write(".cursorrules", "Save notes in memory-bank/\n").ok(
        "init", ".", "layout=full"
    )
    named = [line.split(": ")[0].strip() for line in output.splitlines() if line[2:3] != " "]
    assert [place for place in named if place.startswith(("CLAUDE.md:", ".cursorrules:"))] == [
        ".cursorrules:1",
        "CLAUDE.md:2",
        "CLAUDE.md:5",
        "CLAUDE.md:7",
    ]


@pytest.mark.parametrize(
    ("line", "is_order"),
    [
        ("**Always update** `notes.md`", True),
        ("Decisions go in notes.md.", True),
        ("`notes.md` must be updated daily", True),
        ("每次任务后更新notes.md", True),
        ("Обнови notes.md", True),
        ("Write short lines. See notes.md for why.", False),
        ("Never write to `notes.md`", False),
        ("Do not ever update notes.md", False),
        ("`notes.md` is the log for each day", False),
        ("See `session-log.md` first", False),
        ("```\nupdate notes.md\n```", False),
        ("<!-- update notes.md -->", False),
    ],
)
def test_what_counts_as_an_order_to_write(line, is_order):
    assert bool(list(orders_to_write(Document("CLAUDE.md", line)))) == is_order


def earlier(folder):
    return earlier_handoff(open_memory(str(folder.path), others=False))


def commit_on(folder, day):
    folder.git("add", "-A")
    run("git", "commit", "-m", "Work", cwd=folder.path, env={"GIT_COMMITTER_DATE": f"{day}T12:00"})


def test_the_newest_handoff_stands_in_until_the_first_wrap_up(empty):
    commit_on(empty.commit().write("HANDOFF.md", "Older"), "2020-01-01")
    commit_on(holding(empty, BANK), "2020-02-01")
    os.utime(empty.path / "HANDOFF.md")  # as a checkout would
    empty.ok("init", ".", "layout=full")
    found = earlier(empty)
    assert (found.document.path, found.changed) == (next(iter(BANK)), date(2020, 2, 1))
    found = earlier(empty.write("HANDOFF.md", "Edited just now"))
    assert (found.document.path, found.changed) == ("HANDOFF.md", date.today())
    empty.close()
    assert earlier(empty) is None


def test_without_git_the_disk_tells_a_handoffs_age(empty):
    empty.write("docs/HANDOFF.md", "Old").write("SESSION_HANDOFF.md", "<!-- empty -->")
    os.utime(empty.path / "docs/HANDOFF.md", (time.time() - 3 * 86_400,) * 2)
    empty.ok("init", ".", "layout=full")
    assert "docs/HANDOFF.md (changed 3 days ago" in empty.ok("wake")


def test_a_routes_file_is_unfilled_until_it_says_something(project):
    def unfilled():
        return unfilled_files(open_memory(str(project.path), others=False))

    assert unfilled()[:2] == ["memory/sales/contacts.md", "memory/sales/terms.md"]
    assert len(unfilled()) == 5
    project.append("memory/sales/contacts.md", "| Buyer | Globex | | | |\n")
    project.replace("memory/sales/terms.md", "## Prices\n", "## Prices\n\n900 a day\n")
    assert unfilled()[0] == "memory/marketing/audience.md" and len(unfilled()) == 3


@pytest.mark.parametrize("title", ["", "# Handoff\n\n"])
@pytest.mark.parametrize(
    ("name", "rest", "stays"),
    [
        ("HANDOFF.md", "", False),
        ("HANDOFF.md", "\n## Kiln\n\nCone 6\n", True),
        ("HANDOFF.md", "Cone 6\n" * 20, True),
        ("STATE.md", "", True),
    ],
)
def test_a_file_that_is_only_a_handoff_is_archived_and_replaced(empty, title, name, rest, stays):
    empty.write("CLAUDE.md", f"Update `{name}`.").write(name, f"{title}Next: order cobalt\n{rest}")
    empty.ok("init", ".")
    if stays:  # it has a form of its own
        assert f"notes include {name}" in empty.refused("close", "--title=A", "--now=B")
        empty.ok("init", ".", "--replace-protocols")
    empty.close("Mugs", "Next: handles")
    text = empty.read(name)
    assert text.startswith(title) and "handles" in text and ("cobalt" in text) == stays
    assert "cobalt" in empty.all_text() and empty.rules() == []
