"""Memory as people really keep it: in other shapes, without a pmm.toml, and damaged."""

import os
import re

import pytest

from machines import needs_links
from support import ARCHIVE, LOG, PMM, THREADS, TOKEN, active, entry, run

PLANTED = {
    "duplicate-id", "id-gap", "line-budget", "log-window", "dead-route", "broken-import",
    "broken-link", "conflict-marker", "secret", "thread-state",
}  # fmt: skip


def plant_faults(project):
    project.add_active(
        active("OT-001"), active("OT-002"), active("OT-002", "Other"), active("OT-004")
    )
    project.append(LOG, "".join(entry(f"2020-01-{d}", closed="OT-001") for d in range(24, 12, -1)))
    project.write("NOW.md", "x\n" * 20).append(
        "MEMORY.md", "- x\n" * 200 + f"[a](gone.md) {TOKEN}\n"
    )
    project.replace("CLAUDE.md", "sales/terms.md", "sales/gone.md").append(
        "CLAUDE.md", "\n@gone.md\n"
    )
    return project.append("memory/sales/rules.md", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n")


@pytest.mark.parametrize("configured", [True, False])
def test_all_eleven_planted_faults_are_errors(project, configured):
    findings = plant_faults(project if configured else project.remove("pmm.toml")).findings()
    assert len(findings) == 11
    assert {finding["rule"] for finding in findings if finding["severity"] == "error"} == PLANTED


def redated(form):
    return lambda text: re.sub(r"2020-01-(\d\d)", form, text)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "upper-case headings": lambda text: re.sub(
        r"(?m)^#.*|^\| ID .*|\*\*.*\*\*", lambda m: m[0].upper(), text
    ),
    "emoji headings": lambda text: re.sub(r"(?m)^(#+) ", r"\1 🧵 ", text),
    "month first": redated(r"January \1, 2020"),
    "day first": redated(r"\1 Jan 2020"),
    "slashes": redated(r"2020/1/\1"),
    "dots": redated(r"\1.01.2020"),
    "unambiguous": redated(r"01/\1/2020"),
}


@pytest.mark.parametrize("faulty", [False, True])
@pytest.mark.parametrize("form", SAVED_AS)
def test_the_way_a_file_is_saved_changes_nothing(project, form, faulty):
    if faulty:
        plant_faults(project)
    else:
        project.add_active(active("OT-001", opened="2020-01-13")).append(
            LOG, entry("2020-01-14") + entry("2020-01-13")
        )
    expected = [(f["rule"], f["path"], f["line"]) for f in project.findings()]
    for name in project.snapshot():
        if name.endswith((".md", ".toml", ".json")):
            project.write(
                name,
                SAVED_AS[form](project.read(name))
                if name.endswith(".md") or form in ("crlf", "bom")
                else project.read(name),
            )
    assert [(f["rule"], f["path"], f["line"]) for f in project.findings()] == expected
    assert bool(expected) == faulty


def test_file_names_may_have_any_case(project):
    moved = (project.path / LOG).rename(project.path / "moved")  # wine ignores a change of case
    moved.rename(project.path / "memory/sessions/SESSION-LOG.md")
    for name in ("CLAUDE.md", "memory/sessions/CONTEXT.md"):
        project.replace(name, "session-log.md", "SESSION-LOG.md")
    project.close("Found it")
    assert "Found it" in project.read("memory/sessions/SESSION-LOG.md") and project.rules() == []


def test_a_locale_that_is_not_utf8_changes_nothing(project):
    project.write("NOW.md", "\ufeff# 🎯 Now\r\n語 [a](gone.md)\r\n")
    env = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert (
        run(*PMM, "lint", cwd=project.path, env=env, check=False).stdout
        == project.pmm("lint").stdout
    )


@pytest.mark.parametrize(
    "heading",
    [
        "## Session 4 — 2026-02-{} — x",
        "## 2026-02-{} 17:30 — x",
        "## [2026-02-{}] x",
        "### Session: May {}, 2026",
    ],
)
def test_other_peoples_logs(empty, heading):
    def log(*days):
        body = "\nFired\n```\n# 2020-01-01\n```\n<!-- ## 2030-01-01 -->\n"
        return empty.write(
            "docs/SESSION_LOG.md",
            "# Log\n\n## How to use\n\n" + "".join(heading.format(d) + body for d in days),
        )

    assert log(*range(10, 25)).rules() == log(14, 12, 12, 11).rules() == []
    assert log(11, 12, 13, 10).rules() == []
    empty.ok("init", ".")
    assert heading.format(13) in empty.ok("wake") and heading.format(10) not in empty.ok("wake")


@pytest.mark.parametrize(
    "form", ["## {}: Title\n", "- **{}** Title\n", "- [ ] {} Title\n", "| {} | Title |\n"]
)
def test_other_peoples_threads(empty, form):
    def threads(*numbers):
        header = "| ID | Topic |\n|--|--|\n" if "|" in form else ""
        return empty.write(
            "open-threads.md",
            "# Open\n\n" + header + "".join(form.format(f"OT-00{n}") for n in numbers),
        )

    assert threads(3, 4, 5).rules() == []
    assert threads(1, 1, 3).rules() == ["duplicate-id", "id-gap"]


@pytest.mark.parametrize("name", ["D{}", "D-000{}", "**ADR-00{}**", "`DEC-00{}`", "[ADR-00{}](#a)"])
def test_decision_series(empty, name):
    def decisions(*numbers):
        index = "".join(f"- {name.format(n)} in the index\n" for n in numbers)
        entries = "".join(
            f"\n## {name.format(n)} — Choice\n\nSupersedes {name.format(1)}.\n" for n in numbers
        )
        return empty.write("DECISIONS.md", index + entries + f"\n## {name.format(1)} (amended)\n")

    assert decisions(1, 2).rules() == []
    assert decisions(1, 1, 3).rules() == ["duplicate-id", "id-gap"]


def test_decisions_defined_by_a_range_or_a_file(empty):
    empty.write("DECISIONS.md", "## ADR-001 .. ADR-003\n## ADR-004\n## ADR-006\nSee ADR-007.\n")
    assert empty.rules() == ["id-gap", "unknown-id"]
    assert empty.write("docs/adr/0005-a.md", "").write("docs/ADR-007.md", "").rules() == []


def test_a_decision_may_follow_a_tag_or_stand_in_another_note(empty):
    decisions = "## [old] ADR-001\n## 2020-01-02 ADR-002\n## ADR-004\nSee ADR-005.\n"
    empty.write("memory/decisions.md", decisions).write("memory/kiln.md", "- ADR-003: gas\n")
    assert [f["message"][:7] for f in empty.findings()] == ["ADR-003", "ADR-005"]
    assert empty.write("memory/kiln.md", "## ADR-003: gas\n## ADR-005: wood\n").rules() == []


@pytest.mark.parametrize(("label", "rules"), [("Updated", ["broken-link"]), ("**Date**", [])])
def test_a_link_in_the_note_of_one_day_is_history(empty, label, rules):
    note = f"# Kiln\n\n{label}: 2020-01-02\n\nSee [the shelf](shelf.md).\n"
    assert empty.write("CLAUDE.md", "Be brief.").write("memory/kiln.md", note).rules() == rules


def test_a_decision_that_is_announced_twice_is_no_duplicate(empty):
    announced = "- ADR-002: tests\n\n## To decide\n\n- ADR-002: tests\n"
    assert empty.write("DECISIONS.md", announced).rules() == ["duplicate-id"]
    assert empty.write("DECISIONS.md", f"## ADR-001\n\n{announced}").rules() == []


def test_a_submodule_that_is_not_checked_out(empty):
    empty.write("CLAUDE.md", "@lib/rules.md [a](build/a.md)").write(".gitignore", "build/").commit()
    empty.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    assert empty.rules() == []


def test_a_log_and_threads_side_by_side_are_compared(empty):
    empty.write("notes/session-log.md", entry("2020-01-02", closed="OT-001"))
    assert empty.write("notes/open-threads.md", active("OT-001")).rules() == [
        "broken-table",
        "thread-state",
    ]


def test_a_gitignore_saved_on_windows_hides_only_what_it_names(empty):
    empty.write(".gitignore", "build/\r\n\r\n*.log\r\n").write(
        "CLAUDE.md", "[a](./build) [b](a.log) [c](gone.md) [d](docs/gone)"
    )
    assert [f["message"].split()[0] for f in empty.commit().findings()] == ["gone.md", "docs/gone"]


def test_a_declared_series(project):
    project.append("pmm.toml", '[[series]]\nprefix = "RISK"\nfiles = ["docs/risk*.md"]\n')
    project.write("docs/risks.md", "## RISK-01\n## RISK-03\n").write("NOW.md", "RISK-03, RISK-09\n")
    assert project.rules() == ["unknown-id", "id-gap"]


def test_their_log_needs_no_dates(empty):
    assert empty.write("session-log.md", "# Log\n\n## Monday\nThings.\n").rules() == []


@pytest.mark.parametrize("header", ["Thema | Stand", "Thread | Status", "ID | 状态"])
def test_a_thread_table_needs_no_ids_but_must_hold_together(empty, header):
    table = f"# Open\n\n| {header} |\n|---|---|\n| Dach | wartet |\n"
    assert empty.write("open-threads.md", table).rules() == []
    assert empty.append("open-threads.md", "\n| Rinne | bestellt |\n").rules() == ["broken-table"]
    empty.ok("lint", "--fix")
    assert empty.read("open-threads.md") == f"{table}| Rinne | bestellt |\n"


def test_our_own_thread_table_never_passes_unchecked(project):
    project.append(THREADS, "\nMore:\n\n| What | Who |\n|-|-|\n| a | b |\n")
    assert project.rules() == ["malformed-id"]


@pytest.mark.parametrize(
    ("instructions", "lines", "found"),
    [
        ("Be brief", 500, []),
        ("@MEMORY.md", 210, []),
        ("@MEMORY.md", 500, ["warning"]),
        ("Keep MEMORY.md under 200 lines", 210, ["warning"]),
        ("@MEMORY.md stays under 200 lines", 210, ["error"]),
        ("Be brief\n" * 201, 1, []),
    ],
)
def test_a_budget_holds_where_it_is_claimed_or_far_exceeded(empty, instructions, lines, found):
    empty.write("CLAUDE.md", instructions).write("MEMORY.md", "x\n" * lines)
    assert [finding["severity"] for finding in empty.findings()] == found


@pytest.mark.parametrize(
    ("text", "is_dead"),
    [
        ("See [the kiln](src/kiln.py).", False),
        ("See [the shop](../webshop/src/prices.ts).", False),
        ("- **2020-03-04:** Deleted [it](src/gone.py).", False),
        ("## 2020-03-04\n\nWrote [it](src/gone.py).", False),
        ("See [it](src/gone.py).", True),
        ("See [it](../../src/gone.py).", True),
        ("See [it](../gone.md).", True),
    ],
)
def test_a_link_in_someones_own_notes(empty, text, is_dead):
    empty.write("src/kiln.py", "").write(".claude/memory/a.md", text)
    assert empty.rules() == ["broken-link"] * is_dead


def test_a_note_that_its_folders_index_leaves_out(empty):
    for name in ("clay", "kiln", "glaze", "shipping", "2020-03-04", "README"):
        empty.write(f"notes/memory/{name}.md", "See [[glaze]]" if name == "clay" else "Text")
    empty.write("notes/memory/MEMORY.md", "- Sieve twice\n")
    assert empty.rules() == []
    empty.append("notes/memory/MEMORY.md", "- [Clay](clay.md)\n- [Kiln](kiln.md)\n")
    assert [f["path"] for f in empty.findings()] == ["notes/memory/shipping.md"]


@pytest.mark.parametrize(
    ("text", "is_dead"),
    [
        ("See [the index](index.md), generated on first run.", False),
        ("[The report](out.md) is\ncreated by `make report`.", False),
        ("Read [local notes](local.md) if it exists.", False),
        ("The index is generated on first run. See [the guide](guide.md).", True),
        ("[The guide](guide.md) says how we generate invoices.", True),
    ],
)
def test_a_link_to_a_file_that_is_made_later(empty, text, is_dead):
    assert empty.write("CLAUDE.md", text).rules() == ["broken-link"] * is_dead


HEADINGS = """# 🚀 Quick `start`: C++ & [Go](https://go.dev)
## Prices
## Prices
Größe
-----
## Terms {#legal}
<a name="old-name"></a>
```
# In code
```
"""


@pytest.mark.parametrize(
    ("anchor", "is_dead"),
    [
        *[
            (name, False)
            for name in ("-quick-start-c--go", "Prices", "prices-1", "gr%C3%B6%C3%9Fe")
        ],
        *[(name, False) for name in ("legal", "old-name", "L3-L9", "top", "")],
        *[(name, True) for name in ("price", "in-code")],
    ],
)
def test_anchors(empty, anchor, is_dead):
    empty.write("docs/a.md", HEADINGS).write("a.py", "")
    empty.write("CLAUDE.md", f"[a](docs/a.md#{anchor})\n[b](#{anchor}) [c](a.py#x)\n\n{HEADINGS}")
    found = [(f["rule"], f["severity"], f["line"]) for f in empty.findings()]
    assert found == [("broken-link", "warning", 1), ("broken-link", "warning", 2)] * is_dead


@pytest.mark.parametrize(
    ("due", "says"),
    [
        ("next Friday", "'next Friday' is not a date, so OT-001 has no deadline"),
        ("03/04/2020", "day first or month first"),
        ("2020-02-30", "not a day in the calendar"),
        *[(cell, None) for cell in ("1 Jan 2020", "2999-01-01", "", "—", "TBD")],
    ],
)
def test_a_deadline_that_cannot_be_read(project, due, says):
    project.ok("thread", "add", "Book the room")
    project.replace(THREADS, "| Next Action |", "| Due |")
    row = next(line for line in project.read(THREADS).splitlines() if "OT-001" in line)
    findings = project.replace(THREADS, row, f"{row.rsplit('|', 2)[0]}| {due} |").findings()
    assert [says in finding["message"] for finding in findings] == ([True] if says else [])


def test_checks_that_cry_wolf_stay_quiet(empty):
    empty.write("docs/api/auth.md", "").write("src/db/schema.sql", "").write(
        ".gitignore", "build/\nlocal.md\n"
    )
    empty.write(
        "CLAUDE.md",
        "Paths are under `docs/api/`.\n\n| Task | Read |\n|---|---|\n"
        "| Login | see `auth.md` § Tokens, then [this](docs/api/auth.md) |\n"
        "| Data | `src/db/` (`schema.sql`), `~/notes.md`, `docs/<name>.md`, `docs/*.md` |\n"
        "| Build | `npm run build`, `build/out.md`, `Node.js` |\n\n"
        "`gone/old.py` TODO YYYY-MM-DD {{ x }} due 2999-01-01 UTF-8 GPT-4 SLOT-001\n"
        "postgres://admin:s3cret123@db.example.com\n"
        "a@b.com @scope/pkg.js @someone @pytest.fixture @example.com "
        "@local.md [out](build/a.html) [web](/docs/guides/auth)\n",
    )
    assert empty.commit().findings() == []


def test_an_import_starts_from_its_own_file(empty):
    [finding] = (
        empty.write("memory/a.md", "").write(".claude/CLAUDE.md", "@memory/a.md\n").findings()
    )
    assert finding["rule"] == "broken-import" and "@../memory/a.md" in finding["help"]


def test_four_hops_load_and_cycles_are_harmless(empty):
    empty.write("CLAUDE.md", "| @a\\ 1.md#top |\n|--|\n").write("a 1.md", "@2.md @CLAUDE.md").write(
        "2.md", "@3.md."
    )
    empty.write("3.md", "@4.md").write("4.md", "@2.md @5.md").write("5.md", "@gone.md")
    assert [(f["path"], f["message"][:13]) for f in empty.findings()] == [("4.md", "@5.md is more")]


def test_letter_case_counts_in_a_link(project):
    [finding] = project.append("MEMORY.md", "[a](now.md)").findings()
    assert finding["rule"] == "broken-link" and "NOW.md" in finding["help"]


def test_links_in_history_are_not_blamed(project):
    project.append(LOG, entry("2020-01-01", "[a](gone.md)")).append(
        "memory/sales/decisions.md", "[a](gone.md)"
    )
    assert (
        project.write(f"{ARCHIVE}/log-2019-01.md", "### 2019-02-30 [a](gone.md) OT-099").rules()
        == []
    )


@needs_links
def test_bad_files_are_named_and_stop_nothing(project, tmp_path):
    (tmp_path / "outside.md").write_text(f"PRIVATE [a](gone.md) {TOKEN}")
    project.write("memory/huge.md", "x" * 10_000_001).write("memory/binary.md", b"\x89PNG\0").write(
        "memory/latin.md", b"caf\xe9"
    )
    (project.path / "memory/loop.md").symlink_to("loop.md")
    (project.path / "memory/up").symlink_to("..")
    (project.path / "memory/out.md").symlink_to(tmp_path / "outside.md")
    os.mkfifo(project.path / "memory/pipe.md")
    project.append("CLAUDE.md", "\n@../outside.md @memory/out.md\n").write("NOW.md", "x\n" * 15)
    assert project.rules() == ["line-budget", *["unreadable-file"] * 5]
    assert "PRIVATE" not in project.pmm("lint").output + project.ok("search", "private")


def test_a_secret_is_never_printed(project):
    key = (
        "-----BEGIN RSA PRIVATE KEY-----\n"
        + "MIIEowIBAAKCAQEAu1SU1LfVLPHCozMxH2Mo4lgOEePzNm0tRgeLezV6ffAt0gun\n" * 2
    )
    project.write(
        "NOW.md",
        f"9fceb02d0ae598e95dc970b74767f19372d61af8 {'x ' * 48}{TOKEN} [a]({TOKEN}.md)\n{key}",
    )
    project.add_active(active("OT-001", f"{'y' * 80} {TOKEN}"))
    commands = [("lint", f"--format={name}") for name in ("text", "json", "github", "sarif")]
    commands += [
        ("wake",),
        ("status",),
        ("status", "--format=json"),
        ("thread", "list"),
        ("search", "ghp", "MIIE"),
    ]
    output = "".join(project.pmm(*command).output for command in commands)
    assert TOKEN[:8] not in output and "MIIEow" not in output and "9fceb02d0ae598e9" in output


def test_nothing_to_check_is_a_failure(empty):
    assert "nothing to check" in empty.write("README.md", "# Hi").refused("lint", code=2)


def test_a_duplicate_names_both_places_and_fix_does_not_guess(project):
    project.add_active(active("OT-001"), active("OT-001", "Other")).append(
        LOG, entry("2020-01-01", "OT-001")
    )
    assert project.refused("lint", "--fix").startswith(
        f"{THREADS}:12: error[duplicate-id] OT-001 is also defined on line 11\n"
        "   12 | | OT-001 | Other |  | 2020-01-01 | medium | Call |\n"
        "  help: give one of them the next free ID, OT-002\n"
    )


@pytest.mark.parametrize("lead", ["", "> ", "    ", "- "])
def test_a_private_key_is_masked_however_it_is_quoted(project, lead):
    body = ["MIIEowIBAAKCAQEAu1SU1LfVLPHCozMxH2Mo4lgOEePzNm0tRgeLezV6ffAt0gun"] * 2 + ["MIIEend="]
    lines = ["-----BEGIN RSA PRIVATE KEY-----", *body, "-----END RSA PRIVATE KEY-----"]
    assert project.write("NOW.md", "".join(f"{lead}{t}\n" for t in lines)).rules() == ["secret"]
    assert "MIIE" not in project.ok("wake") + project.ok("search", "MIIE")


def test_bullets_may_recur_under_each_heading_of_someone_elses_lessons(empty):
    form = "## {}\n\n- Status: solved\n- Use tabs\n"
    assert empty.write("learnings.md", form.format("One") + form.format("Two")).rules() == []
    assert empty.append("learnings.md", "- use tabs.\n").rules() == ["repeated-lesson"]


def test_a_lesson_repeated_under_another_heading_of_ours(project):
    text = "## Tools\n\n- Use tabs\n\n## Style\n\n- Use tabs (2020-01-01)\n"
    assert project.write("MEMORY.md", text).rules() == ["repeated-lesson"]


@pytest.mark.parametrize(("name", "rules"), [("immutable", []), ("stable", ["broken-link"])])
def test_a_link_in_another_programs_block_is_not_theirs_to_mend(empty, name, rules):
    text = f"<!-- begin: {name} -->\nSee [the rules](core/rules.md).\n<!-- end: {name} -->\n"
    assert empty.write("CLAUDE.md", text).rules() == rules


def test_labels_inside_decisions_are_no_series(empty):
    text = "".join(f"## ADR-00{n}\n\n- **D1** Lumps\n- See D4\n\n" for n in (1, 2))
    assert empty.write("DECISIONS.md", text).rules() == []


def test_a_gap_in_their_decisions_is_a_warning_until_the_series_is_declared(empty):
    empty.write("DECISIONS.md", "## ADR-001\n## ADR-003\n")
    assert [f["severity"] for f in empty.findings()] == ["warning"]
    empty.ok("init", ".")
    empty.append("pmm.toml", '\n[[series]]\nprefix = "ADR"\nfiles = ["DECISIONS.md"]\n')
    assert [f["severity"] for f in empty.findings()] == ["error"]


def test_text_appended_as_utf_16_is_found_by_its_line(empty):
    empty.write("CLAUDE.md", b"One\nTwo\n" + "Three".encode("utf-16-le"))
    assert "from line 3" in empty.findings()[0]["message"]


def test_a_gap_in_our_decisions_is_an_error(project):
    project.write("memory/sales/decisions.md", "## ADR-001\n## ADR-003\n")
    assert [f["severity"] for f in project.findings() if f["rule"] == "id-gap"] == ["error"]


@pytest.mark.parametrize(
    ("line", "rules"),
    [("@docs/kiln.md", ["broken-import"]), ("- @docs/kiln.md: how to fire it", [])],
)
def test_an_import_from_the_root_passes_only_as_a_pointer(empty, line, rules):
    assert empty.write(".claude/CLAUDE.md", line).write("docs/kiln.md", "Hot").rules() == rules
