"""`lint` and `explain`."""

from pmm.errors import CannotRunError, suggestion
from pmm.lint.engine import check
from pmm.lint.report import FORMATS, Report
from pmm.lint.rule import ERROR
from pmm.lint.rules import RULES
from pmm.memory.baseline import changed_files, merge_base
from pmm.memory.memory import Memory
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
    memory, asides = Memory(Tree(call.root)), []
    if base is not None:
        memory.git.may_fetch = True
        memory.base = merge_base(memory.git, base)
    if auto_memory and (fix or diff):
        raise CannotRunError("--auto-memory only checks; leave out --fix and --diff")
    if auto_memory:
        report = _auto_memory_report(memory)
    elif not memory.kinds and not memory.config.present:
        root = memory.tree.root
        raise CannotRunError(f"nothing to check: {root} has no CLAUDE.md or other memory file")
    elif diff:
        return _repairs_as_a_diff(memory)
    elif fix:
        if repaired := _repair(memory):
            asides.append(f"Repaired {some_of(repaired, 20)}")
        report = _report(Memory(Tree(call.root), memory.base))
    else:
        report = _report(memory)
    has_failed = any(strict or finding.severity == ERROR for finding in report.findings)
    return Result(FORMATS[output](report), None, asides, has_failed)


def _report(memory: Memory) -> Report:
    findings, git = check(memory), memory.git
    note = ""
    if not git.top:
        note = "No git repository here, so the history rules were skipped."
    elif memory.config.present and memory.cached(changed_files) is None:
        note = "No git commit to compare with, so the history rules were skipped."
    return Report(findings, len(memory.kinds), note, f"{git.subfolder}/" if git.subfolder else "")


def _auto_memory_report(memory: Memory) -> Report:
    from pmm.lint.auto_memory import check_auto_memory, open_auto_memory
    from pmm.memory.auto_memory import auto_memory_folder

    kept = open_auto_memory(auto_memory_folder(memory.tree, memory.git))
    return Report(check_auto_memory(kept), len(kept.kinds), f"They are in {kept.tree.root}")


def _repair(memory: Memory) -> list[str]:
    """Returns the files that it changed."""
    from pmm.edit.editor import Editor
    from pmm.edit.fix import fix
    from pmm.edit.saving import save

    saved, _ = save(memory.tree.root, fix, lambda root: Editor(Tree(root), memory.base))
    return list(saved.tree.changes)


def _repairs_as_a_diff(memory: Memory) -> Result:
    from difflib import unified_diff

    from pmm.edit.editor import Editor
    from pmm.edit.fix import fix

    unsaved, lines = Editor(memory.tree, memory.base), list[str]()
    fix(unsaved)
    for path in sorted(unsaved.tree.changes):
        document = unsaved.document(path)
        before = mask(unsaved.saved_text(path)).splitlines()
        after = []
        if document:
            after = mask(document.text).splitlines()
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
