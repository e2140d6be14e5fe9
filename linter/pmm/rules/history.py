"""What only git can tell."""

from collections.abc import Iterator

from pmm.analysis.losses import lost_records
from pmm.formats.layout import Role
from pmm.project.project import Project
from pmm.rules.rule import ERROR, WARNING, Problem, rule
from pmm.wording import shorten


@rule(ERROR, whole_file=True)
def lost_entry(project: Project) -> Iterator[Problem]:
    """A thread, log entry or decision that the base commit had is now nowhere.

    The base is HEAD, or the merge base under `--base REF`. A thread survives if its ID or its title
    does; an entry or decision, if its heading or its body does. So archiving, rewording,
    renumbering and `git revert` lose nothing. Without a pmm.toml this rule is off.

    Example: open-threads.md was rewritten without OT-003, its last row.

    Instead: run `lint --fix` to restore it. To erase it on purpose, write `[removed]` as its text.
    """
    for record in lost_records(project):
        name = f"{record.name} ({record.body})" if record.thread else f"'{record.name}'"
        message = f"the {record.kind} {shorten(name, 120)} is gone; it was on line {record.line}"
        how = "`lint --fix` restores it; to erase it, keep it with the text `[removed]`"
        yield Problem(record.path, 1, message, how)


@rule(WARNING, whole_file=True)
def stale_handoff(project: Project) -> Iterator[Problem]:
    """20 or more commits have been made since the handoff last changed.

    The next session would start from a place that the project has left.

    Example: NOW.md says "next: write the parser", and the parser shipped weeks ago.

    Instead: wrap up, which replaces the handoff.
    """
    git, limit = project.git, project.config.budgets["handoff_commits"]
    for path, role in project.files.items():
        if role is not Role.HANDOFF or "/" in path or not project.base:
            continue
        last = git.text("rev-list", "-1", "HEAD", "--", path)
        if last and last != git.head:
            since = git.text("rev-list", "--count", "--no-merges", f"{last}..HEAD", "--", ".")
            if int(since or 0) >= limit and not git.text("diff", "--name-only", "HEAD", "--", path):
                message = f"{since} commits have been made since this changed"
                yield Problem(path, 1, message, "wrap up, or rewrite it to say where things stand")
