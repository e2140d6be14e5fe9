"""`stale-path`, its repair, and what git's history does and doesn't prove."""

import pytest

from pmm.lint.stale_paths import stale_paths
from pmm.memory.memory import open_memory
from support import LOG, Folder, active, entry

CODE = "".join(f"line {number}\n" for number in range(50))
TREE = "```\nshop/\n├── src/\n│   ├── kiln.py   # firing\n│   └── keep.py\n└── docs/\n```\n"


def start(folder, text, name="CLAUDE.md"):
    folder.write("src/kiln.py", CODE).write("src/keep.py", "keep").write("docs/a.md", "a")
    return folder.write(name, text).commit()


def move(folder, old, new):
    (folder.path / new).parent.mkdir(parents=True, exist_ok=True)
    folder.git("mv", old, new)
    return folder.commit()


def stale(folder):
    return [f["message"] for f in folder.findings() if f["rule"] == "stale-path"]


@pytest.mark.parametrize(
    "text",
    [
        "The retry logic is in `src/kiln.py`.",
        "## References\n\n- src/kiln.py\n",
        "Retries live in src/kiln.py.",
        "- Don't edit `./src/kiln.py:12` by hand (Why: it was slow to review) (2020-01-01)",
        "| Firing | `src/kiln.py` |",
        "```sh\npython src/kiln.py --dry\n```",
        TREE,
        TREE.replace("├──", "|--").replace("└──", "`--").replace("│", "|"),
        "```\nsrc/\n  kiln.py\n  keep.py\n```",
        "- `src/`\n  - `kiln.py`: firing\n",
        "See [the code](mdc:src/kiln.py).",
        "\ufeff# 🎯\r\n\r\n重试逻辑在src/kiln.py里\r\n",
    ],
)
def test_a_path_stated_as_current_is_reported_and_follows_its_rename(empty, text):
    move(start(empty, text), "src/kiln.py", "src/oven.py")
    assert stale(empty) == ["src/kiln.py has moved to src/oven.py"]
    empty.ok("lint", "--fix", "--strict")
    assert empty.read("CLAUDE.md").rstrip() == text.replace("kiln.py", "oven.py").rstrip()


@pytest.mark.parametrize(
    "text",
    [
        "We removed `src/kiln.py`.",
        "- Added `src/kiln.py`",
        "**Files created:**\n\n- docs/a.md\n- src/kiln.py\n",
        "## 2020-01-02\n\nFiring is in `src/kiln.py`.",
        "## Recent changes\n\n### Firing\n\n- `src/kiln.py`",
        "- 2020-01-02: firing is in `src/kiln.py`",
        "~~Firing is in `src/kiln.py`~~",
        "`src/kiln.py` 已删除",
        "Файл `src/kiln.py` удалён",
        "The build writes `src/kiln.py`.",
        "<!-- src/kiln.py -->",
        "https://example.com/src/kiln.py ~/src/kiln.py $HOME/src/kiln.py /src/kiln.py",
        "`src/never.py`, `lib/src/kiln.py` and/or `src/kiln.py*`",
    ],
)
def test_the_past_and_other_places_are_left_alone(empty, text):
    assert stale(start(empty, text).remove("src/kiln.py").commit()) == []


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("Firing is in `src/kiln.py`.", True),
        ("Don't look for `src/kiln.py`.", False),
        ("The old firing code, `src/kiln.py`, is in git.", False),
    ],
)
def test_a_line_written_since_may_know_that_the_file_is_gone(empty, text, is_stale):
    start(empty, "Be brief").remove("src/kiln.py").commit().write("CLAUDE.md", text)
    assert bool(stale(empty)) == is_stale


def test_a_bare_name_only_counts_beside_the_file_and_if_the_line_is_older(empty):
    empty.write("run.py", "run").write("old.py", "old").write("tool.toml", "tool")
    start(empty, "Start `run.py`.\n\nFiring is in `kiln.py`.\n\nIt does not read `tool.toml`.\n")
    empty.git("rm", "run.py", "old.py", "tool.toml", "src/kiln.py")
    empty.commit().append("CLAUDE.md", "\nSee `old.py`.\n")
    assert [message.split()[0] for message in stale(empty)] == ["run.py"]


def test_a_path_may_leave_out_its_first_folders(empty):
    start(empty.write("app/jobs/mail.py", "mail"), "See `jobs/mail.py`.\n")
    move(empty, "app/jobs/mail.py", "app/tasks/mail.py").ok("lint", "--fix")
    assert empty.read("CLAUDE.md") == "See `tasks/mail.py`.\n"


def test_an_emptied_tray_and_an_output_are_not_gone(empty):
    for name in ("todo/a.md", "todo/b.md", "guide/a.md", "guide/b.md", "logs/run.txt"):
        empty.write(f"work/{name}", name)
    start(empty, "See `work/todo/`, `work/guide/` and `work/logs/run.txt`.")
    empty.remove("work/todo/a.md").commit().git("rm", "-r", "work")
    assert [message.split()[0] for message in stale(empty.commit())] == ["work/guide"]


def test_only_live_memory_is_read(project):
    text = "Firing is in `src/kiln.py`\n"
    for name in ("memory/sales/decisions.md", "memory-bank/progress.md", "planning/a.md"):
        project.write(name, text)
    project.append(LOG, entry("2020-01-01", text.strip())).add_active(
        active("OT-001", text.strip())
    )
    start(project, text, "NOW.md").remove("src/kiln.py").commit()
    paths = [f["path"] for f in project.findings() if f["rule"] == "stale-path"]
    assert paths == ["NOW.md", "memory/sessions/open-threads.md"]


def test_a_file_that_is_ignored_back_again_or_not_yet_committed_is_not_gone(empty):
    start(empty, "Firing is in `src/kiln.py`.").remove("src/kiln.py")
    assert stale(empty) == []
    assert stale(empty.commit().write(".gitignore", "kiln.py")) == []
    empty.remove(".gitignore").write("src/kiln.py", CODE).commit()
    empty.git("rm", "src/kiln.py")
    assert stale(empty) == []


def test_a_path_that_may_mean_another_file_is_left_alone(empty):
    start(empty.write("web/src/kiln.py", "other"), "Each package has a `src/kiln.py`.")
    assert stale(empty.remove("src/kiln.py").commit()) == []


def test_renames_are_followed_to_the_end(empty):
    move(start(empty, "`src/kiln.py` and `docs/a.md`"), "src/kiln.py", "src/oven.py")
    move(move(empty, "src/oven.py", "lib/heat.py"), "docs/a.md", "src/b.md")
    assert "+`lib/heat.py` and `src/b.md`" in empty.refused("lint", "--diff")
    assert stale(empty.remove("lib/heat.py").commit())[0].startswith("src/kiln.py is gone since")


def test_a_folder_that_moved_is_one_finding(empty):
    move(start(empty, TREE), "src", "app")
    assert stale(empty) == ["src has moved to app"]
    empty.ok("lint", "--fix", "--strict")
    assert empty.read("CLAUDE.md") == TREE.replace("src/", "app/")


def folder_splits(folder):
    folder.git("mv", "src/keep.py", "docs/keep.py")
    move(folder, "src", "app")


def test_a_trees_top_may_be_the_name_of_the_project_and_of_a_folder(empty):
    start(empty.write("shop/a.py", ""), TREE).remove("src/kiln.py").commit()
    assert [message.split()[0] for message in stale(empty)] == ["src/kiln.py"]


def twins_move(folder):
    folder.write("src/copy.py", CODE).commit().git("mv", "src/copy.py", "src/b.py")
    move(folder, "src/kiln.py", "src/a.py")


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("`src/kiln.py`", twins_move),
        ("`src/kiln.py`", lambda folder: folder.remove("src/kiln.py").write("src/oven.py", "new")),
        ("`src/`", folder_splits),
        ("- src/kiln.py", lambda folder: move(folder, "src/kiln.py", "src/@my oven.py")),
        (TREE, lambda folder: move(folder, "src/kiln.py", "lib/kiln.py")),
    ],
)
def test_fix_never_guesses(empty, text, change):
    change(start(empty, text))
    assert len(stale(empty.commit())) == 1
    empty.refused("lint", "--fix", "--strict")


def test_links_imports_and_routes_get_one_finding_each(empty):
    table = "| Task | Read |\n|---|---|\n| Firing | `docs/a.md` |\n"
    start(empty, f"[docs/a.md](docs/a.md)\n\n@docs/a.md\n\n{table}").remove("docs/a.md").commit()
    assert empty.rules() == ["broken-link", "broken-import", "dead-route"]


def test_a_project_inside_a_larger_repository(empty):
    inner = Folder(empty.path / "café shop")
    inner.write("src/kiln.py", CODE).write("pkg/CLAUDE.md", "See `../src/kiln.py`")
    inner.write("CLAUDE.md", "See `src/kiln.py`")
    move(empty.commit(), "café shop/src/kiln.py", "café shop/lib/öfen.py")
    inner.ok("lint", "--fix", "--strict")
    assert inner.read("CLAUDE.md") == "See `lib/öfen.py`\n"
    assert inner.read("pkg/CLAUDE.md") == "See `../lib/öfen.py`\n"


def test_asking_about_recent_commits_alone(project):
    start(project, "See `docs/a.md` and `src/kiln.py`", "NOW.md").remove("docs/a.md").commit()
    since = project.git("rev-parse", "HEAD").stdout.strip()
    move(project, "src/kiln.py", "src/oven.py")
    [found] = stale_paths(open_memory(str(project.path)), f"{since}..HEAD")
    assert (found.source, found.path, found.moved_to) == ("NOW.md", "src/kiln.py", "src/oven.py")


def test_fix_leaves_a_line_with_an_ignore_comment(empty):
    kept = "- `src/kiln.py` <!-- pmm: ignore stale-path -->\n"
    move(start(empty, f"{kept}- `src/kiln.py`\n"), "src/kiln.py", "src/oven.py")
    empty.ok("lint", "--fix", "--strict")
    assert empty.read("CLAUDE.md") == f"{kept}- `src/oven.py`\n"


def test_what_a_wrap_up_saves_is_current_in_spite_of_its_dates(project):
    start(project, "Read me", "README.md")
    project.close(now="Next: finish `src/kiln.py`", lessons=[{"text": "Retry in `src/kiln.py`"}])
    move(project.commit(), "src/kiln.py", "src/oven.py")
    assert [finding["path"] for finding in project.findings()] == ["MEMORY.md", "NOW.md"]
    project.ok("lint", "--fix", "--strict")


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [("Firing is in `src/`.", True), ("Give each part a folder (e.g. `src/`).", False)],
)
def test_a_folder_that_is_given_as_an_example_need_not_exist(empty, text, is_stale):
    assert bool(stale(move(start(empty, text), "src", "lib"))) == is_stale


@pytest.mark.parametrize(
    ("name", "is_stale"), [("kiln", True), ("phase-3-kiln", False), ("backlog", False)]
)
def test_the_note_of_a_phase_and_a_backlog_state_nothing_current(empty, name, is_stale):
    empty.write("CLAUDE.md", f"Read `memory/{name}.md` first.")
    start(empty, "Firing is in `src/kiln.py`.", f"memory/{name}.md").remove("src/kiln.py").commit()
    assert bool(stale(empty)) == is_stale


@pytest.mark.parametrize(
    ("form", "is_stale"),
    [
        ("Updated: 2020-01-02\n\n{}", True),
        ("Date: 2020-01-02\n\n{}", False),
        ("<!-- BEGIN TRACKER v1 -->\n\n{}\n\n<!-- END TRACKER -->\n", False),
        ("<!-- BEGIN TRACKER v1 -->\n<!-- END TRACKER -->\n\n{}", True),
    ],
)
def test_the_note_of_one_day_and_another_programs_block_are_left_alone(empty, form, is_stale):
    empty.write("CLAUDE.md", "Be brief.")
    start(empty, form.format("Firing is in `src/kiln.py`."), "memory/kiln.md")
    assert bool(stale(empty.remove("src/kiln.py").commit())) == is_stale


@pytest.mark.parametrize(
    ("new", "is_followed"),
    [("src-backup-20200101/kiln.py", False), ("src/kiln.py.bak", False), ("backup/kiln.py", True)],
)
def test_a_backup_takes_no_files_place(empty, new, is_followed):
    [message] = stale(move(start(empty, "Firing is in `src/kiln.py`."), "src/kiln.py", new))
    assert ("has moved" in message) == is_followed


@pytest.mark.parametrize(
    ("order", "name", "is_reported"),
    [
        ("Read `{}` first.", "docs/kiln.md", True),
        ("Update `{}` as you go.", "docs/kiln.md", False),
        ("Read `{}` first.", "docs/kiln-spec.md", False),
        ("Update `{}`.", "notes/handoff.md", True),
        ("Update `{}`.", "notes/handoff-20200102.md", False),
        ("", "src/oven/door/LEARNINGS.md", True),
        ("", "packages/shop/till/LEARNINGS.md", False),
    ],
)
def test_only_what_steers_a_session_must_name_todays_paths(empty, order, name, is_reported):
    empty.write("CLAUDE.md", order.format(name))
    move(start(empty, "- Retries are in `src/kiln.py`", name), "src/kiln.py", "src/oven.py")
    assert bool(stale(empty)) == is_reported


def test_in_someones_notes_one_removal_is_one_finding(empty):
    start(empty, "- Retries are in `src/kiln.py`\n- The rest is in `src/keep.py`\n")
    empty.remove("src/kiln.py").remove("src/keep.py").commit()
    [message] = stale(empty)
    assert message.startswith("src/kiln.py is gone") and message.endswith("(line 2)")
