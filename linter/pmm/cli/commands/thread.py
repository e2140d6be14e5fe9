"""`thread`."""

from collections.abc import Callable

import click

from pmm.analysis.series import all_threads
from pmm.cli.opening import current_project, edit_project
from pmm.cli.terminal import Command, format_option, say, say_json
from pmm.edit import thread_actions
from pmm.edit.transaction import Result
from pmm.edit.upkeep import tidy_threads
from pmm.errors import RefusedError
from pmm.formats.layout import FileKind
from pmm.formats.threads import PRIORITIES
from pmm.project.project import Project
from pmm.scaffold.answers import check_text
from pmm.views.deadlines import deadlines
from pmm.views.thread_list import open_threads, thread_data, thread_line
from pmm.wording import shorten


def _editing_threads(
    change: Callable[[Project], Result], window: bool = True, others: bool = False
) -> tuple[Project, Result]:
    def with_upkeep(project: Project) -> Result:
        result = change(project)
        tidy_threads(project, window)
        return result

    return edit_project(with_upkeep, others)


def _cells(options: dict[str, str | None]) -> dict[str, str]:
    return {k: check_text(v) for k, v in options.items() if v is not None}


def _details(command: Command) -> Command:
    priority = click.Choice(PRIORITIES, case_sensitive=False)
    command = click.option("--next-action", "--next", help="The first step.")(command)
    command = click.option("--priority", type=priority, help="A new thread's is medium.")(command)
    command = click.option("--due", metavar="DATE", help="Its deadline, or `none`.")(command)
    return click.option("--context", help="What a newcomer would need to know.")(command)


@click.group()
def thread() -> None:
    """Open, close and list threads. An ID may be typed as OT-007, ot-7 or 7."""


@thread.command()
@click.argument("text", nargs=-1, required=True)
@_details
def add(text: tuple[str, ...], **details: str | None) -> None:
    """Open a thread."""
    project, added = _editing_threads(
        lambda project: thread_actions.open_thread(
            project, _cells({"thread": " ".join(text), **details})
        )
    )
    say(f"{'Opened' if project.tree.changes else 'Open already as'} {added.id}: {added.title}")


@thread.command()
@click.argument("thread_id", metavar="ID")
@click.argument("resolution", nargs=-1, required=True)
def close(thread_id: str, resolution: tuple[str, ...]) -> None:
    """Close a thread. Its context stays with it."""
    _, closed = _editing_threads(
        lambda project: thread_actions.close_thread(
            project, thread_id, check_text(" ".join(resolution))
        )
    )
    say(f"Closed {closed.id}: {closed.title}")


@thread.command()
@click.argument("thread_id", metavar="ID")
@click.option("--title", "--thread", "thread", help="A new title.")
@_details
@click.option("--resolution", help="For a closed thread.")
def edit(thread_id: str, **details: str | None) -> None:
    """Change a thread. The old wording goes to the archive."""
    if not (cells := _cells(details)):
        raise click.UsageError("say what to change, such as --priority high")
    _, edited = _editing_threads(
        lambda project: thread_actions.edit_thread(project, thread_id, cells)
    )
    say(f"Updated {thread_line(edited)}")


@thread.command()
@click.argument("thread_id", metavar="ID")
def reopen(thread_id: str) -> None:
    """Make a closed thread active again."""
    _, reopened = _editing_threads(
        lambda project: thread_actions.reopen_thread(project, thread_id), window=False
    )
    say(f"Reopened {reopened.id}: {reopened.title}")


@thread.command()
@click.argument("thread_id", metavar="ID")
@click.option("--title", help="Words from the title of the one to move. Default: the newer one.")
def renumber(thread_id: str, title: str | None) -> None:
    """Give the next free ID to one of two threads that share one."""
    project, (old, new) = _editing_threads(
        lambda project: thread_actions.renumber_thread(project, thread_id, title),
        window=False,
        others=True,
    )
    say(f"{new.title} is now {new.id}.")
    if mentions := [
        f"  {shorten(m, 200)}" for m in thread_actions.mentions_of(project, old.number)
    ]:
        say("\n".join([f"Check whether these mentions of {old.id} mean it:", *mentions]))


@thread.command("list")
@click.option("--all", "everything", is_flag=True, help="Closed and archived threads too.")
@click.option("--due", is_flag=True, help="Only those with a deadline, soonest first.")
@format_option
def list_threads(everything: bool, due: bool, output: str) -> None:
    """List the open threads, by priority, deadline and age."""
    project = current_project(others=False)
    if FileKind.THREADS not in project.core:
        raise RefusedError(f"the {project.layout.name} layout has no threads")
    path = project.core[FileKind.THREADS]
    if not project.document(path) and path in project.unreadable:
        raise RefusedError(f"{path} {project.unreadable.pop(path)}")
    listed = open_threads(project)
    if due:
        listed = [deadline.thread for deadline in deadlines(listed)]
    elif everything:
        listed += sorted(
            (t for t in all_threads(project) if not t.is_open), key=lambda t: t.number or 0
        )
    if output == "json":
        say_json({"threads": [thread_data(each) for each in listed]})
    else:
        say("\n".join(map(thread_line, listed)) or f"No open threads{' with a deadline' * due}.")
