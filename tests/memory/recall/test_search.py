"""`search`: what it finds, in which order, and what it shows."""

import json
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmm.text.ranking import Corpus
from pmm.text.words import lower_plain, terms
from support import ARCHIVE, LOG, TOKEN, entry

NOTE = "memory/topics/note.md"
RETIRED = (
    "## Retired 2020-03-01 from memory/sales/terms.md\n\n- Globex: 900 a day (2020-01-01)\n\n"
    "Replaced by: Globex: 1,050 a day\n"
)


def hits(project, *words):
    return json.loads(project.ok("search", *words, "--format=json"))["results"]


def texts(project, *words):
    return [hit["text"] for hit in hits(project, *words)]


def finds(query, text):
    return any(Corpus([text]).find(term) for term in terms(query))


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("dependencies", "one dependency"),
        ("policy", "our policies"),
        ("running", "we ran it"),
        ("bought", "buying paper"),
        ("PDFs", "a PDF"),
        ("postgres", "PostgreSQL"),
        ("sql", "PostgreSQL"),
        ("timeout", "REQUEST_TIMEOUT"),
        ("ot-7", "see OT-007."),
        ("c++", "in C++ only"),
        ("10:30am", "at 10:30am"),
        ("1,050", "is 1,050."),
        ("STRASSE", "Straße"),
        ("Rechnungen", "die Rechnung"),
        ("Vertrag", "der Mietvertrag"),
        ("Mietvertrag", "der Vertrag"),
        ("fattura", "le fatture"),
        ("enviamos", "hay que enviar"),
        ("договоров", "нет договора"),
        ("견적서를", "견적서는 내일"),
        ("見積書を", "見積書の作成"),
        ("Redis", "Redisを削除した"),
        ("الفاتورة", "فاتورة جديدة"),
    ],
)
def test_word_forms_match(query, text):
    assert finds(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("new", "Renew"),
        ("round", "background"),
        ("redis", "a redirect"),
        ("the contract", "contrast"),
        ("OT-001", "OT-0011"),
        ("90", "900"),
        ("50", "1,050"),
        ("go", "Google"),
    ],
)
def test_other_words_do_not(query, text):
    assert not finds(query, text)


@given(st.text(max_size=40))
def test_each_word_of_a_text_is_found_in_it_on_its_own_line(text):
    corpus = Corpus(["above", text])
    assert lower_plain(text).count("\n") == text.count("\n")
    for term in terms(text):
        assert any(term.word in corpus.line(row) for row in corpus.find(term)), term


def test_an_answer_in_the_archive(project):
    archived = f"{ARCHIVE}/log-2019-03.md"
    project.write(archived, "### 2019-03-04 | Caching\n- Redis was too slow here\n")
    project.append(LOG, entry("2020-01-01", "We already did try many things"))
    assert hits(project, "Did we already try REDIS?")[0] == {
        "path": archived,
        "line": 2,
        "date": "2019-03-04",
        "text": "- Redis was too slow here",
        "heading": "2019-03-04 | Caching",
        "retired": None,
        "also": [],
        "branch": None,
    }
    assert project.ok("search", "redis").startswith(f"{archived}:2 (2019-03-04) Caching\n")


def test_the_diary_and_drafts_are_covered(project):
    project.write("planning/drafts/a.md", "東京の会議室")
    project.write("memory/diary/2020-01-01-session-1.md", "会議室の予約をした")
    assert project.ok("search", "会議室の予約").split("\n")[::2][:2] == [
        "memory/diary/2020-01-01-session-1.md:1 (2020-01-01)",
        "planning/drafts/a.md:1 (undated)",
    ]
    assert "Nothing" in project.ok("search", "zebra")


@pytest.mark.parametrize("query", ["The Who", "€", "#123"])
def test_stop_words_and_symbols_can_be_searched_for(project, query):
    project.write(NOTE, "Tickets for The Who: 80 €, see #123\n")
    assert hits(project, query)[0]["path"] == NOTE


def test_our_own_words_come_last(project):
    project.close("Contacts and decisions", "Next")
    project.append("MEMORY.md", "- Keep the contacts of a long-gone client out of any mailing\n")
    found = texts(project, "contacts", "--limit=50")
    assert all("Keep the contacts" in t or "Contacts and decisions" in t for t in found[:2])
    assert any("Who is who" in text for text in found)


def test_newer_beats_older(project):
    days = {"Oak": "2021-01-01", "Elm": "2023-01-01", "Ash": "2022-01-01"}
    project.append("MEMORY.md", "".join(f"- {k} suits shelves ({v})\n" for k, v in days.items()))
    assert [hit["date"] for hit in hits(project, "shelves")] == sorted(days.values())[::-1]


def test_what_is_retired_comes_later_and_says_so(project):
    project.write(f"{ARCHIVE}/retired-2020-03.md", RETIRED)
    project.append("memory/sales/terms.md", "- Globex: 1,050 a day (2020-03-01)\n")
    project.append(LOG, "\n### 2020-01-05 | Call\n- **Worked on:** Quoted Globex 900 a day\n")
    first, *rest = hits(project, "Globex day")
    assert (first["path"], first["retired"]) == ("memory/sales/terms.md", None)
    label = '"Globex: 900 a day" was retired 2020-03-01, replaced by: Globex: 1,050 a day'
    assert [("900" in hit["text"], hit["retired"]) for hit in rest] == [(True, label)] * 2
    assert f"No longer true: {label}" in project.ok("search", "900")


def test_a_superseded_decision_is_labelled(project):
    project.append(
        "memory/sales/decisions.md",
        "\n## 2020-01-01 | Ship by rail\n\nWhy: cheap\n\nSuperseded 2020-02-01 by: Ship by road\n"
        "\n## 2020-02-01 | Ship by road\n\nWhy: strikes\n",
    )
    current, old = hits(project, "ship")[:2]
    assert current["text"] == "## 2020-02-01 | Ship by road Why: strikes" and not current["retired"]
    assert "replaced by: Ship by road" in old["retired"]


def test_one_fact_in_many_places_is_one_hit(project):
    fact = "Globex pays by cheque"
    project.append("memory/sales/decisions.md", f"\n## 2020-01-01 | {fact}\n\nWhy: habit\n")
    project.append(LOG, f"\n### 2020-01-01 | Call\n- **Decisions:** {fact} (Why: habit)\n")
    project.write("memory/diary/2020-01-01-session-1.md", f"## Design Decisions\n\n- {fact}.\n")
    project.write(f"{ARCHIVE}/handoffs-2020-01.md", f"## Handoff replaced 2020-01-02\n\n{fact}\n")
    [hit] = hits(project, "cheque")
    assert hit["path"] == "memory/sales/decisions.md" and len(hit["also"]) == 3


def test_like_lines_under_two_titles_are_two_facts(project):
    project.write(NOTE, "## Globex\n- Rate: 900\n## Initech\n- Rate: 900\n")
    assert {hit["heading"] for hit in hits(project, "rate")} == {"Globex", "Initech"}
    assert hits(project, "Globex rate")[0]["line"] == 2


def test_a_wrapped_item_is_shown_whole_and_a_long_one_around_the_word(project):
    project.write(NOTE, "- Never use\n  walnut here\n- " + "word " * 200 + "pecan" + " word" * 200)
    assert texts(project, "walnut") == ["- Never use walnut here"]
    [text] = texts(project, "pecan")
    assert "pecan" in text and len(text) <= 300 and text.startswith("- word") and "…" in text


def test_a_period_counts(project):
    last_week = date.today() - timedelta(7)
    days = ["2020-02-10", "2020-06-10", str(last_week), str(date.today() - timedelta(40))]
    for number, day in enumerate(days):
        project.append(LOG, entry(day, f"Globex visit {number}"))
    assert hits(project, "Globex in February 2020")[0]["date"] == "2020-02-10"
    assert hits(project, "Globex in June 2020")[0]["date"] == "2020-06-10"
    assert hits(project, "what did I do last week?")[0]["date"] == str(last_week)


def test_a_line_in_every_entry_does_not_crowd_out_the_rest(project):
    project.write(NOTE, "- Globex rang about the delivery dates\n" + "- Globex\n" * 900)
    result = json.loads(project.ok("search", "globex", "--format=json"))
    assert (result["total"], len(result["results"])) == (901, 2)


def test_the_limit_can_show_every_line(project):
    project.write(NOTE, "".join(f"- Walnut {number}\n" for number in range(300)))
    assert len(hits(project, "walnut", "--limit=1000")) == 300
    assert "Showing the best 10 of 300 lines" in project.ok("search", "walnut")


def test_a_secret_is_masked_even_where_the_excerpt_cuts_it(project):
    project.write(NOTE, "- Walnut " + "x " * 135 + TOKEN + " more" * 20)
    assert TOKEN[:10] not in project.ok("search", "walnut")


def test_an_unreadable_file_is_named(project):
    project.write(NOTE, "Walnut".encode("utf-16"))
    assert NOTE in project.pmm("search", "walnut").stderr
