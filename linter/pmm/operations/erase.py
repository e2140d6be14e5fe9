"""`erase`, and where git or a file that isn't memory still holds the text afterwards."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from pmm.edit import erase as erasing
from pmm.errors import CannotRunError, PmmError, RefusedError
from pmm.memory.memory import Memory
from pmm.memory.other_branches import branches_holding
from pmm.operations.call import Call, Result
from pmm.system.git import Git
from pmm.system.notes import TERMINAL, SessionNotes
from pmm.system.tree import Tree
from pmm.text.erasure import REMOVED, Erasure
from pmm.wording import count, some_of

_MOST_FORMS = 5  # each costs one pass over the history
_MEMORY = ("memory", ":(icase)*.md")

_SHORTEST, _LONGEST = 3, 10_000


class Traces(NamedTuple):
    first_commit: str  # its short hash and its day, or nothing
    is_pushed: bool
    is_staged: bool
    is_partial: bool
    other_files: list[str]  # in this checkout
    other_checkouts: list[str]


def find_traces(git: Git, forms: Collection[str]) -> Traces:
    forms = sorted(forms, key=len)[:_MOST_FORMS]
    commits = _commits(git, forms)
    is_pushed = any(git.text("branch", "--remotes", "--contains", c.split()[0]) for c in commits)
    return Traces(
        commits[0] if commits else "",
        is_pushed,
        bool(_files_holding(git, forms, "--cached")),
        bool(git.text("config", "--get-regexp", r"^remote\..*\.promisor$")),
        _files_holding(git, forms, "--untracked"),
        [top for top in git.other_checkouts() if _files_holding(Git(top), forms, "--untracked")],
    )


def _commits(git: Git, forms: Collection[str]) -> list[str]:
    """For each way of looking, the first commit that has the text. The oldest comes first."""
    log = ("log", "--all", "--reflog", "--reverse", "-i", "--format=%ct %h (%cs)")
    searches: list[tuple[str, ...]]
    searches = [(f"-S{form}", "--full-history", "--", *_MEMORY) for form in forms]
    searches += [("--fixed-strings", f"--grep={form}") for form in forms if "\n" not in form]
    firsts = {git.text(*log, *search).partition("\n")[0] for search in searches}
    return [line.partition(" ")[2] for line in sorted(firsts - {""})]


def _files_holding(git: Git, forms: Collection[str], where: str) -> list[str]:
    # Git searches line by line, so a text of several is known by its longest.
    lines = "".join(max(form.splitlines(), key=len) + "\n" for form in forms)
    return git.paths("grep", where, "-l", "-i", "-F", "-f", "-", stdin=lines)


def erase(call: Call, text: str, agrees: Callable[[str], bool], claudes_too: bool = True) -> Result:
    """`agrees` is told what would change, and has the last word. Claude Code's own memory lies
    outside the project."""
    text = text.strip()
    if not _SHORTEST <= len(text.replace("`", "").strip()) <= _LONGEST:
        raise CannotRunError(f"give the text to erase, of {_SHORTEST} to {_LONGEST:,} characters")
    if text.lower() in (REMOVED, REMOVED.strip("[]")):
        raise CannotRunError(f"{REMOVED} is what marks erased text, so it can't be erased")
    erasure = Erasure(text)
    try:
        return _erase(call.root, text, erasure, agrees, claudes_too)
    except PmmError as error:
        error.args = (erasure.hidden_in(str(error)),)
        raise


def _erase(
    root: str, text: str, erasure: Erasure, agrees: Callable[[str], bool], claudes_too: bool
) -> Result:
    plan, done = erasing.plan_erasure(root, erasure, claudes_too), "No memory file holds that text."
    if plan.holders:
        if not agrees(
            "\n  ".join([f"{REMOVED} will replace the text in:", *_where(plan, erasure)])
        ):
            raise RefusedError("nothing was erased. To go ahead without being asked, add --yes")
        plan = erasing.erase(root, erasure, claudes_too, plan)
        done = f"Erased it from {count(len(plan.holders), 'file')}."
    SessionNotes(root, TERMINAL).note_erasure()
    if not claudes_too:
        done += " Claude's own memory and its chats were not searched."
    said = "\n".join([done, *_what_is_left(root, text, plan, erasure)])
    return Result(said, has_failed=bool(plan.unreadable or plan.read_only))


def _where(plan: erasing.Plan, erasure: Erasure) -> Iterator[str]:
    for path, label, lines, _ in plan.holders:
        if not label:
            numbers = some_of([str(line) for line in lines])
            yield f"{erasure.hidden_in(path)}, {'lines' if lines[1:] else 'line'} {numbers}"
    labels = [holder.label for holder in plan.holders if holder.label]
    for label in dict.fromkeys(labels):
        yield erasure.hidden_in(f"{count(labels.count(label), 'file')} {label}")


def _what_is_left(root: str, text: str, plan: erasing.Plan, erasure: Erasure) -> Iterator[str]:
    def named(paths: list[str]) -> str:
        return erasure.hidden_in(some_of(paths))

    yield from (f"Not searched: {named([cause])}." for cause in plan.unreadable)
    if plan.read_only:
        yield f"It stays in what can't be written from here: {named(plan.read_only)}."
    if plan.inside_words:
        yield f"It stays inside longer words, in {named(plan.inside_words)}."
    if plan.in_names:
        yield f"It stays in the name of {named(plan.in_names)}."
    git = Git(root)
    traces = find_traces(git, {text, *plan.forms})
    holders = {*traces.other_files, *erasing.unseen_by_git(root, erasure)}
    if others := holders.difference(plan.inside_words):
        yield f"It stays in what isn't memory: {named(sorted(others))}."
    if git.top:
        if traces.other_checkouts:
            yield f"Run this in the other checkouts that hold it: {named(traces.other_checkouts)}."
        memory = Memory(Tree(root), base=None)
        if branches := branches_holding(memory, lambda note: erasure.hidden_in(note) != note):
            yield (
                "It stays in the notes of other branches, where search finds it: "
                f"{named(branches)}. Erase it on each too, commit and push; or delete the branch."
            )
        yield from _in_history(traces)
    if plan.holders:
        yield "If it is a password or a key, change it: Claude may have read it."


def _in_history(traces: Traces) -> Iterator[str]:
    if traces.first_commit:
        if traces.is_pushed:
            pushed = "It has been pushed"
        else:
            pushed = "It has not been pushed from here"
        yield f"Git's history still holds it, since commit {traces.first_commit}. {pushed}."
        yield "Only rewriting the history, with a tool such as git-filter-repo, takes it out."
    elif traces.is_staged:
        yield "No commit holds it, but it is staged: `git add` these files again before you commit."
    elif traces.is_partial:
        yield "This is a partial clone, so git's history may hold it."
    else:
        yield "Git's history of the memory doesn't hold it."
