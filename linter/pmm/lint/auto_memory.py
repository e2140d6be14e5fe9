"""`lint --auto-memory`: the memory that Claude Code itself keeps for a project."""

from pmm.analysis.links import linked_files
from pmm.claude.auto_memory import INDEX
from pmm.errors import CannotRunError
from pmm.formats.layout import Role
from pmm.lint.engine import Finding, check
from pmm.project.project import Project
from pmm.rules import FAMILIES, budgets, references, structure
from pmm.rules.rule import WARNING
from pmm.system.tree import Tree


def open_auto_memory(folder: str) -> Project:
    memory = Project(Tree(folder), base=None)
    if not memory.tree.exists(INDEX):
        raise CannotRunError(f"nothing to check: Claude Code has no {INDEX} in {folder}")
    notes = (path for path in memory.tree.walk("") if path.lower().endswith(".md"))
    memory.named_files = dict.fromkeys(notes, Role.NOTE) | {INDEX: Role.LESSONS}
    memory.config.budgets["memory_lines"] = 201  # the client loads 200 lines whole
    return memory


def check_auto_memory(memory: Project) -> list[Finding]:
    cuts = check(memory, [budgets.line_budget, budgets.size_budget])
    found = check(memory, [structure.unreadable_file, references.broken_link, *FAMILIES["Safety"]])
    for cut in cuts[:1]:
        message = f"Claude Code cuts it at line {cut.line}, past 200 lines or 25,000 characters"
        found.append(cut._replace(message=message))
    index = memory.document(INDEX)
    linked = linked_files(index) if index else set()
    for path in memory.files:
        if index and path != INDEX and path not in linked and path not in index.text:
            message, how = (
                f"{INDEX} doesn't list this file",
                "add a link to it, or it is never read",
            )
            found.append(Finding(references.unindexed_file.name, WARNING, path, 1, message, how))
    return sorted(found, key=lambda finding: (finding.path, finding.line))
