"""What `init` says."""

import os
import posixpath
import re
import shlex
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from pmm import COMMAND, CONFIG
from pmm.analysis.startup import loaded_at_start
from pmm.analysis.workspaces import workspaces
from pmm.formats.layout import FileKind
from pmm.install.adopt import Adoption
from pmm.install.found import fates, in_groups, rival_orders
from pmm.install.inherited import rules_of
from pmm.install.instructions import is_over_budget, own_protocols
from pmm.install.outcome import Outcome, outcome_lines
from pmm.lint.engine import Finding
from pmm.markdown.references import seen_from
from pmm.project.project import Project
from pmm.system.git import Git
from pmm.wording import all_of, shorten, some_of

_MOST_FILES = 20
_MOST_QUOTED = 3  # lines of one file


def init_summary(adoption: Adoption, dry_run: bool) -> list[str]:
    """A paragraph each for what was done, what was found, and what is left to the user."""
    return [
        _what_was_done(adoption, dry_run),
        *_memory_found(adoption),
        *_rival_lines(adoption.project),
        *_notes(adoption),
        *_inherited_errors(adoption.inherited),
        *adoption.remarks,
        *_what_git_commits(adoption),
    ]


def next_steps(root: str) -> str:
    folder = _as_typed(root)
    commands = ["claude"] if folder == "." else [f"cd {_quoted(folder)}", "claude"]
    return (
        "\n  ".join(["Next, open the folder in Claude's desktop app, or run:", *commands])
        + '\n\nSay what you want to work on. When you are done, say "let\'s wrap up".'
    )


def _as_typed(root: str) -> str:
    """The folder as seen from here, or its whole path if it lies elsewhere."""
    here = Path.cwd().resolve()
    return str(Path(root).relative_to(here)) if Path(root).is_relative_to(here) else root


def _quoted(folder: str) -> str:
    if os.name != "nt":
        return shlex.quote(folder)
    return folder if re.fullmatch(r"[\w.:\\-]+", folder) else f'"{folder}"'


def _what_was_done(adoption: Adoption, dry_run: bool) -> str:
    project = adoption.project
    name, folder = project.config.answers["project_name"], _as_typed(project.tree.root)
    if dry_run:
        title = "A dry run: nothing was changed. It would go like this:"
    elif adoption.was_empty:
        return f"Created {name} in " + ("this folder." if folder == "." else f"the folder {folder}")
    else:
        title = f"Added a memory to {name}:"
    return "\n".join([title, *outcome_lines(_with_new_workspaces_as_one(adoption))])


def _with_new_workspaces_as_one(adoption: Adoption) -> Outcome:
    indexes = workspaces(adoption.project).values()
    new = {
        posixpath.dirname(index) for index in indexes if adoption.outcome.get(index) == "created"
    }
    shown = Outcome()
    for path, what in adoption.outcome.items():
        folder = posixpath.dirname(path)
        shown[f"{folder}/" if folder in new and what == "created" else path] = what
    return shown


def _memory_found(adoption: Adoption) -> Iterator[str]:
    told = fates(adoption)
    for group in in_groups(adoption.project, set(adoption.had) - told.keys()):
        told[group] = "stays as it is, and is checked and searched"
    if not told:
        return
    shown = list(told)[:_MOST_FILES]
    width = max(map(len, shown))
    lines = [f"{path:<{width}}  {told[path]}" for path in shown]
    if more := len(told) - len(shown):
        lines.append(f"and {more:,} more, which stay as they are too")
    yield indented("The memory that was here already:", "\n".join(lines))


def _rival_lines(project: Project) -> Iterator[str]:
    lines = []
    for source, group in groupby(rival_orders(project), key=lambda order: order.source):
        orders = list(group)
        shown, rest = orders[:_MOST_QUOTED], orders[_MOST_QUOTED:]
        lines += [f"{source}:{order.line}: {shorten(order.text, 90)}" for order in shown]
        if rest:
            lines.append(f"{source}, also at {some_of([str(order.line) for order in rest], 20)}")
    if lines:
        title = (
            "These lines send notes to a place that wrap-ups don't use.\n"
            "Unless you want two memories, change them, or ask Claude to:"
        )
        yield indented(title, "\n".join(lines))


def _notes(adoption: Adoption) -> Iterator[str]:
    project = adoption.project
    instructions = project.core[FileKind.INSTRUCTIONS]
    if posixpath.basename(instructions) != "CLAUDE.md":
        yield f"On Linux, Claude Code won't find {instructions}: rename it to CLAUDE.md."
    for path in filter(None, map(project.core.get, (FileKind.HANDOFF, FileKind.LESSONS))):
        is_loaded = project.document(path) in project.derive(loaded_at_start)
        if is_over_budget(project, path) and not is_loaded:
            yield (
                f"{path} is over its budget, so it isn't imported. "
                f"Once it fits, add @{seen_from(instructions, path)} to {instructions}."
            )
    for path, titles in own_protocols(project).items():
        yield (
            f"{path} has its own {all_of(titles)}, so ours was left out. "
            "To use ours, remove yours and run `pmm upgrade`."
        )
    for path, what in adoption.outcome.items():
        if ".gitlab/" in path and what == "created":
            yield f"Your .gitlab-ci.yml is unchanged. Add to it: include: {path.replace('../', '')}"


def _inherited_errors(findings: list[Finding]) -> Iterator[str]:
    if findings:
        yield (
            f"Your files already break some rules ({', '.join(rules_of(findings))}). "
            f"{CONFIG} records those as warnings, so the first check passes; "
            f"`{COMMAND} lint` shows them."
        )
    if places := [f"{found.path}:{found.line}" for found in findings if found.rule == "secret"]:
        yield f"Look at {some_of(places)} soon: there seems to be a password or key in the text."


def _what_git_commits(adoption: Adoption) -> Iterator[str]:
    config, tree = adoption.project.config, adoption.project.tree
    git = Git(tree.root)  # `init` may only just have started the repository
    if not git.top:
        return
    private = [tree.respelled(path) for path in config.layout.private_paths if config.private]
    tracked = git.paths("ls-files", "--", *private) if private else []
    left_out = [path for path in private if path not in tracked]
    if config.layout.has_diary:
        left_out.append("the diary")
    if config.layout.has_plans:
        left_out.append("plan drafts")
    meant_for_git = [
        path
        for path in adoption.outcome
        if not path.startswith(("../", ".pmm/", *private)) and not path.endswith(".gitignore")
    ]
    meant_for_git.append(".pmm")  # inside it, its own rules overrule the user's
    if ignored := sorted({path.partition("/")[0] for path in git.ignored(meant_for_git)}):
        left_out.append(f"what your own ignore rules cover in {all_of(ignored)}")
    said = "What git will commit: all of it"
    if left_out:
        said += f", except {all_of(left_out)}"
    if tracked:
        said += f". It already tracks {some_of(tracked)}: `git rm --cached` makes that private"
    yield f"{said}."


def indented(title: str, text: str) -> str:
    return "\n  ".join([title, *text.split("\n")])
