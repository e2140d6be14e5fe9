"""`explain`."""

import click

from pmm.cli.terminal import say
from pmm.errors import CannotRunError, suggestion
from pmm.rules import RULES


@click.command()
@click.argument("rule", required=False)
@click.option("--markdown", is_flag=True, hidden=True)
def explain(rule: str | None, markdown: bool) -> None:
    """Explain a rule, or list them all."""
    from pmm.lint.manual import rule_list, rule_page, rules_markdown

    if rule is None:
        say(rules_markdown() if markdown else rule_list())
    elif rule.lower() in RULES:
        say(rule_page(RULES[rule.lower()]))
    else:
        raise CannotRunError(f"there is no rule '{rule}'; {suggestion(rule, RULES)}")
