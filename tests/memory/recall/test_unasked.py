"""What the hook adds to a prompt, and to a file that has been read."""

import os

import pytest

from pmm.front.agents.claude import Event
from pmm.front.hook import answer
from pmm.system.notes import SessionNotes
from pmm.system.recall_sources import may_be_named
from support import ARCHIVE, LOG, TOKEN, Folder, active, entry

OLDER = "memory/topics/older-lessons.md"
DECISIONS = "memory/sales/decisions.md"
REDIS = "- We removed Redis: evictions logged people out (2020-01-02)\n"


def event(project, session="s1", **payload):
    made = Event({"session_id": session, **payload})
    made.root = os.path.realpath(project.path)
    return made


def ask(project, prompt, session="s1"):
    return answer(event(project, session, hook_event_name="UserPromptSubmit", prompt=prompt))


def read(project, name, session="s1", **payload):
    tool = {"tool_name": "Read", "tool_input": {"file_path": str(project.path / name)}}
    return answer(event(project, session, hook_event_name="PostToolUse", **tool, **payload))


def past(project, text, day="2020-01-05"):
    body = f"### {day} | Work\n- **Worked on:** {text}\n"
    return project.write(f"{ARCHIVE}/log-{day[:7]}.md", body)


def test_a_lesson_comes_back_once_until_a_compaction(project):
    project.write(OLDER, f"# Older\n\n{REDIS}")
    said = f"From project memory: {OLDER}:3 (2020-01-02) {REDIS[2:].partition(' (')[0]}"
    assert ask(project, "Let's cache it in Redis") == said
    assert ask(project, "Redis, I said") == ""
    assert ask(project, "Redis?", session="s2") == said
    SessionNotes(event(project).root, "s1").forget_context()
    assert ask(project, "Redis again") == said


@pytest.mark.parametrize(
    "prompt",
    ["thanks", "people", "", "```\nredis.get()\n```", 'Traceback:\n  File "redis.py", line 3'],
)
def test_silence_is_the_usual_answer(project, prompt):
    assert ask(project.write(OLDER, REDIS), prompt) == ""


def test_what_is_loaded_is_not_repeated_from_anywhere(project):
    project.append("MEMORY.md", REDIS).write("memory/sales/lessons.md", REDIS)
    past(project, "Took Redis out")
    project.append(LOG, entry("2021-01-01", "Tried Kafka"))
    assert ask(project, "Redis or Kafka?") == ""


def test_a_file_that_claude_has_read_is_not_repeated(project):
    read(project.write(OLDER, REDIS), OLDER)
    assert ask(project, "Redis?") == ""
    assert "Redis" in ask(project, "Redis?", session="s2")


def test_a_decision_comes_with_its_reason(project):
    project.append(DECISIONS, "\n## 2020-01-01 | No Klarna\n\nWhy: the fees\n")
    assert ask(project, "Add Klarna").endswith("(2020-01-01) No Klarna. Why: the fees")


def test_the_past_is_left_to_search_where_it_follows_what_is_so_now(project):
    past(project, "Globex, Globex and Globex")
    project.write("memory/diary/2020-01-05-session-1.md", "## Work Done\n\nGlobex\n")
    project.write(f"{ARCHIVE}/handoffs-2020-03.md", "## Handoff replaced 2020-03-09\n\nGlobex\n")
    assert ask(project, "Bill Globex") == ""
    project.write("memory/sales/terms.md", "## Globex\n\n- Pays late\n\n## Other\n\n- Pays well\n")
    found = project.ok("search", "Globex")
    assert found.startswith("memory/sales/terms.md:3") and "Pays well" not in found
    assert all(place in found for place in ("log-2020", "diary", "handoffs-2020"))


@pytest.mark.parametrize(
    "prompt",
    [
        "yea sure",
        "хорошо, давай дальше",
        "bitte weiter machen",
        "sigue adelante",
        "continue s'il te plaît",
        "好的，继续下一步",
    ],
)
def test_filler_draws_nothing(project, prompt):
    assert ask(project.write(OLDER, f"- {prompt}: Redis\n"), prompt) == ""
    assert "Redis" in ask(project, f"{prompt} Redis")


PADDING = "and the rest of this goes on at some length " * 12


@pytest.mark.parametrize(
    "long_file", ["", "".join(f"- Shelf {n}\n" for n in range(1_600))], ids=len
)
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"- Never do this with Flyway {PADDING}: clean\n", "Never do this"),
        (f"- Run Flyway clean {PADDING}, but never on the ledger\n", "never on the ledger"),
        (f"- Flyway is quick. It is so {PADDING}. Do not use it.\n", "quick. … Do not use it."),
        (f"## Flyway ate a table\n\nProblem: {PADDING}\n\n**Fix**: Pin it.\n", "Fix: Pin it."),
        ("These failed:\n\nLIST- Flyway\n", "[These failed] Flyway"),
        ("## Rejected\n\n### Tools\n\nLIST- Flyway\n", "[Rejected › Tools] Flyway"),
        ("- **Rule**: call `flyway(**a, **b)`\n", ") Rule: call `flyway(**a, **b)`"),
    ],
    ids=range(7),
)
def test_what_is_shown_keeps_its_meaning(project, text, kept, long_file):
    text = text.replace("LIST", long_file) if "LIST" in text else f"{long_file}\n{text}"
    said = ask(project.write("memory/topics/tools.md", text), "Try Flyway")
    line = next(n for n, words in enumerate(text.split("\n"), 1) if "flyway" in words.lower())
    assert kept in said and f"tools.md:{line} " in said
    assert ("the rest is there" in said) == (PADDING in text)


def test_a_retired_section_is_passed_over(project):
    assert ask(project.write(OLDER, f"## Retired\n\n{REDIS}"), "Redis?") == ""


def test_a_name_in_camel_case_is_found_by_its_words(project):
    project.write(OLDER, "- `getInvoiceTotal` rounds too soon\n- A subtotal is reinvoiced\n")
    assert ask(project, "the invoice total is off").endswith("rounds too soon")
    assert project.ok("search", "invoice total").startswith(f"{OLDER}:1")


@pytest.mark.parametrize(
    "text",
    [
        "- Rate: 900\n{}\n- Other\n",
        "- Rate: 900 {}\n",
        "Rate: 900\n{}\n",
        "## Us {}\n\n- Rate: 900\n",
    ],
)
def test_cue_words_call_for_an_item_and_are_not_shown(project, text):
    assert ask(project.write(OLDER, text.format("")), "what do we charge?") == ""
    project.write(OLDER, text.format("<!-- when: charge, price -->"))
    said = ask(project, "what do we charge?")
    assert said.endswith("Rate: 900") and "charge" not in said


def test_an_open_thread_is_named_once(project):
    project.add_active(active("OT-001", "Globex proposal"))
    assert ask(project, "back to the Globex proposal").count("OT-001") == 1
    assert ask(project, "more on the Globex proposal") == ""


def test_nothing_retired_is_volunteered(project):
    project.ok("remember", "Globex takes cheques", "--in", "sales/terms.md")
    assert "cheques" in ask(project, "Bill Globex", session="before")
    project.ok("forget", "takes cheques")
    assert ask(project, "Bill Globex") == ""


def test_a_superseded_decision_is_not_volunteered(project):
    superseded = "## 2020-01-01 | Use Kafka in bus.py\n\nSuperseded 2020-02-01 by: Use a table\n"
    past(project.append(DECISIONS, f"\n{superseded}"), "Decided to use Kafka in bus.py")
    assert ask(project, "Kafka?") == read(project, "bus.py") == ""


def test_a_word_of_a_replaced_decision_brings_its_successor_alone(project):
    first = {"text": "No shop", "why": "fees"}
    project.close("Tools", decisions=[first, {"text": "Use Typeform", "why": "cheap"}])
    project.close("Again", decisions=[{"text": "Use Tally", "why": "x", "replaces": "Typeform"}])
    for number in range(3):
        project.close(f"Other work {number}")
    [line] = ask(project, "Make a Typeform").splitlines()
    assert line.endswith("Use Tally. Why: x")


def test_the_allowance(project):
    names = [f"zeta{number}" for number in range(60)]
    project.write(OLDER, "".join(f"- {name} {'is slow ' * 25}\n" for name in names))
    said = [ask(project, " ".join(names[at : at + 3])) for at in range(0, 60, 3)]
    assert 600 < max(map(len, said)) <= 1_400
    assert 5_500 < sum(map(len, said)) <= 6_000


def test_a_huge_prompt_is_read_at_both_ends_and_secrets_are_masked(project):
    project.write(OLDER, f"- Redis takes {TOKEN}\n")
    said = ask(project, "the file is long\n" * 60_000 + "Should we use Redis?")
    assert "Redis takes [secret]" in said


def test_it_can_be_turned_off(project):
    project.write(OLDER, "- Redis broke cache.py\n")
    project.write("pmm.toml", "recall = false\n" + project.read("pmm.toml"))
    assert ask(project, "Redis?") == read(project, "cache.py") == ""
    project.replace("pmm.toml", "recall = false", "recall = true")
    assert "Redis" in read(project, "cache.py")


@pytest.mark.parametrize(
    ("mention", "file", "is_named"),
    [
        ("`src/tax.py`", "src/tax.py", True),
        ("Tax.py.", "src/tax.py", True),
        ("src\\tax.py", "src/tax.py", True),
        ("[it](../../src/tax.py)", "src/tax.py", True),
        ("cart/index.ts", "web/cart/index.ts", True),
        ("Makefile", "Makefile", True),
        ("`price list.xlsx`", "docs/price list.xlsx", True),
        ("cafe\u0301.md", "docs/café.md", True),
        ("syntax.py", "src/tax.py", False),
        ("tax.pyc", "src/tax.py", False),
        ("old/tax.py", "src/tax.py", False),
        ("index.ts", "web/cart/index.ts", False),
        ("the build", "bin/build", False),
    ],
)
def test_reading_a_file_brings_what_names_it(project, mention, file, is_named):
    read(project, "warm-up.py")
    project.append("memory/sales/lessons.md", f"- Round last in {mention}\n")
    assert ("Round last" in read(project, file)) == is_named
    assert read(project, file) == ""


@pytest.mark.parametrize(
    "source", [OLDER, "memory/sessions/decisions.md", "memory/brand-new/lessons.md"]
)
def test_the_quick_check_sees_a_new_source(project, source):
    read(project, "tax.py")
    assert not may_be_named(SessionNotes(event(project).root, "s1").sources, "tax.py")
    project.write(source, "- 2020-01-01: round last in tax.py\n")
    assert "round last" in read(project, "tax.py")


def test_a_subagent_does_not_use_up_a_lesson(project):
    project.write(OLDER, "- Round last in tax.py\n")
    assert read(project, "tax.py", agent_id="a") == ""
    assert "Round last" in read(project, "tax.py")


def test_memory_that_was_there_before_is_reached(project):
    project.write("memory-bank/systemPatterns.md", "Kafka lost messages in bus.py\n")
    assert "memory-bank/systemPatterns.md:1" in ask(project, "Use Kafka")
    assert "memory-bank/systemPatterns.md:1" in read(project, "src/bus.py", session="s2")


def test_a_worktree_sees_private_decisions_as_they_are_made(make, tmp_path):
    main = make("sharing=private").commit()
    main.git("worktree", "add", tmp_path / "side")
    side, decisions = Folder(tmp_path / "side"), "memory/sessions/decisions.md"
    assert read(side, "tax.py") == ""
    main.write(decisions, "## 2020-01-01 | Round last in tax.py\n")
    assert "Round last" in read(side, "tax.py")
    main.append(decisions, "\n## 2020-01-02 | No floats in vat.py\n")
    assert "No floats" in read(side, "vat.py")


def test_each_subject_gets_a_line_before_any_gets_two(project):
    lessons = [f"- Kafka broker {name} is slow\n" for name in ("east", "west", "north")]
    project.write(OLDER, REDIS + "".join(lessons))
    assert "Redis" in ask(project, "the Kafka broker, or Redis?")


def test_a_process_comes_back_by_its_name_and_outranks_old_handoffs(project):
    project.ok("remember", "Invoicing: export, then upload", "--in", "operations/processes.md")
    project.close("One", "Next: send the invoice"), project.close("Two", "Rest")
    assert "export, then upload" in ask(project, "How do I send an invoice?")
    assert ask(project, "How do I export a table?", session="s2") == ""
    assert project.ok("search", "invoice").startswith("memory/operations/processes.md")


def test_a_month_in_common_is_no_match(project):
    project.ok("thread", "add", "Renew the certificate before 10 April")
    assert ask(project, "We should write the GDPR export by 30 April") == ""


def test_a_thread_comes_with_its_deadline_and_is_dated_by_its_opening(project):
    project.add_active(active("OT-001", "Globex audit")).ok(
        "thread", "edit", "1", "--due=2030-04-09"
    )
    assert "due 2030-04-09" in ask(project, "When is the Globex audit?")
    assert "(2020-01-01)" in project.ok("search", "audit")


def start(project):
    answer(event(project, hook_event_name="SessionStart", source="startup"))


def test_a_session_hears_once_of_what_another_has_replaced(project):
    project.ok("remember", "Deploy with Capistrano", "--when", "ship")
    project.ok("remember", "Initech: 700 a day", "--in", "sales/terms.md")
    project.close("A", decisions=[{"text": "Use Typeform", "why": "cheap"}])
    start(project), read(project, "memory/sales/terms.md")
    assert "Typeform" in ask(project, "Typeform?")
    project.ok("remember", "Something else")
    assert ask(project, "go on") == ""
    project.ok("remember", "Deploy with Kamal", "--replaces", "Capistrano")
    project.replace("memory/sales/terms.md", "700", "800")
    project.close("B", decisions=[{"text": "Use Tally", "why": "x", "replaces": "Use Typeform"}])
    said = ask(project, "go on")
    assert len(said.splitlines()) == 3
    assert all(new in said for new in ("by: Deploy with Kamal", "Initech: 800", "by: Use Tally"))
    assert ask(project, "go on") == ""


def test_it_hears_nothing_of_its_own_changes_or_of_a_lesson_that_only_moved(project):
    project.ok("remember", "Deploy with Capistrano"), project.ok("remember", "Tag first")
    start(project)
    project.ok("forget", "Capistrano", session="s1")
    assert ask(project, "go on") == ""
    project.close("Many", lessons=[f"Shelf {number}" for number in range(220)])
    assert "Tag first" in project.read(OLDER) and ask(project, "go on") == ""
    project.ok("forget", "Tag first")
    assert '"Tag first" was retired' in ask(project, "go on")


def test_the_user_is_shown_what_was_recalled(project):
    asked = event(project.write(OLDER, REDIS), hook_event_name="UserPromptSubmit", prompt="Redis?")
    answer(asked)
    assert asked.shown == "Recalled: We removed Redis: evictions logged people out"
