"""Settings, ignores, output formats and Claude Code's own memory."""

import json
import os
import re
from pathlib import Path

import jsonschema
import pytest

from support import LOG, Folder, entry

LINK = "[a](gone.md)"


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (
            "# now_lines",
            "now_line",
            "unknown key 'now_line' in [budgets]; did you mean 'now_lines'?",
        ),
        ("# now_lines = 15", 'now_lines = "many"', "'budgets.now_lines' must be a whole number"),
        ("[rules]", "[rule]", "did you mean 'rules'?"),
        ("# stale-date", "stale-dat", "unknown rule 'stale-dat'; did you mean 'stale-date'?"),
        ('# stale-date = "off"', 'stale-date = "warn"', "did you mean 'warning'?"),
        ("[rules]", "[rules", "not valid TOML"),
    ],
)
def test_a_fault_in_the_settings_is_named(project, old, new, says):
    project.ok("lint")  # an earlier pass must not vouch for the new text
    output = project.replace("pmm.toml", old, new).refused("lint", code=2)
    assert output.startswith("Error: pmm.toml: ") and says in output


@pytest.mark.parametrize(
    "command",
    [
        "lint",
        "wake",
        "status",
        "search x",
        "reflect",
        "thread list",
        "thread add x",
        "route list",
        "close --title a --now b",
        "resolve",
        "upgrade",
        "uninstall",
        "init .",
    ],
)
def test_every_command_refuses_a_newer_format(project, command):
    project.replace("pmm.toml", "format = 1", "format = 2\nnew_key = 1")
    assert "Install a newer cookiecutter-pmm" in project.refused(*command.split(), code=2)


def test_budgets_windows_and_severities_can_be_changed(project):
    project.write("NOW.md", "x\n" * 20 + LINK).append(
        LOG, entry("2020-01-02") + entry("2020-01-01")
    )
    project.replace("pmm.toml", "# now_lines = 15", "now_lines = 30").replace(
        "pmm.toml", "# log = 10", "log = 1"
    )
    project.append("pmm.toml", 'broken-link = "warning"\n')
    assert [(f["rule"], f["severity"]) for f in project.findings()] == [
        ("broken-link", "warning"),
        ("log-window", "error"),
    ]


def test_per_path_ignores(project):
    project.append("pmm.toml", '[per-path."memory/sales/*.md"]\nbroken-link = "off"\n')
    project.append("memory/sales/rules.md", LINK).append("memory/marketing/rules.md", LINK)
    assert [finding["path"] for finding in project.findings()] == ["memory/marketing/rules.md"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"Hi\n{LINK} <!-- pmm: ignore broken-link -->\n{LINK}", [3]),
        (f"Hi\n<!-- pmm: ignore broken-link -->\n\n{LINK}\n{LINK}", [5]),
        (f"<!-- pmm: ignore broken-link, unknown-id -->\n{LINK}\n{LINK} OT-009", []),
        (f"{LINK}\n<!-- pmm: ignore-file broken-link -->\nHi", []),
        (f"{LINK} `<!-- pmm: ignore broken-link -->`", [1]),
        ("x\n" * 20 + "<!-- pmm: ignore line-budget -->", []),
    ],
)
def test_ignore_comments(project, text, lines):
    assert [finding["line"] for finding in project.write("NOW.md", text).findings()] == lines


def test_json_has_the_documented_keys_from_any_folder(project):
    project.write("NOW.md", LINK)
    report = json.loads(Folder(project.path / "memory/sales").pmm("lint", "--format=json").stdout)
    assert list(report) == ["files_checked", "findings"]
    assert report["findings"] == [
        {
            "rule": "broken-link",
            "severity": "error",
            "path": "NOW.md",
            "line": 1,
            "message": "gone.md doesn't exist",
            "help": "correct the link, or remove it",
        }
    ]


def test_annotations_switch_on_by_themselves_and_keep_text_as_text(project, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    Folder(project.path.parent).commit()
    lines = project.write("memory/a,b::c.md", "[a](100%0A.md)").pmm("lint").output.splitlines()
    assert lines[0].startswith(
        "::error file=demo/memory/a%2Cb%3A%3Ac.md,line=1,title=broken-link::100%250A.md"
    )
    assert len(lines) == 2


@pytest.mark.skipif(
    "SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no copy of the schema"
)
def test_sarif_validates(project):
    report = json.loads(project.write("memory/a b.md", LINK).pmm("lint", "--format=sarif").stdout)
    jsonschema.validate(report, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text()))
    assert report["runs"][0]["results"][0]["locations"][0]["physicalLocation"][
        "artifactLocation"
    ] == {"uri": "memory/a%20b.md"}


def test_sarif_describes_each_rule_as_code_scanning_requires(project):
    [run] = json.loads(project.pmm("lint", "--format=sarif").stdout)["runs"]
    assert run["tool"]["driver"]["rules"]
    for rule in run["tool"]["driver"]["rules"]:
        short, full = rule["shortDescription"]["text"], rule["fullDescription"]["text"]
        assert len(short) < len(full) <= 1024 and rule["help"]["text"]


def test_explain(empty):
    assert "Instead:" in empty.ok("explain", "id-gap") and "sync-conflict" in empty.ok("explain")
    assert "did you mean 'id-gap'" in empty.refused("explain", "idgap", code=2)


def test_auto_memory_names_the_first_line_that_is_cut(project):
    assert "nothing to check" in project.refused("lint", "--auto-memory", code=2)
    name = re.sub("[^A-Za-z0-9]", "-", str(project.path))
    memory = Folder(f"{os.environ['CLAUDE_CONFIG_DIR']}/projects/{name}/memory")

    def found(index):
        memory.write("MEMORY.md", index)
        return [(f["rule"], f["path"], f["line"]) for f in project.findings("--auto-memory")]

    assert found("x\n" * 200) == found("語" * 25_000) == []
    assert found("<!-- note -->\n" + "x\n" * 201) == [("line-budget", "MEMORY.md", 202)]
    assert found(f"{'x' * 999}\n" * 300) == [("size-budget", "MEMORY.md", 26)]
    assert found("😀" * 12_500) == [] and found("😀" * 12_501) == [("size-budget", "MEMORY.md", 1)]
    memory.write("tax.md", "Rates")
    assert found(LINK) == [("broken-link", "MEMORY.md", 1), ("unindexed-file", "tax.md", 1)]
