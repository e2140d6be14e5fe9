"""A hint that names a tool must be one that the tool accepts."""

import ast
from pathlib import Path

import pmm
from pmm.front.mcp.uses import USES


def test_each_hint_has_only_keys_that_its_tool_takes():
    hints = [
        (node.args[0].value, keyword.arg)
        for path in Path(pmm.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("how_to", "in_short")
        for keyword in node.keywords
        if keyword.arg and isinstance(node.args[0], ast.Constant)
    ]
    assert len(hints) > 10
    assert [(command, key) for command, key in hints if key not in USES[command].names] == []
