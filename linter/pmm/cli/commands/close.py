"""`close`."""

import contextlib
from typing import Any, BinaryIO

import click

from pmm.claude.events import current_session
from pmm.cli.terminal import here, say
from pmm.edit.sessions import wrap_up
from pmm.errors import PmmError, RefusedError
from pmm.formats.toml_input import Data, InvalidInputError, parse_toml
from pmm.formats.wrap_up import example
from pmm.project.project import open_project
from pmm.system.tree import UnreadableError, decode


class _WithExample(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        layout = "full"
        with contextlib.suppress(PmmError):
            layout = open_project(here()).layout.name
        formatter.write(f"\nThe TOML; only title and now are required:\n\n{example(layout)}\n")


@click.command(cls=_WithExample)
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--title", help="A few words on the session.")
@click.option("--now", help="Where we are, and the next step.")
@click.option("--worked-on", help="One line for the log.")
@click.option("--next", help="The next step, for the two-file layout's log.")
@click.option("--file", "files", multiple=True, help="A file that was created.")
@click.option("--contact", "contacts", multiple=True, help="Someone who was involved.")
@click.option("--lesson", "lessons", multiple=True, help="A lesson for MEMORY.md.")
@click.option("--decision", "decisions", multiple=True, help="What was decided.")
@click.option("--open", "open_threads", multiple=True, metavar="TITLE", help="Open a thread.")
@click.option(
    "--close", "close_threads", multiple=True, nargs=2, metavar="ID RESOLUTION", help="Close one."
)
def close(file: BinaryIO | None, **flags: Any) -> None:
    """Wrap up the session. Give it TOML in FILE, or on stdin with `-`, or use the flags."""
    flags["open_threads"] = [{"thread": title} for title in flags["open_threads"]]
    flags["close_threads"] = [{"id": i, "resolution": r} for i, r in flags["close_threads"]]
    data: Data = {k: v if isinstance(v, str) else list(v) for k, v in flags.items() if v}
    if bool(file) == bool(data):
        raise click.UsageError("give either a TOML file (`-` for stdin), or --title and --now")
    source = getattr(file, "name", "<stdin>") if file else "the flags"
    try:
        data = parse_toml(decode(file.read())) if file else data
        say("\n".join(wrap_up(here(), data, current_session())))
    except (InvalidInputError, UnreadableError) as error:
        raise RefusedError(f"{source}: {error}. Nothing was written") from None
