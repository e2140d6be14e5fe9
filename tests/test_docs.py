"""What the manual shows is what happens."""

import re
import sys
from pathlib import Path

import pytest

from machines import needs_sh
from support import LOG, REPOSITORY, THREADS, Folder, run

PAGES = {
    page.name: page
    for page in [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
}


def blocks(name, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[name].read_text("utf-8"))


def undated(text):
    return re.sub(r"\d{4}-\d\d-\d\d", "DATE", text)


@pytest.fixture
def project(tmp_path, request):
    is_the_readme = "README" in request.node.name
    Folder(tmp_path).ok("init", "my-project", *["preset=business"] * is_the_readme)
    return Folder(tmp_path / "my-project").commit()


def shell(project, commands):
    """Each command's output, from one shell."""
    script = f"PATH='{Path(sys.executable).parent}':$PATH\n" + "".join(
        f"{{ {c}\n}} || exit\nprintf '\\0'\n" for c in commands
    )
    return run("bash", "-c", script, cwd=project.path, input="").stdout.split("\0")[:-1]


@needs_sh
@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "console")])
@pytest.mark.slow
def test_each_command_runs_and_prints_what_is_shown(project, name):
    steps = [
        step.partition("\n") for step in re.split(r"(?m)^\$ ", "".join(blocks(name, "console")))[1:]
    ]
    for (command, _, shown), printed in zip(
        steps, shell(project, [step[0] for step in steps]), strict=True
    ):
        assert not shown or undated(printed) == undated(shown), command


@needs_sh
def test_the_generated_readmes_commands_run(project):
    commands = re.search(r"(?s)```sh\n(.*?)```", project.read("README.md"))[1].splitlines()
    assert all(shell(project, commands))


def test_the_sample_files_are_valid(project):
    project.ok("close", "-", stdin=blocks("formats.md", "toml")[0])
    project.write("pmm.toml", blocks("configuration.md", "toml")[0])
    for name, text in zip((LOG, THREADS), blocks("formats.md", "markdown"), strict=True):
        project.write(name, text)
    assert project.rules() == []


def test_the_rules_page_is_current(project):
    assert project.ok("explain", "--markdown") == PAGES["rules.md"].read_text("utf-8")


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", PAGES[name].read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", prose):
        headings = re.findall(
            r"(?m)^#+ (.*)", (PAGES[name].parent / target).read_text("utf-8", "replace")
        )
        assert not anchor or anchor in [
            h.lower().replace("'", "").replace(" ", "-") for h in headings
        ]
