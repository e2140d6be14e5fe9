"""Recall reaches the model through the real client."""

import sys

import pytest

from support import run

harness = pytest.importorskip("claude_harness", reason="the harness needs Linux")
pytestmark = pytest.mark.skipif(bool(harness.why_unavailable()), reason=harness.why_unavailable())

REDIS = "We tried Redis and removed it: evictions logged people out"
TAX = "In tax.py, round once, after adding up"


def test_a_lesson_pushed_out_300_lessons_ago_comes_back_with_the_same_mistake(make):
    project = make(bundle=True)
    project.close("Caching", lessons=[REDIS, TAX])
    for first in range(0, 500, 100):
        lessons = [f"Shelf {number} holds box {number * 7}" for number in range(first, first + 100)]
        project.close(f"Stocktaking from {first}", lessons=lessons)
    project.ok("remember", "Tag first", "--when", "zebra"), project.ok("remember", "Sign last")
    older = project.read("memory/topics/older-lessons.md")
    assert older.partition(TAX)[2].count("- Shelf") >= 300
    run(sys.executable, ".pmm/run.py", "status", cwd=project.path)  # installs the libraries
    project.write("src/tax.py", "RATE = 0.2\n").commit()

    prompts = ["Good morning", "Let's put Redis in front of the database", "Is Redis quick?"]
    read = harness.call("Read", file_path=str(project.path / "src/tax.py"))
    replies = [harness.say("Hello"), harness.say("Better not"), read]
    session = harness.run_session(project.path, prompts, replies)

    greeting, proposal, again, after_reading = map(harness.new_text, session.requests)
    assert REDIS not in greeting and TAX not in greeting
    assert "Tag first" in greeting and "zebra" not in greeting  # cue words don't load
    assert prompts[1] in proposal and REDIS in proposal
    assert "From project memory: memory/topics/older-lessons.md:" in proposal
    assert REDIS not in again
    assert TAX in after_reading
    assert "Recalled:" not in proposal  # that line is for the user
