"""The `pmm` command. A subcommand's module is imported only when it is used."""

import os
from importlib import import_module
from typing import Any

import click

from pmm import __version__
from pmm.cli import commands
from pmm.cli.terminal import say
from pmm.errors import PmmError
from pmm.system.tree import UnreadableError

# For `--help`: the everyday commands first.
_ORDER = (
    "init wake close remember forget thread search log status view reflect route lint explain "
    "resolve restore erase upgrade uninstall hook"
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from pkgutil import iter_modules

        names = [module.name for module in iter_modules(commands.__path__)]
        return sorted(names, key=_ORDER.split().index)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _ORDER.split():
            return None
        module = import_module(f"{commands.__name__}.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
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
