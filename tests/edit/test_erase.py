import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmm import SIZE_LIMIT
from pmm.errors import RefusedError
from pmm.memory.formats.free_text import FreeText
from pmm.memory.formats.handoff import read_handoff
from pmm.operations.call import Call
from pmm.operations.erase import erase
from pmm.system.cache import project_cache
from pmm.system.notes import SessionNotes
from pmm.text.erasure import Erasure
from pmm.text.tables import format_row
from support import LOG, THREADS, TOKEN, Folder

TEXT = "Walrus7Kettle"  # no label gives it away, so it can be saved
DRAFT = "planning/drafts/idea.txt"


def holders(*folders, text=TEXT):
    """Every file with the text in it, pmm's own folder in .git included."""
    paths = (path for folder in folders for path in Path(folder).rglob("*") if path.is_file())
    return [path.name for path in paths if text.lower().encode() in path.read_bytes().lower()]


def spread(project, text=TEXT):
    project.close(
        f"Met {text}",
        f"Call {text}",
        lessons=[text, f"Ask {text} first"],
        decisions=[{"text": f"Hire {text}"}],
        open_threads=[{"thread": text, "context": f"See {text}"}],
        diary={"context": text},
    )
    project.ok("thread", "edit", "1", "--context", "Other")
    project.close("Later", f"Still {text}")
    return project


@pytest.mark.parametrize("with_git", [True, False])
@pytest.mark.parametrize("sharing", ["shared", "private"])
def test_every_copy_loses_the_text_and_nothing_brings_it_back(make, sharing, with_git):
    project = make(f"sharing={sharing}")
    if with_git:
        project.commit()
    spread(project).write(DRAFT, TEXT.upper())
    if with_git:
        project.commit()
    SessionNotes(str(project.path), "a").forgotten.add(f"asked about {TEXT}")
    project.ok("view", "--no-open")
    cache = Folder(project_cache(str(project.path))).write("forgotten/a", TEXT).path
    assert len(holders(project.path)) >= 9

    output = project.ok("erase", TEXT, "--yes")
    assert TEXT.lower() not in output.lower() and f"{DRAFT}, line 1" in output
    assert ("history still holds it" in output) == with_git
    assert holders(project.path, cache) == [] and project.rules() == []
    assert read_handoff(project.read("NOW.md")).title == "Later"
    assert "Ask [removed] first" in project.read("MEMORY.md")

    project.ok("lint", "--fix")
    project.close("Next", "More")
    assert holders(project.path) == []
    assert "No memory file holds" in project.ok("erase", TEXT, "--yes")


def test_the_page_that_view_wrote_goes_even_where_it_spells_the_text_otherwise(project):
    project.write("NOW.md", "Use a7<b&**Kettle**\n").ok("view", "--no-open")
    project.ok("erase", "a7<b&**Kettle**", "--yes")
    assert holders(project.path, text="Kettle") == []


def test_it_shows_where_and_asks_first(project):
    project.write("NOW.md", f"a\r\n{TOKEN}\r\nb {TOKEN}\r\n")
    for answer in ("n\n", ""):
        shown = project.refused("erase", TOKEN, stdin=answer)
        assert "NOW.md, lines 2, 3" in shown and "--yes" in shown and TOKEN[:8] not in shown
    project.ok("erase", TOKEN, stdin="y\n")
    assert project.read("NOW.md") == "a\r\n[removed]\r\nb [removed]\r\n"


@pytest.mark.parametrize(
    ("arguments", "stdin"), [(["-h7x", "Kettle"], None), (["-"], "-h7x Kettle\n")]
)
def test_any_way_of_giving_the_text_is_taken_and_not_echoed(project, arguments, stdin):
    project.write("NOW.md", "Use -h7x Kettle\n")
    assert "Kettle" not in project.ok("erase", *arguments, "--yes", stdin=stdin)
    assert project.read("NOW.md") == "Use [removed]\n"


@pytest.mark.parametrize("text", ["", "ab", "` `", "[removed]"])
def test_a_text_that_means_nothing_is_refused(project, text):
    assert "Error" in project.refused("erase", text, "--yes", code=2)


def test_a_text_that_is_part_of_a_files_form_is_refused(project):
    project.ok("thread", "add", "Book the room")
    assert "would break" in project.refused("erase", "Active Threads", "--yes")


def test_from_a_worktree_the_private_memory_loses_it_too(make, tmp_path):
    project = spread(make("sharing=private").commit()).commit()
    project.git("worktree", "add", tmp_path / "tree")
    output = Folder(tmp_path / "tree").ok("erase", TEXT, "--yes")
    assert "in the main checkout" in output and "other checkouts" in output
    assert holders(tmp_path / "tree") == [] and TEXT not in project.read(LOG)
    project.ok("erase", TEXT, "--yes")
    assert holders(tmp_path) == []


def test_it_says_what_git_holds(project, tmp_path):
    project.commit().write("NOW.md", TEXT)
    assert "doesn't hold it" in project.ok("erase", TEXT, "--yes")
    project.write("NOW.md", TEXT).git("add", "NOW.md")
    assert "it is staged" in project.ok("erase", TEXT, "--yes")
    project.write("NOW.md", TEXT).write("app.env", TEXT).commit()
    commit = project.git("rev-parse", "--short", "HEAD").stdout.strip()
    output = project.ok("erase", TEXT, "--yes")
    assert f"since commit {commit}" in output and "not been pushed" in output
    assert "isn't memory: app.env" in output and project.read("app.env") == TEXT
    project.git("init", "--bare", tmp_path / "remote")
    project.git("remote", "add", "origin", tmp_path / "remote")
    project.git("push", "origin", "HEAD")
    assert "It has been pushed" in project.ok("erase", TEXT, "--yes")


def test_it_says_what_it_could_not_reach(project):
    project.write(DRAFT, f"caf\xe9 {TEXT}".encode("latin-1"))
    project.write(f"planning/drafts/{TEXT}.md", "a").write("planning/drafts/b.md", b"\0")
    result = project.pmm("erase", TEXT, "--yes")
    assert result.exit_code == 1 and "Not searched: planning/drafts/b.md is binary" in result.output
    assert "name of planning/drafts/[removed].md" in result.output
    assert (project.path / DRAFT).read_bytes() == b"caf\xe9 [removed]"


def test_a_name_stays_inside_longer_words(project):
    output = project.write("NOW.md", "Zed and ZED, amazed\n").ok("erase", "zed", "--yes")
    assert project.read("NOW.md") == "[removed] and [removed], amazed\n"
    assert "inside longer words, in " in output


def test_one_file_that_cannot_be_written_stops_it_all(project):
    project.write("NOW.md", TEXT).write(DRAFT, TEXT)
    os.chmod(project.path / DRAFT, 0o444)
    assert "read-only" in project.refused("erase", TEXT, "--yes")


PIECES = ["a7", "Q", " ", "\n", "|", "@a.md", "[a](b.md)", "<!--", "-->", "OT-9", "\\", "é", " · "]


@given(st.lists(st.sampled_from(PIECES), max_size=5).map(lambda pieces: f"z9{''.join(pieces)}"))
def test_a_text_is_found_however_a_cell_has_spelled_it(text):
    row = format_row([FreeText().inline(f"see {text} now")])
    assert Erasure(text).applied_to(row).split() == ["|", "see", "[removed]", "now", "|"]


@pytest.mark.parametrize(
    ("text", "written", "erased"),
    [
        ("p@ss w0rd", "x://a:p%40ss%20w0rd@b", "x://a:[removed]@b"),
        ("a-->b9", "<!-- a--\\>b9 -->", "<!-- [removed] -->"),
        (TEXT, f"{TEXT[:9]}… and {TEXT[:9]}", f"[removed]… and {TEXT[:9]}"),
        (TEXT, f"-p{TEXT}(old)", "-p[removed] (old)"),
        ("one 1\ntwo", "- one 1\r\n  two\r\n", "- [removed]\r\n"),
        ("use ab1", "use `ab1 cd`", "[removed]` cd`"),
        ("caf\xe9", "cafe\u0301", "[removed]"),
        ("山田太郎", "は山田太郎です", "は[removed]です"),
    ],
)
def test_other_spellings(text, written, erased):
    assert Erasure(text).applied_to(written) == erased


@pytest.mark.parametrize(
    ("text", "written", "erased"),
    [
        ("O'Neil", "O’Neil's, O'Neill", "[removed]'s, O'Neill"),
        ("Jo–Ann", "Jo-Ann, Jo-Anne", "[removed], Jo-Anne"),
        ("ann@b.test", "OT-001 (Ask ann b.test)", "OT-001 (Ask [removed])"),  # as 0.2.0 logged it
        ("@bob", "@bob has a bobsled, bob", "[removed] has a bobsled, bob"),
    ],
)
def test_marks_that_get_swapped(text, written, erased):
    assert Erasure(text).applied_to(written) == erased


@pytest.mark.parametrize("title", ["Ask ann@b.test (or [Bo] <bo>)", "a) one, OT-001 b(", "a ` b"])
def test_the_log_has_a_threads_title_word_for_word_or_not_at_all(project, title):
    project.close(open_threads=[title, "Second"])
    listed = project.read(LOG).partition("**Open threads created:** ")[2].partition("\n")[0]
    first = f"OT-001 ({title})" if title.startswith("Ask") else "OT-001"
    assert listed == f"{first}, OT-002 (Second)" and project.rules() == []


def test_a_worktrees_draft_does_not_bring_it_back(project, tmp_path):
    project.commit().git("worktree", "add", tmp_path / "tree")
    tree = Folder(tmp_path / "tree").write(DRAFT, TEXT)
    tree.close()
    assert f"in another worktree, {tree.path}" in project.ok("erase", TEXT, "--yes")
    tree.close("Again")
    assert holders(tmp_path) == []


def test_copies_from_before_a_move_lose_it_but_not_a_neighbours(generated, empty):
    moved, neighbour = (generated(empty.path / name) for name in ("app", "other"))
    empty.commit()
    for project in (moved, neighbour):
        project.close(diary={"context": TEXT})
    Folder(moved.path.rename(empty.path / "svc")).ok("erase", TEXT, "--yes")
    assert holders(empty.path / ".git/pmm/in-app") == []
    assert holders(empty.path / ".git/pmm/in-other") != []


def test_claude_codes_own_memory_loses_it_or_is_named(project, tmp_path, monkeypatch):
    own = Folder(tmp_path / "own").write("MEMORY.md", f"- {TEXT} pays late\n")
    project.write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": str(own.path)}))
    with monkeypatch.context() as sandbox:
        sandbox.setattr(os, "access", lambda path, mode: Path(path) != own.path)
        assert "can't be written from here" in project.refused("erase", TEXT, "--yes")
    assert f"1 file in Claude Code's own memory, {own.path}" in project.refused("erase", TEXT)
    project.ok("erase", TEXT, "--yes")
    assert own.read("MEMORY.md") == "- [removed] pays late\n"


def test_without_git_other_files_and_other_encodings_are_named(project):
    project.write("people.csv", "Müller,1").write(DRAFT, "Müller".encode("cp1252"))
    output = project.refused("erase", "Müller", "--yes")
    assert "isn't memory: people.csv" in output and f"{DRAFT} is not UTF-8" in output


def test_a_merge_carries_it_over_though_longer_words_and_other_files_hold_it(project):
    project.write("docs/team.md", "Anna\n").close(lessons=["See Annapolis", "Anna likes paper"])
    project.commit().git("checkout", "-b", "other")
    project.ok("remember", "Ring ANNA before noon")
    project.commit().git("checkout", "main")
    project.ok("erase", "Anna", "--yes")
    project.commit().git("merge", "other", check=False)
    project.ok("resolve")
    lessons = project.read("MEMORY.md")
    assert "Ring [removed] before" in lessons and "See Annapolis" in lessons


def test_damage_is_refused_even_if_it_arises_while_the_user_decides(project):
    def agrees(_):
        project.replace(THREADS, "Open Things", "Active Threads")
        return True

    project.ok("thread", "add", "Book the room")
    project.replace(THREADS, "Active Threads", "Open Things").write("NOW.md", "Active Threads\n")
    with pytest.raises(RefusedError, match="would break"):
        erase(Call(str(project.path)), "Active Threads", agrees)
    assert project.read("NOW.md") == "Active Threads\n"


def test_the_page_goes_however_large_it_is(project):
    project.commit().ok("remember", f"Use {TEXT}")
    project.ok("view", "--no-open")
    (page,) = project.path.glob(".git/**/memory.html")
    page.write_bytes(page.read_bytes() + b" " * SIZE_LIMIT)
    project.ok("erase", TEXT, "--yes")
    assert not page.exists()
