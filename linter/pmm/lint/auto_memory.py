"""`lint --auto-memory`: the memory that Claude Code itself keeps for a project."""

from collections.abc import Iterator

from pmm.errors import CannotRunError
from pmm.lint.engine import Finding, check
from pmm.lint.links import linked_files
from pmm.lint.rule import ERROR, WARNING
from pmm.lint.rules import FAMILIES, budgets, indexes, references, structure
from pmm.memory.auto_memory import INDEX
from pmm.memory.formats.layout import FileKind
from pmm.memory.memory import Memory
from pmm.system.tree import Tree


def open_auto_memory(folder: str) -> Memory:
    memory = Memory(Tree(folder), base=None)
    if not memory.tree.exists(INDEX):
        raise CannotRunError(f"nothing to check: Claude Code has no {INDEX} in {folder}")
    notes = (path for path in memory.tree.walk("") if path.lower().endswith(".md"))
    memory.named_files = dict.fromkeys(notes, FileKind.NOTE) | {INDEX: FileKind.LESSONS}
    memory.config.budgets["memory_lines"] = 201  # the client loads 200 lines whole
    memory.strict_budgets = True
    return memory


def check_auto_memory(memory: Memory) -> list[Finding]:
    found = check(memory, [structure.unreadable_file, references.broken_link, *FAMILIES["Safety"]])
    found += [*_first_cut(memory), *_unlisted(memory)]
    return sorted(found, key=lambda finding: (finding.path, finding.line))


def _first_cut(memory: Memory) -> Iterator[Finding]:
    if cuts := check(memory, [budgets.line_budget, budgets.size_budget]):
        message = f"Claude Code cuts it at line {cuts[0].line}, past 200 lines or 25,000 characters"
        yield cuts[0]._replace(severity=ERROR, message=message)


def _unlisted(memory: Memory) -> Iterator[Finding]:
    index = memory.document(INDEX)
    if not index:
        return
    listed = {INDEX, *linked_files(index)}
    for path in memory.kinds:
        if path not in listed and path not in index.text:
            message = f"{INDEX} doesn't list this file"
            how = "add a link to it, or it is never read"
            yield Finding(indexes.unindexed_file.name, WARNING, path, 1, message, how)
