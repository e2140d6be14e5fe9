"""Each format reads back what it wrote, and keeps the exact form that stored files have."""

from datetime import date, datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmm.memory.formats import archive, decisions, diary, handoff, ids, lessons, log, threads
from pmm.memory.formats.layout import ARCHIVED, GROWING_LOG, ROLLING_LOG, FileKind
from pmm.memory.formats.names import usual_kind
from pmm.memory.formats.routes import COLUMNS, format_route, routing_tables
from pmm.memory.items import File, item_of
from pmm.system.gitignore import with_block
from pmm.text.dates import find_date
from pmm.text.document import Document
from pmm.text.tables import format_header

DAY = date(2027, 2, 18)
pieces = st.sampled_from(["kiln", "café", "語", "a|b", "1,050", "(x)", "v1 --> v2", "a:", "50%"])
line = st.lists(pieces, min_size=1, max_size=4).map(" ".join)
lines = st.lists(line, min_size=1, max_size=3).map("\n".join)
maybe = st.just("") | line
days = st.dates(date(2000, 1, 1), date(2099, 1, 1))
numbers = st.integers(1, 10**9)


def items(kind, *blocks):
    return File(document(*blocks), kind).items[1:]


def document(*blocks):
    return Document("a.md", "# Title\n\n" + "\n\n".join(blocks) + "\n")


@given(numbers)
def test_ids(number):
    name = ids.thread_id(number)
    assert ids.read_thread_id(f"**{name}**") == ids.read_typed_id(name.lower()) == number
    assert [mention.number for mention in ids.find_mentions(f"See {name}.")] == [number]
    assert ids.listed_ids(f"{name} (after OT-1), {name}") == [number, number]


@given(lines, days)
def test_lessons(text, day):
    lesson = item_of(lessons.format_lesson(text, day))
    assert (lesson.text, lesson.saved) == (text, day)


@given(days, line, line, line)
def test_decisions(day, text, why, successor):
    written = decisions.format_decision(day, text, why)
    mark = decisions.format_supersession(day, successor)
    [standing, old] = items(FileKind.DECISIONS, written, written, mark)
    assert (standing.saved, standing.title, standing.ending) == (day, text, None)
    assert old.ending == (day, successor)


@given(st.lists(st.tuples(maybe, lines, st.builds(decisions.Ending, days, maybe))))
def test_retired_text(records):
    written = (
        decisions.format_retired("a b/c.md", section, lessons.format_lesson(text, DAY), ending)
        for section, text, ending in records
    )
    read = items(FileKind.RETIRED, *written)
    assert [("".join(item.context), item.text, item.ending) for item in read] == records
    assert all((item.home, item.saved) == ("a b/c.md", DAY) for item in read)


@given(lines, line, st.sampled_from(["", "ab12"]), st.sampled_from(["", "fix/é(1)", "a-->b"]))
def test_handoffs(body, title, code, branch):
    written = datetime(2027, 2, 18, tzinfo=timezone.utc)
    original = handoff.Handoff(body, title, written, code, branch, code)
    assert handoff.read_handoff(original.format()) == original
    assert Document("", original.format()).loaded_text == body


@given(lines, st.just("") | lines, st.just("") | lines)
def test_the_state(built, decided, asked):
    state = handoff.State(built, decided, asked)
    assert handoff.read_state(state.format()) == state


@given(st.lists(st.builds(archive.ArchivedHandoff, days.map(str), st.booleans(), lines)))
def test_archived_handoffs(handoffs):
    assert archive.read_handoffs(document(*map(archive.format_handoff, handoffs))) == handoffs


@given(numbers, line)
def test_rewordings(number, text):
    note = archive.format_rewording(DAY, ids.thread_id(number), "next action", text)
    assert note == f"- 2027-02-18, OT-{number:03}, next action: {text}"
    assert archive.read_rewordings(document(note)) == [(number, "next action", text)]


@given(st.sampled_from(ARCHIVED[:-1]), days, st.integers(1, 30))
def test_archive_names(kind, day, part):
    path = f"{archive.folder_for(kind, private=False)}/{archive.file_name(kind, day, part)}"
    assert usual_kind(path) is kind and archive.age_order(path) == (f"{day:%Y-%m}", part)


@pytest.mark.parametrize("name", ["backlog.md", "blog.md", "workspaces/sales/log.md"])
def test_what_only_looks_like_an_archived_log(name):
    assert usual_kind(f"memory/sessions/archive/{name}") is FileKind.OLD_NOTE


@given(st.sampled_from([ROLLING_LOG, GROWING_LOG]), days, line, line)
def test_log_entries(form, day, title, text):
    written = log.format_entry(form, day, f"a {title} z", dict.fromkeys(form.fields[1:], text))
    file = document(written, written)
    [entry, _] = log.read_entries(file)
    assert (entry.day, entry.title, log.count_entries(file)) == (day, f"a {title} z", 2)
    assert list(map(entry.field, form.fields)) == ["none", *[text] * (len(form.fields) - 1)]


@given(numbers, line, line, line)
def test_threads(number, title, context, action):
    columns = threads.column_names(threads.ACTIVE_COLUMNS)
    cells = dict.fromkeys(columns, "") | {"thread": title, "context": context}
    thread = threads.Thread(None, cells).numbered(number)
    table = f"{format_header(threads.ACTIVE_COLUMNS)}\n{thread.row(columns)}"
    assert [read[:2] for read in threads.read_threads(document(table))] == [thread[:2]]
    cell = threads.join_cells([title, threads.labelled("next action", action)])
    assert threads.split_cell(cell, ["next action"]) == (title, {"next action": action})


@given(st.dictionaries(st.sampled_from(list(map(diary.section_key, diary.SECTIONS))), lines), days)
def test_the_diary(sections, day):
    read = diary.read_sections(
        Document("", diary.format_entry(day, 3, diary.format_sections(sections)))
    )
    assert {key: text for key, text in read.items() if text != diary.EMPTY_SECTION} == sections
    assert diary.read_name(diary.diary_path(day, 3)) == (day, 3)


@given(line)
def test_routes(task):
    row = format_route(task, "sales", ["memory/sales/a.md"])
    [[route]] = [
        table.routes for table in routing_tables(document(f"{format_header(COLUMNS)}\n{row}"))
    ]
    assert (route.task, route.workspace, route.paths) == (task, "sales", ["memory/sales/a.md"])


def test_a_block_of_ignore_rules():
    text = with_block("mine\n", "ours", ["/a"])
    assert with_block(f"{text}later\n", "ours", ["/b"], keep=True).split() == [
        *("mine", "#", "ours", "/a", "/b", "#", "end", "of", "ours", "later")
    ]
    assert with_block(text, "ours", []) == "mine\n"


def test_an_ambiguous_date_is_known_by_its_cause():
    assert find_date("03/04/2020").is_ambiguous and not find_date("2020-02-30").is_ambiguous


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        ("## A\nSuperseded 2027-03-01 because the client asked for it in so many words", False),
        ("## A\nSuperseded (2027-03-01) by: B", False),
        ("## A\n**Status:** SUPERCEDED.", False),
        ("## A\nSuperseded\u00a0by B", False),
        ("## ~~2027-01-01 | A~~", False),
        ("## Use Redis (superseded by Postgres)", False),
        ("## 2027-01-01 | Use Redis (superseded by D-007)", False),
        ("## 2027-01-01 | Switch off v1 (superseded by v2)", True),
        ("## A\nSuperseded invoices are kept", True),
        ("## A\nWhy: the old form was superseded by this one", True),
    ],
)
def test_a_superseded_decision_as_people_type_it(text, stands):
    [decision] = items(FileKind.DECISIONS, text)
    assert (decision.ending is None) == stands


@pytest.mark.parametrize("header", ["Due", "Due by", "Deadline"])
@pytest.mark.parametrize("cell", ["~~2027-01-01~~ 2027-02-18", "2027-01-01 → 18 Feb 2027"])
def test_a_deadline_that_was_put_off(header, cell):
    [thread] = threads.read_threads(document(f"| ID | {header} |\n|-|-|\n| OT-001 | {cell} |"))
    assert thread.due == DAY


@pytest.mark.parametrize("heading", ["[2027-02-18] Met [removed]", "2027-02-18 | Met [removed]"])
def test_a_titles_own_brackets_stay(heading):
    assert log.read_entries(document(f"## {heading}"))[0].title == "Met [removed]"
