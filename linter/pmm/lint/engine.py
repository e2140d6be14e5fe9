"""Turns the rules' problems into findings: severities, ignores, source lines, masking."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from pmm.errors import CannotRunError, suggestion
from pmm.formats.ignores import Ignore, ignore_comments
from pmm.formats.layout import CONFIG, Role
from pmm.markdown.damage import HIDDEN_CHARACTERS
from pmm.markdown.document import Document
from pmm.project.config import Config
from pmm.project.project import Project
from pmm.rules import RULES
from pmm.rules.rule import ERROR, WARNING, Focus, Problem, Rule
from pmm.rules.structure import unused_ignore
from pmm.secrets import mask
from pmm.wording import shorten

OFF = "off"
_SOURCE_WIDTH = 160


class Finding(NamedTuple):
    rule: str
    severity: str
    path: str
    line: int
    message: str
    help: str
    source: str = ""


def check(
    project: Project, rules: Iterable[Rule] = RULES.values(), focus: Focus | None = None
) -> list[Finding]:
    """With a `focus`, the rules that read file after file read only those."""
    focus = project.files if focus is None else focus
    config = project.config
    _check_rule_names(config)
    findings = []
    used: set[tuple[str, Ignore]] = set()
    for rule in sorted(rules, key=lambda rule: rule is unused_ignore):
        problems = [] if _is_off_everywhere(config, rule) else list(rule.check(project, focus))
        if rule is unused_ignore:
            problems = _without_used(problems, used)
        for problem in dict.fromkeys(problems):
            document = project.document(problem.path)
            comments = _silencing(document, rule, problem.line) if document else []
            used.update((problem.path, comment) for comment in comments)
            severity = _severity(config, rule, problem)
            if not comments and severity != OFF:
                findings.append(_finding(project, rule, severity, problem))
    return sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule))


def errors(project: Project, focus: Focus | None = None) -> list[Finding]:
    """Only the errors, without running the rules that can't give one."""
    config = project.config
    tables = (config.severities, *config.per_path.values())
    raised = {name for table in tables for name, level in table.items() if level == ERROR}
    # Whether an ignore is used is only known when every rule has run.
    severe = [
        r for r in RULES.values() if r.severity == ERROR or r.name in raised - {unused_ignore.name}
    ]
    return [finding for finding in check(project, severe, focus) if finding.severity == ERROR]


def _check_rule_names(config: Config) -> None:
    for table in (config.severities, *config.per_path.values()):
        for name in table.keys() - RULES.keys():
            raise CannotRunError(f"{CONFIG}: unknown rule '{name}'; {suggestion(name, RULES)}")


def _is_off_everywhere(config: Config, rule: Rule) -> bool:
    overridden = any(rule.name in table for table in config.per_path.values())
    return config.severities.get(rule.name) == OFF and not overridden


def _severity(config: Config, rule: Rule, problem: Problem) -> str:
    severity = config.severities.get(rule.name, WARNING if problem.advisory else rule.severity)
    for pattern, table in config.per_path.items():
        folder = pattern.rstrip("/") + "/"
        path = problem.path
        if path == pattern or path.startswith(folder) or fnmatchcase(path, pattern):
            severity = table.get(rule.name, severity)
    return severity


def _ignores_by_place(document: Document) -> dict[tuple[str, int | None], list[Ignore]]:
    places: dict[tuple[str, int | None], list[Ignore]] = {}
    for comment in document.read_as(ignore_comments):
        whole_file = comment.rule in RULES and RULES[comment.rule].whole_file
        places.setdefault((comment.rule, None if whole_file else comment.covers), []).append(
            comment
        )
    return places


def _silencing(document: Document, rule: Rule, line: int) -> list[Ignore]:
    places = document.read_as(_ignores_by_place)
    return places.get((rule.name, line)) or places.get((rule.name, None), [])[:1]


def _without_used(problems: list[Problem], used: set[tuple[str, Ignore]]) -> list[Problem]:
    cleared = {(path, comment.line, comment.rule) for path, comment in used}
    return [p for p in problems if (p.path, p.line, p.subject) not in cleared]


def _masked_lines(document: Document) -> list[str]:
    return [line[: _SOURCE_WIDTH + 1] for line in mask(document.text).split("\n")]


def _finding(project: Project, rule: Rule, severity: str, problem: Problem) -> Finding:
    path, line, message, how, *_ = problem
    document = project.document(path)
    # The diary is private, and a settings file may hold credentials in any format.
    shown = project.files.get(path) not in (None, Role.DIARY) and (line > 1 or not rule.whole_file)
    lines = document.read_as(_masked_lines) if document and shown else []
    source = lines[line - 1] if line <= len(lines) else ""
    return Finding(
        rule.name,
        severity,
        path,
        line,
        _visible(message, 300),
        _visible(how, 300),
        _visible(source, _SOURCE_WIDTH),
    )


def _visible(text: str, limit: int) -> str:
    """No character in a finding may act on the terminal that shows it."""
    invisible = rf"[\x00-\x08\x0a-\x1f\x7f-\x9f]|{HIDDEN_CHARACTERS}"
    return re.sub(invisible, lambda match: f"<U+{ord(match[0]):04X}>", shorten(text, limit))
