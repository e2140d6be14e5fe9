"""`lost-lesson` and `revived-lesson`, and what `--fix` may bring back."""

from datetime import date

import pytest

from pmm.edit.editor import open_editor
from pmm.edit.restoring import restore_unsaved_losses
from support import ARCHIVE, LOG, THREADS, TOKEN, active, entry

OLDER = "memory/topics/older-lessons.md"
SALES = "memory/sales/lessons.md"
LESSON = "- Globex rejects invoices without a PO number (2026-03-01)\n"
OTHER = "- Wedge the clay twice\n"
RETIRED = f"{ARCHIVE}/retired-{date.today():%Y-%m}.md"


@pytest.fixture
def kept(project):
    project.append("MEMORY.md", f"\n- [Older lessons]({OLDER})\n{LESSON}{OTHER}")
    return project.write(OLDER, "# Older lessons\n").commit()


@pytest.mark.parametrize("path", ["MEMORY.md", OLDER, SALES])
def test_a_lost_lesson_is_named_and_fix_archives_it(kept, path):
    lesson = "- Cone 6 glaze runs on porcelain\n  when it is thick\n"
    kept.append(path, f"\n{lesson}").commit().replace(path, lesson, "- Sieve the slip\n")
    (finding,) = kept.findings()
    assert (finding["rule"], finding["path"]) == ("lost-lesson", path)
    assert "'Cone 6 glaze runs on porcelain when it is thick' is gone" in finding["message"]
    kept.ok("lint", "--fix", "--strict")
    assert f"from {path}\n\n{lesson}" in kept.read(RETIRED)


def test_a_deleted_file_loses_its_lessons(kept):
    kept.append(SALES, "\n- Ring before noon\n").commit().remove(SALES)
    assert "lost-lesson" in kept.rules()


def test_where_sessions_are_private_the_archived_lesson_is_still_shared(make):
    project = make("sharing=private").append("MEMORY.md", f"\n{LESSON}").commit()
    project.replace("MEMORY.md", LESSON, "").ok("lint", "--fix", "--strict")
    assert project.commit().git("grep", "-l", "PO number").stdout.startswith("memory/archive/")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("MEMORY.md", LESSON.replace("2026-03-01", "2026-05-09")),
        ("MEMORY.md", "* globex rejects invoices,\n  without a PO number!\n"),
        ("MEMORY.md", "- Always put a PO number on Globex's invoice\n"),
        ("MEMORY.md", "- Globex has a habit of rejecting things\n- Invoices get a PO number\n"),
        (OLDER, LESSON),
        (SALES, "- An invoice to Globex needs its PO number\n"),
        ("memory/sales/rules.md", "Never send Globex an invoice that lacks the PO number.\n"),
        ("CLAUDE.md", LESSON),
        (RETIRED, f"## Retired 2026-04-01 from MEMORY.md\n\n{LESSON}"),
    ],
)
def test_rewording_redating_moving_and_retiring_are_no_loss(kept, path, text):
    kept.replace("MEMORY.md", LESSON, "")
    before = kept.read(path) if (kept.path / path).exists() else ""
    assert kept.write(path, f"{before}\n{text}").rules() == []


def test_a_line_rewritten_in_place_may_change_more_than_one_that_moved(kept):
    loose = "- Globex bounces an invoice unless it quotes their purchase order\n"
    assert kept.replace("MEMORY.md", LESSON, loose).rules() == []
    assert kept.replace("MEMORY.md", loose, "").append("MEMORY.md", loose).rules() == [
        "lost-lesson"
    ]


def test_an_old_line_only_stands_in_if_it_says_all_of_it(kept):
    repeat, sibling = (
        "- A PO number: Globex rejects invoices without one\n",
        LESSON.replace("Globex", "Initech"),
    )
    kept.append("MEMORY.md", repeat + sibling).commit()
    assert kept.replace("MEMORY.md", LESSON, "").rules() == []
    assert kept.replace("MEMORY.md", repeat, "").rules() == ["lost-lesson"] * 2


def test_the_handoff_and_the_log_are_no_home_for_a_lesson(kept):
    kept.replace("MEMORY.md", LESSON, "").append("NOW.md", LESSON)
    assert "lost-lesson" in kept.append(LOG, entry("2020-01-01") + LESSON).rules()


def test_a_revert_offers_its_lesson_back(kept):
    kept.append("MEMORY.md", "- Fire slowly\n").commit().git("revert", "--no-commit", "HEAD")
    assert "remember 'Fire slowly'" in kept.ok("lint")


def test_a_link_is_no_lesson(kept):
    assert (
        kept.replace("MEMORY.md", f"- [Older lessons]({OLDER})\n", "").remove(OLDER).rules() == []
    )


def test_a_full_memory_file_loses_nothing(kept):
    kept.replace("pmm.toml", "# memory_lines = 200", "memory_lines = 8")
    kept.close(lessons=[f"Fresh thing {word}" for word in "abcdef"])
    assert "PO number" in kept.read(OLDER) and kept.rules() == []


@pytest.mark.parametrize("sharing", ["shared", "private"])
def test_without_git_and_outside_it_the_last_save_is_the_base(make, sharing):
    project = make(f"sharing={sharing}")
    if sharing == "private":
        project.commit()
    project.close("Kickoff", lessons=["Cone 6 runs"], open_threads=[{"thread": "Order clay"}])
    assert project.rules() == []
    row = next(line for line in project.read(THREADS).splitlines(True) if "Order clay" in line)
    assert "lost-entry" in project.replace(THREADS, row, "").rules()
    project.ok("lint", "--fix", "--strict")
    assert project.threads()[0]["thread"] == "Order clay"
    if sharing == "shared":
        assert project.write("MEMORY.md", "# Memory\n").rules() == ["lost-lesson"]


class TestNothingErasedComesBack:
    WORD = "Fake0Fake1"

    def fixed(self, project, *arguments):
        project.ok("lint", "--fix", *arguments)
        assert not {"lost-entry", "lost-lesson"} & set(project.rules(*arguments))
        assert self.WORD not in project.all_text() and TOKEN not in project.all_text()
        return project.all_text()

    @pytest.fixture
    def leaked(self, project):
        self.lesson = f"- The door code is {self.WORD}\n"
        self.row = active("OT-001", f"Change {self.WORD}")
        self.entry = entry("2020-01-01", f"Set {self.WORD}")
        project.append("MEMORY.md", f"\n{self.lesson}").append(LOG, self.entry)
        return project.add_active(self.row).commit()

    def test_erased_everywhere(self, leaked):
        for path in ("MEMORY.md", THREADS, LOG):
            leaked.replace(path, self.WORD, "[removed]")
        assert not {"lost-entry", "lost-lesson"} & set(leaked.rules())

    def test_erased_in_one_place_and_deleted_in_the_others(self, leaked):
        leaked.replace(THREADS, self.WORD, "[removed]").replace(LOG, self.entry, "")
        text = self.fixed(leaked.replace("MEMORY.md", self.lesson, ""))
        assert "The door code is [removed]" in text and "| Set [removed]" in text

    def test_erased_after_it_moved_to_the_archive(self, leaked):
        leaked.write(f"{ARCHIVE}/log-2020-01.md", self.entry.replace(self.WORD, "[removed]"))
        leaked.replace(LOG, self.entry, "").replace(THREADS, self.row, "")
        text = self.fixed(leaked.replace("MEMORY.md", self.lesson, ""))
        assert text.count("| Set [removed]") == 1 and "| Change [removed] |" in text

    def test_erased_in_one_commit_and_deleted_in_the_next(self, leaked):
        for path in ("MEMORY.md", THREADS, LOG):
            leaked.replace(path, self.WORD, "[removed]")
        leaked.commit()
        for path, text in (("MEMORY.md", self.lesson), (THREADS, self.row), (LOG, self.entry)):
            leaked.replace(path, text.replace(self.WORD, "[removed]"), "")
        assert "door code is [removed]" in self.fixed(leaked.commit(), "--base", "HEAD~2")

    def test_a_whole_line_erased_leaves_other_losses_in_sight(self, kept):
        kept.append("MEMORY.md", f"- {self.WORD} opens the door\n").commit()
        kept.replace("MEMORY.md", f"{self.WORD} opens the door", "[removed]")
        assert kept.rules() == []
        assert "PO number" in self.fixed(kept.replace("MEMORY.md", LESSON, ""))

    def test_a_short_word_is_not_cut_out_of_longer_ones(self, kept):
        kept.append("MEMORY.md", "- Ask ex first\n").commit()
        kept.replace("MEMORY.md", " ex ", " [removed] ").replace("MEMORY.md", LESSON, "")
        assert LESSON in self.fixed(kept)

    def test_a_secret(self, project):
        texts = {
            "MEMORY.md": f"\n- Deploy with {TOKEN}\n",
            LOG: entry("2020-01-01", TOKEN),
            "memory/sales/decisions.md": f"\n## 2020-01-01 | Keep {TOKEN}\n",
        }
        row = active("OT-001", "Rotate", context=TOKEN)
        for path, text in texts.items():
            project.append(path, text)
        project.add_active(row).commit().replace(THREADS, row, "")
        for path, text in texts.items():
            project.replace(path, text, "")
        assert all(words in self.fixed(project) for words in ("Deploy with", "Keep", "Rotate"))


@pytest.mark.parametrize(
    ("path", "live", "is_revived"),
    [
        (OLDER, "(2026-03-01)", True),
        ("MEMORY.md", "(2026-03-01)", True),
        (OLDER, "(2026-04-01)", True),
        ("MEMORY.md", "(2026-04-01)", False),
        (OLDER, "(2026-04-02)", False),
        (SALES, "(2026-03-01)", False),
    ],
)
def test_a_retired_line_is_live_again_unless_it_was_saved_afresh(kept, path, live, is_revived):
    kept.replace("MEMORY.md", LESSON, "")
    kept.write(RETIRED, f"## Retired 2026-04-01 from MEMORY.md\n\n{LESSON}\nReplaced by: No PO\n")
    kept.append(path, "\n" + LESSON.replace("(2026-03-01)", live))
    message = "this was retired on 2026-04-01, and replaced by 'No PO'"
    assert [(f["path"], f["message"]) for f in kept.findings()] == [(path, message)] * is_revived


def test_what_only_the_last_save_has_is_put_back_before_the_next(project):
    project.close("Kickoff", lessons=["Cone 6 runs"], open_threads=[{"thread": "Order clay"}])
    row = next(line for line in project.read(THREADS).splitlines(True) if "Order clay" in line)
    project.replace(THREADS, row, "").write("MEMORY.md", "# Memory\n")
    assert restore_unsaved_losses(open_editor(str(project.path))) == [
        "the thread OT-001 (Order clay) is back, closed",
        "the lesson 'Cone 6 runs' is in the archive",
    ]
    project.replace("pmm.toml", "[rules]\n", '[rules]\nlost-lesson = "off"\n')
    assert len(restore_unsaved_losses(open_editor(str(project.path)))) == 1


def test_what_git_has_is_left_to_fix(kept):
    kept.replace("MEMORY.md", LESSON, "")
    assert restore_unsaved_losses(open_editor(str(kept.path))) == []
