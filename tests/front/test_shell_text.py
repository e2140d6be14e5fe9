"""Text on its way through a shell: what is taught keeps it, and what arrives is shown."""

import re
import shlex
import shutil

import pytest

from machines import needs
from pmm import IN_POWERSHELL
from support import REPOSITORY, run

TEXT = "Bob's and Al’s rate: $950 a day"


@pytest.mark.parametrize(
    "arguments",
    [
        ["remember", TEXT],
        ["remember", TEXT, "--in", "sales/terms.md"],
        ["thread", "add", "Quote", "--context", TEXT],
        ["thread", "edit", "1", "--next", TEXT],
        ["thread", "close", "1", TEXT],
        ["close", "--title", "Rates", "--now", TEXT],
        ["close", "--title", "Rates", "--now", "Rest", "--lesson", TEXT],
    ],
)
def test_what_was_saved_is_shown(project, arguments):
    project.ok("thread", "add", "First")
    assert f"> {TEXT}\n" in project.ok(*arguments)


def test_a_dash_reads_the_text_from_stdin(project):
    project.ok("remember", "-", stdin=f"\ufeff{TEXT}\r\n".encode())
    assert f"\n- {TEXT} (" in project.read("MEMORY.md")
    assert TEXT in project.ok("thread", "add", "-", stdin=TEXT)
    project.refused("remember", "-", stdin="")
    assert "<stdin> is not UTF-8" in project.refused("remember", "-", stdin=b"caf\xe9")


def hinted(project):
    project.ok("remember", "Bob's and Al’s rate: $900 a day")
    return re.search(r"(?m)^  \.pmm/run remember (.*)", project.ok("remember", TEXT))[1]


def test_a_hint_is_quoted_for_sh(project):
    assert shlex.split(hinted(project))[0] == TEXT


@needs("pwsh")
def test_a_hint_is_quoted_for_powershell(project, monkeypatch):
    monkeypatch.setenv(IN_POWERSHELL, "1")
    line = "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); & { $args[0] } "
    line += hinted(project)
    assert run(shutil.which("pwsh"), "-NoProfile", "-c", line, cwd=".").stdout.strip() == TEXT


def test_nothing_teaches_double_quotes(project):
    texts = [project.all_text(), *(project.ok(c, "--help") for c in ("remember", "route", "close"))]
    texts += (
        p.read_text("utf-8") for p in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
    )
    taught = r'(?m)(?:pmm|/run|`) ?(?:remember|forget|thread|close|wake|search|route)\b[^`\n]* "'
    assert re.findall(taught, "\n".join(texts)) == []
