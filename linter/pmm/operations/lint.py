"""`lint` and `explain`."""

from pmm.errors import CannotRunError, suggestion
from pmm.lint.engine import check
from pmm.lint.report import FORMATS, Report
from pmm.lint.rule import ERROR
from pmm.lint.rules import RULES
from pmm.memory.baseline import changed_files, merge_base
from pmm.memory.memory import Project
from pmm.operations.call import Call, Result
from pmm.system.tree import Tree
from pmm.text.secrets.scan import mask
from pmm.wording import some_of


def lint(
    call: Call,
    output: str = "text",
    strict: bool = False,
    base: str | None = None,
    fix: bool = False,
    diff: bool = False,
    auto_memory: bool = False,
) -> Result:
    project, asides = Project(Tree(call.root)), []
    if base is not None:
        project.base = merge_base(project.git, base)
    if auto_memory and (fix or diff):
        raise CannotRunError("--auto-memory only checks; leave out --fix and --diff")
    if auto_memory:
        report = _auto_memory_report(project)
    elif not project.kinds and not project.config.present:
        root = project.tree.root
        raise CannotRunError(f"nothing to check: {root} has no CLAUDE.md or other memory file")
    elif diff:
        return _repairs_as_a_diff(project)
    elif fix:
        if repaired := _repair(project):
            asides.append(f"Repaired {some_of(repaired, 20)}")
        report = _report(Project(Tree(call.root), project.base))
    else:
        report = _report(project)
    has_failed = any(strict or finding.severity == ERROR for finding in report.findings)
    return Result(FORMATS[output](report), None, asides, has_failed)


def _report(project: Project) -> Report:
    findings, git = check(project), project.git
    note = ""
    if not git.top:
        note = "No git repository here, so the history rules were skipped."
    elif project.config.present and project.derive(changed_files) is None:
        note = "No git commit to compare with, so the history rules were skipped."
    return Report(findings, len(project.kinds), note, f"{git.subfolder}/" if git.subfolder else "")


def _auto_memory_report(project: Project) -> Report:
    from pmm.lint.auto_memory import check_auto_memory, open_auto_memory
    from pmm.memory.auto_memory import auto_memory_folder

    memory = open_auto_memory(auto_memory_folder(project.tree, project.git))
    return Report(check_auto_memory(memory), len(memory.kinds), f"They are in {memory.tree.root}")


def _repair(project: Project) -> list[str]:
    """Returns the files that it changed."""
    from pmm.edit.editor import Editor
    from pmm.edit.fix import fix
    from pmm.edit.saving import editing

    saved, _ = editing(project.tree.root, fix, lambda root: Editor(Tree(root), project.base))
    return list(saved.tree.changes)


def _repairs_as_a_diff(project: Project) -> Result:
    from difflib import unified_diff

    from pmm.edit.editor import Editor
    from pmm.edit.fix import fix

    unsaved, lines = Editor(project.tree, project.base), list[str]()
    fix(unsaved)
    for path in sorted(unsaved.tree.changes):
        document = unsaved.document(path)
        before = mask(unsaved.saved_text(path)).splitlines()
        after = mask(document.text).splitlines() if document else []
        lines += unified_diff(before, after, f"a/{path}", f"b/{path}", lineterm="")
    text = "\n".join(lines) or "There is nothing that --fix would change."
    return Result(text, has_failed=bool(unsaved.tree.changes))


def explain(call: Call, rule: str | None = None, markdown: bool = False) -> Result:
    from pmm.lint.report import rule_list, rule_page, rules_markdown

    if rule is None:
        return Result(rules_markdown() if markdown else rule_list())
    if rule.lower() not in RULES:
        raise CannotRunError(f"there is no rule '{rule}'; {suggestion(rule, RULES)}")
    return Result(rule_page(RULES[rule.lower()]))
