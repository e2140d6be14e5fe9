"""The request sets in benchmarks/ still meet their targets, on the halves that were held out."""

import importlib

import pytest

from support import REPOSITORY


@pytest.fixture
def quality(monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "benchmarks")
    return importlib.import_module("quality")


def test_matching(quality):
    tally = quality.score_matching(tuning=False)
    assert tally.share("right thread first") >= 0.8
    assert tally.share("right flags") > 0.85
    assert tally.share("right routes") >= 0.9


def test_recall(quality):
    tally = quality.score_recall(tuning=False)
    assert tally.share("recalled") >= 0.85
    assert tally.share("silent") >= 0.9


def test_hints_about_outdated_lines(quality):
    tally = quality.score_outdated(tuning=False)
    assert tally.share("listed") >= 0.85
    assert tally.share("other lines") <= 1
    assert tally.share("silent") >= 0.9
