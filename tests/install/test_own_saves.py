"""A save into a project's own memory takes the form that it finds, or asks where it belongs."""

import re
from datetime import date

import pytest

from pmm.text.document import Document

TODAY = str(date.today())
IN_WORDS = "{0:%B} {0.day}, {0.year}".format(date.today())
LESSON = "Wedge the clay: air cracks a pot"


def with_lessons(folder, text):
    folder.write("CLAUDE.md", "Record lessons in `lessons.md`.")
    folder.write("lessons.md", f"# Lessons\n\n{text}").ok("init", ".")
    return folder


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
@pytest.mark.parametrize(
    ("form", "added"),
    [
        ("## 2020-01-0{0}: Glaze {0}\n\nSieve it.\n\n", f"## {TODAY}: Wedge the clay\n\n{LESSON}"),
        ("### [2020-01-0{0}] Glaze\n\nSieve it.\n\n", f"### [{TODAY}] Wedge the clay\n\n{LESSON}"),
        ("## L0{0} — Glaze\n\nSieve it.\n\n", f"## L03 — Wedge the clay ({TODAY})\n\n{LESSON}"),
        ("- [2020-01-0{0}] Sieve glaze {0}\n", f"- [{TODAY}] {LESSON}"),
        ("| 2020-01-0{0} | Sieve the glaze {0} times |  |\n", f"| {TODAY} | {LESSON} |  |"),
    ],
)
def test_a_lesson_is_written_like_the_others_and_beside_the_newest(empty, form, added, order):
    header = "| Day | Lesson | By |\n|---|---|---|\n" * form.startswith("|")
    before = with_lessons(empty, header + "".join(map(form.format, order))).read("lessons.md")
    assert "untrue" not in empty.ok("remember", LESSON, "--when", "throwing")
    text = empty.read("lessons.md")
    assert added[:-2] in text
    assert (text.index("Wedge") < text.index("Sieve")) == (order == (2, 1))
    assert "Wedge" in empty.ok("search", "throwing") and empty.rules() == []
    assert "already" in empty.ok("remember", LESSON) and empty.read("lessons.md") == text
    empty.ok("forget", "air cracks")
    assert empty.read("lessons.md").split() == before.split()


def test_a_replaced_entry_does_not_become_part_of_its_neighbour(empty):
    entries = "## 2020-01-01: Glaze\n\nSieve it once.\n\n## 2020-01-02: Kiln\n\nFire it slowly.\n"
    with_lessons(empty, entries).ok("remember", "Kiln: go fast", "--replaces", "Fire it slowly")
    assert empty.read("lessons.md").split() == (
        f"# Lessons ## 2020-01-01: Glaze Sieve it once. ## {TODAY}: Kiln Kiln: go fast".split()
    )


def test_a_memory_by_subject_gains_no_heading_unasked(empty):
    text = "## 2020-01-01 The shop\n\nIt opened.\n\n---\n\n## 2020-01-02 The kiln\n\nIt came.\n"
    empty.write("CLAUDE.md", "Update `MEMORY.md`.").write("MEMORY.md", text).ok("init", ".")
    assert "--in MEMORY.md and --section" in empty.refused("remember", LESSON)
    empty.ok("remember", "It is shut", "--in", "MEMORY.md", "--section", "2020-01-01 The shop")
    assert re.search(r"opened.\n+- It is shut.*\n\n---\n", empty.read("MEMORY.md"))
    empty.ok("init", ".", "--replace-protocols"), empty.ok("remember", LESSON)
    assert empty.read("MEMORY.md").endswith(f"## Lessons\n\n- {LESSON} ({TODAY})\n")


def test_a_memory_of_dated_lines_gains_one(empty):
    text = "- [2020-01-01] Sieve the glaze\n- [2020-01-02] Fire it slowly\n"
    empty.write("CLAUDE.md", "Update `MEMORY.md`.").write("MEMORY.md", text).ok("init", ".")
    empty.ok("remember", LESSON)
    assert empty.read("MEMORY.md") == f"{text}- [{TODAY}] {LESSON}\n"


@pytest.mark.parametrize(
    ("titles", "added"),
    [
        (("Session 9 — May 2, 2020", "Session 8 — May 1, 2020"), f"Session 10 — {IN_WORDS}"),
        (("02.05.2020", "01.05.2020"), f"{date.today():%d.%m.%Y}"),
        (("Sesión 9b: 2 de mayo", "Sesión 8: 1 de mayo"), f"Sesión 10: Mugs ({TODAY})"),
        (("P2 Kiln (2020-05-02)", "P2 Wheel (2020-05-01)"), f"Mugs ({TODAY})"),
        (("Review: 2020-05-02, A", "Review: 2020-05-01, B"), f"Review: {TODAY} — Mugs"),
    ],
)
def test_a_wrap_up_is_headed_like_the_others(empty, titles, added):
    entries = "".join(f"---\n\n## {title}\n\nFired\n\n" for title in titles)
    empty.write("session-log.md", f"# Log\n\n{entries}").ok("init", ".")
    empty.close("Mugs", "Next: handles")
    text = empty.read("session-log.md")
    assert text.startswith(f"# Log\n\n---\n\n## {added}\n")
    assert text.endswith(f"handles\n\n{entries}") and "Fired" not in empty.ok("wake")


def test_notes_by_subject_get_no_rival_file(empty):
    empty.write("CLAUDE.md", "First read `SOUL.md`. Record what you learn in `memory/`.")
    empty.write("SOUL.md", "Be kind").write("memory/clay.md", "# Clay\n").ok("init", ".")
    assert "--in" in (said := empty.refused("remember", LESSON)) and "memory/clay.md" in said
    assert "its own way" in empty.refused("close", "--title", "Mugs", "--now", "Next: handles")
    for name in ("SOUL.md", "CLAUDE.md", "memory/new.md"):
        empty.refused("remember", LESSON, "--in", name)
    empty.ok("remember", LESSON, "--in", "clay")
    assert LESSON in empty.read("memory/clay.md")
    empty.replace("pmm.toml", '# handoff = "FILE', 'handoff = "memory/handoff')
    empty.close("Mugs", "Next: handles")
    assert "handles" in empty.ok("wake")


def test_a_file_of_lessons_starts_if_their_instructions_ask_for_it(empty):
    empty.write("CLAUDE.md", "Update `HANDOFF.md`. Record lessons in `lessons.md`.")
    empty.write("HANDOFF.md", "Sweep").ok("init", "."), empty.ok("remember", LESSON)
    assert LESSON in empty.read("lessons.md")


@pytest.mark.parametrize("lesson", ["Claude: be brief", "# Not a title", "粘土", "---"])
def test_a_note_gets_a_harmless_name_and_stays_text(empty, lesson):
    empty.write("memory/MEMORY.md", "- [Kiln](kiln.md)\n").write("memory/kiln.md", "Hot")
    empty.ok("init", ".")
    assert "memory/kiln.md" in empty.refused("remember", "--", lesson)  # it lists subjects
    empty.ok("init", ".", "--replace-protocols"), empty.ok("remember", "--", lesson)
    [note] = (path for path in empty.snapshot() if re.match("memory/.*(lesson|title)", path))
    document = Document(note, empty.read(note))
    assert lesson in document.loaded_text and not document.headings and empty.rules() == []


def test_a_lesson_with_a_last_day_stays_a_bullet_that_can_end(empty):
    entries = "## 2020-01-01: Glaze\n\nSieve it.\n\n## 2020-01-02: Kiln\n\nFire it.\n"
    with_lessons(empty, entries).ok("remember", "The kiln is away", "--until", "2999-01-01")
    empty.ok("remember", LESSON)
    text = empty.read("lessons.md")
    assert f"## {TODAY}: Lesson\n\n- The kiln is away (holds" in text and text.endswith(
        f"\n{LESSON}\n"
    )


@pytest.mark.parametrize(
    ("form", "added"),
    [("**{}** Glaze", rf"\*\*{TODAY}\*\* "), ("- [{} 09:30] a", rf"- \[{TODAY} ..:..\] ")],
)
def test_what_opens_around_a_date_is_closed(empty, form, added):
    with_lessons(empty, "".join(form.format(f"2020-01-0{n}") + "\n\n" for n in (1, 2)))
    empty.ok("remember", LESSON)
    assert re.search(f"\n{added}{LESSON}", empty.read("lessons.md"))


def test_an_entry_is_not_parted_from_the_section_that_follows_each(empty):
    text = "".join(f"## 2020-01-0{n}\n\nFired\n\n## Check\n\nStep {n}\n\n" for n in (1, 2, 3))
    empty.write("session-log.md", text).ok("init", ".")
    assert "Step 3" in empty.ok("wake") and "Step 2" not in empty.ok("wake")
    empty.close("Mugs", "Next: handles\n\n## Check\n\nStep 4")
    assert empty.read("session-log.md").startswith(text)


def test_a_wrap_up_is_briefed_from_a_log_that_had_no_entries(empty):
    empty.write("CLAUDE.md", "Update `JOURNAL.md`.")
    empty.write("JOURNAL.md", "## Next\n\n" + "- Glaze a pot\n" * 600).ok("init", ".")
    empty.replace("pmm.toml", '# log = "FILE', 'log = "JOURNAL')
    empty.close("Mugs", "Next: handles")
    assert "handles" in empty.ok("wake")


def test_only_a_change_brings_up_lines_that_may_be_untrue(empty):
    with_lessons(empty, "- The kiln fires at cone 6\n")
    assert "untrue" not in empty.ok("remember", "The kiln fires glaze at cone 6 slowly")
    assert "untrue" in empty.ok("remember", "The kiln now fires at cone 8")


@pytest.mark.parametrize(("second", "above"), [("Current", "Current"), ("What worked", "Lessons")])
@pytest.mark.parametrize(
    "form", ["- {}: Sieve\n", "### {}: Glaze\n\nSieve\n\n", "| {} | Sieve |\n"]
)
def test_a_lesson_goes_below_no_heading_that_would_change_it(empty, form, second, above):
    def section(title, *days):
        header = "| Day | Lesson |\n|---|---|\n" * form.startswith("|")
        return f"## {title}\n\n{header}{''.join(form.format(f'2020-01-0{n}') for n in days)}\n"

    with_lessons(empty, section("Deprecated", 7, 8, 9) + section(second, 1, 2, 3))
    empty.ok("init", ".", "--replace-protocols")
    empty.ok("remember", LESSON)
    assert re.findall("(?m)^## (.*)", empty.read("lessons.md").partition(LESSON)[0])[-1] == above


def test_a_row_may_be_typed_whole(empty):
    rows = "| 2020-01-01 | Late clay | Order Monday |\n| 2020-01-02 | Cracks | Dry slowly |\n"
    with_lessons(empty, f"| Day | Problem | Cure |\n|---|---|---|\n{rows}")
    assert "whole row, like: | 2020-01-02 | Cracks" in empty.refused("remember", LESSON)
    row = "| 2020-01-01 | Late clay | Order Tuesday |"
    empty.ok("remember", row, "--replaces", "Order Monday")
    assert f"\n{row}\n" in empty.read("lessons.md") and "Monday" not in empty.read("lessons.md")


@pytest.fixture
def indexed(empty):
    lines = {"kiln": "The kiln is closed in May", "clay": "Our clay comes from Acme"}
    for name, text in lines.items():
        empty.write(f"memory/{name}.md", f"---\nname: {name}\ndescription: {text}\n---\n\n{text}\n")
    empty.write("memory/MEMORY.md", "".join(f"- [{n}]({n}.md) — {t}\n" for n, t in lines.items()))
    empty.commit().ok("init", ".")
    return empty


def test_a_note_and_its_line_in_the_index_are_retired_together(indexed):
    assert "repeat" not in indexed.ok("tidy")
    indexed.ok("forget", "closed in May")
    assert "kiln" not in indexed.read("memory/MEMORY.md") and "closed in May" in indexed.all_text()
    assert "memory/kiln.md" not in indexed.snapshot() and indexed.rules() == []


def test_and_replaced_together(indexed):
    indexed.ok("remember", "Our clay comes from Globex", "--replaces", "comes from Acme")
    note, index = indexed.read("memory/clay.md"), indexed.read("memory/MEMORY.md")
    assert note.startswith('---\nname: clay\ndescription: "Our clay comes from Globex"\n---\n')
    assert "Globex](clay.md)" in index and "Acme" not in note + index and indexed.rules() == []


def test_a_new_note_is_as_private_as_its_index_and_under_no_other_subject(empty):
    empty.write("memory/MEMORY.md", "## People\n\n- [Ann](ann.md)\n")
    empty.write("memory/ann.md", "---\nname: ann\n---\nAnn").write(".gitignore", "MEMORY.md\n")
    empty.commit().ok("init", ".")
    empty.ok("remember", LESSON)
    assert "## Lessons\n\n- [Wedge" in empty.read("memory/MEMORY.md")
    assert "wedge" not in empty.git("status", "--porcelain", "-uall").stdout


def test_a_section_about_active_things_is_not_one_of_lessons(empty):
    with_lessons(empty, "## Active projects\n\n- Mugs\n")
    assert "none for any lesson" in empty.refused("remember", LESSON)


@pytest.mark.parametrize(
    ("path", "instructions"),
    [
        ("docs/memory/MEMORY.md", ""),
        ("language-learning/a.md", "Update `language-learning/a.md`."),
        ("docs/review-log.md", "See `docs/review-log.md`."),
    ],
)
def test_no_save_goes_to_a_copy_or_to_the_notes_on_one_subject(empty, path, instructions):
    empty.write("CLAUDE.md", f"Notes are in `memory/`. {instructions}").write("memory/a.md", "A")
    for day in range(10):
        empty.write(path, f"## 2020-01-1{day}\n\nFired\n").commit()
    empty.ok("init", ".")
    assert not re.search("(?m)^(handoff|log|lessons) =", empty.read("pmm.toml"))


def test_init_says_where_a_file_will_be_started(empty):
    empty.write("CLAUDE.md", "Write to `memory/YYYY-MM-DD.md`.").write("memory/2020-01-01.md", "A")
    assert re.search("YYYY-MM-DD.md +is where `close` will save", empty.ok("init", "."))


FORMS = ["**{}:** {}\n\n", "- {}: {}\n", "### {}\n\n{}\n\n", "**{}.** {}\n\n"]


def filled_in(form, cause, fix):
    return (form.format("Cause", cause) + form.format("Fix", fix)).strip()


def two_entries(form):
    return "".join(f"## 2020-01-0{n}: Glaze\n\n{filled_in(form, n, 'Sieve')}\n\n" for n in (1, 2))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("title", ["", "Air cracks\n"])
def test_a_lesson_fills_in_their_fields(empty, form, title):
    before = with_lessons(empty, two_entries(form)).snapshot()
    said = empty.refused("remember", LESSON)
    assert form.format("Fix", "").strip() in said and empty.snapshot() == before
    body = filled_in(form, "Air cracks, as ever", "Wedge")
    empty.ok("remember", "--when", "throwing", "--", title + body)
    assert f"## {TODAY}: Air cracks\n\n{body}" in (text := empty.read("lessons.md"))
    assert "Wedge" in empty.ok("search", "throwing") and empty.rules() == []
    assert "already" in empty.ok("remember", "--", title + body)
    assert empty.read("lessons.md") == text


def test_so_does_a_fact_in_any_note(empty):
    empty.write("memory/kiln.md", f"# Kiln\n\n{two_entries(FORMS[0])}").ok("init", ".")
    assert "**Cause:**" in empty.refused("remember", LESSON, "--in", "kiln")
    empty.ok("remember", body := filled_in(FORMS[0], "Air", "Wedge"), "--in", "kiln")
    assert empty.read("memory/kiln.md").strip().endswith(f"## {TODAY}: Air\n\n{body}")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("is_daily", [False, True])
def test_and_a_wrap_up_until_they_take_our_protocols(empty, form, is_daily):
    empty.write("CLAUDE.md", "Write to `days/YYYY-MM-DD.md`." * is_daily)
    for day in (1, 2):
        path = f"days/2020-01-0{day}.md" if is_daily else "session-log.md"
        empty.write(path, two_entries(form))
    empty.ok("init", ".")
    assert "Cause" in empty.refused("close", "--title", "Mugs", "--now", "Next: handles")
    empty.close("Mugs", body := filled_in(form, "Air", "Wedge"))
    assert body in empty.all_text()
    empty.ok("undo"), empty.ok("init", ".", "--replace-protocols")
    assert "Added an entry" in empty.close("Jugs", "Next: spouts")


def test_one_label_is_no_form(empty):
    entries = "".join(f"## 2020-01-0{n}\n\nKiln: hot\n\n" for n in (1, 2))
    empty.write("session-log.md", entries).ok("init", ".")
    assert "Added an entry" in empty.close("Mugs", "Next: handles")


@pytest.mark.parametrize(
    "text",
    [
        "## Phase 1 (2020-01-01)\n\nThrew\n\n## Phase 2 (2020-01-02)\n\nFired\n",
        "## Focus\n\nThe fair\n\n" + "".join(f"## 2020-01-0{n}\n\nFired\n\n" for n in range(1, 6)),
    ],
)
def test_a_file_of_state_with_dates_in_it_is_no_log(empty, text):
    empty.write("CLAUDE.md", "Update `PROGRESS.md`.").write("PROGRESS.md", text).ok("init", ".")
    assert "include PROGRESS.md" in empty.refused("close", "--title", "Mugs", "--now", "Handles")


@pytest.mark.parametrize(("title", "gap"), [("", "\n\n## "), ("The first firing", " ")])
@pytest.mark.parametrize("name", ["2020-01-01.md", "2020-01-01-session-2.md"])
def test_a_days_note_starts_only_under_a_name_like_theirs(empty, name, title, gap):
    empty.write("CLAUDE.md", "Write an entry in `journal/`.")
    empty.write(f"journal/{name}", f"# 2020-01-01 {title}\n\nFired\n").ok("init", ".")
    if "session" in name:
        assert f"include journal/{name}" in empty.refused("close", "--title=A", "--now=B")
    else:
        empty.close("Mugs", "Next: handles")
        assert empty.read(f"journal/{TODAY}.md").startswith(f"# {TODAY}{gap}Mugs\n")


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_an_entry_is_not_filed_under_an_earlier_day(empty, order):
    day = "## 2020-01-0{0}\n\n### Session {0}1\n\nThrew\n\n### Session {0}2\n\nFired\n\n"
    text = "".join(map(day.format, order))
    empty.write("session-log.md", text).ok("init", ".", "--replace-protocols")
    empty.close("Mugs", "Next: handles"), empty.close("Jugs", "Next: spouts")
    log = empty.read("session-log.md")
    assert text.strip() in log and log.count(f"## {TODAY}\n\n### ") == 1
    assert (log.index("spouts") < log.index("Threw")) == (order[0] == 2)


@pytest.mark.parametrize(
    ("title", "added"),
    [
        (f"Session 3: {TODAY}", f"Session 3: {TODAY}"),
        ("Session 7: Mugs", f"Session 3: Mugs ({TODAY})"),
    ],
)
def test_a_title_gets_no_second_number_or_date(empty, title, added):
    empty.write("session-log.md", "## Session 1: A\n\nThrew\n\n## Session 2: B\n\nFired\n")
    empty.ok("init", "."), empty.close(title, "Next: handles")
    assert f"\n## {added}\n" in empty.read("session-log.md")


@pytest.mark.parametrize(
    ("script", "is_a_copy"),
    [
        ("rsync -a --delete ~/.claude/projects/kiln/memory/ .claude/memory/", True),
        (r"Copy-Item $HOME\.claude\projects\kiln\memory\* .claude\memory", True),
        ("wc ~/.claude/projects/kiln/memory/* .claude/memory/*", False),
        ("cp ~/.claude/projects/kiln/memory/* /backup", False),
    ],
)
def test_nothing_is_saved_where_a_script_would_overwrite_it(empty, script, is_a_copy):
    empty.write(".claude/memory/MEMORY.md", "- Sieve\n").write("bin/sync.sh", script).commit()
    empty.ok("init", ".")
    if is_a_copy:
        empty.refused("remember", LESSON)
        assert "bin/sync.sh" in empty.refused("remember", LESSON, "--in", "MEMORY.md")
    else:
        empty.ok("remember", LESSON)
    assert (LESSON in empty.all_text()) != is_a_copy


def test_help_offers_only_what_the_layout_takes(empty, project):
    empty.write("HANDOFF.md", "Sweep").ok("init", ".")
    assert "--worked-on" not in empty.ok("close", "-h") and "--lesson" in empty.ok("close", "-h")
    assert "--worked-on" in project.ok("close", "-h") and "--next" not in project.ok("close", "-h")


def test_an_entry_goes_to_an_end_of_a_log_that_is_out_of_order(empty):
    text = "".join(f"## 2020-01-0{n}\n\nFired\n\n" for n in "891234")
    empty.write("session-log.md", text).ok("init", ".")
    assert "its own way" in empty.refused("close", "--title=A", "--now=B")
    empty.ok("init", ".", "--replace-protocols"), empty.close("Mugs", "Next: handles")
    assert text.strip() in empty.read("session-log.md")


def test_a_journal_of_one_line_each_takes_no_wrap_up(empty):
    empty.write("CLAUDE.md", "Add a line to `journal.md`.")
    empty.write("journal.md", "- 2020-01-01 Dropped it\n- 2020-01-02 Burnt it\n").ok("init", ".")
    assert "its own way" in empty.refused("close", "--title=A", "--now=B")


def test_fields_may_stand_along_one_line(empty):
    with_lessons(empty, "".join(f"[2020-01-0{n}] CAUSE: {n} | FIX: Sieve\n\n" for n in (1, 2)))
    assert "FIX:" in empty.refused("remember", LESSON)
    empty.ok("remember", "CAUSE: Air | FIX: Wedge")
    assert f"[{TODAY}] CAUSE: Air | FIX: Wedge" in empty.read("lessons.md")


def test_a_tag_in_their_headings_is_asked_for(empty):
    entries = "".join(f"## [0.{n}.0] The glaze runs\n\nSieve it\n\n" for n in (1, 2))
    with_lessons(empty.write("session-log.md", entries.replace("] ", "] 2020-01-01 ")), entries)
    assert "`## [0.2.0] The glaze runs`" in empty.refused("remember", LESSON)
    assert "[0.2.0]" in empty.refused("close", "--title=Mugs", "--now=Handles")
    empty.ok("remember", "[0.3.0] Clay\nWedge it"), empty.close(f"[0.3.0] {TODAY} Mugs", "Handles")
    assert f"## [0.3.0] Clay ({TODAY})\n\nWedge it" in empty.read("lessons.md")
    assert f"## [0.3.0] {TODAY} Mugs\n" in empty.read("session-log.md")


@pytest.mark.parametrize(("text", "ends"), [("Update `notes.md`.", True), ("Read it all.", False)])
def test_no_wrap_up_goes_around_their_own_command(empty, text, ends):
    empty.write("session-log.md", "## 2020-01-01\n\nThrew\n\n## 2020-01-02\n\nFired\n")
    empty.write(".claude/commands/handover.md", text).ok("init", ".")
    if ends:
        assert "/handover" in empty.refused("close", "--title=A", "--now=B")
    else:
        assert "Added an entry" in empty.close("Mugs", "Next: handles")


def test_labels_that_the_newest_entry_has_dropped_are_no_form(empty):
    bodies = [filled_in(FORMS[0], "Air", "Wedge"), "Fired"] * 3
    entries = "".join(f"## 2020-01-0{n}\n\n{body}\n\n" for n, body in enumerate(bodies, 1))
    empty.write("session-log.md", entries).ok("init", ".")
    assert "Added an entry" in empty.close("Mugs", "Next: handles")


def test_no_bullet_goes_among_lessons_of_an_unknown_form(empty):
    with_lessons(empty, "".join(f"[LEARN:kiln] Fire shelf {n} slowly\n\n" for n in range(5)))
    assert "lessons.md has a form of its own" in empty.refused("remember", LESSON)
    empty.ok("init", ".", "--replace-protocols"), empty.ok("remember", LESSON)


def test_so_is_any_other_mark_that_all_their_headings_have(empty):
    empty.write("session-log.md", "## [2020-01-01] fix | A\n\nB\n\n## [2020-01-02] add | C\n\nD\n")
    empty.ok("init", ".")
    assert "add | C" in empty.refused("close", "--title=Mugs", "--now=Handles")
    empty.close("wrap-up | Mugs", "Handles")
    assert f"\n## [{TODAY}] wrap-up | Mugs\n" in empty.read("session-log.md")


def test_a_heading_that_is_a_date_alone_stays_one_and_no_title_is_lost(empty):
    with_lessons(empty, two_entries(FORMS[0]).replace(": Glaze", ""))
    empty.ok("remember", f"Clay\n{filled_in(FORMS[0], 'Air', 'Wedge')}")
    assert f"\n## {TODAY}\n\nClay\n\n**Cause:** Air" in empty.read("lessons.md")


def test_a_numbered_list_gains_no_bullet(empty):
    with_lessons(empty, "## Kiln\n\n" + "".join(f"{n}. Fire shelf {n}\n" for n in range(1, 6)))
    assert "a form of its own" in empty.refused("remember", LESSON)


def test_nor_does_a_file_that_calls_itself_a_copy(empty):
    empty.write("CLAUDE.md", "Read `MEMORY.md` first. Update `STATE.md`.").write("STATE.md", "A")
    empty.write("MEMORY.md", "A mirror of `~/.claude/projects/kiln/memory/MEMORY.md`\n")
    empty.ok("init", ".")
    assert "is copied" in empty.refused("remember", LESSON)


NUMBERED = "".join(f"## L-00{n}: Port {n}0\n- Cause: proxy\n- Fix: use it\n\n" for n in (1, 2))


@pytest.mark.parametrize("title", ["DNS is old", "L-003: DNS is old", "L-009: DNS is old"])
def test_the_same_fields_under_another_title_are_another_lesson(empty, title):
    with_lessons(empty, NUMBERED).ok("remember", f"{title}\n- Cause: proxy\n- Fix: use it")
    assert f"## L-003: DNS is old ({TODAY})\n\n- Cause: proxy" in empty.read("lessons.md")


def test_an_entry_with_fields_is_replaced_by_one(empty):
    new = "L-002: Port 90\n- Cause: proxy\n- Fix: use it"
    with_lessons(empty, NUMBERED).ok("remember", new, "--replaces", "Port 20")
    assert f"## L-002: Port 90 ({TODAY})\n\n- Cause: proxy" in empty.read("lessons.md")
    assert "Port 20" not in empty.read("lessons.md")


def test_a_form_has_no_last_day(empty):
    text = "Away\n- Cause: a\n- Fix: b"
    assert "last day" in with_lessons(empty, NUMBERED).refused(
        "remember", text, "--until=2999-01-01"
    )


def test_a_refusal_says_which_date_a_title_needs(empty):
    empty.write("session-log.md", "## 2020-01-01 [fix] A\n\nB\n\n## 2020-01-02 [add] C\n\nD\n")
    empty.ok("init", ".")
    assert f"Date it {TODAY}" in empty.refused("close", "--title=Mugs", "--now=Handles")
    empty.close("[add] Mugs", "Handles")
    assert f"\n## {TODAY} [add] Mugs\n" in empty.read("session-log.md")


def test_a_lesson_takes_no_column_of_dates(empty):
    with_lessons(empty, "| Day | Trap |\n|-|-|\n" + "| 2020-01-01 | Ice |\n" * 3)
    empty.ok("remember", "Air")
    assert f"| {TODAY} | Air |" in empty.read("lessons.md")


@pytest.mark.parametrize(("order", "is_a_log"), [("Write to", True), ("My plans are in", False)])
def test_a_daily_note_is_the_users_own_unless_claude_writes_there(empty, order, is_a_log):
    empty.write("CLAUDE.md", f"{order} `daily/YYYY-MM-DD.md`.").write("daily/2020-01-01.md", "A")
    empty.ok("init", ".")
    assert ('log = "daily/' in empty.read("pmm.toml")) == is_a_log


def test_a_place_that_is_typed_by_hand(empty):
    empty.write("HANDOFF.md", "Sweep").ok("init", ".")
    empty.replace("pmm.toml", '# log = "FILE.md"', 'log = "./days/YYYY/MM-DD.md"')
    assert "YYYY-MM-DD" in empty.refused("close", "--title=A", "--now=B", code=2)
    empty.replace("pmm.toml", "YYYY/MM-DD", "typo")
    assert "to days/typo.md (a new file)" in empty.close("Mugs", "Handles")


def test_a_fact_stands_above_no_sections(empty):
    empty.write("memory/shop.md", "## Clay\n\n- Red\n\n## Kiln\n\n- Gas\n").ok("init", ".")
    assert "Clay, Kiln" in empty.refused("remember", "It is slow", "--in", "shop")
    empty.ok("remember", "It is slow", "--in", "shop", "--section", "Kiln")


def test_a_days_first_session_is_headed_like_the_others(empty):
    empty.write("CLAUDE.md", "Write to `days/YYYY-MM-DD.md`.")
    empty.write("days/2020-01-01.md", "# 2020-01-01\n\n## 09:30 — A\n\nB\n\n## 11:00 — C\n\nD\n")
    empty.ok("init", ".")
    assert "11:00 — C" in empty.refused("close", "--title=Mugs", "--now=Handles")
    empty.close("12:00 — Mugs", "Handles")
    assert empty.read(f"days/{TODAY}.md").startswith(f"# {TODAY}\n\n## 12:00 — Mugs\n")


@pytest.mark.parametrize("logs", [["worklog.md"], ["worklog.md", "session-log.md"]])
def test_of_two_logs_neither_is_guessed(empty, logs):
    empty.write("CLAUDE.md", "".join(f"Update `{name}` before you stop.\n\n" for name in logs))
    for name in logs:
        empty.write(name, "## 2020-01-01 Glaze\n\nSieved.\n\n## 2020-01-02 Kiln\n\nFired.\n")
    empty.ok("init", ".")
    assert ('log = "worklog.md"' in empty.read("pmm.toml")) == (len(logs) == 1)
    assert 'log = "session-log.md"' not in empty.read("pmm.toml")


def test_the_form_shown_has_the_sections_and_tables_of_the_latest_entry(empty):
    entry = "## 2020-01-0{0} Kiln\n\n### Firing {1}\n\n| Pot | Cone |\n|---|---|\n| Jug | 6 |\n\n"
    refusal = with_lessons(empty, entry.format(1, "east") + entry.format(2, "west")).refused(
        "remember", LESSON
    )
    assert "### Firing west" in refusal and "| Pot | Cone |" in refusal and "east" not in refusal


@pytest.mark.parametrize("form", ["L-00{} — Glaze", "**Glaze {}:** sieve it", "[glaze] Sieve {}"])
@pytest.mark.parametrize("place", [(), ("--in", "lessons.md", "--section", "Glazes")])
def test_a_bullet_opens_as_the_others_do(empty, form, place):
    bullets = "".join(f"- {form.format(n)}\n" for n in (1, 2, 3))
    with_lessons(empty, "## Glazes\n\n" * bool(place) + bullets)
    assert form.format(3) in empty.refused("remember", LESSON, *place)
    empty.ok("remember", form.format(4), *place)
    assert f"{bullets}- {form.format(4)}" in empty.read("lessons.md")


def test_a_rule_below_an_entry_is_no_part_of_it(empty):
    entries = "".join(f"---\n\n## 2020-01-0{n}: Glaze {n}\n\nSieve it.\n\n" for n in (3, 2, 1))
    lesson = "After renaming a glaze, relabel its bucket."
    assert "untrue" not in with_lessons(empty, entries).ok("remember", lesson)
    assert "already" in empty.ok("remember", lesson)


def test_a_field_with_an_aside_is_the_same_field(empty):
    form = "## 2020-01-0{0}: Glaze\n\n**Cause (pot {0}):** Lumps\n\n**Fix (`a{0}`):** Sieve\n\n"
    before = with_lessons(empty, "".join(map(form.format, (1, 2, 3)))).read("lessons.md")
    assert "**Cause:** …" in empty.pmm("remember", LESSON).stderr
    assert empty.read("lessons.md") == before


def test_a_programs_output_takes_no_lesson(empty):
    before = with_lessons(empty, "Auto-generated by kiln.py\n\n- Cone 6\n").read("lessons.md")
    assert "in its own way" in empty.pmm("remember", LESSON).stderr
    assert empty.read("lessons.md") == before


def test_a_section_that_every_entry_has_is_no_place(empty):
    text = "".join(f"## Week {name}\n\n### Glazes\n\n- Sieve\n\n" for name in ("N", "one"))
    empty.write("CLAUDE.md", "Update `memory/weeks.md`.").write("memory/weeks.md", text)
    empty.ok("init", ".")
    refusal = empty.pmm("remember", LESSON, "--in", "weeks", "--section", "Glazes").stderr
    assert "at lines 3" in refusal and empty.read("memory/weeks.md") == text


def test_an_example_of_a_name_takes_no_wrap_up(empty):
    rules = "Read `memory/a.md` first.\n\nWrite a session log, not named `20200204-session.md`.\n"
    empty.write("CLAUDE.md", rules).write("memory/a.md", "A").ok("init", ".")
    assert "20200204" not in empty.read("pmm.toml")


def test_beside_their_fields_the_headings_of_one_entry_are_no_form(empty):
    form = "## 2020-01-0{0}: Glaze\n\n**Cause:** Lumps\n\n**Fix:** Sieve\n\n"
    story = "".join(f"### Pot {name}{{0}}\n\nIt ran.\n\n" for name in "abcd")
    with_lessons(empty, "".join(map((form + story).format, (1, 2, 3))))
    empty.ok("remember", "Cracks\n**Cause:** Air\n**Fix:** Wedge")
    assert "**Fix:** Wedge" in empty.read("lessons.md")


def test_a_colon_within_their_titles_is_no_form(empty):
    form = "## 2020-01-0{0} — The glaze ran: too thin\n\nSieve it.\n\n"
    with_lessons(empty, "".join(map(form.format, (1, 2, 3)))).ok("remember", LESSON)
    assert f"## {TODAY} — Wedge the clay" in empty.read("lessons.md")


def test_a_backlog_with_dated_entries_is_no_log(empty):
    entries = "".join(f"## 2020-01-0{n}: Audit\n\n- [ ] Mend shelf {n}\n\n" for n in (1, 2, 3))
    empty.write("CLAUDE.md", "Update `BACKLOG.md`.").write("BACKLOG.md", entries).ok("init", ".")
    assert "BACKLOG" not in empty.read("pmm.toml")


@pytest.mark.parametrize("is_daily", [False, True])
def test_an_entry_that_is_typed_with_its_heading_is_saved_as_it_is_and_once(empty, is_daily):
    empty.write("CLAUDE.md", "Write to `days/YYYY-MM-DD.md`." * is_daily)
    for day in (1, 2):
        path = f"days/2020-01-0{day}.md" if is_daily else "session-log.md"
        empty.write(path, two_entries(FORMS[0]))
    empty.ok("init", ".")
    assert "as a heading" in empty.refused("close", "--title=Mugs", "--now=Handles")
    for title in (f"## {TODAY} · east", f"## {TODAY} · west"):
        empty.close(title, "Handles")
        assert "saved already" in empty.close(title, "Handles")
    text = empty.read(f"days/{TODAY}.md" if is_daily else "session-log.md").strip() + "\n"
    assert text.endswith(f"## {TODAY} · east\n\nHandles\n\n## {TODAY} · west\n\nHandles\n")
    assert "<!--" not in text


def test_the_same_words_on_a_later_day_are_another_session(empty):
    entries = "".join(f"## 2020-01-0{n}: Mugs\n\nHandles\n\n" for n in (1, 2))
    empty.write("session-log.md", entries).ok("init", ".")
    assert "Added an entry" in empty.close("Mugs", "Handles")


@pytest.mark.parametrize("text", [two_entries(FORMS[0]), "## Glaze\n\n" + "Sieve it.\n\n" * 5])
def test_so_is_a_lesson(empty, text):
    entry = "## Clay, 3rd batch\n\nWedge it."
    with_lessons(empty, text).ok("remember", entry)
    assert empty.read("lessons.md").strip().endswith(entry)


def test_a_section_is_found_without_its_aside_in_any_brackets(empty):
    empty.write("memory/shop.md", "## 粘土（赤）\n\n- Red\n\n## Kiln\n\n- Gas\n").ok("init", ".")
    assert "new heading" not in empty.ok("remember", "Soft", "--in", "shop", "--section", "粘土")


def test_an_entry_goes_above_a_newer_one_of_another_sort(empty):
    text = "".join(f"## Session {n}\n\nFired\n\n" for n in range(7, 0, -1))
    empty.write("session-log.md", f"## Hotfix 8\n\nMended\n\n{text}").ok("init", ".")
    assert "Mended" in empty.ok("wake")
    empty.close("## Session 9", "Handles")
    assert empty.read("session-log.md").startswith("## Session 9\n")


def test_no_bullet_joins_the_details_of_another_lesson(empty):
    with_lessons(empty, "".join(f"{n}. Glaze {n}\n- Sieve\n- Checked twice\n\n" for n in (1, 2)))
    assert "a form of its own" in empty.refused("remember", LESSON) and empty.rules() == []


def test_their_date_of_the_last_change_is_pointed_out(empty):
    with_lessons(empty, "Last updated: 2020-01-01 (1 lesson)\n\n- Sieve\n")
    assert "bring lessons.md:3 up to date" in empty.ok("remember", LESSON)


@pytest.mark.parametrize("text", ["- Sieve\n", "## 2020-01-01: A\n\nB\n\n## 2020-01-02: C\n\nD\n"])
def test_a_footer_stays_at_the_foot(empty, text):
    footer = "\n---\n\n**Version:** 2\n_Changed on 2020-01-02_\n"
    with_lessons(empty, text + footer).ok("remember", LESSON)
    assert empty.read("lessons.md").endswith(footer) and LESSON in empty.read("lessons.md")


def test_a_heading_that_is_typed_starts_no_second_section_of_its_name(empty):
    with_lessons(empty, "## Glaze\n\n- Sieve\n\n## Kiln\n\n- Slow\n")
    assert "has a section 'Glaze'" in empty.refused("remember", "## Glaze\n- Stir")


def test_a_repeated_entry_takes_no_new_lesson_or_other_words_with_it(empty):
    empty.write("CLAUDE.md", "Write to `days/YYYY-MM-DD.md`. Record lessons in `lessons.md`.")
    empty.write("days/2020-01-01.md", "Fired").ok("init", ".")
    empty.close("Mugs", "Handles and spouts")
    empty.close("Mugs", "Handles and spouts", lessons=[LESSON])
    empty.close("Mugs", "Handles")
    day = empty.read(f"days/{TODAY}.md")
    assert day.count("spouts") == 1 and day.endswith("\nHandles\n")
    assert LESSON in empty.read("lessons.md")
