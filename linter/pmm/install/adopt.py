"""`init`: adds what a folder lacks, and replaces nothing. A new folder lacks everything."""

import json
import os
from typing import NamedTuple

from pmm.errors import RefusedError
from pmm.formats.layout import CONFIG, SETTINGS
from pmm.install.instructions import add_instructions
from pmm.install.outcome import Outcome
from pmm.install.owned import update_owned
from pmm.install.switches import add_switched_on
from pmm.install.template import render
from pmm.lint.engine import Finding, errors
from pmm.project.project import Project
from pmm.scaffold.generation import Answers, check_answers
from pmm.scaffold.manifest import MANIFEST, is_owned
from pmm.system.git import Git
from pmm.system.lock import locked
from pmm.system.store import save
from pmm.system.tree import Tree

_ADDED_ELSEWHERE = ("CLAUDE.md", "AGENTS.md", ".gitignore", CONFIG, SETTINGS, MANIFEST)


class Adoption(NamedTuple):
    project: Project
    outcome: Outcome
    notes: list[str]
    was_empty: bool


def adopt(root: str, answers: Answers, dry_run: bool) -> Adoption:
    check_answers(answers)
    with locked(root):
        tree = Tree(root)
        if tree.exists(CONFIG):
            raise RefusedError(f"{root} has its memory already")
        was_empty = not tree.listing("").keys() - {".git"}
        generated = render(answers, Git(tree.root).subfolder)
        tree.change(CONFIG, generated[CONFIG].encode())
        if tree.links_outside("CLAUDE.md") and not tree.exists(".claude/CLAUDE.md"):
            tree.change(".claude/CLAUDE.md", b"")  # the file at the root is not ours to extend
        project, notes = Project(tree, base=None), list[str]()
        outcome = add_instructions(project, generated["CLAUDE.md"], notes)
        outcome |= add_switched_on(project, generated)
        outcome |= _add_memory(project, generated)
        outcome |= update_owned(project, generated)
        if inherited := errors(Project(tree, base=None)):
            project.write(CONFIG, generated[CONFIG] + _as_warnings(inherited))
            rules = ", ".join(sorted({finding.rule for finding in inherited}))
            notes.append(
                f"Your files already break some rules ({rules}). pmm.toml records those as "
                "warnings, so CI starts green; `pmm lint` shows them."
            )
        if not dry_run:
            # pmm.toml comes last: until it is there, running `init` again finishes the job.
            save(tree, sorted(tree.changes, key=CONFIG.__eq__), project.git.top)
    return Adoption(project, outcome | {CONFIG: "created"}, notes, was_empty)


def _add_memory(project: Project, generated: dict[str, str]) -> Outcome:
    tree, outcome = project.tree, Outcome()
    readme = next((name for name in tree.listing("") if name.lower().startswith("readme")), None)
    for usual, text in generated.items():
        if is_owned(usual) or usual in _ADDED_ELSEWHERE:
            continue
        if usual.endswith(".gitkeep") and tree.exists(os.path.dirname(usual)):
            continue
        if not (path := readme if usual == "README.md" else tree.spelling(usual)):
            project.write(usual, text)
            outcome[usual] = "created"
        else:
            outcome[path] = "kept"
    return outcome


def _as_warnings(findings: list[Finding]) -> str:
    by_path: dict[str, dict[str, None]] = {}
    for finding in findings:
        by_path.setdefault(finding.path, {})[f'{finding.rule} = "warning"\n'] = None
    tables = (
        f"[per-path.{json.dumps(p, ensure_ascii=False)}]\n{''.join(lines)}"
        for p, lines in by_path.items()
    )
    return "\n# Broken before pmm came. Remove each line once its file is mended.\n" + "\n".join(
        tables
    )
