"""Leaks and damage. These rules cover the archive and the diary too."""

from collections.abc import Iterator

from pmm.commands import how_to
from pmm.lint.rule import ERROR, Focus, Problem, focused_rule, rule
from pmm.memory.formats.layout import DIARY
from pmm.memory.memory import Memory
from pmm.system.cache import short_hash
from pmm.text.damage import conflict_lines, hidden_runs, omission_lines
from pmm.text.document import Document
from pmm.text.secrets.scan import find_secrets
from pmm.text.secrets.signs import Secret


@focused_rule(ERROR)
def secret(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """A file holds what looks like a key, token or password.

    Memory is committed, and sent to the model in every session. Providers' tokens, labelled
    values, passwords in URLs and `[secrets] patterns` are matched. Commit hashes, variables and
    placeholders pass. The value is never printed. One that `init` found is a warning.

    Example: a GitHub token pasted into a log entry.

    Instead: revoke it, take it out with `erase`, and note where the new one is kept.
    """
    how = f"revoke it; then `{how_to('erase')}` takes it out of every copy"
    for document in memory.documents_in(focus):
        inherited = list(memory.config.inherited_secrets)
        for found in document.cached(secrets_in):
            mark, message = secret_mark(document, found), f"this holds a secret: {found.kind}"
            if is_old := mark in inherited:
                inherited.remove(mark)  # a second copy is a new one
            line = document.line_at(found.start)
            yield Problem(document.path, line, message, how, advisory=is_old)


def secrets_in(document: Document) -> list[Secret]:
    return find_secrets(document.text)


def secret_mark(document: Document, found: Secret) -> str:
    """Tells one secret from the next. It is too short to guess the secret from."""
    return f"{document.path}#{short_hash(document.text[found.start : found.end])[:4]}"


@focused_rule(ERROR)
def conflict_marker(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """A git conflict was left in a file.

    Claude would read both sides as true.

    Example: a line that starts with seven `<`.

    Instead: run `resolve` while git is stopped on the conflict.
    """
    for document in memory.documents_in(focus):
        for line in conflict_lines(document):
            how = f"run `{how_to('resolve')}`, or keep both sides by hand and remove the markers"
            yield Problem(document.path, line, "a merge conflict was left here", how)


@focused_rule(ERROR)
def elided_content(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """A rewrite left a placeholder where text used to be.

    A model that rewrites a file sometimes abridges it, and the text is then gone.

    Example: a line that reads `[... the rest is unchanged ...]`.

    Instead: bring the text back from git.
    """
    for document in memory.documents_in(focus):
        for line in omission_lines(document):
            how = f"find the text with `git log -p {document.path}` and put it back"
            yield Problem(document.path, line, "this line stands in for text that was dropped", how)


@focused_rule(ERROR)
def hidden_characters(memory: Memory, focus: Focus) -> Iterator[Problem]:
    """A file holds characters that make it read differently to a person and a model.

    Bidi overrides reorder what you see, and tag characters spell invisible text. Emoji, flags and
    ordinary right-to-left writing pass.

    Example: U+202E in a pasted instruction.

    Instead: delete the line and type it again.
    """
    for document in memory.documents_in(focus):
        runs = {document.line_at(run.start()): run[0] for run in hidden_runs(document.text)}
        for line, characters in runs.items():
            message = f"this line holds the invisible character U+{ord(characters[0]):04X}"
            yield Problem(document.path, line, message, "delete the line and type it again")


@rule(ERROR, whole_file=True)
def diary_tracked(memory: Memory) -> Iterator[Problem]:
    """A diary entry is in git.

    The diary holds raw notes about you and your work, and is meant to stay on your machine.

    Example: `git add -f memory/diary`.

    Instead: `git rm --cached` the entry, which keeps the file.
    """
    if not memory.layout_files or not memory.tree.listing(DIARY).keys() - {".gitignore"}:
        return
    for path in memory.git.paths("ls-files", "--", DIARY):
        if path.lower().endswith(".md") and not path.lower().endswith("/readme.md"):
            how = "take it out of git with `git rm --cached`; the file itself stays"
            yield Problem(path, 1, "git tracks this diary entry", how)


@rule(ERROR, whole_file=True)
def sync_conflict(memory: Memory) -> Iterator[Problem]:
    """A sync service saved a second version of a memory file.

    One device's changes are in the copy, which nothing reads. iCloud and OneDrive add a number or
    a computer's name, as a person might. Those are a warning, and only for a core file or a copy
    that reads like its original.

    Example: `NOW (conflicted copy 2026-03-04).md`, `NOW 2.md` or `open-threads-LAPTOP.md`.

    Instead: run `resolve`, which merges the copy and archives it.
    """
    for path, original, is_certain in memory.sync_copies:
        message = f"this {'is' if is_certain else 'looks like'} a conflicted copy of {original}"
        how = f"move what is missing into {original}, then delete this copy"
        if memory.config.present and path.lower().endswith(".md"):
            how = f"`{how_to('resolve')}` merges it"
        yield Problem(path, 1, message, how, advisory=not is_certain)
