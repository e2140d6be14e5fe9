"""Turns the rules' problems into findings: severities, ignores, source lines, masking."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from pmm import CONFIG
from pmm.errors import CannotRunError, suggestion
from pmm.lint.ignores import Ignore, ignore_comments
from pmm.lint.rule import ERROR, WARNING, Focus, Problem, Rule
from pmm.lint.rules import RULES
from pmm.lint.rules.structure import unused_ignore
from pmm.memory.config import Config
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import Memory
from pmm.text.damage import HIDDEN_CHARACTERS
from pmm.text.document import Document
from pmm.text.secrets.scan import mask
from pmm.wording import shorten

OFF = "off"
_SOURCE_WIDTH = 160
_TEXT_WIDTH = 300
_CONTROL_CHARACTERS = r"[\x00-\x08\x0a-\x1f\x7f-\x9f]"


class Finding(NamedTuple):
    rule: str
    severity: str
    path: str
    line: int
    message: str
    help: str
    source: str = ""


def check(
    memory: Memory, rules: Iterable[Rule] = RULES.values(), focus: Focus | None = None
) -> list[Finding]:
    """What the rules find. With a `focus`, those that read file after file read only these."""
    focus = memory.kinds if focus is None else focus
    config = memory.config
    _check_rule_names(config)
    findings = []
    used: set[tuple[str, int, str]] = set()  # each ignore comment's path, line and rule
    # unused-ignore comes last. It suspects every comment, and those that were used are cleared.
    for rule in sorted(rules, key=lambda rule: rule is unused_ignore):
        if _is_off_everywhere(config, rule):
            continue
        for problem in dict.fromkeys(rule.check(memory, focus)):
            if rule is unused_ignore and (problem.path, problem.line, problem.subject) in used:
                continue
            comments = _silencing(memory, rule, problem)
            used.update((problem.path, comment.line, comment.rule) for comment in comments)
            severity = _severity(config, rule, problem)
            if not comments and severity != OFF:
                findings.append(_finding(memory, rule, severity, problem))
    return sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule))


def errors(memory: Memory, focus: Focus | None = None) -> list[Finding]:
    """Only the errors, without running the rules that can't give one."""
    config = memory.config
    tables = (config.severities, *config.per_path.values())
    raised = {name for table in tables for name, level in table.items() if level == ERROR}
    raised.discard(unused_ignore.name)  # what is unused is only known when every rule has run
    severe = [rule for rule in RULES.values() if rule.severity == ERROR or rule.name in raised]
    return [finding for finding in check(memory, severe, focus) if finding.severity == ERROR]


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
    """The comments by rule and by the line that they cover, which is None for the whole file."""
    places: dict[tuple[str, int | None], list[Ignore]] = {}
    for comment in document.cached(ignore_comments):
        whole_file = comment.rule in RULES and RULES[comment.rule].whole_file
        line = None if whole_file else comment.covers
        places.setdefault((comment.rule, line), []).append(comment)
    return places


def _silencing(memory: Memory, rule: Rule, problem: Problem) -> list[Ignore]:
    """The ignore comments that cover a problem."""
    document = memory.document(problem.path)
    places = {}
    if document:
        places = document.cached(_ignores_by_place)
    return places.get((rule.name, problem.line)) or places.get((rule.name, None), [])[:1]


def _masked_lines(document: Document) -> list[str]:
    return [line[: _SOURCE_WIDTH + 1] for line in mask(document.text).split("\n")]


def _finding(memory: Memory, rule: Rule, severity: str, problem: Problem) -> Finding:
    message, how = _visible(problem.message, _TEXT_WIDTH), _visible(problem.help, _TEXT_WIDTH)
    source = _visible(_source_line(memory, rule, problem), _SOURCE_WIDTH)
    return Finding(rule.name, severity, problem.path, problem.line, message, how, source)


def _source_line(memory: Memory, rule: Rule, problem: Problem) -> str:
    # The diary is private, and a settings file may hold credentials in any format.
    if memory.kinds.get(problem.path) in (None, FileKind.DIARY):
        return ""
    document = memory.document(problem.path)
    if not document or (rule.whole_file and problem.line == 1):
        return ""
    lines = document.cached(_masked_lines)
    if problem.line <= len(lines):
        return lines[problem.line - 1]
    return ""


def _visible(text: str, limit: int) -> str:
    """The text, shortened and with no character that could act on the terminal."""
    invisible = rf"{_CONTROL_CHARACTERS}|{HIDDEN_CHARACTERS}"
    return re.sub(invisible, lambda match: f"<U+{ord(match[0]):04X}>", shorten(text, limit))
