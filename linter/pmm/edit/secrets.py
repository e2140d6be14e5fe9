"""No save puts a secret anywhere. Text is judged as it will stand in its file."""

import re
from collections import Counter

from pmm.edit.editor import Editor
from pmm.errors import RefusedError
from pmm.text.secrets.scan import MASK, find_secrets


def keep_secrets_out(editor: Editor) -> None:
    """Masks those that move, and refuses those that are new, however mildly `lint` takes them."""
    tree = editor.tree
    paths = [path for path, data in tree.changes.items() if data and path.lower().endswith(".md")]
    before = {path: _saved(editor, path) for path in paths}
    after = {path: tree.read_bytes(path).decode(errors="replace") for path in paths}
    old = {path: _values(before[path]) for path in paths}
    # Only its old place, such as a column, may have shown what it is.
    moving = {v for p in paths for v in old[p] if after[p].count(v) < before[p].count(v)}
    known = {value for path in paths for value in old[path]}
    for path, text in after.items():
        arriving = moving | (known - old[path].keys())  # a copy may go where the original stays
        if any(value in text for value in arriving):
            text = _masked_where_new(text, before[path], arriving)
            editor.write(path, text)
        if new := _values(text) - old[path]:
            kind = next(k for k, start, end in find_secrets(text) if text[start:end] in new)
            raise RefusedError(
                f"in {path} this would be a secret ({kind}): say where it is kept instead. "
                "Nothing was written"
            )


def _masked_where_new(text: str, before: str, values: set[str]) -> str:
    """Whole values only, and only in lines that the file didn't have."""
    longest_first = map(re.escape, sorted(values, key=len, reverse=True))
    whole = re.compile(rf"(?<![^\W_])(?:{'|'.join(longest_first)})(?![^\W_])")
    had = set(before.splitlines())
    return "".join(
        line if line.rstrip("\r\n") in had else whole.sub(MASK, line)
        for line in text.splitlines(keepends=True)
    )


def _saved(editor: Editor, path: str) -> str:
    if not editor.tree.was_saved(path):
        return ""
    return editor.tree.saved_bytes(path).decode(errors="replace")


def _values(text: str) -> Counter[str]:
    return Counter(text[start:end] for _, start, end in find_secrets(text))
