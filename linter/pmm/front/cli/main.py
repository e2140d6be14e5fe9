"""The `pmm` command. Each subcommand reads its arguments, and hands them to an operation."""

import os
import sys
from contextvars import Context
from typing import Any

import click

from pmm import __version__
from pmm.errors import CannotRunError, PmmError, RefusedError, cause_of
from pmm.front.cli.terminal import Command, can_ask, confirms, format_option, run, say
from pmm.memory.formats.layout import PRIORITIES
from pmm.system.root import find_root
from pmm.system.tree import UnreadableError, decode
from pmm.text.document import Document

_BY_PURPOSE = {
    "Start": "init adopt route",
    "Each session": "wake remember forget thread undo close",
    "Look things up": "search view status log reflect",
    "Keep it sound": "tidy lint explain",
    "Merge and repair": "gather resolve restore erase",
    "Update or leave": "upgrade uninstall",
    "For agents": "mcp hook",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return " ".join(_BY_PURPOSE.values()).split()

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for purpose, names in _BY_PURPOSE.items():
            found = ((name, self.get_command(ctx, name)) for name in names.split())
            with formatter.section(purpose):
                formatter.write_dl(
                    [(name.ljust(width), c.get_short_help_str(100)) for name, c in found if c]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "close":  # its flags are made from the table of a wrap-up's fields
            from pmm.front.cli.close import close

            return close
        return super().get_command(ctx, cmd_name)

    def main(self, *arguments: Any, **options: Any) -> Any:
        return Context().run(super().main, *arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PmmError as error:
            say(f"Error: {error}", err=True)
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (OSError, UnreadableError) as error:
            say(f"Error: {cause_of(error)}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="pmm %(version)s")
def cli() -> None:
    """A memory for Claude in plain Markdown. Commands work from any folder inside a project."""


def _text(words: tuple[str, ...]) -> str:
    """The arguments as one text. A dash stands for standard input."""
    if words != ("-",):
        return " ".join(words)
    try:
        return Document("", decode(sys.stdin.buffer.read())).text.strip()
    except UnreadableError as error:
        raise RefusedError(f"<stdin> {error}. Nothing was written") from None


def _details(command: Command) -> Command:
    priority = click.Choice(PRIORITIES, case_sensitive=False)
    command = click.option("--next-action", "--next", help="The first step.")(command)
    command = click.option("--priority", type=priority, help="A new thread's is medium.")(command)
    command = click.option("--due", metavar="DATE", help="Its deadline, or `none`.")(command)
    repeats = "It repeats: week, month, year, '3 months', or `none`."
    command = click.option("--every", metavar="PERIOD", help=repeats)(command)
    waits = "There is nothing to do before that day; or `none`."
    command = click.option("--wait", metavar="DATE", help=waits)(command)
    return click.option("--context", help="What a newcomer would need to know.")(command)


@cli.command()
@click.argument("arguments", metavar="[DIR] [KEY=VALUE]...", nargs=-1)
@click.option("--no-input", is_flag=True, help="Ask nothing, and use the defaults.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
@click.option(
    "--auto-memory",
    is_flag=True,
    help="Also copy in the lessons that Claude Code has kept for this project.",
)
@click.option(
    "--transcripts", is_flag=True, help="Also make diary entries of its earlier sessions."
)
@click.option(
    "--replace-protocols", is_flag=True, help="Put our protocols in place of the project's own."
)
def init(arguments: tuple[str, ...], no_input: bool, **options: bool) -> None:
    """Start a project with memory, or add memory to one: `pmm init .`

    The keys are project_name, project_slug, description, layout, preset, routes, session_window,
    claude_hooks, agents_md, sharing and ci.
    """
    from pmm.front.cli.init import run_init

    run_init(arguments, asks=not no_input and can_ask(), **options)


@cli.command()
@click.argument("quotes", metavar="[QUOTE]...", nargs=-1)
@click.option("--log", metavar="FILE", help="Where `close` adds an entry; or `none`.")
@click.option("--handoff", metavar="FILE", help="Where it writes if there is no log; or `none`.")
@click.option("--lessons", metavar="FILE", help="Where `remember` writes; or `none`.")
@click.option(
    "--protocols",
    type=click.Choice(["theirs"]),
    help="Leave saving to the project's own instructions, and take ours out.",
)
@click.option("--dry-run", is_flag=True, help="Show the briefing, and change nothing.")
def adopt(quotes: tuple[str, ...], dry_run: bool, **places: str | None) -> None:
    """Say which of a project's own notes Claude starts from.

    With no arguments it lists the notes, and how to write a QUOTE such as 'STATE.md#Next'.
    """
    given = {key: path for key, path in places.items() if path is not None}
    run("adopt", quotes=quotes, places=given, dry_run=dry_run)


@cli.command()
@click.argument("task", nargs=-1)
def wake(task: tuple[str, ...]) -> None:
    """Brief a new session, with what matches TASK first."""
    run("wake", task=" ".join(task))


@cli.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--in", "file", metavar="FILE", default="", help="Save a fact there: sales/terms.md.")
@click.option("--section", metavar="HEADING", default="", help="The fact's heading in that file.")
@click.option(
    "--replaces", metavar="WORDS", default="", help="Words from the line that is now untrue."
)
@click.option(
    "--when",
    metavar="WORDS",
    default="",
    help="What one would say when it matters: 'charge, price'.",
)
@click.option(
    "--from",
    "start",
    metavar="DATE",
    default="",
    help="Its first day. The old line holds till then.",
)
@click.option("--until", metavar="DATE", default="", help="Its last day.")
def remember(words: tuple[str, ...], **options: Any) -> None:
    """Save one lesson now, or with --in one fact.

    Put each text in single quotes, where $950 stays $950. Write an apostrophe as '\\'' in sh; in
    PowerShell, double it. With - for TEXT, it is read from standard input.

    In a table, TEXT is a row: '| Globex | | 1,050 |'. Empty cells stay as they are. A process
    is its name, then a line per step. A deadline is a thread: `thread add TITLE --due DATE`. A
    decision goes `--in sales/decisions.md`.
    """
    run("remember", text=_text(words), **options)


@cli.command()
@click.argument("words", nargs=-1, required=True)
def forget(words: tuple[str, ...]) -> None:
    """Retire the one lesson or fact that has these words. It goes to the archive."""
    run("forget", words=_text(words))


@cli.command()
def undo() -> None:
    """Take back the last save. It is refused if one of its files has changed since."""
    run("undo")


@cli.command()
@click.argument("more", metavar="", nargs=-1)
@click.option("--done", metavar="KEY...", help="These are fine or dealt with, and don't come back.")
@format_option
def tidy(more: tuple[str, ...], done: str | None, output: str) -> None:
    """List what deserves a look. Each point has the command that settles it."""
    if done is None and more:
        raise click.UsageError(f"to settle a point, put --done before its key: --done {more[0]}")
    if done is None:
        run("tidy", as_json=output == "json")
    else:
        run("settle", id=" ".join([done, *more]))


@cli.group()
def thread() -> None:
    """Open, close and list threads. An ID is OT-007, ot-7 or 7. Put texts in 'single quotes'."""


@thread.command("add")
@click.argument("text", nargs=-1, required=True)
@_details
def add_thread(text: tuple[str, ...], **details: Any) -> None:
    """Open a thread."""
    run("add_thread", thread=_text(text), **details)


@thread.command()
@click.argument("thread_id", metavar="ID")
@click.argument("resolution", nargs=-1, required=True)
def close(thread_id: str, resolution: tuple[str, ...]) -> None:
    """Close a thread. Its context stays with it."""
    run("close_thread", thread_id=thread_id, resolution=_text(resolution))


@thread.command()
@click.argument("thread_id", metavar="ID")
@click.option("--title", "--thread", "thread", help="A new title.")
@_details
@click.option("--resolution", help="For a closed thread.")
def edit(thread_id: str, **details: Any) -> None:
    """Change a thread. The old wording goes to the archive."""
    run("edit_thread", thread_id=thread_id, **details)


@thread.command()
@click.argument("thread_id", metavar="ID")
def reopen(thread_id: str) -> None:
    """Make a closed thread active again."""
    run("reopen_thread", thread_id=thread_id)


@thread.command()
@click.argument("thread_id", metavar="ID")
@click.option("--title", help="Words from the title of the one to move. Default: the newer one.")
def renumber(thread_id: str, title: str | None) -> None:
    """Give the next free ID to one of two threads that share one."""
    run("renumber_thread", thread_id=thread_id, title=title)


@thread.command("list")
@click.option("--all", "closed_too", is_flag=True, help="Closed and archived threads too.")
@click.option("--due", is_flag=True, help="Only those with a deadline, soonest first.")
@format_option
def list_threads(closed_too: bool, due: bool, output: str) -> None:
    """List the open threads, by priority, deadline and age."""
    run("list_threads", as_json=output == "json", closed_too=closed_too, due=due)


@cli.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True)
@format_option
def search(words: tuple[str, ...], limit: int, output: str) -> None:
    """Search all memory, the archive and the diary included."""
    run("search", as_json=output == "json", words=" ".join(words), limit=limit)


@cli.command()
@click.argument("period", metavar="[last N | MONTH | from DATE to DATE]", nargs=-1)
@format_option
def log(period: tuple[str, ...], output: str) -> None:
    """List the sessions of a period, oldest first.

    Archived sessions count too. The default is the last 10. A period can be `February`,
    `2027-02`, `last week`, `yesterday`, one date, or `since` any of those.
    """
    run("log", as_json=output == "json", period=" ".join(period))


@cli.command()
@format_option
def status(output: str) -> None:
    """Show what is due, what is open, and how full each file is."""
    run("status", as_json=output == "json")


@cli.command()
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(),
    help="Write a copy to share, with nothing private, to this .html file.",
)
@click.option("--no-open", is_flag=True, help="Only write the page.")
def view(output: str | None, no_open: bool) -> None:
    """Show the whole memory as one page in the browser."""
    import webbrowser
    from pathlib import Path

    place = run("view", output=output and Path(output)).data
    if not no_open and not webbrowser.open(Path(str(place)).as_uri()):
        say("No browser could be started here; open that file in one.")


@cli.command()
@click.argument("period", metavar="[last N | MONTH | from DATE to DATE]", nargs=-1)
def reflect(period: tuple[str, ...]) -> None:
    """Print the diary's preferences and decisions. The default is the last 10 entries."""
    run("reflect", period=" ".join(period))


@cli.group()
def route() -> None:
    """Say what Claude reads for which task. This edits the routing table."""


@route.command("add")
@click.argument("name")
@click.argument("tasks", nargs=-1, required=True)
def add_route(name: str, tasks: tuple[str, ...]) -> None:
    """Add a row and its folder: route add legal 'contracts, disputes -> templates.md'."""
    run("add_route", name=name, tasks=" ".join(tasks))


@route.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Rename a workspace, and follow it in links and routes."""
    run("rename_route", name=old, new_name=new)


@route.command("list")
def list_routes() -> None:
    """List the routes."""
    run("list_routes")


@route.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a row, and move its folder to the archive."""
    run("remove_route", name=name)


@cli.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(exists=True))
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "json", "github", "sarif"]),
    help="Default: text, or github in GitHub Actions.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--base", metavar="REF", help="Look for entries lost since the merge base with REF.")
@click.option("--fix", is_flag=True, help="Make the repairs that are safe.")
@click.option("--diff", is_flag=True, help="Show those repairs, and change nothing.")
@click.option("--auto-memory", is_flag=True, help="Check Claude Code's own memory of this project.")
def lint(folder: str, output: str | None, **options: Any) -> None:
    """Check the memory files."""
    if not os.path.isdir(folder):
        folder = os.path.dirname(folder) or "."
    if not output:
        output = "text"
        if os.environ.get("GITHUB_ACTIONS") == "true":
            output = "github"
    run("lint", folder, output=output, **options)


@cli.command()
@click.argument("rule", required=False)
@click.option("--markdown", is_flag=True, hidden=True)
def explain(rule: str | None, markdown: bool) -> None:
    """Explain a rule, or list them all."""
    run("explain", rule=rule, markdown=markdown)


@cli.command()
def gather() -> None:
    """File the branch notes that have been merged, and delete them."""
    run("gather")


@cli.command()
def resolve() -> None:
    """Settle git's conflicts and a sync service's copies. Both sides are kept."""
    run("resolve")


@cli.command()
@click.option("--discard", is_flag=True, help="Delete their copies instead, to start afresh.")
def restore(discard: bool) -> None:
    """Bring back private files that git has taken. `git clean` or a switch of branches can."""
    run("restore", discard=discard)


# Whatever is typed counts as TEXT, since click's complaint about it would print it.
@cli.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="TEXT", nargs=-1)
@click.option("--yes", is_flag=True, help="Don't ask first.")
def erase(words: tuple[str, ...], yes: bool) -> None:
    """Replace TEXT by [removed] in every copy of the memory. This can't be undone.

    Leave TEXT out to type it unseen, or give - to read it from standard input. Both keep it out
    of your shell's history.
    """
    text = _text(words)
    if not words and can_ask():
        text = click.prompt("The text to erase", hide_input=True)

    def agrees(plan: str) -> bool:
        say(plan)
        return yes or confirms("Erase it? This can't be undone")

    run("erase", text=text, agrees=agrees)


@cli.command()
def upgrade() -> None:
    """Refresh what the tool owns. Memory, routes and your edits stay."""
    run("upgrade")


@cli.command()
def uninstall() -> None:
    """Take out what the tool owns, and leave the memory."""
    run("uninstall")


@cli.command()
@click.argument("folders", metavar="[FOLDER]...", nargs=-1)
def mcp(folders: tuple[str, ...]) -> None:
    """Serve the memory over MCP on stdio. Claude Desktop's extension runs this."""
    try:
        from pmm.front.mcp.server import serve
    except ImportError:
        raise CannotRunError(
            "this needs the extra `mcp`. In a clone of cookiecutter-pmm, run "
            "`pip install '.[mcp]'`, and use the `pmm` that it installs"
        ) from None
    serve(folders or [find_root(".")])


@cli.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def hook() -> None:
    """Answer an agent's event on stdin. It always exits with 0."""
    from pmm.front.hook import run_hook

    run_hook()
