"""What `init` says: what it did, the memory that it found, and what becomes of each part."""

import os
import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from pmm import COMMAND, CONFIG
from pmm.install.adopt import Adoption
from pmm.install.inherited import rules_of
from pmm.install.instructions import is_over_budget, own_protocols
from pmm.install.manifest import Outcome, outcome_lines
from pmm.install.other_agents import CODEX_HOOKS
from pmm.install.rivals import rival_orders
from pmm.lint.engine import Finding
from pmm.memory.config import place_for
from pmm.memory.formats.layout import OLDER_LESSONS, FileKind
from pmm.memory.formats.names import usual_kind
from pmm.memory.memory import Memory
from pmm.memory.routines import shown_at_start
from pmm.memory.series import thread_files
from pmm.memory.startup import loaded_at_start, workspaces
from pmm.memory.work_in_hand import earlier_handoff, is_on_one_subject, quoted_and_named
from pmm.system.git import Git
from pmm.text.links import seen_from
from pmm.wording import all_of, shorten, some_of

_AS_OURS = {
    FileKind.INSTRUCTIONS: "keeps its text, and gains a marked block",
    FileKind.HANDOFF: "is the handoff: your first wrap-up replaces it, and archives this text",
    FileKind.LESSONS: "loads in every session, and gains the new lessons",
    FileKind.PROFILE: "is the profile, and loads in every session",
    FileKind.LOG: "is the log, and gains an entry at each wrap-up",
    FileKind.THREADS: "is the list of open threads, and new IDs carry on from it",
}
_IN_THEIR_HOOK = "is shown by your own start hook, so ours only names it"
_IN_THEIR_LESSONS = "keeps its text, and is recalled when it fits. `remember` adds to it"

_MOST_FILES, _FEW_FILES = 20, 3


def fates(adoption: Adoption) -> dict[str, str]:
    """What happens to each file that the folder had, if it gets a part to play."""
    memory, had = adoption.memory, adoption.had
    told = {
        path: _as_ours(adoption, kind, path)
        for kind, path in memory.layout_files.items()
        if path in had and kind in _AS_OURS
        if not memory.layout.is_own or (kind is FileKind.INSTRUCTIONS and path in adoption.outcome)
    }
    if memory.layout.is_own:
        told |= _fates_of_their_own(Memory(memory.tree, base=None, others=False))
    elif earlier := earlier_handoff(memory):
        ours = memory.layout_files[FileKind.HANDOFF]
        told[earlier.path] = f"briefs Claude until your first wrap-up writes {ours}"
    for path in had:
        if memory.layout.is_own and not memory.document(path) and path in memory.unreadable:
            told[path] = f"{memory.unreadable[path]}, so it is left out"
        if memory.layout.has_threads and path in thread_files(memory):
            told.setdefault(path, "stays in use, and new IDs carry on from it")
    return told


def _fates_of_their_own(memory: Memory) -> dict[str, str]:
    quoted, named = quoted_and_named(memory)
    told = dict.fromkeys((each.path for each in quoted), "is in the briefing")
    told |= {d.path: "loads in every session" for d in loaded_at_start(memory) if d.path in told}
    told |= dict.fromkeys(shown_at_start(memory.tree, list(told)), _IN_THEIR_HOOK)
    own = memory.config.own
    for kind, command in ((FileKind.HANDOFF, "close"), (FileKind.LESSONS, "remember")):
        path = place_for(kind, own)
        if path in told:
            told[path] += f", and `{command}` saves here"
        elif path and kind is FileKind.LESSONS and memory.document(path):
            told[path] = _IN_THEIR_LESSONS
        elif path and (own["protocols"] == "theirs" or memory.document(path)):
            told[path] = f"is where `{command}` will save"
    for each in named:
        if each.is_left_behind and not is_on_one_subject(each):
            told.setdefault(each.path, "looks out of date, so the briefing only names it")
    return told


def _as_ours(adoption: Adoption, kind: FileKind, path: str) -> str:
    if error := adoption.memory.unreadable.get(path):
        return f"{error}; mend that before your first wrap-up"
    if kind is FileKind.INSTRUCTIONS and adoption.outcome[path] == "kept":
        return "has a marked block already"
    broken_rules = {finding.rule for finding in adoption.inherited if finding.path == path}
    if kind is not FileKind.INSTRUCTIONS and "missing-section" in broken_rules:
        return f"lacks headings that a wrap-up needs; `{COMMAND} lint` names them"
    if kind is FileKind.LESSONS and is_over_budget(adoption.memory, path):
        return f"is too long, so wrap-ups move its oldest lessons to {OLDER_LESSONS}"
    return _AS_OURS[kind]


def in_groups(memory: Memory, paths: Collection[str]) -> list[str]:
    """The paths, notes before instructions. A folder or a shared name stands for many."""
    in_folder = Counter(map(posixpath.dirname, paths))
    groups: dict[str, list[str]] = {}
    for path in sorted(paths, key=lambda p: (memory.kinds.get(p) is FileKind.INSTRUCTIONS, p)):
        if "/" in path:
            nested = f"**/{posixpath.basename(path)}"
        else:
            nested = path
        folder = posixpath.dirname(path)
        crowded = f"{folder}/" if folder and in_folder[folder] > _FEW_FILES else ""
        groups.setdefault(_memory_folder(path) or crowded or nested, []).append(path)
    return [
        f"{name} ({len(members):,} files)" if len(members) > 1 else members[0]
        for name, members in groups.items()
    ]


def _memory_folder(path: str) -> str | None:
    """The outermost folder above `path` in which any Markdown file would count as memory."""
    parts = path.split("/")
    folders = ("/".join(parts[:depth]) + "/" for depth in range(1, len(parts)))
    return next((folder for folder in folders if usual_kind(f"{folder}any.md")), None)


def init_summary(adoption: Adoption, dry_run: bool, is_replacing: bool) -> list[str]:
    """A paragraph each for what was done, what was found, and what is left to the user."""
    return [
        _what_was_done(adoption, dry_run),
        *_memory_found(adoption),
        *(() if is_replacing else _rival_lines(adoption.memory)),
        *_notes(adoption),
        *_inherited_errors(adoption.inherited),
        *adoption.remarks,
        *_what_git_commits(adoption),
    ]


def next_steps(memory: Memory) -> str:
    folder = _as_typed(memory.tree.root)
    if folder == ".":
        commands = ["claude"]
    else:
        commands = [f"cd {_quoted(folder)}", "claude"]
    habit = 'Say what you want to work on. When you are done, say "let\'s wrap up".'
    if memory.config.own.get("protocols") == "theirs":
        habit = (
            "Work as you always do. Claude will first check these guesses against your "
            "instructions,\n"
            f"and ask to record its choice. `{COMMAND} adopt` lets you choose yourself."
        )
    opening = "\n  ".join(["Next, open the folder in Claude's desktop app, or run:", *commands])
    return f"{opening}\n\n{habit}"


def _as_typed(root: str) -> str:
    """The folder as seen from here, or its whole path if it lies elsewhere."""
    here = Path.cwd().resolve()
    if Path(root).is_relative_to(here):
        return str(Path(root).relative_to(here))
    return root


def _quoted(folder: str) -> str:
    if os.name != "nt":
        return shlex.quote(folder)
    if re.fullmatch(r"[\w.:\\-]+", folder):
        return folder
    return f'"{folder}"'


def _what_was_done(adoption: Adoption, dry_run: bool) -> str:
    memory = adoption.memory
    name, folder = memory.config.answers["project_name"], _as_typed(memory.tree.root)
    if dry_run:
        title = "A dry run: nothing was changed. It would go like this:"
    elif adoption.was_empty:
        return f"Created {name} in " + ("this folder." if folder == "." else f"the folder {folder}")
    elif memory.config.own.get("protocols") == "ours":
        files = all_of([memory.layout_files[kind] for kind in (FileKind.HANDOFF, FileKind.LESSONS)])
        title = f"{name} has no place for a session's notes. {files} will start when needed:"
    elif memory.layout.is_own:
        title = f"{name} has a memory of its own, so that stays in use, and no second one is added:"
    else:
        title = f"Added a memory to {name}:"
    return "\n".join([title, *outcome_lines(_with_new_workspaces_as_one(adoption))])


def _with_new_workspaces_as_one(adoption: Adoption) -> Outcome:
    indexes = workspaces(adoption.memory).values()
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
    for group in in_groups(adoption.memory, set(adoption.had) - told.keys()):
        told[group] = "stays as it is, and is checked and searched"
    if not told:
        return
    shown = list(told)[:_MOST_FILES]
    width = max(map(len, shown))
    lines = [f"{path:<{width}}  {told[path]}" for path in shown]
    if more := len(told) - len(shown):
        lines.append(f"and {more:,} more, which stay as they are too")
    yield indented("The memory that was here already:", "\n".join(lines))


def _rival_lines(memory: Memory) -> Iterator[str]:
    lines = [
        f"{o.source}:{o.line}: {shorten(' '.join(o.text.split()), 90)}"
        for o in rival_orders(memory)
    ]
    title = "These lines send notes to a place that wrap-ups don't use.\nFor one memory,"
    if memory.config.own.get("protocols") == "theirs":
        title = "Your own protocols stay in charge, and ours are left out."
        if not lines:
            yield f"{title}\nTo have Claude save unasked, run `pmm init . --replace-protocols`."
        title += "\nIf you prefer ours,"
    if lines:
        title += " `pmm init . --replace-protocols` turns these lines into comments:"
        yield indented(title, "\n".join(lines))


def _notes(adoption: Adoption) -> Iterator[str]:
    memory = adoption.memory
    instructions = memory.layout_files[FileKind.INSTRUCTIONS]
    if posixpath.basename(instructions) != "CLAUDE.md":
        yield f"On Linux, Claude Code won't find {instructions}: rename it to CLAUDE.md."
    for finding in adoption.quieted:
        if finding.path == instructions and finding.rule.endswith("-budget"):
            yield (
                f"With our block, {instructions} is over its budget ({finding.message}). "
                f"{CONFIG} turns {finding.rule} off for it."
            )
    if not memory.layout.is_own:
        yield from _notes_on_our_layout(memory)
    elif memory.config.own["protocols"] == "theirs" and not any(quoted_and_named(memory)):
        yield "No file was found that says where things stand, so the briefing quotes none yet."
    if adoption.outcome.get(CODEX_HOOKS) in ("created", "extended"):
        yield "Codex skips the memory's hooks, in silence, until you trust them: type /hooks there."
    for path, what in adoption.outcome.items():
        if ".gitlab/" in path and what == "created":
            yield f"Your .gitlab-ci.yml is unchanged. Add to it: include: {path.replace('../', '')}"


def _notes_on_our_layout(memory: Memory) -> Iterator[str]:
    instructions = memory.layout_files[FileKind.INSTRUCTIONS]
    for path in filter(None, map(memory.layout_files.get, (FileKind.HANDOFF, FileKind.LESSONS))):
        is_loaded = memory.document(path) in memory.cached(loaded_at_start)
        if is_over_budget(memory, path) and not is_loaded:
            yield (
                f"{path} is over its budget, so it isn't imported. "
                f"Once it fits, add @{seen_from(instructions, path)} to {instructions}."
            )
    for path, titles in own_protocols(memory).items():
        yield (
            f"{path} has its own {all_of(titles)}, so ours was left out. "
            "To use ours, remove yours and run `pmm upgrade`."
        )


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
    config, tree = adoption.memory.config, adoption.memory.tree
    git = Git(tree.root)  # `init` may only just have started the repository
    if not git.top:
        return
    private = [tree.in_disk_case(path) for path in config.layout.private_paths if config.private]
    tracked = []
    if private:
        tracked = git.paths("ls-files", "--", *private)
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
    if ignored := _outermost(git.ignored(meant_for_git), meant_for_git):
        left_out.append(f"what your own ignore rules cover in {all_of(ignored)}")
    said = "What git will commit: all of it"
    if left_out:
        said += f", except {all_of(left_out)}"
    if tracked:
        said += f". It already tracks {some_of(tracked)}: `git rm --cached` makes that private"
    yield f"{said}."


def _outermost(ignored: set[str], paths: list[str]) -> list[str]:
    """Each ignored path's first folder, or a workspace where the rest of memory/ is shared."""
    is_memory_shared = any(path.startswith("memory/") for path in set(paths) - ignored)
    return sorted(
        {
            "/".join(p.split("/")[: 1 + (is_memory_shared and p.startswith("memory/"))])
            for p in ignored
        }
    )


def indented(title: str, text: str) -> str:
    return "\n  ".join([title, *text.split("\n")])
