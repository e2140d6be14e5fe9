"""What the briefing quotes from a project's own files, and what it only names."""

import json
import os
import time

import pytest

from pmm.memory.formats.latest import Background
from pmm.operations.views.excerpt import excerpt
from pmm.text.document import Document

STATE = "# Where things stand\n\n## Next\n\n- Order cobalt\n"
FILLER = "".join(f"- Glazed batch {n} and stacked it on the north shelf\n" for n in range(30))


def quoted(text, room=4_000, path="STATE.md"):
    return excerpt("", Document(path, text), "", Background()).within(room)


@pytest.mark.parametrize("room", range(300, 1_500, 150))
def test_blocks_stay_whole_and_in_order(room):
    step = "Mix the glaze\n" + "and stir it\n" * 16 + "until smooth."
    table = "| Pot | Cone |\n|---|---|\n| Mug | 6 |\n| Jug | 9 |"
    text = f"## Shelf\n\n{FILLER}\n## Next\n\n{step}\n\n## Kiln\n\n{table}\n"
    shown = quoted(text, room)
    assert step in shown and len(shown) <= room
    lines = iter(text.split("\n"))
    assert all(line in lines for line in shown.split("\n")[1:-1] if line != "(…)")


def test_a_row_keeps_its_header():
    table = "| Pot | Cone |\n|---|---|\n| Mug | 6 |"
    assert table in quoted(f"## Shelf\n\n{FILLER}\n## Next\n\n{table}\n", 200)


def test_the_newest_entry_of_a_day_comes_with_their_next_step(empty):
    days = [(3, "Newest"), (3, "Earlier"), (3, "Earliest"), (2, "Old"), (1, "Oldest")]
    entries = "".join(f"- 2020-01-0{day} {what} {'pot ' * 70}\n" for day, what in days)
    text = f"# State\n\n## Agreed\n\n- 2020-01-01 Clay\n\n## Checkpoints\n\n{entries}\n"
    empty.write("HANDOFF.md", f"{text}## Next action\n\n- Order cobalt\n")
    empty.ok("init", ".", "--replace-protocols")
    before = empty.ok("wake")
    empty.close("Mugs", "Next: handles")
    after = empty.ok("wake")
    assert "Newest" in before and "cobalt" in before and "Earl" not in before
    assert "handles" in after and "cobalt" in after and "Earl" not in after


def test_a_list_among_old_sessions_is_as_old_as_they_are():
    days = [f"## 2020-01-0{n}\n\n{FILLER[:300]}\n\n" for n in range(6, 0, -1)]
    days.insert(-1, "## To-do\n\n- [ ] Sweep\n\n")
    shown = quoted("".join(days))
    assert "2020-01-06" in shown and "Sweep" not in shown


def test_a_task_list_goes_by_its_ticks():
    text = (
        "# To do\n\n## Mugs (in progress)\n\nUrgent\n\n- [x] Handles\n\n"
        f"## Jugs\n\n- [x] Throw\n  - [ ] Spouts\n\n## Shelf\n\n{FILLER}"
    )
    shown = quoted(text, path="todo.md")
    assert "## Jugs\n- [ ] Spouts" in shown and "Urgent" not in shown


def test_the_handoff_is_quoted_by_any_name_and_other_notes_are_named(empty):
    empty.write("HANDOFF.md", STATE).write("memory/kiln.md", "## Next\n\n- Reline it\n")
    empty.write("memory/active.md", "The wheel is mended").ok("init", ".")
    empty.replace("pmm.toml", '# handoff = "FILE.md"', 'handoff = "memory/active.md"')
    briefing = empty.ok("wake")
    assert "mended" in briefing and "memory/kiln.md (changed" in briefing
    assert "Reline" not in briefing


def test_the_latest_day_is_quoted_from_the_folder_that_the_instructions_name(empty):
    empty.write("CLAUDE.md", "Write each day's findings to `memory/research/YYYY-MM-DD.md`.")
    empty.write("memory/research/2020-01-01.md", "Iron")
    empty.write("memory/research/2020-01-02.md", "Cobalt").ok("init", ".", "layout=own")
    assert "Cobalt" in empty.ok("wake") and "Iron" not in empty.ok("wake")


def test_a_file_that_another_has_left_behind_is_at_most_named(empty):
    empty.write("HANDOFF.md", STATE).write("TODO.md", "- [ ] Sweep\n").ok("init", ".")
    assert "Sweep" in empty.ok("wake")
    os.utime(empty.path / "TODO.md", (time.time() - 40 * 86_400,) * 2)
    assert "Sweep" not in empty.ok("wake") and "TODO.md" not in empty.ok("wake")
    assert "TODO.md (changed" in empty.write("CLAUDE.md", "See `TODO.md`.").ok("wake")


def test_so_is_one_that_the_commits_have_left_behind(empty, monkeypatch):
    with monkeypatch.context() as then:
        then.setenv("GIT_COMMITTER_DATE", "2020-01-01T12:00:00")
        empty.write("HANDOFF.md", STATE).write("kiln.py", "").commit()
    assert "is in the briefing" in empty.refused("init", ".", "--dry-run", code=0)
    for batch in range(51):
        empty.write("kiln.py", str(batch)).git("commit", "-am", "Glaze")
    assert "only names it" in empty.ok("init", ".")
    assert "cobalt" not in empty.ok("wake") and "HANDOFF.md (changed" in empty.ok("wake")


def test_half_a_section_does_not_seem_the_whole():
    paragraphs = "".join(f"{'A pot was fired. ' * 30}\n\n" for _ in range(9))
    assert "\n(…)\n## Next" in quoted(f"## Shelf\n\n{paragraphs}## Next\n\n- Sweep\n")


def test_a_row_without_a_readable_date_is_not_due(empty):
    table = "| Job | Due |\n|---|---|\n| Fair | Mar 18 |\n"
    empty.write("HANDOFF.md", STATE).write("memory/jobs.md", table).ok("init", ".")
    assert "Fair" not in empty.ok("wake")


def test_a_log_that_takes_the_wrap_ups_does_not_hide_their_state(empty):
    empty.write("SESSION_LOG.md", "## 2020-01-01\n\nThrew\n\n## 2020-01-02\n\nFired\n")
    empty.write("CLAUDE.md", "Update `STATE.md`.").write("STATE.md", STATE).ok("init", ".")
    assert "cobalt" in empty.ok("wake")
    assert "notes include STATE.md" in empty.close("Mugs", "Next: handles")
    assert "handles" in empty.read("SESSION_LOG.md") and empty.read("STATE.md") == STATE


def test_the_parts_of_one_session_are_no_entries():
    titles = ("Next steps", "Accomplished", "Decisions", "Tools", "Notes")
    text = "".join(f"## {title}\n\n{title} text\n\n{FILLER[:600]}\n\n" for title in titles)
    assert "Next steps text" in quoted(text, path="session-log.md")


def test_a_row_that_is_struck_out_is_done():
    rows = "| 1 | ~~Handles~~ |\n| 2 | Spouts |\n"
    shown = quoted(f"## Shelf\n\n{FILLER * 2}\n## 公開までのTODO\n\n| N | Job |\n|-|-|\n{rows}")
    assert "Spouts" in shown and "Handles" not in shown


@pytest.mark.parametrize(
    ("path", "banner"), [("ideas-backlog.md", ""), ("STATE.md", "> **This file is obsolete.**\n\n")]
)
def test_what_is_for_later_or_obsolete_is_only_named(empty, path, banner):
    empty.write("CLAUDE.md", f"Update `{path}`.").write(path, banner + STATE).ok("init", ".")
    assert f"{path} (changed" in empty.ok("wake") and "cobalt" not in empty.ok("wake")


@pytest.mark.parametrize("room", range(120, 300, 20))
def test_a_lead_in_comes_only_with_its_list(room):
    text = f"## Shelf\n\n{FILLER * 2}\n## Next\n\n- Sweep\n\n**Deferred:**\n- {'Glaze ' * 20}\n"
    assert ("Deferred" in quoted(text, room)) == ("Glaze Glaze" in quoted(text, room))


def test_an_entry_that_is_all_heading_is_quoted():
    assert "Fired 5" in quoted("".join(f"## 2020-01-0{n} Fired {n}\n\n" for n in range(1, 6)))


def test_a_long_line_does_not_crowd_out_the_next_one():
    done = "Done: " + "Glazed a batch. " * 100
    assert "Next: cobalt" in quoted(f"## 2020-01-01\n{done}\nNext: cobalt\n")


@pytest.mark.parametrize(("verb", "repeats"), [("Update", True), ("First read", False)])
def test_of_a_file_that_is_read_anyway_only_the_open_work_is_repeated(empty, verb, repeats):
    text = f"## Shelf\n\nIt is full\n\n## Next\n\n- Order cobalt\n\n## Glazes\n\n{FILLER * 2}"
    empty.write("CLAUDE.md", f"{verb} `STATE.md`.").write("STATE.md", text).ok("init", ".")
    briefing = empty.ok("wake")
    assert "cobalt" in briefing and ("is full" in briefing) == repeats and "Shelf" in briefing


@pytest.mark.parametrize(("box", "is_done"), [("x", True), (" ", False)])
def test_a_finished_task_list_says_so(empty, box, is_done):
    empty.write("CLAUDE.md", "Update `tasks/todo.md`.")
    empty.write("tasks/todo.md", f"# Mugs\n\nWith handles.\n\n- [x] Throw\n- [{box}] Trim\n")
    empty.ok("init", ".")
    assert ("every task is ticked" in empty.ok("wake")) == is_done


def test_a_memory_bank_leads_with_its_active_context(empty):
    empty.write("CLAUDE.md", "Read `memory-bank/progress.md` first, then the memory bank.")
    empty.write("memory-bank/progress.md", "Threw mugs\n")
    empty.write("memory-bank/activeContext.md", "Glazing jugs\n").ok("init", ".")
    assert "Threw" not in empty.ok("wake").partition("Glazing jugs")[0]


@pytest.mark.parametrize(("title", "is_quoted"), [("Next session", True), ("Suppliers", False)])
def test_a_handoff_may_be_a_section_of_their_lessons(empty, title, is_quoted):
    empty.write("CLAUDE.md", "Read `memory/MEMORY.md` first, and keep it up to date.")
    empty.write(
        "memory/MEMORY.md", f"# Memory\n\n## Shelf\n\n{FILLER}\n## {title}\n\n- Order cobalt\n"
    )
    empty.ok("init", ".")
    assert ("cobalt" in empty.ok("wake")) == is_quoted


def test_what_is_ticked_belongs_to_where_things_stand():
    state = "## Current state\n\n- ✅ The kiln is mended\n- Cobalt is on order\n"
    shown = quoted(f"{state}\n## Next\n\n- ✅ Handles\n- Spouts\n\n## Shelf\n\n{FILLER * 2}")
    assert "mended" in shown and "Handles" not in shown


@pytest.mark.parametrize(
    ("matcher", "command", "is_shown"),
    [
        ("", "cat STATE.md", True),
        ("startup|clear", 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/start.sh"', True),
        ("compact", "cat STATE.md", False),
        ("", "echo Keep STATE.md short", False),
        ("", "cat OLD_STATE.md", False),
    ],
)
def test_what_their_own_hook_shows_is_only_named(empty, matcher, command, is_shown):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    empty.write(".claude/settings.json", json.dumps({"hooks": {"SessionStart": [group]}}))
    empty.write(".claude/hooks/start.sh", "head -40 STATE.md")
    empty.write("CLAUDE.md", "Update `STATE.md`.").write("STATE.md", STATE)
    assert ("your own start hook" in empty.ok("init", ".")) == is_shown
    event = {"hook_event_name": "SessionStart", "session_id": "a", "cwd": str(empty.path)}
    briefing = empty.ok("hook", stdin=json.dumps(event))
    assert "STATE.md" in briefing and ("cobalt" in briefing) != is_shown
    assert "cobalt" in empty.ok("wake")


def test_a_task_list_may_have_a_section_without_boxes():
    text = "## Current phase\n\n- Mugs\n\n## Ideas\n\n- Vases\n\n## Backlog\n\n- [ ] Jugs\n"
    shown = quoted(text, path="todo.md")
    assert "Mugs" in shown and "Jugs" in shown and "Vases" not in shown
    assert "Ideas" not in shown


def test_a_long_paragraph_keeps_what_comes_next():
    shown = quoted("A pot was fired.\n" * 200 + "Next: order cobalt.\nThe cat slept.\n")
    assert "order cobalt" in shown and "cat" not in shown


def test_a_nightly_digest_is_not_the_latest_day(empty):
    empty.write("CLAUDE.md", "Write to `memory/YYYY-MM-DD.md`.")
    empty.write("memory/2020-01-01.md", "Order cobalt")
    empty.write("memory/dreaming/2020-01-02.md", "No patterns").ok("init", ".")
    assert "cobalt" in empty.ok("wake") and "patterns" not in empty.ok("wake")
