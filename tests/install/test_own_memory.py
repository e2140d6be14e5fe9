"""The layout `own`, in which a project's files stay its memory, and leaving after a trial."""

import json
import re
from datetime import date

import pytest
import yaml

from pmm.memory.memory import open_memory
from support import PMM, run
from terminal import at_a_terminal

ORDERS = (
    "# Pottery\n\nRead `STATE.md` first in every session.\n\n## Before you stop\n\n"
    "- Update `STATE.md`\n- Be kind. Record lessons\n  in `tasks/lessons.md`.\n- Update README.md\n"
)
STATE = "# Where things stand\n\nThe kiln is hot.\n\n## Next\n\n- Order cobalt before the fair\n"
FILLER = "".join(f"- Glazed batch {n} and stacked it on the north shelf\n" for n in range(120))


@pytest.fixture
def pottery(empty):
    empty.write("CLAUDE.md", ORDERS).write("STATE.md", STATE).write("README.md", "# Pottery\n")
    empty.write("tasks/lessons.md", "# Lessons\n\n- Sieve the glaze twice\n")
    return empty.write("tasks/todo.md", "- [x] Fire\n- [ ] Mend the wheel\n").commit()


def sessions(days):
    return "".join(f"## 2020-01-0{day}\n\nFired\n\n" for day in days)


def places(folder):
    return re.findall(r'(?m)^(?:handoff|log|lessons|protocols) = "(.*)"', folder.read("pmm.toml"))


def test_their_files_and_protocols_stay_the_only_ones(pottery):
    before = pottery.snapshot()
    pottery.ok("init", ".")
    changed = {name for name, data in pottery.snapshot().items() if before.get(name) != data}
    assert {name for name in changed if not name.startswith(".pmm/")} == {
        "pmm.toml",
        ".claude/settings.json",
    }
    assert places(pottery) == ["tasks/lessons.md", "theirs"]
    briefing = pottery.ok("wake")
    assert "Order cobalt" in briefing and "Mend the wheel" in briefing
    assert "STATE.md" in pottery.ok("search", "cobalt") and pottery.rules() == []
    assert "up to date" in pottery.refused("upgrade", code=0)
    for command in (["status"], ["tidy"], ["log"], ["view", "--output", "../page.html"]):
        pottery.ok(*command)


@pytest.mark.parametrize(
    ("answer", "has_a_block"),
    [("ci=none", False), ("claude_hooks=no", True), ("agents_md=yes", True)],
)
def test_claude_hears_of_search_once_by_the_hook_or_else_by_a_block(pottery, answer, has_a_block):
    pottery.ok("init", ".", answer)
    event = {"hook_event_name": "SessionStart", "session_id": "a", "cwd": str(pottery.path)}
    briefing = run(*PMM, "hook", cwd=pottery.path, input=json.dumps(event)).stdout
    assert ("run search" in pottery.read("CLAUDE.md")) == has_a_block
    assert ("search WORDS" in briefing) != has_a_block


@pytest.mark.parametrize("instructions", ["CLAUDE.md", "AGENTS.md"])
def test_a_block_that_comes_later_leaves_no_trace_either(empty, instructions):
    before = (
        empty.write(instructions, "Update `STATE.md`.").write("STATE.md", STATE).commit().snapshot()
    )
    empty.ok("init", "."), empty.ok("init", ".", "--replace-protocols")
    assert ("@AGENTS.md" in empty.read("CLAUDE.md")) == (instructions == "AGENTS.md")
    assert "`STATE.md`" in empty.read("CLAUDE.md").partition("## Capture Protocol")[2]
    empty.ok("uninstall")
    assert empty.snapshot() == before


@pytest.mark.parametrize(
    ("instructions", "path"),
    [
        ("At the start, read `docs/board.md`. Update `docs/board.md`.", "docs/board.md"),
        ("終了時に `引き継ぎ.md` を更新する", "引き継ぎ.md"),
        ("Katso [tilanne](docs/STATUS.md).", "docs/STATUS.md"),
        ("The folder is `ai/notes/`.\n\nUpdate `state.md`.", "ai/notes/state.md"),
        ("@ops/PROGRESS.md", "ops/PROGRESS.md"),
        ("Write a summary to `days/YYYY-MM-DD.md`.", "days/2020-03-04.md"),
        ("At the start, read\r\n`Board.md`, and later update\r\n`board.md`.", "Board.md"),
        ("Be brief.", "LAST_SESSION.md"),
        ("See `memory/current.md`.", "memory/current.md"),
        ("First read `my notes/a b.md`. Update `my notes/a b.md`.", "my notes/a b.md"),
        ("Работать по `ops/state/plan-b.md`.", "ops/state/open_tasks.md"),
        ("The days are `days/YYYY-MM-DD.md`.", "days/2020-03-04.md"),
        ("Update /Users/ann/code/kiln/.agent/CONTINUITY.md.", ".agent/CONTINUITY.md"),
        ("終了時に 作業ログ.md に追記する。", "作業ログ.md"),
        ("First run `cat ops/STATE.md`.", "ops/STATE.md"),
    ],
)
def test_the_instructions_say_where_the_memory_is(empty, instructions, path):
    empty.write("ops/state/plan-b.md", "A")
    empty.write("CLAUDE.md", instructions).write(path, STATE).ok("init", ".")
    assert "Order cobalt" in empty.ok("wake")
    empty.ok("init", ".", "--replace-protocols")
    assert places(empty)[0] == path.replace("2020-03-04", "YYYY-MM-DD")


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("commands/end.md", True),
        ("skills/wrap-session/SKILL.md", True),
        ("commands/front-end.md", False),
        ("commands/save-image.md", False),
    ],
)
def test_so_do_their_commands_for_the_end_of_a_session(empty, command, counts):
    order = "Update `shop/progress.md`.\n"
    empty.write(f".claude/{command}", order).write("shop/progress.md", STATE).ok("init", ".")
    assert ("cobalt" in empty.ok("wake")) == counts
    if counts:
        assert f"(.claude/{command})" in empty.refused("close", "--title", "A", "--now", "B")
        assert "To have one wrap-up" in empty.ok("init", ".", "--replace-protocols")
        assert empty.read(f".claude/{command}") == order


def test_a_command_alone_shows_that_they_have_a_way(empty):
    empty.write(".claude/commands/wrap-up.md", "Tell the tracker what was done.")
    assert "the briefing quotes none" in empty.ok("init", ".")
    assert places(empty) == ["theirs"]


@pytest.mark.parametrize("path", ["state/recap.md", "notes/YYYY-MM-DD-ideas.md"])
def test_so_does_a_part_with_a_state_of_its_own(empty, path):
    empty.write("book/CLAUDE.md", f"See `{path}`.").write("book/state/recap.md", "A")
    empty.ok("init", ".")
    assert places(empty) == ["theirs"]


def test_so_does_a_file_that_only_they_can_read(empty):
    (empty.path / "HANDOFF.md").write_bytes("Prochaine étape".encode("latin-1"))
    assert "so it is left out" in empty.ok("init", ".")
    assert places(empty) == ["theirs"]


@pytest.mark.parametrize(("scripts", "has_routes"), [(0, False), (6, True)])
def test_a_folder_of_prose_gets_no_routes_for_code(empty, scripts, has_routes):
    for name in [*(f"{n}.md" for n in range(12)), *(f"{n}.py" for n in range(scripts))]:
        empty.write(f"book/{name}", "A")
    empty.ok("init", ".")
    assert ("refactoring" in empty.read("CLAUDE.md")) == has_routes and empty.rules() == []


@pytest.mark.parametrize(
    ("instructions", "path"),
    [
        ("Add endpoints as `docs/api.md` says.", "docs/api.md"),
        ("## Next Auth\n\nUse it.\n\n## TODO comments\n\n- [ ] None is left", "docs/api.md"),
        ("Follow `~/.claude/CLAUDE.md`. The allocator is in `src/memory/`.", "docs/api.md"),
        ("See `docs/state-machine.md`.", "docs/state-machine.md"),
        ("Update CHANGELOG.md, and read it first.", "CHANGELOG.md"),
        ("Update `.claude/commands/status.md`.", ".claude/commands/status.md"),
        ("Be brief.", "TODO.md"),
    ],
)
def test_a_manual_is_no_memory_of_their_own(empty, instructions, path):
    empty.write("CLAUDE.md", instructions).write(path, STATE).ok("init", ".")
    assert 'layout = "full"' in empty.read("pmm.toml")


@pytest.mark.parametrize(
    "instructions",
    [
        "Update `docs/map.md` when a file moves.",
        "먼저 `docs/map.md`를 읽으세요. 변경 후에는 `docs/map.md`를 동기화하세요.",
        "## Próximo paso\n\n1. Order cobalt",
        "## 9. Known limits / Future work\n\n- Order cobalt",
        "Consult `~/.claude/projects/pottery/memory/MEMORY.md`.",
        "Summaries are kept in `.agent-context/`.",
        "See C:\\Users\\ann\\notes\\HANDOFF.md",
    ],
)
def test_instructions_that_hold_or_name_a_memory_get_no_second_one(empty, instructions):
    empty.write("CLAUDE.md", instructions).write("docs/map.md", "# Map\n").ok("init", ".")
    assert 'layout = "own"' in empty.read("pmm.toml")


@pytest.mark.parametrize(
    ("instructions", "path", "handoff"),
    [
        ("Update `docs/HANDOFF.md`.", "HANDOFF.md", "HANDOFF.md"),
        ("Read `~/a/session.md`. Update `session.md`.", "memory/a.md", "theirs"),  # none is named
    ],
)
def test_a_wrap_up_starts_no_rival_file(empty, instructions, path, handoff):
    empty.write("CLAUDE.md", instructions).write("docs/a.md", "A").write(path, "Next: sweep")
    empty.ok("init", ".")
    assert places(empty)[0] == handoff


def test_a_log_with_a_task_list_keeps_every_entry(empty):
    text = "# Log\n\n## 2020-01-02\n\nFired\n\n## 2020-01-01\n\nThrew\n\n## To-do list\n\n- Sweep\n"
    empty.write("CLAUDE.md", "Update `SESSIONS.md`.").write("SESSIONS.md", text).ok("init", ".")
    empty.close("Mugs", "Next: handles"), empty.close("Bowls", "Next: feet")
    assert re.search("(?s)feet.*handles.*Fired", empty.read("SESSIONS.md"))


@pytest.mark.parametrize(
    ("days", "order"), [("2345", "05: Fired.*Mugs.*## Next"), ("5432", "## Log.*Mugs.*05: Fired")]
)
def test_an_entry_goes_beside_the_newest_one(empty, days, order):
    entries = "".join(f"- 2020-01-0{n}: Fired {'a pot, ' * 30}\n" for n in days)
    text = f"## Decided\n\n- 2020-01-01: Gas\n\n## Log\n\n{entries}\n## Next\n\n- Sweep\n"
    empty.write("PROGRESS.md", text).write("CLAUDE.md", "Update `PROGRESS.md`.")
    empty.ok("init", ".", "--replace-protocols")
    empty.close("Mugs", "Next: handles")
    assert re.search(f"(?s){order}", empty.read("PROGRESS.md"))


@pytest.mark.parametrize("title", ["Lessons", "Leçons vives", "Key learnings"])
def test_a_lesson_goes_inside_the_first_section_of_lessons(pottery, title):
    text = f"# Notes\n\n## Format\n\nShort\n\n## {title}\n\n- A\n\n---\n\n## Archives\n"
    pottery.write("tasks/lessons.md", text).ok("init", ".")
    pottery.ok("remember", "Wedge the clay")
    assert re.search(r"- A\n- Wedge.*\n\n---\n", pottery.read("tasks/lessons.md"))


def test_a_new_file_that_git_ignores_is_said_to_be_so_once(empty):
    empty.write("CLAUDE.md", "Update `memory/lessons.md` and `memory/handoff.md`.")
    empty.write("memory/people.md", "- Ann").commit().write(".gitignore", "memory/\n")
    empty.ok("init", ".")
    assert "git ignores" in empty.ok("remember", "Wedge the clay")
    assert "git ignores" not in empty.ok("remember", "Order cobalt early")
    assert "git ignores" in empty.close("Mugs", "Next: handles")


def test_no_finding_about_a_backup_or_a_budget_that_nobody_claimed(empty):
    empty.write("CLAUDE.md", "Be brief\n" * 450)
    empty.write("memory/backups/MEMORY.md", "- [A](a.md)\n- [B](b.md)\n")
    for name in "abc":
        empty.write(f"memory/backups/{name}.md", name)
    assert empty.rules() == []
    assert empty.append("CLAUDE.md", "Keep CLAUDE.md under 200 lines").rules() == ["line-budget"]
    assert empty.replace("CLAUDE.md", "Be brief\n" * 450, "Be brief\n" * 200).rules() == []


@pytest.mark.parametrize("layout", ["own", "full"])
@pytest.mark.parametrize(
    "end",
    ["## Next steps\n\n- Order cobalt\n", "**Next:**\n- Order cobalt\n", "- [ ] Order cobalt\n"],
)
def test_a_long_handoff_keeps_its_next_steps(empty, layout, end):
    empty.write("HANDOFF.md", f"# Handoff\n\n## Done\n\n{FILLER}\n{end}")
    empty.ok("init", ".", f"layout={layout}")
    assert "Order cobalt" in empty.ok("wake") and "Nothing in progress" not in empty.all_text()


def test_a_wrap_up_keeps_their_text_and_replaces_only_its_own(pottery):
    pottery.write("STATE.md", STATE.replace("\n", "\r\n")).ok("init", ".", "--replace-protocols")
    pottery.close("Mugs", "Next: handles", lessons=["Wedge the clay"])
    assert "saved already" in pottery.close("Mugs", "Next: handles", lessons=["Wedge the clay"])
    pottery.close("Bowls", "Next: feet")
    state = pottery.read("STATE.md")
    assert re.sub(r"(?s)<!-- Wrap-up.*replaces it. -->\r\n\r\n", "", state) == STATE.replace(
        "\n", "\r\n"
    )
    assert "feet" in state and "handles" not in state and "handles" in pottery.all_text()
    assert "Wedge the clay" in pottery.read("tasks/lessons.md") and pottery.rules() == []
    assert [s["title"] for s in json.loads(pottery.ok("log", "--format=json"))["sessions"]] == [
        "Mugs",
        "Bowls",
    ]


@pytest.mark.parametrize("form", ["## {} Fired\n\nKiln\n\n", "- {}: Fired\n", "**{}** Fired\n\n"])
@pytest.mark.parametrize("days", [("2020-01-01", "2020-01-02"), ("2020-01-02", "2020-01-01")])
def test_a_log_in_any_form_has_sessions_and_gains_one(empty, form, days):
    empty.write("session-log.md", "# Log\n\n" + "".join(map(form.format, days))).ok("init", ".")
    empty.close("Mugs", "Next: handles")
    sessions = json.loads(empty.ok("log", "--format=json"))["sessions"]
    assert [s["date"] for s in sessions] == [*sorted(days), str(date.today())]
    assert "handles" in empty.ok("wake") and empty.rules() == []


def test_two_branches_wrap_ups_merge_and_are_replaced_together(pottery):
    pottery.ok("init", ".", "--replace-protocols"), pottery.commit().git("switch", "-c", "mugs")
    pottery.close("Mugs", "Next: handles"), pottery.commit().git("switch", "-")
    pottery.close("Bowls", "Next: feet"), pottery.commit().git("merge", "mugs", check=False)
    pottery.ok("resolve")
    assert all(words in pottery.read("STATE.md") for words in ("handles", "feet", "cobalt"))
    pottery.commit().close("Jugs", "Next: spouts")
    assert not re.search("Mugs|Bowls", pottery.read("STATE.md"))
    assert "handles" in pottery.all_text() and "cobalt" in pottery.read("STATE.md")


def test_the_notes_beside_an_index_are_memory_in_a_folder_by_any_name(empty):
    empty.write("memoria/MEMORY.md", "- [A](a.md)\n- [B](b.md)\n")
    empty.write("memoria/a.md", "A").write("memoria/b.md", "B").write("memoria/c.md", "Cobalt")
    empty.ok("init", ".")
    assert "memoria/c.md" in empty.ok("search", "cobalt") and empty.rules() == ["unindexed-file"]


def test_a_session_without_a_wrap_up_gives_git_nothing_to_show(pottery):
    def hook(event, session, **keys):
        keys |= {"hook_event_name": event, "session_id": session, "cwd": str(pottery.path)}
        return run(*PMM, "hook", cwd=pottery.path, input=json.dumps(keys)).stdout

    pottery.ok("init", "."), pottery.commit(), hook("SessionStart", "a")
    for prompt in ("We buy our cobalt from Acme now, so order it there", "Then paint the mugs"):
        hook("UserPromptSubmit", "a", prompt=prompt)
    hook("SessionEnd", "a")
    briefing = hook("SessionStart", "b")
    assert "Acme" in briefing and "`thread`" not in briefing and "`remember`" not in briefing
    assert pottery.git("status", "--porcelain").stdout == ""


@pytest.mark.parametrize("name", ["2020-01-01.md", "2020-01-01-glaze.md", "glaze.md"])
def test_a_folder_of_lessons_gains_a_file_if_it_has_one_a_day(empty, name):
    empty.write("CLAUDE.md", "Lessons are in `tasks/lessons/`.")
    empty.write(f"tasks/lessons/{name}", "- A").write("tasks/lessons/kiln/b.md", "- Cobalt")
    empty.ok("init", ".")
    assert "b.md" in empty.ok("search", "cobalt")
    if name != "2020-01-01.md":
        assert "its own way" in empty.refused("remember", "Wedge the clay")
        empty.ok("init", ".", "--replace-protocols")
    empty.ok("remember", "Wedge the clay")
    assert "Wedge" in empty.read(f"tasks/lessons/{date.today()}.md")


@pytest.mark.parametrize("key", ["handoff", "log"])
@pytest.mark.parametrize("path", ["CLAUDE.md", "../a.md", "/a.md", "a.py", ".claude/skills/a/b.md"])
def test_no_setting_sends_a_wrap_up_to_instructions_or_code(pottery, key, path):
    pottery.ok("init", ".")
    pottery.replace("pmm.toml", f'# {key} = "FILE.md"', f'{key} = "{path}"')
    assert "pmm.toml" in pottery.refused("close", "--title", "A", "--now", "B", code=2)


def test_one_flag_leaves_one_set_of_protocols(pottery):
    assert "CLAUDE.md:7: Update `STATE.md`" in pottery.ok("init", ".")
    pottery.refused("init", ".", "--replace-protocols", "--dry-run", code=0)
    pottery.ok("init", ".", "--replace-protocols")
    prose = open_memory(str(pottery.path)).document("CLAUDE.md").prose
    assert "Update `STATE" not in prose and "Record lessons" not in prose
    assert "Be kind." in prose and "Update README.md" in prose and "## Capture Protocol" in prose
    assert (pottery.path / ".claude/skills/close/SKILL.md").exists() and pottery.rules() == []
    pottery.ok("uninstall")
    assert pottery.git("status", "--porcelain", "--ignored").stdout == ""


def test_a_line_that_serves_other_files_too_is_left_and_named(pottery):
    pottery.replace("CLAUDE.md", "Update `STATE.md`", "Update `STATE.md` and `docs/api.md`")
    assert "doesn't fit into CLAUDE.md:7" in pottery.ok("init", ".", "--replace-protocols")


def test_the_flag_is_not_offered_to_someone_who_has_given_it(pottery):
    said = pottery.ok("init", ".", "--replace-protocols")
    assert "stay in charge" not in said and "Your /close" not in said


def test_so_does_one_answer(pottery):
    assert "Replace those lines" in at_a_terminal(pottery, ["", "", "", "y"], ".")
    assert places(pottery)[-1] == "ours"


@pytest.mark.parametrize("answers", ["layout=own", "layout=full sharing=private agents_md=yes"])
@pytest.mark.parametrize("ending", ["", "\n", "\r\n\r\n"])
@pytest.mark.parametrize("instructions", ["CLAUDE.md", "AGENTS.md"])
def test_a_trial_leaves_no_trace(empty, answers, ending, instructions):
    empty.write(instructions, f"\ufeff# Mine{ending}").write(".gitignore", f"dist/{ending}")
    empty.write(".claude/settings.json", '{"permissions": {"allow": ["Bash(ls)"], "ask": []}}')
    before = empty.commit().snapshot()
    empty.ok("init", ".", *answers.split()), empty.ok("wake"), empty.ok("upgrade")
    assert not (empty.path / "README.md").exists()
    empty.ok("uninstall")
    assert empty.snapshot() == before and not (empty.path / ".git/pmm").exists()
    assert empty.git("check-ignore", "NOW.md", "memory/diary/a.md", check=False).stdout == ""


def test_what_was_used_stays_after_a_trial(empty):
    empty.write("CLAUDE.md", "# Mine\n").ok("init", ".")
    empty.ok("remember", "It has one server", "--in", "memory/code/architecture.md")
    empty.ok("uninstall")
    assert "one server" in empty.all_text() and not (empty.path / "memory/testing").exists()
    assert "| code |" in empty.read("CLAUDE.md") and empty.rules() == []


def test_init_makes_no_rule_fire_on_their_files(empty):
    empty.write("CLAUDE.md", "Be brief\n" * 190).write("planning/a.md", "[a](gone.md)")
    assert empty.rules() == [] and "CLAUDE.md is over its budget" in empty.ok("init", ".")
    empty.write("memory/2020-03-04.md", "| a | b |\n|---|---|\n| `ls | wc` | 1 |\n")
    assert empty.rules() == []


def test_our_layouts_start_a_session_without_reading_the_instructions_for_names(project):
    project.append("CLAUDE.md", "\nUpdate `STATE.md`.\n").write("STATE.md", STATE)
    assert "STATE.md" not in open_memory(str(project.path), others=False).kinds
    assert "STATE.md" in project.ok("search", "cobalt")


def test_their_protocols_stay_in_charge_until_they_ask_for_ours(empty):
    empty.write("CLAUDE.md", "Ask Ann before you touch the notes.").write("HANDOFF.md", STATE)
    assert "--replace-protocols" in empty.ok("init", ".")
    assert "Save at once" not in empty.read("CLAUDE.md")
    empty.ok("init", ".", "--replace-protocols")
    assert "Save at once" in empty.read("CLAUDE.md")


def test_no_wrap_up_goes_to_a_spec_and_no_report_is_briefed(empty):
    rule = "First read `docs/design.md`. Update `docs/design.md`. Save as `out/YYYY-MM-DD-x.md`."
    empty.write("AGENTS.md", f"{rule}\n\n| Focus | `docs/current-focus.md` |")
    for path in ("docs/design.md", "out/2020-03-04-prices.md"):
        empty.write(path, "# A\n\n## Next\n\n- Draw the teapot\n")
    empty.write("docs/current-focus.md", STATE).ok("init", ".", "--replace-protocols")
    assert places(empty)[0] == "docs/current-focus.md" and "teapot" not in empty.ok("wake")


@pytest.mark.parametrize("path", ["memory/next-actions.md", "TODO.md", "plan.md"])
def test_open_work_is_briefed_from_a_task_list(empty, path):
    empty.write("memory/people.md", "- Ann").write(path, STATE).ok("init", ".")
    assert "Order cobalt" in empty.ok("wake")


def test_a_briefing_leads_with_the_top_and_leaves_out_what_is_done(empty):
    steps = (
        "### Mugs\n\n**Status:** Resolved\n\nHandles\n\n### Jugs COMPLETE\n\nSpouts\n\n"
        "### Complete bowls\n\n- [x] Trim\n  - Feet\n- [ ] Order cobalt\n"
    )
    text = f"# State\n\n## Tilanne\n\nThe kiln is hot\n\n## Shelf\n\n{FILLER}\n## Next\n\n{steps}"
    empty.write("HANDOFF.md", text).ok("init", ".")
    briefing = empty.ok("wake")
    assert re.search(r"(?s)is hot\n## Next\n### Complete bowls\n[^\n]*cobalt", briefing)
    assert not re.search("Handles|Spouts|Feet|## Shelf", briefing)
    assert "'Shelf' (line 7)" in briefing


def test_a_handoff_that_grows_downwards_is_read_and_written_at_its_end(empty):
    days = "".join(f"## 2020-01-0{n}\n\n{FILLER[:500]}\n\nNext: fire {n}\n\n" for n in range(1, 7))
    text = f"# State\n\n## Next steps\n\n- Sweep\n\n{days}"
    empty.write("HANDOFF.md", text).ok("init", ".")
    assert re.search("(?s)Sweep.*fire 6", empty.ok("wake")) and "fire 5" not in empty.ok("wake")
    empty.close("Mugs", "Next: handles")
    assert empty.read("HANDOFF.md").startswith(text.rstrip()) and "handles" in empty.ok("wake")


def test_an_index_gains_a_note_and_one_line(empty):
    index = "## Feedback\n\n- [Kiln](feedback_kiln.md)\n\n## Shop\n\n- [Fair](fair.md)\n\nThe end\n"
    empty.write("memory/MEMORY.md", index).write("memory/feedback_kiln.md", "Hot")
    empty.write("memory/fair.md", "May").ok("init", ".")
    lesson = 'Wedge the clay: "twice" is enough'
    assert "untrue" not in empty.ok("remember", lesson, "--when", "throwing")
    empty.ok("remember", "Wedge the clay: hard")
    assert "already" in empty.ok("remember", lesson)
    kiln, first, second, fair = re.findall(r"\((.*)\)", empty.read("memory/MEMORY.md"))
    assert (kiln, first, fair) == ("feedback_kiln.md", "feedback_wedge_the_clay.md", "fair.md")
    assert yaml.safe_load(empty.read(f"memory/{first}").split("---")[1])["description"] == lesson
    assert first in empty.ok("search", "throwing") and "hard" in empty.read(f"memory/{second}")
    assert empty.rules() == []


def test_a_lesson_goes_among_those_in_use(pottery):
    pottery.write("tasks/lessons.md", "# Lessons\n\n## Aktiv\n\n- A\n\n## Archiv\n\n- B\n")
    pottery.ok("init", "."), pottery.ok("remember", "Wedge the clay")
    assert re.search("(?s)Aktiv.*Wedge.*Archiv", pottery.read("tasks/lessons.md"))


@pytest.mark.parametrize(
    ("path", "text", "rules"),
    [
        ("memory/kiln.md", "{}", ["stale-path"]),
        ("memory/kiln.md", "{}\n\n" + "- [x] Fire\n" * 10, []),
        (".cursor/rules/KILN_REPORT.md", "{}", []),
        ("STATE.md", "## Kiln\n\n**Status:** Resolved\n\n{}", []),
        ("memory/kiln.md", "> Auto-generated\n\n{}", []),
        ("STATE.md", "Write to {}", []),
        ("STATE.md", "## Horno (Sesión 18)\n\n{}", []),
        ("STATE.md", "## Kiln (commit eec5b30)\n\n{}", []),
        ("STATE.md", "## Fermés\n\n{}", []),
        ("STATE.md", sessions("54321") + "## Files\n\n{}", []),
        ("memory/journal/kiln/timer.md", "{}", []),
        ("STATE.md", "Outside this repo: {}", []),
        ("tasks/lessons.md", "# Lessons\n\n## One\n\n{}\n\n## Two\n\nSieve it.", []),
    ],
)
def test_a_path_in_history_is_not_stale(pottery, path, text, rules):
    pottery.write(path, text.format("the timer is `src/kiln.py`.")).write("src/kiln.py", "a = 1")
    pottery.write("src/wheel.py", "b = 2").commit().git("rm", "src/kiln.py")
    assert pottery.commit().rules() == rules


@pytest.mark.parametrize("instructions", ["Update `docs/api.md` too.", "## Next steps\n\n- Ship"])
def test_with_no_place_for_notes_claude_is_told_to_save(empty, instructions):
    empty.write("CLAUDE.md", instructions).write("docs/api.md", "# API\n").ok("init", ".")
    assert 'layout = "own"' in empty.read("pmm.toml")
    assert "Capture Protocol" in empty.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("path", "text", "near_miss"),
    [
        (
            "STATE.md",
            "| Fired the first batch of the blue mugs and the jugs for the fair | {} | [a](a.md) |",
            "x",
        ),
        ("memory/MEMORY.md", "- [A](a.md)\n- [B](b.md)\n\nAlso `{}`", "d-*"),
    ],
)
def test_no_finding_about_a_dated_row_or_a_note_that_is_listed_loosely(
    empty, path, text, near_miss
):
    empty.write("CLAUDE.md", f"Update `{path}`.")
    for name in ("a", "b", "c-1"):
        empty.write(f"memory/{name}.md", name)
    assert len(empty.write(path, text.format(near_miss)).rules()) == 1
    assert empty.write(path, text.format("2020-01-01" if "|" in text else "c-*")).rules() == []


def test_their_log_has_promised_no_order(empty):
    empty.write("session-log.md", "".join(f"## 2020-01-0{n}\n\nFired\n\n" for n in "3421"))
    assert empty.rules() == []


@pytest.mark.parametrize(
    ("path", "text", "rules"),
    [
        ("STATE.md", "The timer is in {}.", ["broken-link"]),
        ("STATE.md", "Modified: {}", []),
        ("STATE.md", "## Recent work\n\nThe timer is in {}.", []),
        ("memory/plans/timer.md", "The timer is in {}.", []),
        ("tasks/todo.md", "- [ ] Write {}", []),
        ("STATE.md", sessions("54321") + "## Files\n\nThe timer is in {}.", []),
        ("STATE.md", sessions("12345") + "## Files\n\nThe timer is in {}.", ["broken-link"]),
    ],
)
def test_a_link_in_history_is_not_broken(pottery, path, text, rules):
    assert pottery.write(path, text.format("[kiln](src/kiln.py)")).rules() == rules


@pytest.mark.parametrize(("alive", "levels"), [(0, ["warning"]), (6, ["error"] * 6)])
def test_an_index_whose_notes_are_elsewhere_gets_one_warning(empty, alive, levels):
    empty.write("memory/MEMORY.md", "".join(f"- [{n}]({n}.md)\n" for n in range(6 + alive)))
    for name in range(alive):
        empty.write(f"memory/{name}.md", "A")
    assert [finding["severity"] for finding in empty.findings()] == levels


def test_in_our_layouts_each_dead_link_and_pattern_counts(project):
    project.append("MEMORY.md", "".join(f"- [{n}]({n}.md)\n" for n in range(6)))
    project.write(".claude/rules/a.md", "---\npaths: talks/**\n---\n").commit()
    assert project.rules() == ["dead-glob"] + ["broken-link"] * 6


@pytest.mark.parametrize(("second", "rules"), [("002/003/004", []), ("002/003", ["id-gap"])])
def test_one_line_may_stand_for_several_decisions(empty, second, rules):
    text = f"- ADR-001: Gas\n- ADR-{second}: Glazes\n- ADR-005: Clay\n"
    assert empty.write("DECISIONS.md", text).rules() == rules


def test_a_path_may_be_given_twice(empty):
    line = "- Kiln logs: `workshop/firing-records/electric-kiln/current.csv`\n"
    assert empty.write("CLAUDE.md", line).write("MEMORY.md", line).rules() == []


@pytest.mark.parametrize(("words", "rules"), [(9_000, []), (11_000, ["startup-budget"])])
def test_a_little_over_a_budget_that_nobody_chose_passes(empty, words, rules):
    assert empty.write("CLAUDE.md", "word " * words).rules() == rules


@pytest.mark.parametrize(("name", "rules"), [(".gitkeep", []), ("a.py", ["stale-path"])])
def test_a_folder_that_was_kept_empty_comes_back_when_needed(empty, name, rules):
    empty.write("CLAUDE.md", "Talks are in `paper/talks/`.").write("paper/main.tex", "A")
    empty.write(f"paper/talks/{name}", "").commit().git("rm", "-r", "paper/talks")
    assert empty.commit().rules() == rules


def test_a_rule_for_a_folder_that_is_yet_to_come_is_not_dead(empty):
    empty.write(".claude/rules/a.md", "---\npaths: talks/**\n---\n").commit()
    assert empty.rules() == []
    empty.write("talks/a.tex", "A").commit().git("rm", "-r", "talks")
    assert empty.commit().rules() == ["dead-glob"]


@pytest.mark.parametrize(("column", "rules"), [("When", ["dead-route"]), ("When updated", [])])
def test_a_table_of_when_files_are_written_is_no_route(empty, column, rules):
    table = f"| File | {column} |\n|---|---|\n| `data/LIST.md` | New data |\n"
    assert empty.write("CLAUDE.md", table).rules() == rules


def test_a_flow_chart_names_no_paths(empty):
    empty.write("CLAUDE.md", "```\n├── kiln cools down\n└── wheel\n```\n")
    empty.write("kiln/a.py", "a = 1").write("wheel/b.py", "b = 2").commit()
    empty.git("rm", "-r", "kiln", "wheel")
    assert [finding["line"] for finding in empty.commit().findings()] == [3]


@pytest.mark.parametrize(
    ("path", "quiet", "text"),
    [
        (".claude/rules/a.md", ".claude/rules/_template.md", "---\npaths: a/*.js\n---\n"),
        (".claude/rules/a.md", ".claude/rules/archive/a.md", "---\npaths: a/*.js\n---\n"),
        ("memory/a.md", "memory/a-template.md", "[A shot](shot.png)"),
        ("kiln/MEMORY.md", "MEMORY.md", "- Run all of the tests before every single commit\n"),
    ],
)
def test_no_finding_about_a_template_or_a_repeat_that_does_not_load(empty, path, quiet, text):
    empty.write("CLAUDE.md", "Run all of the tests before every single commit\n\n@kiln/MEMORY.md\n")
    empty.write("kiln/MEMORY.md", "- Fire slowly\n")
    assert len(empty.write(path, text).rules()) == 1
    empty.remove(path).write("kiln/MEMORY.md", "- Fire slowly\n")
    assert empty.write(quiet, text).rules() == []


def test_the_manifest_has_short_lists_on_one_line_as_prettier_does(pottery):
    pottery.ok("init", ".")
    manifest = pottery.read(".pmm/manifest.json")
    assert '\n    ["permissions.allow[]", "Bash(.pmm/run wake *)"],\n' in manifest


@pytest.mark.parametrize(
    ("instructions", "path"),
    [
        ("# Pottery\n\n## Next steps\n\n- Order cobalt\n", "README.md"),
        (
            "Add each session to `.claude/rules/memory-sessions.md`.",
            ".claude/rules/memory-sessions.md",
        ),
        ("# Pottery\n", ".claude/ESTADO.md"),
        ("# Pottery\n", "docs/CLAUDE_MEMORY.md"),
        ("# Pottery\n", "MEMORIA.md"),
        ("# Pottery\n", ".claude/napkin.md"),
        ("# Pottery\n", ".claude/rules/memory-sessions.md"),
    ],
)
def test_no_second_memory_starts_beside_notes_in_these_places(empty, instructions, path):
    for draft in ("# Pots", "# Pottery", instructions):
        empty.write("CLAUDE.md", draft).commit()
    empty.write(path, "- The kiln is hot\n").ok("init", ".")
    assert places(empty)[-1] == "theirs" and empty.read("CLAUDE.md") == instructions


def test_nor_beside_a_file_that_may_be_notes(empty):
    empty.write("CLAUDE.md", "## Next steps\n\n- Ship").write("docs/journal.md", "A").commit()
    empty.write("docs/journal.md", "B").commit().ok("init", ".")
    assert places(empty)[-1] == "theirs"


@pytest.mark.parametrize(
    ("heading", "is_memory"), [("Project memory", True), ("Memory use", False)]
)
def test_what_is_listed_as_memory_is_searched(pottery, heading, is_memory):
    pottery.append("CLAUDE.md", f"\n## {heading}\n\n- `docs/bugs.md`\n")
    pottery.write("docs/bugs.md", "- Ochre runs\n").ok("init", ".")
    assert ("bugs.md" in pottery.pmm("search", "ochre").stdout) == is_memory
