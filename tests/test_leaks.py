"""No secret is saved, private text stays private, and what git doesn't keep has a copy."""

import json
import shutil

import pytest

from pmm.operations.call import Call
from pmm.operations.table import perform
from pmm.text.secrets.scan import mask
from support import ARCHIVE, PMM, THREADS, Folder, active, closed, run

OLD, NEW = "Kq7vX2" + "mLp9Rt4Zw", "Hd3nB8" + "sYe6Wc1Uj"  # made up
TERMS = "memory/sales/terms.md"
DRAFT = "planning/drafts/plan.md"
LOGINS = f"\n## Logins\n\n| Site | Password |\n|---|---|\n| Shop | {OLD} |\n"


def staged(project):
    project.git("init")
    project.git("add", "-A")
    return project.git("grep", "--cached", "-hI", "").stdout


def shared_page(project):
    project.ok("view", "--no-open", "--output", "../copy.html")
    return project.read("../copy.html")


@pytest.mark.parametrize("site", ["Bank", "Shop"])
@pytest.mark.parametrize("severity", ["error", "warning"])
def test_a_cell_is_judged_under_its_column(project, site, severity):
    project.append(TERMS, LOGINS).append("pmm.toml", f'secret = "{severity}"\n')
    said = project.refused("remember", f"| {site} | {NEW} |", "--in", "sales/terms.md")
    assert "secret" in said and NEW not in said


def test_a_replaced_password_is_neither_printed_nor_archived(project):
    project.append(TERMS, LOGINS)
    said = project.ok("remember", "| Shop | in the vault |", "--in", "sales/terms.md")
    assert "[secret]" in said and OLD not in said + project.all_text()


def test_a_threads_password_column_is_masked_in_json(project):
    project.replace(THREADS, "| Resolution |\n|---|", "| Resolution | Password |\n|---|---|")
    project.append(THREADS, closed("OT-001").replace("Done", f"Done | {OLD}"))
    listed = json.loads(project.ok("thread", "list", "--all", "--format", "json"))
    assert listed["threads"][0]["password"] == "[secret]"


def test_a_secret_that_only_its_neighbours_give_away_is_masked_as_it_moves(project):
    project.replace("pmm.toml", "# closed_threads = 20", "closed_threads = 1")
    project.add_active(active("OT-002"))
    project.replace(THREADS, "| Resolution |\n|---|", "| Resolution | Password |\n|---|---|")
    project.append(THREADS, closed("OT-001").replace("Done", f"Done | {OLD}"))
    assert "Moved 1" in project.close(close_threads=[{"id": "OT-002", "resolution": "Done"}])
    assert OLD not in project.all_text() and "| Done | [secret] |" in project.all_text()


def severities(project):
    return [found["severity"] for found in project.findings() if found["rule"] == "secret"]


def test_only_the_secrets_that_init_found_are_warnings(empty):
    empty.write("MEMORY.md", f"- Password: {OLD}\n").ok("init", ".")
    assert severities(empty) == ["warning"] and OLD not in empty.read("pmm.toml")
    assert severities(empty.append("MEMORY.md", f"- Password: {OLD}\n")) == ["warning", "error"]
    assert severities(empty.write("MEMORY.md", f"- Password: {NEW}\n")) == ["error"]


def test_upgrade_narrows_a_warning_for_a_whole_file(make):
    project = make(bundle=True).append("MEMORY.md", f"- Password: {OLD}\n")
    comment = "# Broken before pmm checked it. Remove each line once its file is mended."
    project.append("pmm.toml", f'{comment}\n[per-path."MEMORY.md"]\nsecret = "warning"\n')
    project.ok("upgrade")
    assert severities(project.append("MEMORY.md", f"- Password: {NEW}\n")) == ["warning", "error"]


@pytest.mark.parametrize("git", [True, False])
def test_private_text_reaches_neither_git_nor_the_shared_page(make, git):
    project = make("sharing=private")
    if git:
        project.commit()
    project.append(".gitignore", "mine.md\n")
    project.write("memory/sales/mine.md", "- Our floor is numbat\n- Our ceiling is numbat2\n")
    project.write("CLAUDE.local.md", "@pay.md\n").write("pay.md", "- My pay is bilby\n")
    project.ok("remember", "Hosting is with Initech")
    project.ok("forget", "Our floor")
    decision = {"text": "Drop Initech, over the quokka", "replaces": "with Initech"}
    project.close("Quokka", "Ask quokka", decisions=[decision], open_threads=["The quokka"])
    page = shared_page(project).lower()
    assert "hosting is with initech" in page and "nothing is open" not in page
    assert "bilby" not in page
    for word in ("quokka", "numbat"):
        assert word not in page + staged(project).lower() and word in project.all_text()


def test_decisions_that_leave_an_ignored_state_stay_out_of_git(make):
    project = make("layout=two-file").write(".gitignore", "current-state.md\nsession-log.md\n")
    project.replace("pmm.toml", "# state_lines = 60", "state_lines = 20")
    assert "Made room" in project.close(decisions=[f"Quokka number {n}" for n in range(20)])
    assert "Quokka" not in staged(project)


@pytest.mark.parametrize("then", ["uninstall", "an older branch"])
def test_a_wrap_up_in_the_inbox_is_never_staged(make, tmp_path, then):
    project = make(bundle=True)
    if then != "uninstall":
        project.commit().git("clone", ".", "../clone")
        project = Folder(tmp_path / "clone")
        perform("start_session", Call(str(project.path), "s"))
    project.write(".pmm/inbox/s.toml", "quokka")
    if then == "uninstall":
        project.ok("uninstall")
    else:
        project.git("switch", "--orphan", "old")
    assert "quokka" not in staged(project.write("a", "a"))


@pytest.mark.parametrize(
    ("rules", "rule", "path"),
    [
        (".gitignore", "[Ss]ales/", TERMS),
        (".gitignore", "", DRAFT),
        ("memory/topics/.gitignore", "*", "memory/topics/mine.md"),
    ],
)
def test_whatever_git_ignores_outlives_git_clean(project, rules, rule, path):
    project.write(rules, rule).write(path, "- Quokka\n").commit().close()
    project.commit().git("clean", "-fdx")
    assert "gone missing" in project.ok("wake")
    project.close("Meanwhile")
    project.ok("restore")
    assert project.read(path) == "- Quokka\n" and "Quokka" not in staged(project)
    assert "gone missing" not in project.remove(path).ok("wake")


def test_a_draft_of_the_same_name_does_not_replace_the_copy(project):
    call = Call(str(project.commit().path), "s")
    for text in ("Quokka", "Numbat"):
        project.git("clean", "-fdx")
        project.write(DRAFT, text)
        perform("check_edit", call, path=DRAFT)
    project.ok("restore")
    assert "Quokka" in project.all_text() and project.read(DRAFT) == "Numbat"


@pytest.mark.parametrize("option", [[], ["--discard"]])
def test_a_pull_that_makes_the_sessions_private_is_noticed(project, option):
    project.commit().close(now="Quokka", open_threads=["First"])
    project.commit().replace("pmm.toml", '"shared"', '"private"')
    project.git("rm", "-r", "NOW.md", "memory/sessions", "memory/project-profile.md")
    assert "gone missing" in project.commit().ok("wake")
    assert "restore" in project.refused("thread", "add", "Next")
    project.ok("restore", *option)
    assert ("OT-002" in project.ok("thread", "add", "Next")) == (not option)
    assert "gone missing" not in project.ok("wake")


def test_sharing_again_takes_our_ignore_rules_out(make):
    project = make("sharing=private", bundle=True).append(".gitignore", "/mine\n").commit()
    project.close(now="Quokka")
    assert ".gitignore" in project.replace("pmm.toml", '= "private"', '= "shared"').ok("upgrade")
    assert "Quokka" in staged(project) and project.read(".gitignore") == "/mine\n"


def test_a_diary_outside_the_project_stops_no_other_save(project, tmp_path):
    shutil.move(project.commit().path / "memory/diary", tmp_path / "synced")
    try:
        (project.path / "memory/diary").symlink_to(tmp_path / "synced")
    except OSError:
        pytest.skip("no symlinks here")
    perform("save_summary", Call(str(project.path), "s"), summary="Quokka")
    project.ok("remember", "A lesson")
    assert "waiting" in project.ok("wake")
    (project.path / "memory/diary").unlink()
    project.ok("remember", "Another lesson")
    assert "Quokka" in project.all_text()


def test_a_worktree_says_when_its_clone_is_gone(make, tmp_path):
    main = make("sharing=private").commit()
    main.git("worktree", "add", "../tree")
    assert "worktree repair" not in Folder(tmp_path / "tree").ok("wake")
    main.path.rename(tmp_path / "moved")
    assert "worktree repair" in Folder(tmp_path / "tree").ok("wake")


@pytest.mark.parametrize(
    "others", [{}, {"CLAUDE.md": "Be brief\n", "README.md": "See [our news](NOW.md)\n"}]
)
def test_a_page_for_visitors_is_not_taken_as_the_handoff(empty, others):
    for path, text in others.items():
        empty.write(path, text)
    assert "@NOW.md" in empty.write("NOW.md", "# News\n").refused("init", ".")
    empty.write("CLAUDE.md", "Read NOW.md first\n").ok("init", ".")


def test_a_column_is_known_past_short_rows_and_escaped_bars(project):
    rows = f"| a \\| b | Password |\n|---|---|\n| Short\n| c \\| d | {OLD} |\n"
    assert severities(project.append(TERMS, f"\n{rows}")) == ["error"]


def test_ignored_threads_stay_out_of_a_shared_log(project):
    project.write(".gitignore", f"{THREADS}\n")
    project.close(open_threads=[{"thread": "Quokka", "priority": "high"}])
    assert "Quokka" not in staged(project) and project.rules() == []


def test_the_rules_hold_where_git_refuses(project):
    project.write(".gitignore", "terms.md\n").append(TERMS, "\n- Quokka\n").commit()
    assert "Quokka" not in shared_page(project.write(".git/config", "[damaged"))


def test_own_patterns_hold_for_a_prompt_that_recalls_nothing(project):
    project.replace("pmm.toml", "# patterns = ['ACME-[0-9]{12}']", "patterns = ['#[0-9]']")
    event = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": "s",
        "prompt": "https://a.test/#7",
    }
    run(*PMM, "hook", cwd=project.path, input=json.dumps(event))
    assert Call(str(project.path), "s").notes.requests.read() == ["https://a.test/[secret]"]


def test_masking_a_moving_secret_spares_what_only_looks_like_it(project):
    project.replace("pmm.toml", "# closed_threads = 20", "closed_threads = 1")
    project.add_active(active("OT-003"))
    archive, earlier = f"{ARCHIVE}/threads-2020-01.md", closed("OT-001", f"Order {OLD}")
    head = "| ID | Thread | Opened | Closed | Resolution |\n|---|---|---|---|---|\n"
    project.write(archive, f"# Closed Threads\n\n{head}{earlier}")
    project.replace(THREADS, "| Resolution |\n|---|", "| Resolution | Password |\n|---|---|")
    project.append(THREADS, closed("OT-002", f"Part {OLD}7").replace("Done", f"Done | {OLD}"))
    project.close(close_threads=[{"id": "OT-003", "resolution": "Done"}])
    assert all(text in project.read(archive) for text in (earlier, f"Part {OLD}7", "| [secret] |"))


def test_retired_private_text_is_not_staged_on_an_earlier_branch(project):
    project.write(".gitignore", "mine.md\n").commit().git("branch", "earlier")
    project.write("memory/sales/mine.md", "- Quokka\n").ok("forget", "Quokka")
    project.commit().git("switch", "earlier")
    project.close()
    assert "Quokka" in project.all_text() and "Quokka" not in staged(project)


def test_a_refused_wrap_up_is_not_staged_though_nothing_was_ever_saved(project):
    project.commit().write(".pmm/inbox/s.toml", "quokka")
    assert project.pmm("close", ".pmm/inbox/s.toml").exit_code == 1
    assert "quokka" not in staged(project)


def test_a_password_that_stays_in_its_row_is_not_copied_to_the_archive(project):
    project.append(TERMS, f"\n| Site | User | Password |\n|---|---|---|\n| Shop | me | {OLD} |\n")
    project.ok("remember", "| Shop | you | |", "--in", "sales/terms.md")
    assert f"| Shop | you | {OLD} |" in project.read(TERMS)
    assert project.all_text().count(OLD) == 1


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "label",
    [
        "The password for the shop\n  portal is ",
        "The password\n  for the portal is ",
        "The password for the portal\n  is ",
        "The password for the portal is\n  ",
        "Router password:\n  - ",
    ],
)
def test_a_wrapped_label_still_gives_a_password_away(label, newline):
    assert OLD not in mask(f"- {label}{OLD}\n".replace("\n", newline))


def test_the_name_of_an_ignored_note_stays_out_of_a_shared_index(project):
    project.write(".gitignore", "memory/topics/hr/\n")
    project.write("memory/topics/hr/dismissal.md", "# Plan\n\n- In March\n")
    assert "dismissal" not in project.ok("lint", "--fix") + project.read("MEMORY.md")


def test_private_cue_words_do_not_pass_to_a_shared_item(make):
    project = make("sharing=private")
    project.close(decisions=[{"text": "Change the accountant in March", "when": "dismissal"}])
    project.ok("remember", "Books are reviewed in June", "--replaces", "accountant in March")
    assert "reviewed in June" in staged(project) and "dismissal" not in staged(project)


@pytest.mark.parametrize("written", ["**Acme** Holdings", "Acme **Holdings**", "*Acme* Holdings"])
def test_a_partly_stressed_name_is_erased(project, written):
    project.append("MEMORY.md", f"\n- {written} pays late\n")
    project.ok("erase", "Acme Holdings", "--yes")
    text = project.read("MEMORY.md")
    assert "Acme" not in text and "pays late" in text and "**" not in text.split("\n- ")[-1]


def test_a_label_may_hold_a_dash_but_ends_with_its_bullet():
    assert OLD not in mask(f"password for shop - portal: {OLD}")
    assert OLD in mask(f"- Reset the password for staff\n- Build: {OLD}")


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude"])
def test_a_synced_copy_of_a_private_file_stays_out_of_git(make, rules):
    project = make("sharing=private").commit()
    project.close()
    project.write(rules, "")  # either is enough
    marks = [" (conflicted copy)", " 2", " (1)", ".sync-conflict-20200101-A", "-DESKTOP-AB12CD3"]
    for stem in ("NOW", "memory/project-profile"):
        for mark in [*marks, "_conflict-20200101", "-Ann’s MacBook Air", "-plan"]:
            project.write(f"{stem}{mark}.md", "Private")
    new = project.git("ls-files", "--others", "--exclude-standard").stdout.splitlines()
    assert [name for name in new if "NOW" in name or "profile" in name] == [
        "NOW-plan.md",
        "memory/project-profile-plan.md",
    ]
