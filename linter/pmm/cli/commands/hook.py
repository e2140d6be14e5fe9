"""`hook`."""

import os

import click


@click.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def hook() -> None:
    """Claude Code's entry point: an event on stdin, and always exit 0."""
    from pmm.hooks.dispatch import run_hook

    if os.environ.get("PMM_HOOKS") != "off":
        run_hook()
