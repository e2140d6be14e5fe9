import re
from datetime import date

import pytest

from pmm.memory.formats.layout import LAYOUTS
from pmm.memory.formats.wrap_up import example
from support import ARCHIVE, LOG, THREADS, TOKEN, active, closed, entry, filled_in, wrap_up

TODAY = date.today()
EVERYTHING = {
    "title": "Globex proposal",
    "now": "Halfway, see OT-002.\nNext: docs\\new",
    "worked_on": "Sections 1 to 3",
    "files": ["proposals/globex.md"],
    "contacts": ["Globex purchasing"],
    "lessons": ["Check the body", {"text": "Ask early", "workspace": "Sales"}],
    "decisions": [{"text": "Fixed fee", "why": "Capped budget", "workspace": "sales"}],
    "open_threads": [
        {
            "thread": "Pricing | table",
            "context": "2027 rates",
            "priority": "High",
            "next_action": "Ask",
        }
    ],
    "close_threads": [{"id": "ot-1", "resolution": "Booked"}],
    "diary": {"task_summary": "Draft it"},
}


def test_it_does_the_whole_protocol(project):
    project.add_active(active("OT-001", context="For twelve people")).write(
        "NOW.md", "The old handoff\n"
    )
    output = project.close(**EVERYTHING)
    assert "Opened OT-002" in output and "Closed OT-001" in output
    assert project.read(LOG).endswith(
        f"\n\n### {TODAY} | Globex proposal\n- **Worked on:** Sections 1 to 3\n"
        "- **Decisions:** Fixed fee (Why: Capped budget)\n"
        "- **Files created:** proposals/globex.md\n"
        "- **Contacts:** Globex purchasing\n- **Open threads created:** OT-002 (Pricing | table)\n"
        "- **Threads closed:** OT-001 (Book the room)\n"
    )
    assert "| OT-002 | Pricing \\| table | high | Ask |" in project.read(LOG)
    assert (
        f"| 2020-01-01 | {TODAY} | Booked · Context: For twelve people · Next action: Call |"
        in project.read(THREADS)
    )
    assert project.read("NOW.md").endswith("-->\nHalfway, see OT-002.\nNext: docs\\new\n")
    assert "\nThe old handoff\n" in project.read(f"{ARCHIVE}/handoffs-{TODAY:%Y-%m}.md")
    assert project.read("MEMORY.md").endswith(
        f"\n\n- Check the body ({TODAY})\n- Ask early ({TODAY})\n"
    )
    assert "- Ask early" in project.read("memory/sales/lessons.md")
    assert f"## {TODAY} | Fixed fee\n\nWhy: Capped budget\n" in project.read(
        "memory/sales/decisions.md"
    )
    assert "## Task Summary\n\nDraft it" in project.read(f"memory/diary/{TODAY}-session-1.md")
    assert project.rules() == []


def test_the_same_wrap_up_twice_makes_one_entry(project):
    project.add_active(active("OT-001")).close(**EVERYTHING)
    project.close("Later")
    before = project.snapshot()
    assert "saved already" in project.close(**EVERYTHING)
    assert project.snapshot() == before


def test_namesakes_are_separate_sessions(project):
    for now in "abc":
        project.close("Same", now)
    assert project.ok("wake").startswith("Session 4\n")


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"now": "x\n" * 15}, "15 lines"),
        ({"now": "x" * 2001}, "2,001 characters"),
        ({"now": " "}, "'now' can't be empty"),
        ({"close_threads": [{"id": "OT-009", "resolution": "x"}]}, "no thread OT-009"),
        ({"lessons": [TOKEN]}, "in 'lessons.text', the text holds a secret"),
        ({"worked_on": "a\u202eb"}, "U+202E"),
        ({"lesson": ["x"]}, "did you mean 'lessons'"),
        ({"open_threads": [{"thread": "x", "priority": "urgent"}]}, "high, medium, low"),
        ({"decisions": [{"text": "x", "workspace": "sale"}]}, "did you mean 'sales'"),
        ({"next": "x"}, "the full layout has no 'next'"),
    ],
)
def test_a_bad_wrap_up_is_refused_with_what_to_change(project, keys, says):
    output = project.refused("close", "-", stdin=wrap_up(**keys))
    assert says in output and TOKEN not in output


def test_a_handoff_of_fourteen_lines_fits(project):
    project.close(now="x\n" * 14)
    assert project.rules() == []


@pytest.mark.parametrize(
    ("damage", "name"),
    [
        (lambda p: p.append("NOW.md", "<<<<<<< HEAD\n"), "NOW.md:4"),
        (lambda p: p.add_active(active("OT-001", "a | b")), f"{THREADS}:11"),
        (lambda p: p.remove(THREADS), THREADS),
        (lambda p: p.append(THREADS, "\n```\n"), f"{THREADS} ends inside a code block"),
        (
            lambda p: p.replace(
                THREADS, "## Active Threads\n", "## Active Threads\n\n- OT-001 Listed\n"
            ),
            THREADS,
        ),
        (lambda p: p.write(LOG, "# Log\n\n## 2020-01-01\nText\n"), LOG),
        (lambda p: p.write(LOG, b"caf\xe9"), LOG),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_named(project, damage, name):
    assert name in damage(project).refused("close", "-", stdin=wrap_up())


def test_an_unrelated_fault_blocks_nothing(project):
    project.append("MEMORY.md", f"[a](gone.md) {TOKEN}\n").append(
        "memory/sales/rules.md", "<<<<<<< HEAD\n"
    )
    project.add_active(active("OT-002")).write("NOW.md", "x\n" * 40).close(lessons=["New"])
    assert project.rules() == ["broken-link", "secret", "conflict-marker", "id-gap"]


def test_what_would_be_misread_becomes_a_code_span(project):
    project.close(now="OT-999, [a](gone.md), [b](MEMORY.md), @x.md <!-- @bob")
    assert project.read("NOW.md").endswith(
        "`OT-999`, `[a](gone.md)`, [b](MEMORY.md), `@x.md` `<!--` `@bob`\n"
    )


def test_overflow_goes_to_the_archive_word_for_word(project):
    oldest = entry("2019-12-31", "Oldest") + "\nA note   by hand.\n"
    project.append(LOG, "".join(entry(f"2020-01-0{day}") for day in range(9, 0, -1)) + oldest)
    project.append(THREADS, "".join(closed(f"OT-{n:03}") for n in range(2, 22))).add_active(
        active("OT-001")
    )
    project.close(close_threads=[{"id": 1, "resolution": "Done"}])
    assert oldest in project.read(f"{ARCHIVE}/log-2019-12.md") and "Oldest" not in project.read(LOG)
    assert closed("OT-020") in project.read(f"{ARCHIVE}/threads-2020-01.md")
    assert "OT-021" in project.read(THREADS) and project.rules() == []


@pytest.mark.parametrize("line", ["- Lesson {}: see [now](NOW.md)\n", "Lesson {} in prose.\n"])
def test_a_full_memory_moves_its_oldest_lessons(project, line):
    project.write("MEMORY.md", "".join(line.format(n) for n in range(199))).close(
        lessons=["Newest"]
    )
    assert "Newest" in project.read("MEMORY.md") and "older-lessons.md" in project.read("MEMORY.md")
    assert "Lesson 0" in project.read("memory/topics/older-lessons.md")
    assert len(set(re.findall(r"Lesson \d+", project.all_text()))) == 199 and project.rules() == []


def test_moved_lessons_can_be_searched_in_the_handoff_layout(make):
    project = make("layout=handoff").write("MEMORY.md", "- Redis is slow\n" + "- More\n" * 198)
    project.close(lessons=["Newest"])
    assert "older-lessons.md:3" in project.ok("search", "redis")


def test_untouched_bytes_stay(project):
    before = (
        "\ufeff" + project.append(LOG, entry("2020-01-01")).read(LOG).replace("\n", "\r\n").rstrip()
    )
    project.write(LOG, before).close("New")
    assert re.sub(rf"### {TODAY} \| New\r\n(- .*\r\n)+\r\n", "", project.read(LOG)) == before


def test_flags(project):
    project.ok(
        "close",
        "--title",
        "Quick",
        "--now",
        "Next",
        "--open",
        "A",
        "--close",
        "1",
        "Done",
        "--lesson",
        "L",
    )
    assert [thread["resolution"] for thread in project.threads()] == ["Done"]
    assert "TOML" in project.refused("close", code=2)


@pytest.mark.parametrize("layout", ["full", "handoff", "two-file"])
def test_the_form_that_is_taught_works(make, layout):
    project = make(f"layout={layout}")
    form = example(LAYOUTS[layout])
    assert form in project.ok("close", "--help")
    assert form in project.read(".claude/skills/close/SKILL.md")
    project.ok("close", "-", stdin=filled_in(form))
    assert project.ok("wake").startswith("Session 2\n") and project.rules() == []


def test_the_two_file_log_only_grows(make):
    project = make("layout=two-file")
    for number in range(12):
        project.close(f"Step {number}.", f"State {number}", files=["a.py"], next="Ship")
    assert project.read("session-log.md").endswith(
        f"## {TODAY} — Step 11.\n- **What happened:** Step 11.\n"
        "- **What changed:** a.py\n- **What's next:** Ship\n"
    )
    assert re.findall(r"- \S+ Step (\d+)", project.ok("wake")) == ["11", "10"]
    assert "has no 'lessons'" in project.refused("close", "-", stdin=wrap_up(lessons=["x"]))


def test_the_diary_is_ignored_before_it_is_written(project):
    project.remove("memory/diary/.gitignore").commit().close(diary={"context": "Private"})
    assert "session-1" not in project.git("status", "--porcelain", "-uall").stdout


@pytest.mark.parametrize(("first", "second"), [("a", "b"), (None, None)])
def test_overlapping_sessions(project, first, second):
    project.ok("wake", session=first), project.ok("wake", session=second)
    assert "hadn't seen" not in project.close("A", "Handoff of A", session=first)
    assert "Handoff of A" in project.close("B", "Handoff of B", session=second)
    briefing = project.ok("wake", session=first)
    assert "Handoff of A" in briefing and "Handoff of B" in briefing
    assert "hadn't seen" not in project.close("C", "Handoff of C", session=first)
    assert "Handoff of A" not in project.ok("wake")


def test_a_sessions_own_edit_is_no_overlap(project):
    for title in ("First", "Second"):
        project.ok("wake")
        assert "hadn't seen" not in project.append("NOW.md", "My own note\n").close(title)


def test_an_id_in_a_url_is_left_alone(project):
    project.close(lessons=["See https://example.com/browse/OT-77"])
    assert "- See https://example.com/browse/OT-77 (" in project.read("MEMORY.md")
