"""The `pmm` command. A subcommand's module is imported only when it is used."""

import os
from importlib import import_module
from typing import Any

import click

from pmm import __version__
from pmm.cli.terminal import say
from pmm.errors import PmmError
from pmm.system.tree import UnreadableError

# In the order of `--help`.
_MODULES = {
    "init": "setup",
    "wake": "reading",
    "close": "close",
    "thread": "thread",
    "search": "reading",
    "status": "reading",
    "reflect": "reading",
    "route": "route",
    "lint": "lint",
    "explain": "lint",
    "resolve": "resolve",
    "upgrade": "setup",
    "uninstall": "setup",
    "hook": "setup",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"pmm.cli.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PmmError as error:
            say(f"Error: {error}", err=True)
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (OSError, UnreadableError) as error:
            name = getattr(error, "filename", None)
            say(
                f"Error: {os.fsdecode(name)}: {error.args[-1]}" if name else f"Error: {error}",
                err=True,
            )
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="pmm %(version)s")
def cli() -> None:
    """A memory for Claude in plain Markdown. Commands work from any folder inside a project."""
