"""Errors that a project's files had before pmm checked them. They become warnings in pmm.toml."""

import json
import posixpath
import re
from collections.abc import Iterable, Sequence

from pmm import COMMAND, CONFIG
from pmm.edit.editor import Editor, editable
from pmm.install.manifest import Outcome
from pmm.lint.engine import Finding, check, errors
from pmm.lint.rules.safety import secret, secret_mark
from pmm.memory.formats.layout import SESSIONS, TOPICS, FileKind
from pmm.memory.formats.toml_input import parse_toml
from pmm.memory.memory import Memory
from pmm.memory.startup import workspaces
from pmm.text.document import Splice
from pmm.text.secrets.scan import find_secrets
from pmm.wording import all_of

_ABOUT_OUR_SET_UP = ("missing-file", "missing-section")
_STRICTER_THAN_IN = {"0.1.0": ("broken-import", "elided-content", "size-budget")}
_COMMENT = "# Broken before pmm checked it. Remove each line once its file is mended."
_ABOUT_SECRETS = (
    "# Secrets from before pmm checked for them. These only warn; any other is an error."
)


def current_errors(memory: Memory) -> list[Finding]:
    """The errors that `lint` will find once the unsaved changes, pmm.toml's too, are saved."""
    return errors(Memory(memory.tree, base=None))


def keep_quiet(editor: Editor, before: list[Finding]) -> list[Finding]:
    """What only `init` has made a rule find in the user's files. A secret is always named."""
    known = {(finding.path, finding.rule) for finding in before}
    return [
        finding
        for finding in check(Memory(editor.tree, base=None))
        if (finding.path, finding.rule) not in known
        and finding.rule not in (secret.name, *_ABOUT_OUR_SET_UP)
        and editor.tree.was_saved(finding.path)
        and not is_kept_by_pmm(editor, finding.path)
    ]


def record_as_warnings(
    editor: Editor, findings: Iterable[Finding], off: Sequence[Finding] = ()
) -> list[Finding]:
    """Lowers each finding's rule for its file. Returns those that it lowered to a warning."""
    by_path: dict[str, list[Finding]] = {}
    lowered: list[Finding] = []
    for finding in [*findings, *off]:
        if _user_chose_severity(editor, finding):
            continue
        if finding.rule == secret.name:
            lowered.append(finding)
        else:
            by_path.setdefault(finding.path, []).append(finding)
    _record_secrets(editor, {finding.path for finding in lowered})
    config = editable(editor, CONFIG)
    splices, new_tables = [], []
    for path, found in by_path.items():
        header = _header(path)
        levels = {finding.rule: "off" if finding in off else "warning" for finding in found}
        lines = [f'{rule} = "{level}"' for rule, level in sorted(levels.items())]
        if header in config.lines:
            splices.append(Splice(config.lines.index(header) + 2, 0, lines))
        elif path in editor.config.per_path:
            continue  # the user spelled this table another way, and TOML allows no second one
        else:
            new_tables.append("\n".join([header, *lines]))
        lowered += (finding for finding in found if finding not in off)
    if new_tables:
        block = f"{_COMMENT}\n" + "\n\n".join(new_tables)
        splices.append(config.paragraph_after(len(config.lines), block))
    editor.splice(config, *splices)
    return lowered


def _record_secrets(editor: Editor, paths: set[str]) -> None:
    """Each by itself, since a later one in the same file must still be an error."""
    marks = [
        secret_mark(document, found)
        for document in editor.documents_in(paths)
        for found in find_secrets(document.text)
    ]
    if not marks:
        return
    config = editable(editor, CONFIG)
    settings = parse_toml(config.text)
    recorded = settings.get("inherited", {}).get("secrets", [])
    kept = [mark for mark in recorded if mark.rpartition("#")[0] not in paths]
    table = f"[inherited]\nsecrets = {json.dumps(kept + marks, ensure_ascii=False)}"
    if ours := re.search(r"(?m)^\[inherited\]\nsecrets = \[.*\]$", config.text):
        editor.splice(config, Splice(config.line_at(ours.start()), 2, [table]))
    elif "inherited" not in settings:  # TOML allows no second one
        block = f"{_ABOUT_SECRETS}\n{table}"
        editor.splice(config, config.paragraph_after(len(config.lines), block))


def narrow_secret_warnings(editor: Editor) -> Outcome:
    """Earlier releases lowered `secret` for a whole file, and so for every later secret in it."""
    config = editable(editor, CONFIG)
    if _COMMENT not in config.lines:
        return {}
    ours = range(config.lines.index(_COMMENT) + 1, len(config.lines) + 1)
    paths, splices, path = set(), [], None
    for number in ours:
        line = config.line(number)
        if line.startswith("["):
            path = next((p for p in editor.config.per_path if _header(p) == line), None)
        elif path and line == f'{secret.name} = "warning"':
            paths.add(path)
            splices.append(Splice(number, 1))
    if not paths:
        return {}
    editor.splice(config, *splices)
    _record_secrets(editor, paths)
    return {CONFIG: f"updated, so that a new secret in {all_of(sorted(paths))} is an error"}


def _header(path: str) -> str:
    return f"[per-path.{json.dumps(path, ensure_ascii=False)}]"


def rules_of(findings: Iterable[Finding]) -> list[str]:
    return sorted({finding.rule for finding in findings})


def _user_chose_severity(memory: Memory, finding: Finding) -> bool:
    tables = (memory.config.severities, memory.config.per_path.get(finding.path, {}))
    return any(finding.rule in table for table in tables)


def keep_green(editor: Editor, old_version: str) -> Outcome:
    """For `upgrade`: a newer pmm checks more of the user's own files, which must not fail CI.

    In the memory that pmm writes, an error also guards each edit. There it stays an error, unless
    its rule has become stricter. A secret there always does.
    """
    inherited = [
        finding
        for finding in current_errors(editor)
        if finding.rule in _STRICTER_THAN_IN.get(old_version, ())
        or (not is_kept_by_pmm(editor, finding.path) and finding.rule not in _ABOUT_OUR_SET_UP)
    ]
    if not (rules := rules_of(record_as_warnings(editor, inherited))):
        return {}
    return {
        CONFIG: f"extended, as your files break rules that are newly checked ({all_of(rules)}). "
        f"Those only warn; `{COMMAND} lint` shows them"
    }


def is_kept_by_pmm(memory: Memory, path: str) -> bool:
    """Whether a wrap-up may write to this file."""
    if memory.layout.is_own:
        return False
    folders = [SESSIONS, TOPICS, *map(posixpath.dirname, memory.cached(workspaces).values())]
    if path.lower().startswith(tuple(f"{folder.lower()}/" for folder in folders)):
        return True
    return (
        path in memory.layout_files.values() and path != memory.layout_files[FileKind.INSTRUCTIONS]
    )
