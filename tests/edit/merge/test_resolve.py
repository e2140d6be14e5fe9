import random
import re
from collections import defaultdict

import pytest

from support import LOG, THREADS, Folder, sweep

DECISIONS = "memory/sales/decisions.md"
OLDER_LESSONS = "memory/topics/older-lessons.md"


def work(project, name, commit=True):
    """An ordinary wrap-up that opens a thread and mentions it."""
    number = max((int(thread["id"][3:]) for thread in project.threads()), default=0) + 1
    mention = f"OT-{number:03} means {name}"
    project.close(
        f"Job {name}",
        f"Handoff {name}: {mention}",
        lessons=[f"Lesson {name}: {mention}"],
        decisions=[{"text": f"Choice {name}", "why": "The same reason", "workspace": "sales"}],
        open_threads=[{"thread": name, "priority": "high"}],
    )
    project.write(f"notes/{name}.md", f"{mention}\n")
    return project.commit(name) if commit else project


def assert_mentions_hold(project):
    titles = {thread["id"]: thread["thread"] for thread in project.threads()}
    text = "\n".join(data.decode() for data in project.snapshot().values())
    mentions = re.findall(r"(OT-\d+) (?:means |\()(\w+)", text)
    assert (
        mentions and [(name, meant) for name, meant in mentions if titles.get(name) != meant] == []
    )


@pytest.fixture
def diverged(project):
    project.commit().git("branch", "feature")
    work(project, "alpha").git("switch", "feature")
    return work(project, "beta")


@pytest.mark.parametrize(
    ("on", "command"),
    [
        ("main", "merge feature"),
        ("feature", "merge main"),
        ("main", "merge --squash feature"),
        ("feature", "merge --squash main"),
        ("feature", "rebase main"),
        ("feature", "rebase --apply main"),
        ("main", "cherry-pick feature"),
    ],
)
def test_two_ordinary_wrap_ups(diverged, on, command):
    diverged.git("switch", on)
    assert diverged.git(*command.split(), check=False).returncode
    assert (
        "conflict-marker" in diverged.rules() and ".pmm/run resolve" in diverged.pmm("lint").output
    )
    assert "OT-001 (beta) is now OT-002" in diverged.ok("resolve")
    assert diverged.git("diff", "--name-only").stdout == ""
    assert [thread["thread"] for thread in diverged.threads()] == ["alpha", "beta"]
    assert_mentions_hold(diverged)
    assert diverged.read(DECISIONS).count("Why: The same reason") == 2
    assert all(f"Handoff {name}" in diverged.ok("wake") for name in ("alpha", "beta"))
    assert diverged.ok("wake").startswith("Session 3\n") and diverged.rules() == []
    assert "No memory file" in diverged.refused("resolve", code=0)


def test_stash_pop(project):
    project.close()
    work(project.commit(), "beta", commit=False).git("stash", "-u")
    work(project, "alpha").git("stash", "pop", check=False)
    project.ok("resolve")
    assert [thread["thread"] for thread in project.threads()] == ["alpha", "beta"]
    assert project.read("notes/beta.md") == "OT-002 means beta\n"
    assert "?? notes/beta.md" in project.git("status", "--porcelain").stdout
    assert "OT-002 means beta" in project.read("MEMORY.md") and project.rules() == []


def test_words_typed_into_the_quick_reference_survive(diverged):
    for branch in ("main", "feature"):
        diverged.git("switch", branch)
        diverged.replace(LOG, "| high |  |", f"| high | Ring {branch} |").commit()
    diverged.git("merge", "main", check=False), diverged.ok("resolve")
    assert "Ring main" in diverged.all_text() and "Ring feature" in diverged.all_text()


def test_on_the_default_branch_the_newer_handoff_wins(diverged):
    diverged.write("NOW.md", re.sub(r"of \d{4}", "of 2001", diverged.read("NOW.md"))).commit()
    diverged.git("switch", "main")
    diverged.git("merge", "feature", check=False), diverged.ok("resolve")
    assert "Handoff alpha" in diverged.read("NOW.md")


def test_after_a_squash_it_is_the_same_thread_and_closed_wins(diverged):
    diverged.git("switch", "main"), diverged.git("merge", "--squash", "feature", check=False)
    diverged.ok("resolve"), diverged.commit().git("switch", "feature")
    diverged.close(
        "Finished", "OT-001 means beta", close_threads=[{"id": 1, "resolution": "Shipped"}]
    )
    diverged.commit().git("merge", "main", check=False), diverged.ok("resolve")
    assert [(t["id"], t["thread"], t["state"]) for t in diverged.threads()] == [
        ("OT-001", "alpha", "open"),
        ("OT-002", "beta", "closed"),
    ]
    assert (
        diverged.read(LOG).count("| Job beta")
        == diverged.read("MEMORY.md").count("Lesson beta")
        == 1
    )
    assert_mentions_hold(diverged)


def test_a_later_commit_that_mentions_the_id_means_merge_instead(diverged):
    diverged.write("notes/later.md", "OT-001").commit().git("rebase", "main", check=False)
    assert "merge instead" in diverged.refused("resolve")


def test_only_a_true_conflict_is_left(project):
    rules = "memory/sales/rules.md"
    project.append(rules, "\n- Net 30.\n- No refunds. No calls.\n").write("app.py", "0").ok(
        "thread", "add", "A", "--next=Wait"
    )
    project.commit().git("branch", "feature")
    for branch, days, old, new in (
        ("main", "14", "No refunds", "Refunds"),
        ("feature", "60", "No calls", "Calls"),
    ):
        project.git("switch", branch)
        project.replace(rules, "30", days).replace(rules, old, new).write("app.py", days)
        (
            project.ok("route", "add", branch, "tasks"),
            project.ok("thread", "edit", "1", f"--next=Wait {days}"),
            project.commit(),
        )
    project.git("merge", "main", check=False)
    code = project.read("app.py")
    result = project.pmm("resolve")
    assert result.exit_code == 1 and f"Still in conflict: {rules}" in result.output
    assert re.search(
        r"<<<<<<< .*\n- Net 60.\n=======\n- Net 14.\n>>>>>>> .*\n- Refunds. Calls.\n$",
        project.read(rules),
    )
    assert project.git("diff", "--name-only", "--diff-filter=U").stdout.split() == [
        "app.py",
        rules,
        THREADS,
    ]
    assert project.read("app.py") == code and all(
        f"| {name} |" in project.read("CLAUDE.md") for name in ("main", "feature")
    )
    project.refused("resolve")


def test_uncommitted_work_is_neither_lost_nor_staged(diverged):
    diverged.append("memory/marketing/rules.md", "- OT-001 means beta\n").git(
        "merge", "main", check=False
    )
    diverged.write("NOW.md", "Settled by hand\n").ok("resolve")
    assert diverged.git("diff", "--name-only").stdout.split() == ["memory/marketing/rules.md"]
    assert diverged.read("NOW.md") == "Settled by hand\n"
    assert_mentions_hold(diverged)


@pytest.mark.parametrize("layout", ["handoff", "two-file"])
def test_the_small_layouts_in_a_subfolder(make, layout):
    project = make(f"layout={layout}")
    Folder(project.path.parent).commit().git("branch", "feature")
    for branch in ("main", "feature"):
        project.git("switch", branch), project.close(f"Job {branch}", f"Handoff {branch}")
        Folder(project.path.parent).commit()
    project.git("merge", "main", check=False), project.ok("resolve")
    briefing = project.ok("wake")
    assert (
        briefing.startswith("Session 3\n")
        and "Handoff main" in briefing
        and "Handoff feature" in briefing
    )
    assert project.rules() == []


class Team:
    """Branches that work at random, and join in every way."""

    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.forgotten = defaultdict(set)  # by branch
        project.replace("pmm.toml", "# closed_threads = 20", "closed_threads = 1")
        project.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 6")

    def live_lessons(self):
        files = self.project.snapshot()
        return b"".join(files.get(p, b"") for p in ("MEMORY.md", OLDER_LESSONS)).decode()

    def word(self):
        return f"w{self.random.getrandbits(40):x}z"

    def work(self, branch):
        project, choice = self.project, self.random.choice
        project.git("switch", branch)
        threads = project.threads()
        opened = [thread for thread in threads if thread["state"] == "open"]
        mention = "{id} means {thread}".format(**choice(threads))
        match choice(
            [
                "wrap-up",
                "wrap-up",
                "quiet",
                "add",
                "close",
                "reopen",
                "hand",
                "edit",
                "forget",
                "forget",
            ]
        ):
            case "wrap-up":
                work(project, self.word(), commit=False)
            case "add":
                project.ok("thread", "add", self.word(), f"--context={mention}")
            case "close" if opened:
                project.close(
                    self.word(),
                    mention,
                    close_threads=[{"id": choice(opened)["id"], "resolution": self.word()}],
                )
            case "reopen" if len(opened) < len(threads):
                project.ok(
                    "thread", "reopen", choice([t for t in threads if t not in opened])["id"]
                )
            case "edit" if opened:
                project.ok(
                    "thread", "edit", choice(opened)["id"], f"--priority={choice(['high', 'low'])}"
                )
            case "forget" if lessons := re.findall(r"Lesson (w\w+):", self.live_lessons()):
                self.forgotten[branch].add(word := choice(lessons))
                project.ok("forget", f"Lesson {word}")
            case "hand":
                project.append(
                    choice(["memory/sales/rules.md", "memory/sales/lessons.md"]),
                    f"- {self.word()} {mention}\n",
                )
            case _:
                project.close(self.word(), self.word())
        project.commit()

    def join(self, into, other, how):
        project = self.project
        project.git("switch", other)
        words = self.all_words()
        project.git("switch", into)
        words |= self.all_words()
        parents = project.git("rev-parse", into, other).stdout.split()
        result = project.git(*how.split(), other, check=False)
        while how == "rebase" and result.returncode:
            resolved = project.pmm("resolve")
            if "merge instead" in resolved.output:
                project.git("rebase", "--abort")
                return self.join(into, other, "merge --no-commit")
            assert resolved.exit_code == 0, resolved.output
            result = project.git("rebase", "--continue", check=False)
        if how != "rebase":
            project.ok("resolve")
            project.git("commit", "--allow-empty", "-m", how)
        assert project.git("status", "--porcelain").stdout == ""
        for parent in parents:
            assert [f for f in project.findings("--base", parent) if f["severity"] == "error"] == []
        assert words - self.all_words() == set()
        self.forgotten[into] |= self.forgotten[other]
        assert [w for w in self.forgotten[into] if f"Lesson {w}" in self.live_lessons()] == []
        titles = [thread["thread"] for thread in project.threads()]
        assert len(titles) == len(set(titles))
        return assert_mentions_hold(project)

    def all_words(self):
        return set(re.findall(r"w[0-9a-f]+z", self.project.all_text()))


@pytest.mark.parametrize("seed", sweep(range(24), quick=1))
def test_random_teams_lose_nothing(make, seed):
    team = Team(make("session_window=3"), seed)
    work(team.project.commit(), team.word())
    branches = ["main", "one", "two"][: 2 + seed % 2]
    for branch in branches[1:]:
        team.project.git("branch", branch)
    for _ in range(3):
        for _ in range(team.random.randint(3, 7)):
            team.work(team.random.choice(branches))
        into, other = team.random.sample(branches, 2)
        how = team.random.choice(["merge --no-commit", "merge --squash", "rebase"])
        team.join(into, other, "merge --no-commit" if (into, how) == ("main", "rebase") else how)


def test_an_incoming_ragged_row_and_column_survive(project):
    project.commit().git("switch", "-c", "feature")
    project.add_active("| OT-001 | Fix `a|b` | c | 2020-01-01 | low | Tail | Finance |\n")
    project.replace(THREADS, "Next Action |\n|---|", "Next Action | Owner |\n|---|---|").commit()
    project.git("switch", "main"), project.ok("thread", "add", "b")
    project.commit().git("merge", "feature", check=False), project.ok("resolve")
    assert "| OT-002 | Fix `a\\|b` | c | 2020-01-01 | low | Tail | Finance |" in project.read(
        THREADS
    )
    assert project.rules() == []


def test_file_names_and_urls_are_not_renumbered(diverged):
    line = "- OT-001/OT-001: [plan](OT-001.md), https://example.com/browse/OT-001?id=OT-001\n"
    diverged.write("planning/OT-001.md", "").append("planning/README.md", line).commit()
    diverged.git("merge", "main", check=False), diverged.ok("resolve")
    assert line.replace("OT-001", "OT-002", 2) in diverged.read("planning/README.md")


def test_lines_outside_markdown_and_outside_git_are_listed_and_left(diverged):
    diverged.write("items.csv", "sku,name\nOT-001,Oak table\n").commit().git("switch", "main")
    diverged.write("main.py", 'SKU = "OT-001"\n').commit().git("switch", "feature")
    diary = "memory/diary/2020-01-01-session-1.md"
    diverged.write(diary, "Worked on OT-001\n").git("merge", "main", check=False)
    output = diverged.ok("resolve")
    assert "  items.csv:2: OT-001,Oak table\n" in output and f"  {diary}:1: " in output
    assert "main.py" not in output and "OT-001,Oak" in diverged.read("items.csv")
    assert diverged.read(diary) == "Worked on OT-001\n"


def test_a_later_commit_whose_data_looks_like_the_id_is_no_obstacle(diverged):
    diverged.write("items.csv", "OT-001").commit().git("rebase", "main", check=False)
    assert "is now OT-002" in diverged.ok("resolve")


def test_mentions_in_a_file_settled_by_hand_are_listed(diverged):
    diverged.git("merge", "main", check=False), diverged.git("checkout", "--ours", "MEMORY.md")
    before = diverged.read("MEMORY.md")
    assert re.search(r"MEMORY.md:\d+: - Lesson beta: OT-001", diverged.ok("resolve"))
    assert diverged.read("MEMORY.md") == before


def on_both(project, path, main, feature):
    project.commit().git("branch", "other")
    for branch, text in (("main", main), ("other", feature)):
        project.git("switch", branch)
        project.write(path, text).commit()
    assert project.git("merge", "main", check=False).returncode
    return project


def test_a_conflict_in_other_markdown_is_renumbered_and_left_to_the_user(diverged):
    for branch, name in (("main", "alpha"), ("feature", "beta")):
        diverged.git("switch", branch)
        diverged.write("docs/plan.md", f"OT-001 means {name}\n").commit()
    diverged.git("merge", "main", check=False)
    assert "left for you: docs/plan.md" in diverged.ok("resolve")
    assert diverged.git("diff", "--name-only", "--diff-filter=U").stdout == "docs/plan.md\n"
    assert_mentions_hold(diverged)


def test_markers_inside_a_code_block_are_not_taken_for_a_file_settled_by_hand(project):
    path, text = "memory/sales/rules.md", "# Rules\n\n```sh\nmake {}\nmake {}\n```\n"
    project.write(path, text.format("a", "b"))
    on_both(project, path, text.format("all", "b"), text.format("a", "best")).ok("resolve")
    assert project.read(path) == text.format("all", "best")


def test_the_markers_go_around_the_right_one_of_two_lines_that_read_the_same(project):
    path, text = "memory/sales/rules.md", "## Tax\r\nState: done\r\n\r\n## Rent\r\nState: {}\r\n"
    project.write(path, text.format("open"))
    on_both(project, path, text.format("dropped"), text.format("done")).pmm("resolve")
    marked = "<<<<<<< checked out (pmm resolve)\r\nState: done\r\n=======\r\nState: dropped\r\n"
    assert project.read(path) == text.partition("State: {}")[0] + marked + ">>>>>>> incoming\r\n"


def test_a_decision_id_that_both_sides_gave_out_is_named(project):
    first = "# Decisions\n\n## D-001 Fixed fee\n"
    project.write(DECISIONS, first)
    on_both(project, DECISIONS, f"{first}\n## D-002 Net 30\n", f"{first}\n## D-002 No calls\n")
    assert re.search(rf"{DECISIONS}:\d+: D-002 is also defined", project.ok("resolve"))
