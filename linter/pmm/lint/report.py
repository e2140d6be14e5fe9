"""Findings as text, JSON, GitHub annotations and SARIF, and the rules' own documentation."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pmm import __version__
from pmm.lint.engine import Finding
from pmm.lint.rule import ERROR, Rule
from pmm.lint.rules import FAMILIES, RULES
from pmm.wording import count


class Report(NamedTuple):
    findings: Sequence[Finding]
    files_checked: int
    note: str = ""
    prefix: str = ""  # from the repository's top to the project, for tools that start at the top

    @property
    def summary(self) -> str:
        errors = sum(finding.severity == ERROR for finding in self.findings)
        tally = f"{count(errors, 'error')}, {count(len(self.findings) - errors, 'warning')}"
        verdict = tally if self.findings else "all clear"
        return f"Checked {count(self.files_checked, 'file')}: {verdict}. {self.note}".strip()


def describe(finding: Finding) -> str:
    rule, severity, path, line, message, how, source = finding
    shown = ""
    if source.strip():
        shown = f"{line:>5} | {source}\n"
    return f"{path}:{line}: {severity}[{rule}] {message}\n{shown}  help: {how}\n"


def as_text(report: Report) -> str:
    return "\n".join([*map(describe, report.findings), report.summary])


def as_json(report: Report) -> str:
    findings = [
        {key: value for key, value in finding._asdict().items() if key != "source"}
        for finding in report.findings
    ]
    return json.dumps({"files_checked": report.files_checked, "findings": findings}, indent=2)


def as_github(report: Report) -> str:
    data = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
    field = data | str.maketrans({":": "%3A", ",": "%2C"})
    lines = [
        f"::{f.severity} file={(report.prefix + f.path).translate(field)},line={f.line},"
        f"title={f.rule}::{f.message.translate(data)}%0Ahelp: {f.help.translate(data)}"
        for f in report.findings
    ]
    return "\n".join([*lines, report.summary])


def as_sarif(report: Report) -> str:
    rules = [_sarif_rule(rule) for rule in RULES.values()]
    driver = {"name": "pmm", "version": __version__, "rules": rules}
    results = [_sarif_result(finding, report.prefix) for finding in report.findings]
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }
    return json.dumps(log, indent=2)


def _sarif_rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.manual, "markdown": rule.manual},
        "defaultConfiguration": {"level": rule.severity},
    }


def _sarif_result(finding: Finding, prefix: str) -> dict[str, object]:
    from urllib.parse import quote

    place = {
        "artifactLocation": {"uri": quote(prefix + finding.path, errors="replace")},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": f"{finding.message}\nhelp: {finding.help}"},
        "locations": [{"physicalLocation": place}],
    }


FORMATS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
    "sarif": as_sarif,
}


def rule_page(rule: Rule) -> str:
    return f"{rule.name} ({rule.severity})\n\n{rule.manual}"


def rule_list() -> str:
    return "\n".join(f"{r.name:<21}{r.severity:<9}{r.summary}" for r in RULES.values())


def rules_markdown() -> str:
    parts = [
        "# Rules",
        "<!-- Generated from the rules' docstrings: pmm explain --markdown > docs/rules.md -->",
        "`pmm explain RULE` prints any of these. [Configuration](configuration.md) says how to "
        "change a severity\nor ignore a finding. The archive and the diary get only the safety "
        "rules and their own, since history\ncan't be corrected. No error depends on today's date.",
    ]
    for family, rules in FAMILIES.items():
        parts.append(f"## {family}")
        parts += [f"### {rule.name}\n\n*{rule.severity.title()}.* {rule.manual}" for rule in rules]
    return "\n\n".join(parts)
