"""What the commits show about a project's own memory, in words that no list of ours has."""

import re

import pytest

from support import Folder, run

FILLER = "".join(f"- Lasitettu erä {n} ja nostettu pohjoiselle hyllylle\n" for n in range(60))


def on(day, folder, path, text):
    folder.write(path, text)
    if not (folder.path / ".git").exists():
        folder.git("init")
    folder.git("add", "-A")
    when = {"GIT_COMMITTER_DATE": f"2020-{day}T12:00"}
    run("git", "commit", "-m", "Work", cwd=folder.path, env=when)


def handoff(folder):
    folder.ok("init", ".", "--replace-protocols")
    return re.search(r'(?m)^handoff = "(.*)"', folder.read("pmm.toml"))[1]


@pytest.mark.parametrize(("days", "layout"), [(2, "full"), (3, "own")])
@pytest.mark.parametrize("path", ["TODO.md", "docs/plans/STATUS.md", "CLAUDE.md"])
def test_what_is_changed_day_after_day_is_memory(empty, path, days, layout):
    for day in range(1, days + 1):
        on(f"01-0{day}", empty, path, f"- Tilaa kobolttia {day}\n")
    empty.ok("init", ".")
    assert f'layout = "{layout}"' in empty.read("pmm.toml")
    if layout == "own" and path != "CLAUDE.md":
        assert "kobolttia" in empty.ok("wake") and path in empty.ok("search", "kobolttia")


def test_a_manual_that_is_changed_as_often_is_not(empty):
    for day in range(1, 5):
        on(f"01-0{day}", empty, "docs/install.md", f"## Next steps\n\n- Run it {day} times\n")
        on(f"01-0{day}", empty, "docs/error-log-format.md", f"Version {day}\n")
    empty.ok("init", ".")
    assert 'layout = "full"' in empty.read("pmm.toml")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_section_that_later_sessions_have_passed_by_is_left_out(empty, ending):
    text = f"# State\n\n## Blockers\n\n- Sweep\n\n## Hylly\n\n{FILLER}\n## Next steps\n\n"
    for day in ("01-01", "02-01", "02-02", "02-03"):
        text += f"- Clay, {day}\n"
        on(day, empty, "HANDOFF.md", text.replace("\n", ending))
    empty.ok("init", ".")
    briefing = empty.ok("wake")
    assert "Clay, 02-03" in briefing and "'Blockers' (line 3)" in briefing
    assert "Sweep" not in briefing


@pytest.mark.parametrize(
    ("old", "is_quoted"),
    [("## Next", True), ("## Current state", False)],
)
def test_for_want_of_newer_steps_the_old_ones_come_with_their_age(empty, old, is_quoted):
    for day in ("01-01", "02-01", "02-02", "02-03"):
        on(day, empty, "HANDOFF.md", f"## Hylly\n\n{day}\n\n{FILLER}\n{old}\n\n- Sweep\n")
    empty.ok("init", ".")
    briefing = empty.ok("wake")
    assert "02-03" in briefing and ("Sweep" in briefing) == is_quoted
    assert ("not changed since 2020-01-01" if is_quoted else "(line 66)") in briefing


def test_where_nothing_is_headed_as_open_the_last_section_written_is_quoted(empty):
    for day in ("01-01", "02-01", "02-02", "02-03"):
        on(day, empty, "HANDOFF.md", f"## Hylly\n\n{FILLER}\n## Uuni\n\nKuuma {day}\n")
    empty.ok("init", ".")
    assert "Kuuma 02-03" in empty.ok("wake")


@pytest.mark.parametrize("path", ["_handoff/status.md", "kirja/tausta.md", "docs/muistio.md"])
def test_open_work_that_is_kept_up_gets_no_second_memory(empty, path):
    empty.write("AGENTS.md", "First read `kirja/tausta.md`.")
    for day in range(1, 4):
        on(
            f"01-0{day}",
            empty,
            path,
            f"## Current state\n\nLuku {day}\n\n## Next steps\n\n- Edit\n",
        )
    empty.ok("init", ".")
    assert "Luku 3" in empty.ok("wake") and 'protocols = "theirs"' in empty.read("pmm.toml")


@pytest.mark.parametrize(
    ("instructions", "rules"),
    [("Hi", []), ("HANDOFF.md", ["stale-handoff", "stale-path", "broken-link"])],
)
def test_a_handoff_that_a_log_has_succeeded_need_not_be_rewritten(empty, instructions, rules):
    empty.write("CLAUDE.md", instructions).write("src/a.py", "a = 1").write("src/b.py", "b = 2")
    on("01-01", empty, "HANDOFF.md", "Next: `src/a.py`\n\nSee [it](gone.md)\n")
    empty.remove("src/a.py")
    for step in range(21):
        on("01-02", empty, "session-log.md", f"## 2020-01-02\n\nBrick {step}\n")
    assert empty.rules() == rules


def test_mending_a_word_does_not_outdate_the_next_steps(empty):
    for day in ("01-01", "01-06"):
        on(day, empty, "HANDOFF.md", f"## Hylly\n\n{day}\n\n{FILLER}\n## Next\n\n- Sweep\n")
    on("01-07", empty, "broom.py", "")
    empty.ok("init", ".")
    assert re.search(r"(?s)Committed since HANDOFF.md changed.*: 'Work'.*Sweep", empty.ok("wake"))


def test_tasks_that_nobody_has_touched_give_way_to_fresh_ones(empty):
    old = "# To do\n\n## Mugs\n\n- [ ] Handles\n"
    on("01-01", empty.write("CLAUDE.md", "Update `todo.md`."), "todo.md", old)
    on("02-01", empty, "todo.md", f"{old}\n## Jugs\n\n- [ ] Spouts\n")
    empty.ok("init", ".")
    assert "Spouts" in empty.ok("wake") and "Handles" not in empty.ok("wake")


@pytest.mark.parametrize("on_top", [True, False])
def test_of_one_days_entries_the_commits_tell_the_newest(empty, on_top):
    entries = []
    for day, word in enumerate(("Threw", "Dried", "Fired"), 1):
        entries.insert(0 if on_top else day, f"## 2020-01-01 {word}\n\nA {word.lower()} pot\n\n")
        on(f"01-0{day}", empty, "session-log.md", "# Log\n\n" + "".join(entries))
    empty.ok("init", ".")
    assert re.findall(r"A (\w+) pot", empty.ok("wake")) == ["fired"]
    empty.close("Mugs", "Next: handles")
    words = re.findall(r"(?m)^## .* (\w+)$", empty.read("session-log.md"))
    assert words[:: -1 if on_top else 1] == ["Threw", "Dried", "Fired", "Mugs"]


def test_the_handoff_in_use_is_chosen_before_its_namesake(empty):
    for day in range(1, 4):
        on(f"01-0{day}", empty, "STATE.md", f"Next: sweep {day}\n")
    on("01-10", empty, "NEXT-SESSION.md", "Next: order cobalt\n")
    empty.ok("init", ".")
    assert handoff(empty) == "NEXT-SESSION.md" and "sweep" not in empty.ok("wake")


def test_a_wrap_up_does_not_make_their_text_look_new(empty):
    on("01-01", empty, "HANDOFF.md", "# State\n\n## Next\n\n- Sweep\n")
    empty.ok("init", ".", "--replace-protocols"), empty.close("Mugs", "Next: handles")
    empty.commit()
    briefing = empty.ok("wake")
    assert re.search(r"(?s)last wrap-up.*handles.*rest of .*[\d,]+ days ago.*Sweep", briefing)


def test_a_file_that_a_program_writes_takes_no_wrap_up(empty):
    empty.write("CLAUDE.md", "First read `SESSION_STATE.md`.")
    empty.write("SESSION_STATE.md", "# State (auto-saved)\n\nThe context was compacted\n")
    empty.ok("init", ".")
    assert "SESSION_STATE" not in empty.read("pmm.toml") and "compacted" not in empty.ok("wake")


def test_a_shallow_clone_claims_no_age_that_it_cannot_know(empty):
    on("01-01", empty, "HANDOFF.md", "Next: sweep\n"), on("06-01", empty, "broom.py", "")
    empty.git("clone", "--depth=1", empty.path.as_uri(), "../shallow")
    for folder in (empty, Folder(empty.path.parent / "shallow")):
        folder.ok("init", ".")
        assert ("or long before" in folder.ok("wake")) == (folder is not empty)


def test_a_handoff_that_the_work_has_moved_away_from_loses_its_place(empty):
    on("01-01", empty.write("CLAUDE.md", "Update `HANDOFF.md`."), "HANDOFF.md", "Next: sweep\n")
    for step in range(21):
        on("01-02", empty, "kiln/HANDOFF.md", f"Next: brick {step}\n")
    empty.ok("init", ".")
    assert handoff(empty) == "kiln/HANDOFF.md"


def test_a_log_without_dates_has_entries_too(empty):
    text = ""
    for day, pot in enumerate(("Mug", "Jug", "Bowl", "Vase", "Plate"), 1):
        text += (
            f"## {pot}\n\n### Fired (2020-01-01)\n\nA\n\n### Next\n\n{'Glaze it ' * 40}{pot}\n\n"
        )
        on(f"01-0{day}", empty, "WORKLOG.md", text)
    empty.ok("init", ".")
    assert "it Plate" in empty.ok("wake") and "Vase" not in empty.ok("wake")
    empty.close("Cups", "Next: handles")
    assert empty.read("WORKLOG.md").startswith(f"{text}## Cups") and "handles" in empty.ok("wake")


def test_the_last_sessions_open_list_comes_before_an_older_one(empty):
    old = f"## Open\n\n- Sweep\n\n## Hylly\n\n{FILLER}"
    on("01-01", empty, "HANDOFF.md", old)
    on("01-06", empty, "HANDOFF.md", f"## Uuni\n\n{FILLER}\n### Open (kiln)\n\n- Clay\n\n{old}")
    empty.ok("init", ".")
    assert "- Clay" in empty.ok("wake")


def test_a_task_list_that_weeks_of_work_have_passed_by_is_only_named(empty):
    on("01-01", empty.write("CLAUDE.md", "Update `todo.md`."), "todo.md", "- [ ] Sweep\n")
    for step in range(21):
        on("02-01", empty, "kiln.py", str(step))
    empty.ok("init", ".")
    assert "Sweep" not in empty.ok("wake") and "out of date: todo.md" in empty.ok("wake")


def test_a_wrap_up_in_their_log_leaves_their_state_in_the_briefing(empty):
    empty.write("session-log.md", "## 2019-01-01\n\nThrew\n\n## 2019-01-02\n\nFired\n")
    on("01-01", empty, "HANDOFF.md", "## Next\n\n- Sweep\n")
    empty.ok("init", "."), empty.close("Mugs", "Next: handles")
    assert "Sweep" in empty.ok("wake") and "handles" in empty.ok("wake")


@pytest.mark.parametrize(("folder", "counts"), [("logs", True), ("prices", False)])
def test_a_note_a_day_is_memory_though_nothing_names_it(empty, folder, counts):
    for day in ("01-01", "01-02"):
        on(day, empty, f"{folder}/2020-{day}.md", f"Uuni {day}\n")
    empty.ok("init", ".")
    assert re.findall("Uuni (.*)", empty.ok("wake")) == ["01-02"] * counts


def test_a_long_table_is_quoted_from_where_it_grows(empty):
    text = "| Pot | Glaze |\n|---|---|\n"
    for day in ("01-01", "01-02"):
        text += "".join(f"| Mug {n} | {'cobalt ' * 9}{day} |\n" for n in range(60))
        on(day, empty, "HANDOFF.md", text)
    empty.ok("init", ".")
    assert "01-02" in empty.ok("wake")


def test_the_commit_that_sets_us_up_has_done_none_of_their_work(empty):
    on("01-01", empty, "HANDOFF.md", "Next: sweep\n")
    empty.ok("init", "."), empty.commit()
    assert "sweep" in empty.ok("wake") and "Committed since" not in empty.ok("wake")


@pytest.mark.parametrize(
    ("text", "is_memory"), [("- [ ] Lasita {day}", True), ("Hinta on {day} euroa", False)]
)
def test_a_file_in_any_language_is_memory_by_its_signs_alone(empty, text, is_memory):
    for day in range(1, 8):
        written = f"2020-01-0{day}\n\n" * is_memory + text.format(day=day)
        on(f"01-0{day}", empty, "muistio.md", written)
    empty.ok("init", ".")
    assert ('layout = "own"' in empty.read("pmm.toml")) == is_memory
    assert ("Lasita 7" in empty.ok("wake")) == is_memory


def test_a_rewrite_does_not_make_every_section_news(empty):
    sections = "".join(f"## Osa {n}\n\nTyökalu {n}\n\n" for n in range(6))
    on("01-01", empty, "HANDOFF.md", f"## Hylly\n\n{FILLER}")
    on("01-02", empty, "HANDOFF.md", f"## Next\n\n- Sweep\n\n{sections}## Hylly\n\n{FILLER}")
    empty.ok("init", ".")
    briefing = empty.ok("wake")
    assert "Sweep" in briefing and briefing.count("Työkalu") == 2


def test_a_days_note_is_briefed_before_it_is_committed(empty):
    for day in ("01-01", "01-02"):
        on(day, empty, f"logs/2020-{day}.md", f"Poltto {day}\n")
    empty.ok("init", ".")
    empty.write("logs/2020-01-03.md", "Uuni on rikki\n")
    assert "Uuni on rikki" in empty.ok("wake")


def test_only_a_file_that_goes_after_set_up_is_news_for_the_briefing(empty):
    empty.write("src/a.py", "a = 1").write("src/b.py", "b = 2").write("src/c.py", "c = 3")
    on("01-01", empty, "HANDOFF.md", "Next: `src/a.py` and `src/b.py`\n")
    empty.remove("src/a.py")
    on("01-02", empty, "src/c.py", "c = 4")
    empty.ok("init", ".")
    assert "still names" not in empty.ok("wake")
    empty.remove("src/b.py")
    on("01-03", empty, "src/c.py", "c = 5")
    assert "Memory still names src/b.py" in empty.ok("wake")


@pytest.mark.parametrize(("commits", "is_quoted"), [(3, True), (22, False)])
def test_next_steps_that_many_commits_have_passed_by_are_only_named(empty, commits, is_quoted):
    for step in range(commits):
        day = "02-02" if step else "01-01"
        on(day, empty, "HANDOFF.md", f"## Hylly\n\n{step}\n\n{FILLER}\n## Next\n\n- Sweep\n")
    empty.ok("init", ".")
    briefing = empty.ok("wake")
    assert ("Sweep" in briefing) == is_quoted and ("'Next' (line" in briefing) != is_quoted


def test_one_mended_line_does_not_revive_a_section_of_an_earlier_date(empty):
    old = "## Current rules (2020-01-01)\n\n- No lids\n- No spouts\n- No feet{}\n\n## Hylly\n\n"
    for day, mended in (("01-01", ""), ("02-01", ""), ("02-02", ""), ("02-03", " at all")):
        on(day, empty, "HANDOFF.md", f"## Next\n\n- Sweep {day}\n\n{old.format(mended)}{FILLER}")
    empty.ok("init", ".")
    assert "Sweep 02-03" in empty.ok("wake") and "lids" not in empty.ok("wake")


@pytest.mark.parametrize(("later", "is_quoted"), [("003-lids", True), ("005-lids", False)])
def test_the_tasks_of_a_feature_end_when_the_next_one_starts(empty, later, is_quoted):
    empty.write("CLAUDE.md", "Update `specs/004-mugs/tasks.md` before you stop.")
    on("01-01", empty, "specs/004-mugs/tasks.md", "- [ ] Sweep\n")
    on("01-02", empty, f"specs/{later}/spec.md", "Lids\n")
    empty.ok("init", ".")
    assert ("Sweep" in empty.ok("wake")) == is_quoted


@pytest.mark.parametrize(("title", "is_quoted"), [("Uuni: handoff", True), ("Uuni", False)])
def test_a_title_may_say_what_the_name_does_not(empty, title, is_quoted):
    for day in range(1, 4):
        on(f"01-0{day}", empty, "tasks/uuni.md", f"# {title}\n\n- [ ] Sweep {day}\n")
    empty.ok("init", ".")
    assert ("Sweep 3" in empty.ok("wake")) == is_quoted


@pytest.mark.parametrize(("path", "layout"), [("docs/作業ログ.md", "own"), ("TODO.md", "full")])
def test_a_log_with_next_steps_is_memory_from_its_second_commit(empty, path, layout):
    for step in ("Savi", "Uuni"):
        on("01-01", empty, path, f"## Next\n\n- {step}\n")
    empty.ok("init", ".")
    assert f'layout = "{layout}"' in empty.read("pmm.toml")
