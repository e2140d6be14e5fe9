"""What docs/architecture.md promises, and import-linter can't check."""

import ast
import json
import re
import sys
from importlib import import_module

import pytest

from pmm.operations.table import OPERATIONS
from support import REPOSITORY, run

PACKAGE = REPOSITORY / "linter/pmm"
SOURCES = {
    path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")
}
LIST_MODULES = """
import sys
from pmm.front.hook import run_hook
run_hook()
print(*(name for name in sys.modules if name.startswith("pmm.")))
"""


def modules_with(pattern, *rooms):
    names = (name for name in SOURCES if name.startswith(rooms or ""))
    return {name for name in names if re.search(pattern, SOURCES[name])}


def test_the_table_has_every_operation_and_nothing_else():
    for name, module in OPERATIONS.items():
        assert callable(getattr(import_module(f"pmm.operations.{module}"), name))
    sources = "".join(SOURCES[name] for name in SOURCES if name.startswith("operations/"))
    assert set(re.findall(r"(?m)^def ([a-z]\w+)\(\s*call: Call", sources)) == set(OPERATIONS)


def test_only_a_front_end_prints_or_exits():
    found = modules_with(r"\bprint\(|sys\.exit\(|click\.echo\(")
    assert {name for name in found if not name.startswith(("front/", "launch/"))} == {"bundled.py"}


def test_memory_is_written_by_save_with_few_exceptions():
    rooms = ("memory/", "lint/", "edit/", "install/", "operations/", "front/")
    assert modules_with(r"\b(?:write_all|save_tree)\(|open\(target, \"x\"", *rooms) == {
        "edit/saving.py",
        "edit/erase.py",  # every copy in one save
        "edit/diary.py",  # a hook's entry, when the lock is busy
        "install/adopt.py",
        "install/maintain.py",
        "memory/safekeeping.py",  # private files, between the clone's places
    }


@pytest.mark.parametrize("tool", ["Read", "Edit"])
def test_a_hook_with_nothing_to_say_imports_next_to_nothing(project, tool):
    event = {
        "hook_event_name": "PostToolUse",
        "tool_name": tool,
        "tool_input": {"file_path": "a.py"},
    }
    for _ in range(2):  # the first read notes where recall has to look
        said = run(sys.executable, "-c", LIST_MODULES, cwd=project.path, input=json.dumps(event))
    outside = {name for name in said.stdout.split() if not name.startswith("pmm.system")}
    assert outside == {"pmm.front", "pmm.front.hook", "pmm.front.agents", "pmm.front.agents.claude"}


def test_conditional_expressions_are_rare():
    nodes = (node for source in SOURCES.values() for node in ast.walk(ast.parse(source)))
    lines = sum(source.count("\n") for source in SOURCES.values())
    assert 1000 * sum(isinstance(node, ast.IfExp) for node in nodes) <= 8 * lines
