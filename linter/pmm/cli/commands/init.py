"""`init`."""

import sys

import click

from pmm.cli.template_check import require_template
from pmm.cli.terminal import say


@click.command()
@click.argument("arguments", metavar="[DIR] [KEY=VALUE]...", nargs=-1)
@click.option("--no-input", is_flag=True, help="Ask nothing, and use the defaults.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
def init(arguments: tuple[str, ...], no_input: bool, dry_run: bool) -> None:
    """Start a project with memory, or add memory to one: `pmm init .`

    The keys are project_name, project_slug, description, layout, preset, routes, session_window,
    claude_hooks, agents_md, sharing and ci.
    """
    require_template("init")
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
