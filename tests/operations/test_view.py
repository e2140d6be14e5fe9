"""What `view` writes, and where. test_view_in_a_browser.py has how the page behaves."""

import random
import re
import sys
import webbrowser
from datetime import date, timedelta
from html import unescape
from pathlib import Path

import pytest

from messy import DECISIONS, ENDED_DECISIONS, FORM, SEVERAL, SINGLE, STRUCK, WORD, Messy
from pmm.memory.formats.diary import NO_WRAP_UP
from support import ARCHIVE, LOG, THREADS, TOKEN, active, entry, sweep

DIARY_ENTRY = "memory/diary/2020-01-01-session-1.md"
SCRAPS = [
    *("# ", "### ", "- ", "> ", "| ", "\n", "\n\n", "\r", "```\n", "===\n", "<!--", "-->", "x "),
    *("2020-01-01 | ", "0001-01-01 ", "9999-12-31 ", "01/02/2020 ", "(2020-01-01)", "OT-001 "),
    *("| ID | Thread | Due |\n|---|---|---|\n", "**Decisions:** ", "Superseded ", "by: "),
    *("\n## Handoff replaced 2020-13-01\n", "\n## Retired from MEMORY.md\n", "\n## Taſk Summary\n"),
]
ODD = [
    "@\n===",
    *(
        "# @",
        "## @",
        "### @\n\n- @",
        "## @\n\n### @\n\n#### @",
        "@\n===",
        "## @\n\n<!-- unseen -->",
    ),
    *("| @ | @ |\n|---|---|", "| @ | @ |\n|---|---|\n| @ |\n\n| @ | @ | @ |", "| @ | @ |"),
    *("- [@](@.md)", "- [@](@.md): @", '[@](https://example.com "@")', "[@]: @", "<b>@</b>"),
    *("- @ <!-- unseen --> @", "```\n@\n@\n```", "    @", "- [ ] @\n  @", "- [x] @", "@:\n- @"),
    *("## OT-009 @\n\n@", "### 2020-01-01 | @\n- **@:** @\n\n@", "- @ (holds until 2020-01-01)"),
    *("- `@.md` @", "### @ cracks in the winter. Why: @\n\n@", "**@:**", "- **@:** none"),
    "| ID | Thread | Priority | Opened | Due | Wait | Every | @ |\n|-|-|-|-|-|-|-|-|\n"
    "| OT-008 | @ | high @ | 2020-01-01 @ | 2020-02-01 @ | @ | @ | @ |",
    "## Retired 2020-01-01 from MEMORY.md § @\n\n- @\n  - @\n\nReplaced by: @",
]
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="Windows restricts symlinks")


def written(project, *options):
    return Path(project.ok("view", "--no-open", *options).split("\n")[0].removeprefix("Wrote "))


def page(project, *options):
    return written(project, *options).read_text("utf-8")


def sections(html):
    return dict(re.findall(r'(?s)<section id="(\w+)">(.*?)</section>', html))


def text_of(html):
    html = re.sub(r"(?s)<(script|style|cite).*?</\1>", "", html)
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def in_days(days):
    return str(date.today() + timedelta(days))


@pytest.mark.parametrize("layout", ["full", "handoff", "two-file"])
@pytest.mark.parametrize("seed", sweep(range(20), quick=1))
def test_all_that_was_typed_is_shown_and_no_comment(make, layout, seed):
    project, messy = make(f"layout={layout}"), Messy(f"{layout} {seed}")
    shapes = SINGLE + SEVERAL + FORM + STRUCK + DECISIONS + ENDED_DECISIONS + ODD * 2
    paths = [path for path in project.snapshot() if path.endswith(".md") and path[0] != "."]
    paths.remove("README.md")
    for path in paths:
        project.append(path, "\n" + messy.file(shapes, 4).partition("# Notes")[2])
    if layout == "full":
        added = [DIARY_ENTRY, "memory/topics/a.md", "planning/drafts/a.md", "memory/new/a.md"]
        added += [
            f"{ARCHIVE}/{kind}-2020-01.md" for kind in ("log", "threads", "handoffs", "retired")
        ]
        for path in added:
            project.write(path, messy.file(shapes, 4).replace("Notes", messy.word()))
        paths += added
    html = page(project).partition('<section id="budgets"')[0]
    shown = set(WORD.findall(text_of(html).lower()))
    lines = [(path, line) for path in paths for line in project.read(path).splitlines()]
    dropped = [f"{path}: {line}" for path, line in lines if set(WORD.findall(line)) - shown]
    assert not dropped, "\n".join(dropped)
    assert "unseen" not in html


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("full", "now due threads sessions lessons workspaces notes budgets findings"),
        ("handoff", "now sessions lessons budgets findings"),
        ("two-file", "now sessions budgets findings"),
    ],
)
def test_each_layout_shows_what_it_keeps(make, layout, expected):
    project = make(f"layout={layout}")
    assert " ".join(sections(page(project))) == expected
    project.close("Globex proposal", "Next: the pricing table")
    shown = sections(page(project))
    assert "Next: the pricing table" in shown["now"] and "Globex proposal" in shown["sessions"]


def test_each_item_names_the_line_that_it_comes_from(project):
    project.add_active(active("OT-001", "Zebra thread")).append(LOG, entry("2020-01-01", "Zebra"))
    project.append("MEMORY.md", "\n- Zebra lesson (2020-01-01)\n")
    project.append("memory/sales/decisions.md", "\n## 2020-01-01 | Zebra decision\n")
    project.append("memory/sales/terms.md", "\n## Zebra prices\n\n- 900 a day\n")
    project.write("memory/topics/animals.md", "<!-- unseen -->\n\nZebra note\n")
    items = re.findall(r'(?s)<article(.*?)"source">(.*?):(\d+)<', page(project, "--output=a.html"))
    places = [(path, int(line)) for text, path, line in items if "Zebra" in text]
    assert len(places) == 6
    assert all("Zebra" in project.read(path).split("\n")[line - 1] for path, line in places)
    assert "unseen" not in project.read("a.html")


def test_the_findings_are_those_of_lint(project):
    project.add_active(active("OT-001")).commit().replace(
        "memory/sessions/open-threads.md", active("OT-001"), ""
    )
    assert "lost-entry" in project.rules()
    assert "Lost entry" in sections(page(project))["findings"]


@pytest.mark.parametrize("git", ["before", "after", "old ignore rules"])
def test_the_page_stays_out_of_git(project, git):
    if git == "old ignore rules":
        project.write(".gitignore", "")
    if git != "after":
        project.commit()
    place = written(project)
    assert place.is_file()
    assert ".html" not in project.commit().git("ls-files").stdout
    assert sys.platform == "win32" or place.stat().st_mode & 0o077 == 0


def test_the_page_is_opened(project, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    place = written(project)
    assert opened == []
    assert "open that file" in project.ok("view")
    assert opened == [place.as_uri()]


def test_a_copy_to_share_has_nothing_of_the_diary(project):
    project.write(DIARY_ENTRY, f"## Task Summary\n{NO_WRAP_UP} Feeling low {TOKEN}\n")
    assert DIARY_ENTRY in [finding["path"] for finding in project.findings()]
    assert "Feeling low" in page(project)
    shared = page(project, "--output", "share.html")
    assert "Feeling low" not in shared and DIARY_ENTRY not in shared
    assert str(project.path) not in shared


def test_a_copy_to_share_has_no_notes_that_git_ignores(project):
    project.write(".gitignore", "*.local.md\n").write("CLAUDE.local.md", "@mine.local.md\n")
    project.write("mine.local.md", "Job hunting\n").commit()
    assert "Job hunting" in page(project)
    assert "Job hunting" not in page(project, "--output", "share.html")


def test_secrets_are_masked_everywhere(project):
    key = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 3
    for path in (*(p for p in project.snapshot() if p.endswith(".md")), DIARY_ENTRY):
        old = project.read(path) if path != DIARY_ENTRY else ""
        project.write(path, f"{old}\n## 2020-01-01 | {TOKEN}\n\n- {TOKEN}\n\n{key}")
    project.add_active(active("OT-001", TOKEN)).write(f"memory/{TOKEN}/{TOKEN}.md", "Text")
    before = project.commit().snapshot()
    html = page(project)
    assert "[secret]" in html
    assert TOKEN[4:].lower() not in html.lower() and "MIIEvQ" not in html
    assert project.snapshot() == before


@pytest.mark.parametrize(
    "name",
    [
        "CLAUDE.md",
        "CLAUDE.local.md",
        ".claude/settings.local.json",
        "conftest.py",
        "index.html",
        "folder.html",
        "missing/a.html",
        "CLAUDE.md:a.html",
    ],
)
def test_only_a_page_of_its_own_is_replaced(project, name):
    project.write("index.html", "<!doctype html>\n<p>The shop").write("folder.html/a", "")
    assert Path(name).parts[0] in project.refused("view", "--no-open", "--output", name)


def test_its_own_page_is_replaced(project):
    page(project, "--output", "share.html")
    assert "Fresh news" in page(project.write("NOW.md", "Fresh news"), "--output", "share.html")


@needs_links
@pytest.mark.parametrize("target", ["CLAUDE.md", "CLAUDE.local.md"])
def test_nothing_is_written_through_a_link(project, target):
    own = written(project.commit())
    own.unlink()
    for link in (own, project.path / "share.html"):
        link.symlink_to(project.path / target)
    assert "is a link" in project.refused("view", "--no-open")
    assert "not an .html file" in project.refused("view", "--no-open", "--output", "share.html")


def test_an_unreadable_file_is_named(project):
    project.write("NOW.md", "Café".encode("utf-16"))
    assert "NOW.md" in project.ok("view", "--no-open")
    shown = sections(page(project))
    assert "UTF-16" in shown["now"] and "UTF-16" in shown["findings"]


def test_a_fact_keeps_the_headings_that_say_whom_it_is_about(project):
    project.append("memory/sales/terms.md", "\n## Globex\n\n### Day rate\n\n900\n")
    project.append("MEMORY.md", "\n## Never forget\n\n- Keep receipts\n")
    shown = sections(page(project))
    assert "Terms › Globex › Day rate" in shown["workspaces"]
    assert "Never forget" in shown["lessons"]


@pytest.mark.parametrize("layout", ["full", "handoff", "two-file"])
def test_scraps_of_every_format_in_every_file_crash_nothing(make, layout):
    project, choose = make(f"layout={layout}"), random.Random(1).choices
    paths = [path for path in project.snapshot() if path.endswith(".md")] + [DIARY_ENTRY]
    paths += [f"{ARCHIVE}/{kind}-2020-01.md" for kind in ("log", "threads", "handoffs", "retired")]
    for _ in range(10):
        for path in paths:
            project.write(path, "".join(choose(SCRAPS, k=20)))
        assert page(project).endswith("</html>\n")
        assert "session" in project.ok("log")
        assert "At start" in project.ok("status")


def test_what_was_replaced_is_shown_apart_from_what_is_true(project):
    project.ok("remember", "Globex: 900 a day", "--in", "sales/terms.md")
    project.ok("remember", "Globex: 1,050 a day", "--in", "sales/terms.md", "--replaces", "900")
    shown = sections(page(project))
    assert "1,050" in shown["workspaces"] and "900 a day" not in shown["workspaces"]
    assert re.search(r'(?s)"item retired".*900 a day.*Now.*1,050', shown["retired"])


def test_a_replaced_decision_of_the_state_links_to_its_successor(make):
    project = make("layout=two-file")
    project.close("Pricing", decisions=[{"text": "Fixed fee", "why": "a capped budget"}])
    project.close("Again", decisions=[{"text": "Day rate", "why": "it grew", "replaces": "fixed"}])
    shown = sections(page(project))["decisions"]
    anchor = re.search(r'(?s)"item retired.*?Fixed fee.*?href="#(.*?)"', shown)[1]
    assert f'id="{anchor}"><header dir="auto"><h4>Day rate' in shown


def test_deadlines_and_parallel_handoffs_are_at_the_top(project):
    for session in "ab":
        project.ok("wake", session=session)
    project.close(
        "A", "From the first", open_threads=[{"thread": "Tax", "due": "2020-01-01"}], session="a"
    )
    project.close("B", "From the second", session="b")
    shown = sections(page(project))
    assert "From the first" in shown["now"] and "From the second" in shown["now"]
    assert re.search(r'(?s)Tax.*"tag late">was due', shown["due"])


@pytest.mark.parametrize(
    "typed",
    ["10*12 and 11*13", "2**8 or 3**2", "src/*.py and lib/*.js", "(a)*(b)*c", "a_b_ and _c_d"],
)
def test_what_is_no_emphasis_stays_as_it_was_typed(project, typed):
    for path in ("MEMORY.md", "memory/sales/terms.md"):
        project.append(path, f"\n- *Size* **is** {typed}\n")
    assert text_of(page(project)).count(f"Size is {typed}") == 2


def test_a_new_project_shows_none_of_the_template(project):
    shown = text_of(page(project).partition('<section id="budgets"')[0])
    for ours in ("What happened lately", "Always read", "Standing rules", "Supplier", "Last upd"):
        assert ours not in shown


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda project: project.write(THREADS, "Tax".encode("utf-16")), "UTF-16"),
        (lambda project: project.remove(THREADS), "is missing"),
        (lambda project: project.append(THREADS, "\nTax is due on Friday\n"), "as a thread"),
    ],
)
def test_threads_that_cannot_be_read_are_not_said_to_be_none(project, change, said):
    change(project)
    shown = sections(page(project))
    assert said in shown["threads"]
    assert "Nothing has" not in shown["due"] and "Nothing is open" not in shown["threads"]


def test_a_deadline_that_cannot_be_read_stays_in_sight(project):
    for days in range(40, 45):
        project.ok("thread", "add", f"Job {days}", "--due", in_days(days))
    project.replace(THREADS, in_days(44), "end of March")
    in_sight, _, later = sections(page(project))["due"].partition("Later")
    assert "end of March" in in_sight and "Job 43" in later


def test_a_month_counts_all_its_sessions(project):
    days = "".join(entry(f"2020-01-{day:02}", f"Job {day}") for day in range(1, 6))
    project.write(f"{ARCHIVE}/log-2020-01.md", days)
    assert "January 2020 5 Job 5" in text_of(sections(page(project))["sessions"])


def test_a_price_that_changed_twice_has_its_whole_history(project):
    terms, day = "memory/sales/terms.md", r"Until \d+ \w+ \d+"
    project.append(terms, "\n## Globex\n\n- Rate: 900\n\n## Initech\n\n- Rate: 950\n")
    for old, new in (("Rate: 950", "Rate: 700"), ("900", "Rate: 950"), ("950", "Rate: 1,050")):
        project.ok("remember", new, "--in", terms, "--replaces", old)
    html = sections(page(project))["retired"]
    assert re.search(
        f"Globex {day} Rate: 900 {day} Rate: 950 .{{12}} Now Rate: 1,050", text_of(html)
    )
    assert re.search(f"Initech {day} Rate: 950 Now Rate: 700", text_of(html))
    assert "1,050" not in "".join(re.findall("(?s)<del>.*?</del>", html))
    project.replace(terms, "1,050", "1,100")
    assert "Replaced by Rate: 1,050" in text_of(page(project))


def test_a_row_that_changed_keeps_its_columns(project):
    suppliers = "memory/operations/suppliers.md"
    project.append(suppliers, "| Printshop | menus | 300 | |\n")
    for old, new in (("300", "320"), ("320", "350")):
        project.ok(
            "remember", f"| Printshop | menus | {new} | |", "--in", suppliers, "--replaces", old
        )
    shown = text_of(sections(page(project))["retired"])
    assert re.search("Cost Renews Printshop menus 300 .* 320 Now Supplier .* menus 350$", shown)


def test_a_decision_that_changed_twice_names_the_one_that_stands(project):
    project.append(
        "memory/sales/decisions.md",
        "\n## 2020-01-01 | Fixed fee\n\nSuperseded 2020-02-01 by: Day rate\n"
        "\n## 2020-02-01 | Day rate\n\nSuperseded 2020-03-01 by: Retainer\n"
        "\n## 2020-03-01 | Retainer\n",
    )
    assert re.search("Fixed fee.* by Day rate Now: Retainer", text_of(page(project)))


def test_what_repeats_waits_starts_later_or_is_due_in_a_table(project):
    project.ok("thread", "add", "File the tax", "--due", in_days(3), "--every", "3 months")
    project.ok("thread", "add", "Chase them", "--wait", in_days(9))
    project.ok("remember", "Lunch is 16", "--in", "sales/terms.md", "--from", in_days(5))
    project.append("memory/operations/suppliers.md", f"| Printshop | menus | | {in_days(2)} |\n")
    shown = {key: text_of(html) for key, html in sections(page(project)).items()}
    assert re.search("Printshop, menus due in 2 days.* Renews File .* every 3 months", shown["due"])
    assert re.search("Waiting 1 Chase them OT-002 waits until", shown["threads"])
    assert re.search("Lunch is 16 .* starts in 5 days", shown["workspaces"])


def test_a_branch_note_is_shown_where_it_belongs(project):
    note = "# For `memory/sales/terms.md`\n\n## Prices\n\n- A mug costs 14\n\n"
    project.write("memory/new/a.md", f"{note}# For `MEMORY.md`\n\n- Sieve the glaze\n")
    shown = {key: text_of(html) for key, html in sections(page(project)).items()}
    assert "Terms › Prices in a branch note A mug costs 14" in shown["workspaces"]
    assert "Sieve the glaze in a branch note" in shown["lessons"]
    assert "terms.md" not in shown["workspaces"] + shown["notes"]


def test_search_takes_a_number_with_or_without_its_comma_as_the_filter_does(project):
    project.append("memory/sales/terms.md", "\n- Rate 1,050\n- Deposit 2400\n")
    assert "Rate 1,050" in project.ok("search", "1050")
    assert "Deposit 2400" in project.ok("search", "2,400")


def test_a_lesson_keeps_its_lines(project):
    project.append("MEMORY.md", "\n**Rule:** sieve twice\n**Why:** lumps\n")
    assert re.search(r"twice<br ?/?>\s*<strong>Why", sections(page(project))["lessons"])


def test_a_copy_to_share_names_no_private_file_that_cannot_be_read(project):
    project.write(".gitignore", "dismissal.md\n").append("memory/sales/terms.md", f"\n{TOKEN}\n")
    for path in ("memory/sales/dismissal.md", DIARY_ENTRY):
        project.write(path, "Café".encode("utf-16"))
    assert "dismissal.md" in sections(page(project.commit()))["notes"]
    shared = page(project, "--output", "share.html")
    assert "dismissal" not in shared and "session-1" not in shared
