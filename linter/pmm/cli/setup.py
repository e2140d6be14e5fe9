"""`init`, `upgrade` and `uninstall`, and the help for `hook`."""

import os
import sys

import click

from pmm.cli.terminal import here, say
from pmm.errors import CannotRunError


def _require_template(command: str) -> None:
    if os.path.basename(os.path.realpath(f"{__file__}/../../..")) == ".pmm":
        raise CannotRunError(
            f"the bundled copy has no template: install cookiecutter-pmm, and run `pmm {command}`"
        )


@click.command()
@click.argument("arguments", metavar="[DIR] [KEY=VALUE]...", nargs=-1)
@click.option("--no-input", is_flag=True, help="Ask nothing, and use the defaults.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
def init(arguments: tuple[str, ...], no_input: bool, dry_run: bool) -> None:
    """Start a project with memory, or add memory to one: `pmm init .`

    The keys are project_name, project_slug, description, layout, preset, routes, session_window,
    claude_hooks, agents_md, sharing and ci.
    """
    _require_template("init")
    from pmm.cli.interview import interview
    from pmm.install.adopt import adopt
    from pmm.install.questions import Questions, read_pairs
    from pmm.install.summary import init_summary

    folder = arguments[0] if arguments and "=" not in arguments[0] else None
    questions = Questions(folder, read_pairs(arguments[bool(folder) :]))
    if questions.is_set_up():
        say("This project is set up already; nothing was changed. `pmm upgrade` refreshes it.")
        return
    if not no_input and sys.stdin.isatty():
        interview(questions)
    say(init_summary(adopt(questions.root(), questions.answers(), dry_run), dry_run))


@click.command()
def upgrade() -> None:
    """Refresh what the tool owns. Memory, routes and your edits stay."""
    _require_template("upgrade")
    from pmm.install import maintain
    from pmm.install.outcome import outcome_lines

    say("\n".join(outcome_lines(maintain.upgrade(here()))) or "Everything is up to date.")


@click.command()
def uninstall() -> None:
    """Take out what the tool owns, and leave the memory."""
    from pmm.install import maintain
    from pmm.install.outcome import outcome_lines

    lines = outcome_lines(maintain.uninstall(here()))
    say(
        "\n".join(
            [*lines, "Your memory, routes and pmm.toml stay. `pmm upgrade` puts the rest back."]
        )
    )


@click.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def hook() -> None:
    """Claude Code's entry point: an event on stdin, and always exit 0."""
    from pmm.claude.hook import run_hook

    run_hook(libraries_ready=True)
