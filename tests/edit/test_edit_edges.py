"""Edits to files in their rarer states: full, hand-typed, out of order or edited before."""

from datetime import date

from pmm.edit.archiving import archive_handoff, archive_texts
from pmm.edit.saving import save
from pmm.memory.formats.archive import FILE_SIZE, FileKind
from support import ARCHIVE, LOG, THREADS, active, closed, entry, wrap_up

TODAY = date.today()
MONTH = f"{TODAY:%Y-%m}"
TERMS, FACT = "memory/sales/terms.md", ("--in", "sales/terms.md")


def test_the_archive_goes_on_in_the_months_latest_file(project):
    project.write(f"{ARCHIVE}/retired-{MONTH}.md", "x" * FILE_SIZE + "\n")
    project.write(f"{ARCHIVE}/retired-{MONTH}-2.md", "# Retired\n")
    project.ok("remember", "Sieve twice"), project.ok("forget", "sieve")
    assert "Sieve twice" in project.read(f"{ARCHIVE}/retired-{MONTH}-2.md")


def test_many_entries_at_once_are_split_over_files(project):
    long = "- **Notes:** " + "word " * (FILE_SIZE // 8) + "\n"
    project.append(LOG, "".join(entry(f"2020-01-{day:02}") for day in range(20, 11, -1)))
    project.append(LOG, "".join(entry(f"2020-01-0{day}") + long for day in (3, 2, 1))).close()
    assert "2020-01-03" in project.read(f"{ARCHIVE}/log-2020-01-2.md")


def test_text_is_archived_once(project):
    for _ in range(2):
        project.ok("remember", "Sieve twice"), project.ok("forget", "sieve twice")
    assert project.all_text().count("Sieve twice") == 1


def test_a_wrap_up_with_its_keys_in_another_order_is_a_repeat(project):
    project.ok("close", "-", stdin="title = 'a'\nnow = 'b'")
    assert "saved already" in project.refused("close", "-", stdin="now = 'b'\ntitle = 'a'", code=0)


def test_a_wrap_up_counts_what_it_did(project):
    assert "Added a lesson to MEMORY.md\n" in project.close(lessons=["One"])
    assert "MEMORY.md (2 in all)" in project.close(lessons=["Two", "Three"])
    assert "| Work (2)\n" in project.read(LOG) and "Moved" not in project.close("Next")


def test_the_log_lists_the_contacts(project):
    project.close(contacts=["Reception", "Buyer"])
    assert "**Contacts:** Reception, Buyer" in project.read(LOG)


def test_a_decision_and_a_diary_entry_are_not_written_twice(project):
    for now in ("One", "Two"):
        project.close(now=now, decisions=[{"text": "Fixed fee", "workspace": "sales"}])
    assert project.read("memory/sales/decisions.md").count("Fixed fee") == 1
    assert len(list((project.path / "memory/diary").glob("*.md"))) == 1


def test_the_diary_gets_its_ignore_file_back_and_overwrites_nothing(project):
    first = f"memory/diary/{TODAY}-session-1.md"
    project.remove("memory/diary/.gitignore").write(first, "By hand\n").close(worked_on="Kiln")
    assert "*" in project.read("memory/diary/.gitignore").split()
    assert project.read(first) == "By hand\n"


def test_a_decision_that_makes_room_keeps_its_day(make):
    project = make("layout=two-file")
    project.write("current-state.md", "## Key decisions and why\n\n- Flask (2020-01-02)\n")
    project.close(decisions=[f"Choice number {n}" for n in range(55)])
    assert "## 2020-01-02 | Flask" in project.read("memory/sessions/decisions.md")


def test_an_import_never_leaves_a_full_memory(project):
    project.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 8")
    project.write("memory/topics/a.md", "# A\n")
    lessons = "".join(f"- Lesson {n} (2021-01-01)\n" for n in range(6))
    project.write("MEMORY.md", f"- See @memory/topics/a.md (2020-01-01)\n{lessons}")
    assert "Made room" in project.ok("remember", "New") and "@memory" in project.read("MEMORY.md")


def test_a_memory_with_too_many_characters_gives_up_no_more_than_it_must(project):
    project.write("MEMORY.md", "".join(f"- {n} {'word ' * 200}\n" for n in range(40)))
    project.ok("remember", "New")
    assert 22_000 < len(project.read("MEMORY.md")) <= 25_000


def test_a_fact_goes_to_the_end_of_its_own_section(project):
    project.write(TERMS, "## A\n\nText\n\n## B\n\nMore\n\n## C\n")
    project.ok("remember", "In B", *FACT, "--section", "B"), project.ok("remember", "Top", *FACT)
    assert project.read(TERMS).index("Top") < project.read(TERMS).index("## A")
    assert f"## B\n\nMore\n\n- In B ({TODAY})\n\n## C" in project.read(TERMS)


def test_a_row_needs_a_table_and_a_fact_needs_a_workspace(project):
    assert "no one table" in project.refused("remember", "| a | b |", *FACT)
    assert "facts don't go in" in project.refused("remember", "Text", "--in", "sales")


def test_a_number_at_the_end_of_the_words_matches_whole(project):
    project.ok("remember", "Room 45 is cold")
    assert "no live item" in project.refused("forget", "room 4")


def test_the_nearest_item_is_named_first(project):
    project.close(lessons=["Book the early train to the coast", "Sieve the glaze twice"])
    assert "Sieve" in project.refused("forget", "sieve glaze thrice").splitlines()[1]


def test_a_missing_log_is_not_started_afresh(project):
    assert "git restore" in project.remove(LOG).refused("close", "-", stdin=wrap_up())


def test_a_log_that_ends_in_code_is_not_added_to(project):
    assert "code block" in project.append(LOG, "\n```\n").refused("close", "-", stdin=wrap_up())


def test_a_log_that_runs_the_wrong_way_is_not_added_to(make):
    project = make("layout=two-file").append("session-log.md", entry("2020-01-02"))
    project.append("session-log.md", entry("2020-01-01"))
    assert "newest first" in project.refused("close", "-", stdin=wrap_up())


def test_a_backwards_log_is_turned_round_within_a_day_too(project):
    project.append(LOG, entry("2020-01-01", "A") + entry("2020-01-02", "B"))
    log = project.append(LOG, entry("2020-01-02", "C")).pmm("lint", "--fix") and project.read(LOG)
    assert log.index("| C") < log.index("| B") < log.index("| A")


def test_only_the_date_of_a_changed_file_moves(project):
    project.replace(THREADS, f"{TODAY}\n", "2020-01-01\nBy hand\n").close()
    assert "Last updated: 2020-01-01" in project.read(THREADS)
    project.ok("thread", "add", "Pay")
    assert f"Last updated: {TODAY}\nBy hand\n" in project.read(THREADS)


def test_a_log_needs_no_date_and_its_quick_reference_keeps_its_columns(project):
    project.replace(LOG, f"Last updated: {TODAY}\n", "")
    project.replace(LOG, "| Priority | Next Action |", "| Next Action | Priority |")
    project.ok("thread", "add", "Pay", "--priority", "high")
    assert "| OT-001 | Pay |  | high |" in project.read(LOG)


def test_an_id_that_only_the_log_knows_stays_taken(project):
    project.append(LOG, entry("2020-01-01", created="OT-001 (Old job)"))
    assert "OT-002" in project.ok("thread", "add", "Pay")
    assert "| OT-001 | Old job |" in project.read(THREADS)


def test_new_threads_go_last_and_only_an_exact_repeat_is_left_out(project):
    for context in ("A", "A", "B"):
        project.ok("thread", "add", "Pay", "--context", context)
    text = project.read(THREADS)
    assert text.count("| Pay |") == 2 and text.index("| Pay | A") < text.index("| Pay | B")


def test_a_broken_table_or_archive_stops_thread_commands(project):
    project.write(f"{ARCHIVE}/threads-2020-01.md", "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n")
    assert "conflict markers" in project.refused("thread", "add", "Pay")
    project.remove(f"{ARCHIVE}/threads-2020-01.md").add_active(
        "| OT-001 | a | b | c | d | e | f |\n"
    )
    assert f"{THREADS}:" in project.refused("thread", "add", "Pay")


def test_renumbering_needs_two_threads_and_keeps_the_rows_place(project):
    assert "only one" in project.add_active(active("OT-001")).refused("thread", "renumber", "1")
    project.add_active(active("OT-001", "Pay", opened="2021-01-01")).ok("thread", "renumber", "1")
    assert project.read(THREADS).index("OT-002 | Pay") < project.read(THREADS).index("OT-001")


def test_a_lost_thread_comes_back_closed_and_a_low_id_goes_to_the_archive(project):
    project.add_active(active("OT-001")).append(THREADS, closed("OT-002")).commit()
    project.replace(THREADS, active("OT-001"), "").ok("lint", "--fix")
    assert "Restored after it went missing" in project.read(f"{ARCHIVE}/threads-{MONTH}.md")


def test_a_route_goes_into_the_last_table(project):
    project.append("CLAUDE.md", "\n| Task Type | Workspace | Load Path |\n|---|---|---|\n")
    project.ok("route", "add", "legal", "contracts")
    assert "| legal |" in project.read("CLAUDE.md").splitlines()[-1]


def test_a_reserved_folder_is_no_route_to_remove(project):
    assert "stays" in project.refused("route", "remove", "topics")


def test_a_folder_without_a_route_never_overwrites_an_archived_one(project):
    for text in ("# B\n", "# A\n"):
        project.write("memory/legal/a.md", text).ok("route", "remove", "legal")
    assert project.read(f"{ARCHIVE}/workspaces/legal/a.md") == "# B\n"
    assert project.read(f"{ARCHIVE}/workspaces/legal-2/a.md") == "# A\n"


def test_links_follow_a_removed_route_and_nothing_else_changes(project):
    project.write("MEMORY.md", f"# M\n\n- [Terms]({TERMS})\n").ok("route", "remove", "sales")
    assert project.read("MEMORY.md") == f"# M\n\n- [Terms]({ARCHIVE}/workspaces/sales/terms.md)\n"


def test_a_repeated_wrap_up_does_not_reopen_its_thread(project):
    project.close(open_threads=["Pay"]), project.ok("thread", "close", "1", "Done")
    assert "saved already" in project.close(open_threads=["Pay"]) and len(project.threads()) == 1


def test_trouble_elsewhere_in_the_archive_stops_no_thread(project):
    project.write(f"{ARCHIVE}/log-2020-01.md", b"\xff")
    assert "OT-001" in project.ok("thread", "add", "Pay")


def test_a_section_without_a_table_gets_one(project):
    project.write(THREADS, "# Open Threads\n\n## Active Threads\n\n## Closed Threads\n")
    project.ok("thread", "add", "Pay")
    assert "|---|\n| OT-001 | Pay |" in project.read(THREADS).partition("## Closed")[0]


def test_an_ignore_rule_is_added_below_the_users_own(project):
    project.write(".gitignore", "terms.md\n").write(f"{ARCHIVE}/.gitignore", "*.bak\n").commit()
    project.ok("remember", "Globex: 900", *FACT), project.ok("forget", "Globex")
    assert project.read(f"{ARCHIVE}/.gitignore") == f"*.bak\n/retired-{MONTH}.md\n"


def test_a_number_at_the_start_of_the_words_matches_whole_and_a_full_stop_is_no_word(project):
    project.ok("remember", "Globex pays 1900 a day.")
    assert all("no live item" in project.refused("forget", words) for words in ("900 a day", "."))


def test_a_long_state_with_no_decision_to_move_is_refused(make):
    long = wrap_up(now="Step\n" * 300)
    assert "must stay under" in make("layout=two-file").refused("close", "-", stdin=long)


def test_a_row_that_is_no_table_is_explained(project):
    bad = wrap_up(facts=[{"file": "sales/contacts.md", "row": "Buyer"}])
    result = project.pmm("close", "-", stdin=bad)
    assert result.exit_code and "row" in result.output


def test_a_handoff_is_archived_again_only_to_mark_it_as_unseen(project):
    def archive(loaded):
        for text, parallel in [("First", False), ("Kiln", False), ("Kiln", True), ("Kiln", True)]:
            archive_handoff(loaded, text, parallel)

    save(str(project.path), archive)
    assert project.read(f"{ARCHIVE}/handoffs-{MONTH}.md").count("Kiln") == 2


def test_a_long_text_after_a_short_one_fills_the_archives_file(project):
    texts = [(TODAY, text) for text in ("Short", "word " * (FILE_SIZE // 4), "Last")]
    save(str(project.path), lambda loaded: archive_texts(loaded, FileKind.OLD_WORDING, texts))
    assert "Last" in project.read(f"{ARCHIVE}/notes-{MONTH}-2.md")
