from datetime import date

import pytest

from pmm.text.periods import find_period, read_period

TODAY = date(2027, 3, 10)  # a Wednesday


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2027-02", "2027-02-01", "2027-02-28"),
        ("February", "2027-02-01", "2027-02-28"),
        ("in  FEB 2024", "2024-02-01", "2024-02-29"),
        ("march", "2027-03-01", "2027-03-31"),
        ("December", "2026-12-01", "2026-12-31"),
        ("2026", "2026-01-01", "2026-12-31"),
        ("3 March 2027", "2027-03-03", "2027-03-03"),
        ("yesterday", "2027-03-09", "2027-03-09"),
        ("last week", "2027-03-01", "2027-03-07"),
        ("this week", "2027-03-08", "2027-03-14"),
        ("last month", "2027-02-01", "2027-02-28"),
        ("since February", "2027-02-01", "2027-03-10"),
        ("from 2027-01-05 to 31.01.2027", "2027-01-05", "2027-01-31"),
        ("from February to April", "2026-02-01", "2026-04-30"),
        ("from November to February", "2026-11-01", "2027-02-28"),
    ],
)
def test_a_period_is_read(text, first, last):
    assert tuple(map(str, read_period(text, TODAY))) == (first, last)


@pytest.mark.parametrize(
    "text",
    ["", "recent", "2027-13", "01/02/2027", "2027-02-30", "from 2027-02-02 to 2027-02-01", "mayor"],
)
def test_anything_else_is_no_period(text):
    assert read_period(text, TODAY) is None


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("what did we decide in February?", "in February"),
        ("prices last week, for Globex", "last week"),
        ("the May 2026 offer", "May 2026"),
        ("we may march on with 2000 users", None),
    ],
)
def test_a_period_is_found_in_running_text(text, phrase):
    found = find_period(text, TODAY)
    assert (found and text[found.start : found.end]) == phrase
