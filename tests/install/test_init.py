import os
import pty
import subprocess

from support import PMM, Folder


def test_it_ends_with_what_to_do_next(empty):
    output = empty.ok("init", "my shop")
    assert "cd 'my shop'" in output and ".pmm/run wake" in output
    assert empty.read("my shop/CLAUDE.md").startswith("# My Shop\n")


def test_without_a_folder_it_makes_one(empty):
    empty.ok("init", "project_name=C{# notes {{ 1 + 1 }}")
    assert empty.read("c-notes-1-1/CLAUDE.md").startswith("# C{# notes {{ 1 + 1 }}\n")


def test_a_mistyped_key_or_value_names_the_right_one(empty):
    assert "did you mean 'layout'" in empty.refused("init", "x", "layuot=full", code=2)
    assert "did you mean 'handoff'" in empty.refused("init", "x", "layout=handof")
    assert not list(empty.path.iterdir())


def test_on_a_terminal_it_asks_route_by_route(empty):
    typed = [
        "Shop",
        "",
        "9",
        "full",
        "2",
        "y",
        "n",
        "n",
        "sessions",
        "sales",
        "Legal Work",
        "",
        "contracts",
        "nda",
        "",
        "y",
    ]
    controller, terminal = pty.openpty()
    os.write(controller, "\n".join([*typed, "0", "5", *[""] * 5]).encode())
    result = subprocess.run(
        [*PMM, "init", "shop"],
        cwd=empty.path,
        stdin=terminal,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    for said in (
        "layout can't be '9'",
        "reserved name",
        "there twice",
        "which tasks",
        "such as 10",
    ):
        assert said in result.stdout
    row = "| contracts | legal-work | `memory/legal-work/CONTEXT.md` + `memory/legal-work/nda.md` |"
    project = Folder(empty.path / "shop")
    assert row in result.stdout and row in project.read("CLAUDE.md")
    assert "marketing" not in project.read("CLAUDE.md")
    project.ok("lint", "--strict")
