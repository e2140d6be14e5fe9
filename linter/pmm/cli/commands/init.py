"""`init`."""

import click

from pmm.cli.asking import can_ask
from pmm.cli.template_check import require_template


@click.command()
@click.argument("arguments", metavar="[DIR] [KEY=VALUE]...", nargs=-1)
@click.option("--no-input", is_flag=True, help="Ask nothing, and use the defaults.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
@click.option(
    "--auto-memory",
    is_flag=True,
    help="Also copy in the lessons that Claude Code has kept for this project.",
)
def init(arguments: tuple[str, ...], no_input: bool, dry_run: bool, auto_memory: bool) -> None:
    """Start a project with memory, or add memory to one: `pmm init .`

    The keys are project_name, project_slug, description, layout, preset, routes, session_window,
    claude_hooks, agents_md, sharing and ci.
    """
    require_template("init")
    from pmm.cli.init_steps import run_init

    run_init(arguments, asks=not no_input and can_ask(), dry_run=dry_run, auto_memory=auto_memory)
