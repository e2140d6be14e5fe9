"""`erase`."""

import sys
from collections.abc import Iterator

import click

from pmm.analysis.traces import Traces, find_traces
from pmm.cli.asking import can_ask
from pmm.cli.terminal import here, say
from pmm.edit import erase as erasing
from pmm.errors import CannotRunError, PmmError, RefusedError
from pmm.formats.erasure import REMOVED, Erasure
from pmm.system.git import Git
from pmm.wording import count, some_of

_SHORTEST, _LONGEST = 3, 10_000


# Whatever is typed counts as TEXT, since click's complaint about it would print it.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="TEXT", nargs=-1)
@click.option("--yes", is_flag=True, help="Don't ask first.")
def erase(words: tuple[str, ...], yes: bool) -> None:
    """Replace TEXT by [removed] in every copy of the memory. This can't be undone.

    Leave TEXT out to type it unseen, or give - to read it from standard input. Both keep it out
    of your shell's history.
    """
    text = _given_text(words)
    erasure = Erasure(text)
    try:
        _erase(here(), text, erasure, yes)
    except PmmError as error:
        error.args = (erasure.hidden_in(str(error)),)
        raise


def _given_text(words: tuple[str, ...]) -> str:
    text = " ".join(words)
    if text == "-":
        text = sys.stdin.read()
    elif not text and can_ask():
        text = click.prompt("The text to erase", hide_input=True)
    if not _SHORTEST <= len(text.replace("`", "").strip()) <= _LONGEST:
        raise CannotRunError(f"give the text to erase, of {_SHORTEST} to {_LONGEST:,} characters")
    if text.strip().lower() in (REMOVED, REMOVED.strip("[]")):
        raise CannotRunError(f"{REMOVED} is what marks erased text, so it can't be erased")
    return text.strip()


def _erase(root: str, text: str, erasure: Erasure, yes: bool) -> None:
    plan = erasing.plan_erasure(root, erasure)
    if plan.holders:
        say(f"{REMOVED} will replace the text in:")
        say("\n".join(f"  {line}" for line in _where(plan, erasure)))
        if not yes and not _confirmed():
            raise RefusedError("nothing was erased. To go ahead without being asked, add --yes")
        plan = erasing.erase(root, erasure)
        say(f"Erased it from {count(len(plan.holders), 'file')}.")
    else:
        say("No memory file holds that text.")
    for line in _what_is_left(root, text, plan, erasure):
        say(line)
    if plan.unreadable:
        sys.exit(1)


def _confirmed() -> bool:
    try:
        return click.confirm("Erase it? This can't be undone")
    except click.Abort:
        say("")
        return False


def _where(plan: erasing.Plan, erasure: Erasure) -> Iterator[str]:
    for path, label, lines, _ in plan.holders:
        if not label:
            numbers = some_of([str(line) for line in lines])
            yield f"{erasure.hidden_in(path)}, {'lines' if lines[1:] else 'line'} {numbers}"
    labels = [holder.label for holder in plan.holders if holder.label]
    for label in dict.fromkeys(labels):
        yield f"{count(labels.count(label), 'file')} {label}"


def _what_is_left(root: str, text: str, plan: erasing.Plan, erasure: Erasure) -> Iterator[str]:
    def named(paths: list[str]) -> str:
        return erasure.hidden_in(some_of(paths))

    yield from (f"Not searched: {named([cause])}." for cause in plan.unreadable)
    if plan.inside_words:
        yield f"It stays inside longer words, in {named(plan.inside_words)}."
    if plan.in_names:
        yield f"It stays in the name of {named(plan.in_names)}."
    git = Git(root)
    if git.top:
        traces = find_traces(git, {text, *plan.forms})
        if others := [path for path in traces.other_files if path not in plan.inside_words]:
            yield f"It stays in what isn't memory: {named(others)}."
        if traces.other_checkouts:
            yield f"Run this in the other checkouts that hold it: {named(traces.other_checkouts)}."
        yield from _in_history(traces)
    if plan.holders:
        yield "If it is a password or a key, change it: Claude may have read it."


def _in_history(traces: Traces) -> Iterator[str]:
    if traces.first_commit:
        pushed = "It has been pushed" if traces.is_pushed else "It has not been pushed from here"
        yield f"Git's history still holds it, since commit {traces.first_commit}. {pushed}."
        yield "Only rewriting the history, with a tool such as git-filter-repo, takes it out."
    elif traces.is_staged:
        yield "No commit holds it, but it is staged: `git add` these files again before you commit."
    else:
        yield "Git's history of the memory doesn't hold it."
