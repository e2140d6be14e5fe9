"""`adopt`: once a reader has chosen, the briefing quotes that and nothing else."""

import json
from datetime import date

import pytest

from support import PMM, run

FILLER = "".join(f"- Lasitettu erä {n} ja nostettu pohjoiselle hyllylle\n" for n in range(120))
# In Finnish, so that no list of words can have helped.
STATE = f"# Paja\n\nUuni on kuuma\n\n## Tehty\n\n{FILLER}\n## Seuraavaksi\n\n- Tilaa kobolttia\n"


@pytest.fixture
def paja(empty):
    empty.write("CLAUDE.md", "Update `HANDOFF.md` before you stop.\n")
    empty.write("HANDOFF.md", "# Handoff\n\n## Next\n\n- Long forgotten\n").write("tila.md", STATE)
    empty.commit().ok("init", ".")
    return empty


def start(folder, session):
    event = {"hook_event_name": "SessionStart", "session_id": session, "cwd": str(folder.path)}
    return run(*PMM, "hook", cwd=folder.path, input=json.dumps(event)).stdout


def briefed(folder, text, quote):
    folder.write("muistio.md", text).ok("adopt", quote.replace("FILE", "muistio.md"))
    return folder.ok("wake")


def test_three_sessions_are_asked_to_choose_and_no_more(paja):
    assert ["adopt --dry-run" in start(paja, name) for name in "abcd"] == [True] * 3 + [False]


def test_a_choice_ends_the_asking_and_the_guessing(paja):
    assert "Long forgotten" in start(paja, "a")
    assert "Tilaa kobolttia" in paja.ok("adopt", "tila.md#seuraavaksi")
    briefing = start(paja, "b")
    assert "Tilaa kobolttia" in briefing
    assert not any(words in briefing for words in ("adopt", "forgotten", "Lasitettu"))
    assert "tila.md" in paja.ok("search", "kobolttia")


def test_only_looking_is_allowed_without_asking_and_changes_nothing(paja):
    before = paja.snapshot()
    survey = paja.ok("adopt", "--dry-run")
    assert "HANDOFF.md (5 lines" in survey and "tila.md (" in survey
    assert "Uuni on kuuma" in paja.ok("adopt", "--dry-run", "top:tila.md", "--log", "tila.md")
    assert paja.snapshot() == before
    allowed = json.loads(paja.read(".claude/settings.json"))["permissions"]["allow"]
    assert {rule.partition(" adopt ")[2] for rule in allowed} == {"", "--dry-run *)"}


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("top:FILE", "# Paja\n\nUUSI\n\n## Muut\n\nVANHA\n"),
        ("FILE#Työ", "## Työ (2020-01-01)\n\nVANHA\n\n## TYÖ (2020-02-01)\n\nUUSI\n"),
        ("FILE#Työ", "## Työkalut\n\nVANHA\n\n## 🔥 Työ\n\nUUSI\n"),
        ("FILE#Työ", "## 1.1.2020\n\n### Työ\n\nVANHA\n\n## 2.1.2020\n\n### Työ\n\nUUSI\n"),
        ("FILE#Työ", "**Tehty:** VANHA\n\n**Työ:**\n- UUSI\n\n**Muut:** VANHA\n"),
        ("FILE#Työ", "> ## Työ\n> UUSI\n\n## Muut\n\nVANHA\n"),
        ("newest:FILE", "# Loki\n\n## 2020-01-02\n\nUUSI\n\n## 2020-01-01\n\nVANHA\n"),
        ("newest:FILE", "# Loki\n\n## Kerta 9\n\nVANHA\n\n## Kerta 10\n\nUUSI\n"),
        ("newest:FILE", "# Loki\n\n## Savi\n\nVANHA\n\n## Uuni\n\nUUSI\n"),
        (
            "newest:FILE#Loki",
            "## Loki\n\n- 2020-01-01 VANHA\n- 2020-01-02 UUSI\n\n## Muut\n\nVANHA",
        ),
        ("end:FILE#Loki", f"## Loki\n\n- VANHA\n{FILLER}- UUSI\n\n## Muut\n\nVANHA\n"),
        ("open:FILE", "## Savi\n\n- [x] VANHA\n- [ ] UUSI\n\nVANHA\n"),
        ("open:FILE", "- [x] VANHA\n- [-] UUSI\n"),
        ("open:FILE", "## A\n\n**Status:** Fixed\n\nVANHA\n\n## B\n\nUUSI\n"),
        ("FILE#Työ", "## Työ\n\nVANHA\n\n## 2020-01-02 työ\n\nUUSI\n"),
        (
            "open:FILE",
            "- [x] VANHA\n\n| Työ |\n|---|\n| ~~VANHA~~ |\n| UUSI |\n",
        ),
        ("open:FILE", "| Työ | Tila |\n|-|-|\n| VANHA | ✅ |\n| VANHA | **Done** |\n| UUSI | |\n"),
        ("open:FILE", "## Savi\n\n- [x] VANHA\n- [ ] Uuni\n\n## Lasite\n\nUUSI\n"),
        ("open:FILE", "- [x] VANHA\n-\xa0[\xa0]\xa0UUSI\n"),
        ("open:FILE", "- ~~VANHA~~\n- UUSI\n"),
        ("FILE", f"## Tehty\n\n{FILLER}- VANHA\n\n## Next steps\n\n- UUSI\n"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_kind_of_quote(paja, quote, text, ending):
    briefing = briefed(paja, text.replace("\n", ending).encode(), quote)
    assert "UUSI" in briefing and "VANHA" not in briefing


def test_a_long_section_leaves_room_for_the_next_one(paja):
    briefing = paja.ok("adopt", "tila.md#Tehty", "tila.md#Seuraavaksi", "name:HANDOFF.md")
    assert "erä 0" in briefing and "Tilaa kobolttia" in briefing
    assert "needed: HANDOFF.md" in briefing and "forgotten" not in briefing


@pytest.mark.parametrize(
    ("pattern", "older", "newer"),
    [
        ("loki/YYYY-MM-DD.md", "loki/2020-01-09.md", "loki/2020-01-10.md"),
        ("loki/*.md", "loki/20200109-z.md", "loki/20200110-a.md"),
        ("loki/*/tila.md", "loki/9/tila.md", "loki/10/tila.md"),
    ],
)
def test_a_pattern_follows_the_latest_file(paja, pattern, older, newer):
    assert "VANHA" in paja.write(older, "VANHA").write("loki/README.md", "x").ok("adopt", pattern)
    briefing = paja.write(newer, "UUSI").commit().ok("wake")
    assert "UUSI" in briefing and "VANHA" not in briefing


def test_what_has_gone_is_said_and_the_file_still_speaks(paja):
    paja.ok("adopt", "tila.md#Seuraavaksi", "HANDOFF.md")
    briefing = paja.replace("tila.md", "Seuraavaksi", "Next").remove("HANDOFF.md").ok("wake")
    assert "there is no HANDOFF.md" in briefing and "no heading 'Seuraavaksi'" in briefing
    assert "Tilaa kobolttia" in briefing


def test_a_wrap_up_reaches_the_next_session_though_its_log_is_not_listed(paja):
    paja.write("loki.md", "## 2020-01-01\n\nSavi\n\n## 2020-01-02\n\nUuni\n")
    paja.append("tila.md", "- Lakaise\n").commit()
    assert "Uuni" not in paja.ok("adopt", "tila.md#Seuraavaksi", "--log", "loki.md")
    paja.close("Mugs", "Next: handles")
    assert "handles" in paja.read("loki.md") and "handles" in paja.ok("wake")
    paja.ok("adopt", "--log", "none")
    assert "in its own way" in paja.refused("close", "--title", "Jugs", "--now", "Spouts")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tlia.md"], "there is no tlia.md"),
        (["tila.md#Huomenna"], "tila.md has 'Tehty', 'Seuraavaksi'"),
        (["--log", "tila.md#Tehty"], "a whole Markdown file"),
        (["first:tila.md"], "can only start with"),
        (["../tila.md"], "in the project"),
        (["/etc/tila.md"], "in the project"),
        ([".env"], "Markdown file"),
        (["--log", "YYYY-MM-DD-*.md"], "must name one file"),
        (["--lessons", "opit.md"], "there is no opit.md"),
        (["--lessons", "CLAUDE.md"], "must be a file of notes"),
    ],
)
def test_a_choice_that_leads_nowhere_is_refused(paja, arguments, cause):
    assert cause in paja.refused("adopt", *arguments)


def test_a_list_that_was_typed_on_several_lines_is_replaced_whole(paja):
    typed = 'briefing = [\n  "HANDOFF.md",  # ]\n]'
    paja.replace("pmm.toml", '# briefing = ["FILE.md#Heading"]', typed).ok("adopt", "none")
    assert "\nbriefing = []\n" in paja.read("pmm.toml") and "forgotten" not in paja.ok("wake")


def test_a_secret_in_a_quote_is_masked(paja):
    assert "Kx7pQ2vLm9" not in briefed(paja, "## Työ\n\nZoom PW: Kx7pQ2vLm9\n", "FILE#Työ")


def test_a_trial_still_leaves_no_trace(paja):
    paja.ok("adopt", "tila.md#Seuraavaksi", "--lessons", "tila.md")
    paja.ok("uninstall")
    assert not paja.git("status", "--short", "--ignored").stdout


def test_our_own_layouts_have_nothing_to_choose(project):
    assert "layout full" in project.refused("adopt", "NOW.md")


def test_a_file_that_is_not_to_be_edited_takes_no_saves(paja):
    paja.write("loki.md", "Do not edit: use /session-end\n")
    assert "isn't to be edited" in paja.refused("adopt", "--log", "loki.md")


def test_a_section_that_the_file_has_left_behind_says_so(paja, monkeypatch):
    for day, text in (("01", "## Työ\n\nSavi\n\n"), ("09", "## Työ\n\nSavi\n\n## Muut\n\nUuni\n")):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-01-{day}T12:00")
        paja.write("työ.md", text).commit()
    assert "## Työ (older: not changed since 2020-01-01)" in paja.ok("adopt", "työ.md#Työ")


def test_what_loads_anyway_is_not_repeated_and_the_reader_is_told(paja):
    said = paja.append("CLAUDE.md", "\n@tila.md\n").ok("adopt", "tila.md#Seuraavaksi")
    assert "kobolttia" not in said and "loads it whole: tila.md" in said


def test_a_log_without_dates_grows_where_its_commits_show(paja, monkeypatch):
    text = ""
    for day, title in enumerate(["Savi", "Uuni", "Lasite"], 1):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-01-0{day}T12:00")
        paja.write("loki.md", text := f"## {title}\n\nTehty {day}\n\n{text}").commit()
    assert "Tehty 3" in paja.ok("adopt", "newest:loki.md", "--log", "loki.md")
    paja.close("## Mukit", "Kahvat")
    assert paja.read("loki.md") == f"## Mukit\n\nKahvat\n\n{text}"


def test_a_days_note_may_lack_the_usual_heading(paja):
    paja.write("loki/2020-01-01.md", "## Työ\n\nSavi\n").ok("adopt", "loki/YYYY-MM-DD.md#Työ")
    briefing = paja.write("loki/2020-01-02.md", "Uuni\n").ok("wake")
    assert "Uuni" in briefing and "out of date" not in briefing


def test_what_does_not_fit_leaves_a_mark_where_it_stood(paja):
    assert "\n(…)\n## Next\n" in briefed(paja, f"{FILLER}\n## Next\n\n- Lakaise\n", "FILE")


def test_a_refusal_names_the_chosen_notes_and_offers_no_way_round_the_choice(paja):
    paja.write("memory/savi.md", "Savi").ok("adopt", "tila.md", "--handoff=none", "--lessons=none")
    assert "include tila.md" in paja.refused("close", "--title=A", "--now=B")
    assert "--in" not in paja.refused("remember", "Sieve the glaze")


@pytest.mark.parametrize("quotes", [["none"], ["tila.md#Seuraavaksi", "name:loki.md"]])
def test_a_log_can_take_wrap_ups_without_being_quoted(paja, quotes):
    paja.write("loki.md", "## 2020-01-01\n\nSavi\n").ok("adopt", *quotes, "--log", "loki.md")
    paja.close("Mugs", "Next: handles")
    assert "handles" in paja.read("loki.md") and "handles" not in paja.ok("wake")


def test_notes_that_init_missed_can_still_be_the_only_memory(empty):
    instructions = "## Next steps\n\n- Ship"
    empty.write("CLAUDE.md", instructions).write("tila.md", "Savi").commit()
    before = empty.write("tila.md", STATE).commit().snapshot()
    empty.ok("init", ".")
    assert "adopt" in start(empty, "a") and "--protocols theirs" in empty.ok("adopt")
    empty.ok("adopt", "tila.md#Seuraavaksi", "--protocols", "theirs")
    assert "up to date" in empty.ok("upgrade")
    assert empty.read("CLAUDE.md") == instructions and "kobolttia" in empty.ok("wake")
    assert not any("skills" in path for path in empty.snapshot())
    assert "its own way" in empty.refused("close", "--title=A", "--now=B")
    empty.ok("init", ".", "--replace-protocols")
    assert "Capture Protocol" in empty.read("CLAUDE.md")
    empty.ok("uninstall")
    assert empty.snapshot() == before


def test_where_there_is_nothing_to_choose_nobody_is_asked(empty):
    empty.write("CLAUDE.md", "## Next steps\n\n- Ship").commit().ok("init", ".")
    assert "adopt" not in start(empty, "a")


def test_their_protocols_come_back_when_ours_go(paja):
    before = paja.read("CLAUDE.md")
    paja.ok("init", ".", "--replace-protocols"), paja.ok("adopt", "--protocols", "theirs")
    assert paja.read("CLAUDE.md") == before


def test_a_folder_a_day_has_a_form_too(paja):
    for day in ("2020-01-01", "2020-01-02"):
        paja.write(f"loki/{day}/työ.md", f"# Työ {day}\n\n## Savi\n\nA\n\n## Uuni\n\nB\n")
    paja.ok("adopt", "--log", "loki/YYYY-MM-DD/työ.md")
    assert "in loki/ have a form" in paja.refused("close", "--title=Mugs", "--now=Handles")
    paja.close("Mugs", "## Savi\n\nC\n\n## Uuni\n\nD")
    assert paja.read(f"loki/{date.today()}/työ.md").startswith(f"# Työ {date.today()}\n")


def test_other_peoples_files_are_not_offered(paja):
    assert "node_modules" not in paja.write("node_modules/a/NOTES.md", "A").commit().ok("adopt")


def test_a_key_that_is_cut_short_is_no_secret(paja):
    assert "Kx7pQ2vLm9Zt" in briefed(paja, "Our `API_KEY` (Kx7pQ2vLm9Zt4...). It works\n", "FILE")
