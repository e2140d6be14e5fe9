import itertools
import json
import os
import re
import sys

import pytest

from support import LOG, REPOSITORY, TOKEN, Folder, run, sweep

OPTIONS = {
    "layout": ["full", "handoff", "two-file"],
    "preset": ["software", "business", "writing", "research"],
    "ci": ["github", "gitlab", "none"],
    "sharing": ["shared", "private"],
    "claude_hooks": ["yes", "no"],
    "agents_md": ["yes", "no"],
}
COMBINATIONS = [
    dict(zip(OPTIONS, values, strict=True)) for values in itertools.product(*OPTIONS.values())
]


def pairs_first(combinations):
    """A few combinations that together hold every pair of answers, and then the others."""
    pairs = [set(itertools.combinations(answers.items(), 2)) for answers in combinations]
    wanted, chosen = set().union(*pairs), []
    while wanted:
        best = max(range(len(pairs)), key=lambda index: len(pairs[index] & wanted))
        chosen.append(combinations[best])
        wanted -= pairs[best]
    return sweep(chosen + [each for each in combinations if each not in chosen], len(chosen))


def cookiecutter(folder, *arguments, **options):
    return run(
        sys.executable,
        "-m",
        "cookiecutter",
        REPOSITORY,
        *arguments,
        cwd=folder.path,
        check=False,
        env={"PYTHONIOENCODING": "utf-8"},  # as at a console; on Windows, a pipe has a code page
        **options,
    )


@pytest.mark.parametrize(
    "answers", pairs_first(COMBINATIONS), ids=lambda answers: "-".join(answers.values())
)
def test_every_combination_lints_clean(cookies, answers):
    result = cookies.bake(extra_context=answers, template=str(REPOSITORY))
    project = Folder(result.project_path)
    project.ok("lint", "--strict")
    assert os.access(project.path / ".pmm/run", os.X_OK)
    files = {
        n: data.decode() for n, data in project.snapshot().items() if not n.startswith(".pmm/")
    }
    assert not [
        n for n, text in files.items() if re.search(r"(?<!\$)\{\{|\{%|\{#|cookiecutter\.", n + text)
    ]
    assert (".github/workflows/memory.yml" in files) == (answers["ci"] == "github")
    assert (".gitlab-ci.yml" in files) == (answers["ci"] == "gitlab")
    assert ("AGENTS.md" in files) == (answers["agents_md"] == "yes")
    assert ("SessionStart" in files[".claude/settings.json"]) == (answers["claude_hooks"] == "yes")
    assert (project.path / "memory").exists() == (answers["layout"] == "full")
    assert ("NOW.md" in files) == (answers["layout"] != "two-file")
    assert len(files["CLAUDE.md"]) < 2500


@pytest.mark.parametrize(
    ("layout", "own"),
    [("full", {"thread", "reflect", "gather"}), ("handoff", {"gather"}), ("two-file", set())],
)
def test_only_commands_that_destroy_nothing_are_allowed_unasked(make, layout, own):
    settings = json.loads(make(f"layout={layout}").read(".claude/settings.json"))
    everywhere = {"wake", "close", "remember", "forget", "search", "log", "status", "view", "lint"}
    everywhere |= {"undo", "tidy"}
    for prefix in ("Bash(.pmm/run ", "PowerShell(.pmm/run ", "Bash(python3 .pmm/run.py "):
        rules = [rule for rule in settings["permissions"]["allow"] if rule.startswith(prefix)]
        assert {rule.split()[-2] for rule in rules} == everywhere | own


def test_typed_answers_stay_text(empty):
    name = 'Robert "Bob" O\'Neil \\ Co {{ x }} {# 🎉'
    routes = 'Client Work: a | b, "c", @plan.md -> Price List; Café: menus; 営業: 提案'
    typed = [name, "", "See @notes.md, OT-005 <!-- and", "1", "1", routes, "7", *[""] * 4]
    assert cookiecutter(empty, input="\n".join(typed) + "\n").returncode == 0
    project = Folder(empty.path / "robert-bob-oneil-co-x")
    project.ok("lint", "--strict")
    instructions = project.read("CLAUDE.md")
    assert instructions.startswith(f"# {name}\n")
    assert '| a \\| b, "c", `@plan.md` | client-work |' in instructions
    assert "`memory/client-work/price-list.md`" in instructions
    assert "price-list.md" in project.read("memory/client-work/CONTEXT.md")
    assert {"café", "営業"} < {path.name for path in (project.path / "memory").iterdir()}
    assert "(Last 7 | Rolling)" in project.read(LOG)


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ("routes=a: x; A: y", "twice"),
        ("routes=sessions: x", "reserved"),
        ("routes=../x: y", "one folder name"),
        ("routes=sales", "which tasks"),
        ("routes=sales: x -> ../../y.md", "plain .md file name"),
        ("project_slug=../side", "such as my-project"),
        ("session_window=0", "such as 10"),
        (f"description={TOKEN}", "secret"),
    ],
)
def test_a_bad_answer_is_refused_in_one_line(empty, answer, says):
    result = cookiecutter(empty, "--no-input", answer)
    assert result.returncode == 1
    assert says in result.stderr and result.stderr.count("\n") == 1 and TOKEN not in result.stderr
    assert [path.name for path in empty.path.parent.rglob("*")] == ["repo"]


def test_forcing_over_a_filled_workspace_changes_nothing(empty):
    cookiecutter(empty, "--no-input")
    empty.write("my-project/NOW.md", "Mine\n")
    before = empty.snapshot()
    result = cookiecutter(empty, "--no-input", "-f")
    assert result.returncode == 1 and "pmm init ." in result.stderr
    assert empty.snapshot() == before


def test_forcing_over_unrelated_files_keeps_them(empty):
    empty.write("my-project/memory/mine.txt", "Mine\n")
    assert cookiecutter(empty, "--no-input", "-f", "layout=handoff").returncode == 0
    assert empty.read("my-project/memory/mine.txt") == "Mine\n"


@pytest.mark.parametrize("layout", OPTIONS["layout"])
def test_a_private_project_works_from_a_fresh_clone(make, tmp_path, layout):
    make(f"layout={layout}", "sharing=private").commit().git("clone", ".", tmp_path / "clone")
    clone = Folder(tmp_path / "clone")
    assert not {"NOW.md", "current-state.md", "session-log.md", LOG} & set(clone.snapshot())
    clone.ok("lint", "--strict")
    clone.close(now="Next: pricing")
    clone.ok("lint", "--strict")
    assert "Next: pricing" in clone.ok("wake")
    assert clone.git("status", "--porcelain").stdout == ""
