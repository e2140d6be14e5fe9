import json
import os
import shlex
import time

import time_machine

from pmm.operations.tidy import LIMIT
from pmm.operations.views.loose_ends import MOST_FILES
from support import active

TERMS = "memory/sales/terms.md"


def found(project, kind):
    findings = json.loads(project.ok("tidy", "--format=json"))["findings"]
    return [finding for finding in findings if finding["kind"] == kind]


def obey(project, finding):
    return project.ok(*shlex.split(finding["command"].partition(".pmm/run ")[2]))


def test_a_fresh_project_has_nothing_to_tidy(project):
    assert project.ok("tidy") == "Nothing needs a look.\n" and "tidy" not in project.ok("wake")


def test_a_key_is_not_passed_over_in_silence(project):
    assert "--done abc123" in project.refused("tidy", "abc123", code=2)


def test_the_command_under_a_point_settles_it(project):
    project.append(
        TERMS, "\n- Globex: 1,050 a day (2021-01-01)\n- Globex: 900 a day (2020-01-01)\n"
    )
    before = project.snapshot()
    [pair] = found(project, "rivals")
    assert project.snapshot() == before
    obey(project, pair)
    assert "900" not in project.read(TERMS) and found(project, "rivals") == []
    obey(project, *found(project, "no-cues"))
    assert project.read(TERMS).count("Globex") == 1 and found(project, "no-cues") == []


def test_what_is_fine_returns_only_if_it_changes(project):
    project.add_active(active("OT-001"), active("OT-002", "Waits"))
    project.ok("thread", "edit", "2", "--wait", "2999-01-01")
    [quiet] = found(project, "quiet-thread")
    project.ok("tidy", "--done", quiet["key"])
    assert found(project, "quiet-thread") == []
    project.ok("thread", "edit", "1", "--title", "Book the hall")
    assert found(project, "quiet-thread")
    assert "not a key" in project.refused("tidy", "--done", "OT-001")


def test_a_preference_that_recurs_is_proposed_and_never_written(project):
    for text in ("Wants British spelling", "Likes tea", "Prefers British spellings."):
        project.close(text, diary={"user_preferences_observed": text})
    [preference] = found(project, "preference")
    assert "British" in preference["lines"][0] and "British" in project.ok("wake")
    assert "British" not in project.read("memory/project-profile.md")
    project.append("memory/project-profile.md", "\n- Use British spelling\n")
    assert found(project, "preference") == []


def test_a_deleted_file_and_a_date_long_past(project):
    project.write("src/tax.py", "x").append("MEMORY.md", "\n- Rates are in `src/tax.py`\n").commit()
    project.remove("src/tax.py").commit()
    project.append("memory/operations/suppliers.md", "| Fair | stand | 50 | 2020-01-01 |\n")
    assert "Fair" in found(project, "past-date")[0]["lines"][0]
    obey(project, *found(project, "stale-path"))
    assert found(project, "stale-path") == []


def test_it_is_bounded_and_suggested_once_a_week(project):
    project.add_active(*(active(f"OT-{n:03}", f"Job {n} {'x' * 200}") for n in range(1, 40)))
    said = project.ok("tidy")
    assert len(said) <= LIMIT and "There is more" in said
    for days, is_suggested in ((0, True), (2, False), (8, True)):
        with time_machine.travel(time.time() + days * 86_400):
            assert ("39 quiet threads" in project.ok("wake")) == is_suggested


def test_no_briefing_suggests_tidy_soon_after_it_was_done(project):
    for number in range(1, 5):
        project.ok("thread", "add", f"Quiet matter {number}")
    with time_machine.travel(time.time() + 40 * 86400):
        project.ok("tidy", "--done", found(project, "quiet-thread")[0]["key"])
        assert "tidy" not in project.ok("wake")
    with time_machine.travel(time.time() + 48 * 86400):
        assert "tidy`: 3 quiet threads" in project.ok("wake")


def test_of_very_many_notes_only_the_latest_are_read(project):
    rates = "- {0}: 900 a day (2020-01-01)\n- {0}: 950 a day (2021-01-01)\n".format
    project.append(TERMS, "\n" + rates("Globex")).write("memory/topics/old.md", rates("Initech"))
    assert len(found(project, "rivals")) == 2
    for path in (TERMS, "memory/topics/old.md"):
        os.utime(project.path / path, (0, 0))
    for number in range(MOST_FILES):
        project.write(f"memory/topics/note-{number}.md", "# Note\n")
    [pair] = found(project, "rivals")
    assert "Globex" in pair["command"]
