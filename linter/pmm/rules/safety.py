"""Leaks and damage. These rules cover the archive and the diary too."""

import posixpath
import re
from collections.abc import Iterator

from pmm import COMMAND
from pmm.formats.layout import DIARY, usual_role
from pmm.markdown.damage import conflict_lines, elision_lines, hidden_runs
from pmm.project.project import Project
from pmm.rules.rule import ERROR, Focus, Problem, focused_rule, rule
from pmm.secrets import find_secrets

_CONFLICTED_COPY = (
    r"(?i) ?\([^()]*\bconflict[^()]*\)|\.sync-conflict-[\w-]+|[-_]conflict-\d{8}[\w-]*"
)


@focused_rule(ERROR)
def secret(project: Project, focus: Focus) -> Iterator[Problem]:
    """A file holds what looks like a key, token or password.

    Memory is committed, and sent to the model in every session. Only well-known formats are
    matched, so commit hashes pass. The value is never printed.

    Example: a GitHub token pasted into a log entry.

    Instead: revoke it, and note where the new one is kept.
    """
    for document in project.documents_in(focus):
        for kind, start, _ in find_secrets(document.text):
            how = "revoke it, then replace it here with where the new one is kept"
            yield Problem(
                document.path, document.line_at(start), f"this holds a secret: {kind}", how
            )


@focused_rule(ERROR)
def conflict_marker(project: Project, focus: Focus) -> Iterator[Problem]:
    """A git conflict was left in a file.

    Claude would read both sides as true.

    Example: a line that starts with seven `<`.

    Instead: run `resolve` while git is stopped on the conflict.
    """
    for document in project.documents_in(focus):
        for line in conflict_lines(document):
            how = f"run `{COMMAND} resolve`, or keep both sides by hand and remove the markers"
            yield Problem(document.path, line, "a merge conflict was left here", how)


@focused_rule(ERROR)
def elided_content(project: Project, focus: Focus) -> Iterator[Problem]:
    """A rewrite left a placeholder where text used to be.

    A model that rewrites a file sometimes abridges it, and the text is then gone.

    Example: a line that reads `[... the rest is unchanged ...]`.

    Instead: bring the text back from git.
    """
    for document in project.documents_in(focus):
        for line in elision_lines(document):
            how = f"find the text with `git log -p {document.path}` and put it back"
            yield Problem(document.path, line, "this line stands in for text that was dropped", how)


@focused_rule(ERROR)
def hidden_characters(project: Project, focus: Focus) -> Iterator[Problem]:
    """A file holds characters that make it read differently to a person and a model.

    Bidi overrides reorder what you see, and tag characters spell invisible text. Emoji, flags and
    ordinary right-to-left writing pass.

    Example: U+202E in a pasted instruction.

    Instead: delete the line and type it again.
    """
    for document in project.documents_in(focus):
        runs = {document.line_at(run.start()): run[0] for run in hidden_runs(document.text)}
        for line, characters in runs.items():
            message = f"this line holds the invisible character U+{ord(characters[0]):04X}"
            yield Problem(document.path, line, message, "delete the line and type it again")


@rule(ERROR, whole_file=True)
def diary_tracked(project: Project) -> Iterator[Problem]:
    """A diary entry is in git.

    The diary holds raw notes about you and your work, and is meant to stay on your machine.

    Example: `git add -f memory/diary`.

    Instead: `git rm --cached` the entry, which keeps the file.
    """
    names = [name for name in project.tree.listing(DIARY) if name != ".gitignore"]
    for path in project.git.paths("ls-files", "--", DIARY) if names and project.core else ():
        if path.lower().endswith(".md") and not path.lower().endswith("/readme.md"):
            how = "take it out of git with `git rm --cached`; the file itself stays"
            yield Problem(path, 1, "git tracks this diary entry", how)


@rule(ERROR, whole_file=True)
def sync_conflict(project: Project) -> Iterator[Problem]:
    """A sync service saved a second version of a memory file.

    One device's changes are in the copy, which nothing reads.

    Example: `NOW (conflicted copy 2026-03-04).md`, or `NOW.sync-conflict-20260304-101500-ABC.md`.

    Instead: move what is missing into the real file, then delete the copy.
    """
    for folder in sorted({path.rpartition("/")[0] for path in project.files}):
        for name in project.tree.listing(folder):
            if "conflict" not in name.lower():
                continue
            original = posixpath.join(folder, re.sub(_CONFLICTED_COPY, "", name))
            path = posixpath.join(folder, name)
            if original != path and (original in project.files or usual_role(original)):
                how = f"move what is missing into {original}, then delete this copy"
                yield Problem(path, 1, f"this is a conflicted copy of {original}", how)
