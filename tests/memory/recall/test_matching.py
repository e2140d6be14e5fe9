"""Which threads and which route `wake` names for a task."""

import re

import pytest

from support import active


def flagged(project, task):
    return re.findall(r"(?m)^- (OT-\d+).*matches the task", project.ok("wake", task))


@pytest.mark.parametrize(
    ("task", "title"),
    [
        ("PRICING", "Pricing table"),
        ("retries", "The retry policy"),
        ("Preis", "Die Sonderpreisliste"),
        ("Preisliste", "Der Preis"),
        ("見積書を送る", "新しい見積書の作成"),
        ("견적서를 보내기", "새 견적서 작성"),
        ("cafe", "Café menu"),
    ],
)
def test_the_thread_that_matches_comes_first(project, task, title):
    project.add_active(active("OT-001", "Other", "high"), active("OT-002", title, "low"))
    assert re.findall(r"(?m)^- (OT-\d+)", project.ok("wake", task)) == ["OT-002", "OT-001"]
    assert flagged(project, task) == ["OT-002"]


@pytest.mark.parametrize(
    "task", ["add a new endpoint", "our funding round", "write a note", "thanks", "OT-099"]
)
def test_generic_words_and_parts_of_words_match_nothing(project, task):
    titles = ["Renew insurance", "Add the newsletter", "Background jobs", "Write the report"]
    project.add_active(*(active(f"OT-00{n}", title) for n, title in enumerate(titles, 1)))
    assert flagged(project, task) == []


@pytest.mark.parametrize("name", ["OT-002", "ot-2", "(OT-0002)"])
def test_an_id_wins(project, name):
    project.add_active(active("OT-001", "Globex proposal"), active("OT-002"))
    assert flagged(project, f"the Globex proposal, or rather {name}") == ["OT-002"]


@pytest.mark.parametrize(
    ("task", "route"),
    [
        ("Globex price", ["sales"]),
        ("write the newsletter for March", ["marketing"]),
        ("some marketing", ["marketing"]),
        ("a newsletter about pricing", []),
        ("the pricing page", []),
        ("a supplement", []),
    ],
)
def test_a_route_is_named_only_beyond_doubt(project, task, route):
    assert re.findall(r"Route: (\w+)", project.ok("wake", task)) == route
